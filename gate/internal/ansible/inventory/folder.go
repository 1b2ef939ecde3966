package inventory

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// folder may hold group_vars and host_vars.
type folder struct {
	groups, hosts *shelf
}

// shelf is one group_vars or host_vars folder. It is listed once, and each of its entries is read once.
type shelf struct {
	*config
	dir     string
	listed  sync.Once
	entries []repo.Entry
	bundles []bundle
	err     error
	// nested has the shelves below this one, for names that hold a slash.
	nested lazy.Table[string, *shelf]
}

// bundle is what one entry of a shelf defines: a file, or a folder of them.
type bundle struct {
	read        sync.Once
	definitions []value.Definition
	sealed      []*source.File
	err         error
}

func (s *shared) folderAt(dir string) *folder {
	return s.folderByPath.Get(s.ws.Real(dir), func() *folder {
		return &folder{
			groups: &shelf{config: s.config, dir: filepath.Join(dir, "group_vars")},
			hosts:  &shelf{config: s.config, dir: filepath.Join(dir, "host_vars")},
		}
	})
}

// again returns the folder as the playbook's, with definitions of its own, where it is a source's too.
func (s *shared) again(f *folder) *folder {
	return s.twinFolders.Get(f, func() *folder {
		return &folder{groups: &shelf{config: s.config, dir: f.groups.dir}, hosts: &shelf{config: s.config, dir: f.hosts.dir}}
	})
}

func (s *shelf) list() error {
	s.listed.Do(func() {
		if s.ws.IsDir(s.dir) {
			s.entries, s.err = s.ws.List(s.dir)
			s.bundles = make([]bundle, len(s.entries))
		}
	})
	return s.err
}

// find gives the index of the first entry that exists of NAME, NAME.yml, NAME.yaml and NAME.json.
func (s *shelf) find(name string) (int, fs.FileMode, bool) {
	for i := -1; i < len(s.yamlExtensions) && len(s.entries) > 0; i++ {
		candidate := name
		if i >= 0 {
			candidate += s.yamlExtensions[i]
		}
		index, listed := slices.BinarySearchFunc(s.entries, candidate, func(entry repo.Entry, name string) int {
			return strings.Compare(entry.Name, name)
		})
		if listed {
			if mode, exists := typeOf(s.ws, s.dir, s.entries[index]); exists {
				return index, mode, true
			}
		}
	}
	return 0, 0, false
}

// open reads what the shelf holds for a group or host. It is nil if there is nothing.
func (s *shelf) open(owner string, level value.Level) (*bundle, error) {
	dir, name := filepath.Split(owner)
	if dir != "" {
		if !filepath.IsLocal(owner) {
			return nil, nil
		}
		s = s.nested.Get(dir, func() *shelf { return &shelf{config: s.config, dir: filepath.Join(s.dir, dir)} })
	}
	if err := s.list(); err != nil {
		return nil, err
	}
	index, mode, found := s.find(name)
	if !found {
		return nil, nil
	}
	b := &s.bundles[index]
	b.read.Do(func() {
		r := bundleReader{config: s.config, bundle: b, owner: owner, level: level}
		if path := s.dir + "/" + s.entries[index].Name; mode.IsDir() {
			b.err = r.readFolder(path, &walk{ws: s.ws})
		} else {
			b.err = r.readFile(path)
		}
	})
	return b, b.err
}

// ownerOf gives the group or host that an entry is for. It is false for what editors and systems leave behind.
func (s *shelf) ownerOf(entry repo.Entry) (string, bool) {
	name := entry.Name
	if ext := extension(name); slices.Contains(s.yamlExtensions, ext) {
		name = strings.TrimSuffix(name, ext)
	}
	return name, entry.Name[0] != '.' && !endsWithAny(entry.Name, defaultIgnoredEndings)
}

type bundleReader struct {
	*config
	*bundle
	owner string
	level value.Level
}

func (r bundleReader) readFolder(dir string, w *walk) error {
	return w.each(dir, func(entry repo.Entry) error {
		name := entry.Name
		ext := extension(name)
		switch mode, exists := typeOf(w.ws, dir, entry); {
		case !exists || name[0] == '.' || strings.HasSuffix(name, "~"):
		case mode.IsDir() && ext == "":
			return r.readFolder(dir+"/"+name, w)
		case mode.IsRegular() && (ext == "" || slices.Contains(r.yamlExtensions, ext)):
			return r.readFile(dir + "/" + name)
		}
		return nil
	})
}

func (r bundleReader) readFile(path string) error {
	root, err := r.docs.Load(path)
	switch {
	case errors.Is(err, secret.ErrNoKey):
		r.sealed = append(r.sealed, r.ws.File(path))
		return nil
	case err != nil:
		return err
	case root.Kind != value.Map && root.Truthy():
		return source.Errorf(root.Pos, "a variables file must be a YAML mapping of name: value, but its type is %s", root.Kind)
	}
	r.definitions = slices.Grow(r.definitions, len(root.Entries()))
	for _, entry := range root.Entries() {
		r.definitions = append(r.definitions, value.Definition{
			Name: entry.Key.KeyText(), Value: entry.Value, Level: r.level, Pos: entry.Key.Pos, Owner: r.owner,
		})
	}
	return nil
}
