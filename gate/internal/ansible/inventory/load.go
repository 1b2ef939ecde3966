package inventory

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/document"
	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/settings"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// Options say where the inventory comes from.
type Options struct {
	// Sources are the -i values. With none, the settings name them.
	Sources []string
	// Snapshot is saved output of ansible-inventory --list, read in place of the sources that cannot be.
	Snapshot string
	Release  *release.Release
	// ExtraVars are refused where a plugin would read them. With nil, a plugin that may read any is left unread.
	ExtraVars *value.Mapping
}

// Load reads the sources. It opens no file under group_vars or host_vars; see Vars.
func Load(docs *document.Loader, options Options) (*Inventory, error) {
	config, err := newConfig(docs)
	if err != nil {
		return nil, err
	}
	config.release, config.extraVars = options.Release, options.ExtraVars
	b := newBuilder(config)
	if options.Snapshot != "" {
		if b.snapshot, err = openSnapshot(docs, options.Snapshot); err != nil {
			return nil, err
		}
	}
	sources := options.Sources
	if len(sources) == 0 {
		sources = docs.Settings.Inventory
		if docs.Settings.InventoryIsDefault {
			sources = slices.DeleteFunc(slices.Clone(sources), func(path string) bool { return !b.ws.Exists(path) })
		}
	}
	for _, given := range sources {
		if err := b.readSource(given); err != nil {
			return nil, err
		}
	}
	if err := b.nothingParsed(); err != nil {
		return nil, err
	}
	if b.snapshot != nil {
		if err := b.finishSnapshot(); err != nil {
			return nil, err
		}
	}
	for _, listed := range b.hosts {
		// Ansible takes it for a name, and every report would then show it.
		if strings.Contains(listed.name, "=") && secret.Redact(listed.name) != listed.name {
			return nil, source.Errorf(listed.pos, "a host's name reads as a password setting; write the host's own name before it")
		}
	}
	b.hostsAtStart, b.groupsAtStart = len(b.hosts), len(b.groups)
	b.addUnlistedHosts()
	return b.finish()
}

func (b *builder) readSource(given string) error {
	if given == "" {
		return nil
	}
	path := b.sourcePath(given)
	if strings.Contains(given, ",") && !b.ws.Exists(path) {
		b.sources, b.paths = append(b.sources, given), append(b.paths, given)
		return b.readHostList(given)
	}
	if !b.ws.Exists(path) {
		return b.missingSource(given, path)
	}
	b.sources, b.paths = append(b.sources, b.ws.File(path).Name), append(b.paths, path)
	dir := path
	if !b.ws.IsDir(path) {
		dir = filepath.Dir(path)
	}
	// Reading one folder twice in a row changes nothing.
	beside := b.folderAt(dir)
	b.folders = slices.Compact(append(b.folders, beside))
	// A large host_vars takes as long to list as its hosts do to parse. An error is kept for whoever opens it.
	var listing sync.WaitGroup
	defer listing.Wait()
	listing.Go(func() { _ = beside.hosts.list() })
	return b.readPath(path, &walk{ws: b.ws})
}

func (b *builder) missingSource(given, path string) error {
	if at := b.docs.Settings.InventoryPos; at.File != nil && slices.Contains(b.docs.Settings.Inventory, path) {
		switch name := filepath.Base(path); {
		case strings.Contains(name, " #"):
			return source.Errorf(at, "no such inventory: Ansible reads a # comment as part of the path, so move it to a line of its own")
		case strings.ContainsAny(name, `"'`):
			return source.Errorf(at, "no such inventory: Ansible reads quotes as part of the path, so remove them")
		}
	}
	file := b.ws.File(path)
	if shown := secret.Redact(given); shown != given {
		file.Name = shown
	}
	return source.Errorf(source.Pos{File: file}, "no such inventory; a list of hosts needs a comma")
}

// sourcePath expands ~ and $NAME. It leaves links alone, since group_vars lie beside the link.
func (c *config) sourcePath(given string) string {
	path := settings.Expand(c.ws, given)
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(c.ws.Dir, path)
}

func (b *builder) readHostList(list string) error {
	pos := source.Pos{File: &source.File{Name: "-i"}}
	for _, item := range splitAtCommas(list) {
		name, port := SplitAddress(item)
		if b.rangesInLists {
			name, port, _ = parseAddress(item)
		}
		names := []string{name}
		if b.rangesInLists {
			var err error
			if names, err = b.expand(name, 0, pos); err != nil {
				return err
			}
		}
		for _, name := range names {
			if _, known := b.hostIDs[name]; !known {
				b.join(b.addHost(name, port, pos), ungroupedGroup, false)
			}
		}
	}
	return nil
}

func (b *builder) readPath(path string, w *walk) error {
	mode, err := b.ws.Mode(path)
	if err == nil && mode.IsDir() {
		return b.readFolder(path, w)
	}
	if err := b.readFile(path, err == nil && mode&0o111 != 0); err != nil {
		return err
	}
	b.foldersSoFar = slices.Compact(append(b.foldersSoFar, b.folderAt(filepath.Dir(path))))
	return nil
}

func (b *builder) readFolder(path string, w *walk) error {
	found, holdsINI := false, false
	err := w.each(path, func(entry repo.Entry) error {
		ignored := b.ignores(entry.Name)
		for _, pattern := range b.ignoredPatterns {
			if err := pattern.failure(); err != nil {
				return err
			}
		}
		if ignored {
			holdsINI = holdsINI || strings.HasSuffix(entry.Name, ".ini")
			return nil
		}
		found = true
		return b.readPath(filepath.Join(path, entry.Name), w)
	})
	if err == nil && !found {
		return b.emptyFolder(path, holdsINI)
	}
	return err
}
