package resolve

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

func (*visit) includeVars(s *Scope) {
	files, guards := s.varsToInclude()
	s = s.guarded(guards...)
	var boxed *value.Value
	box := s.Arg("name")
	for _, file := range files {
		vars, err := s.Run.Project.Vars(file)
		switch {
		case errors.Is(err, secret.ErrNoKey):
			s.Run.blind(value.IncludeVars, s.Run.sealedFile(file))
		case err != nil && !s.Sure() && !source.IsLimit(err):
			s.Run.gap(s.Task.Pos, "vars", "a file that the run may include does not load ("+err.Error()+")", false)
		case s.Run.fail(err):
		case box != nil:
			boxed = s.combine(boxed, vars)
		default:
			s.includeMapping(vars)
		}
	}
	if boxed != nil && box.Value.Known() && !box.Value.Marks.Secret() {
		s.Run.graph.defineOnce(box.Value.Str(), boxed)
		s.write(Binding{Definition: value.Definition{Name: box.Value.Str(), Value: boxed, Level: value.IncludeVars, Pos: box.Pos}})
	}
}

func (s *Scope) includeMapping(vars *value.Mapping) {
	l := s.Run.layer(vars, value.IncludeVars, "")
	merge := s.Arg("hash_behaviour")
	for _, entry := range vars.Entries() {
		binding := l.binding(entry)
		if merge != nil && merge.Value.Text == "merge" && binding.Value.Kind == value.Map {
			binding.Value = value.Merge(s.view().Raw(binding.Name).Written, binding.Value)
		}
		s.write(binding)
	}
}

func (s *Scope) combine(lower *value.Value, upper *value.Mapping) *value.Value {
	if lower == nil || s.Run.settings().MergeHashes {
		return value.Merge(lower, value.NewMap(upper.Clone()))
	}
	for _, entry := range upper.Entries() {
		lower.Map.Set(entry.Key, entry.Value)
	}
	return lower
}

func (s *Scope) varsToInclude() ([]string, []*Guard) {
	dir := s.Arg("dir")
	if dir == nil {
		if name := s.fileArg(); name != nil {
			return s.chooseFiles(name, s.SearchDirs("vars"), false)
		}
		return nil, nil
	}
	folders, sure := s.locate(dir, s.SearchDirs("vars"), s.anyFolder)
	truth := Yes
	if !sure {
		truth = Maybe
		s.Run.gap(dir.Pos, "vars", "the folder is chosen at run time, so every folder that fits is taken", false)
	} else if len(folders) == 0 {
		s.missing(dir, false)
	}
	var files []string
	for _, folder := range folders {
		files = append(files, s.folderFiles(folder)...)
	}
	return files, s.decide(Choosing, truth, dir)
}

// folderFiles lists what include_vars takes from a folder: its own files, then those of its subfolders.
func (s *Scope) folderFiles(root string) []string {
	texts := func(name string, fallback ...string) []string {
		arg := s.Arg(name)
		if arg == nil || arg.Value.Missing() != nil {
			return fallback
		}
		var texts []string
		for _, item := range playbook.AsList(arg.Value) {
			texts = append(texts, item.Str())
		}
		return texts
	}
	matches := func(patterns []string, suffix, name string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			matched, _ := regexp.MatchString(pattern+suffix, name)
			return matched
		})
	}
	var files []string
	folders := []string{root}
	for path, entry := range s.Run.workspace().Tree(root, repo.Anywhere) {
		if entry.Type.IsDir() {
			folders = append(folders, path)
		}
	}
	slices.Sort(folders)
	if depth := s.Arg("depth"); depth != nil && depth.Value.Int > 0 {
		folders = slices.DeleteFunc(folders, func(folder string) bool { return int64(strings.Count(folder[len(root):], "/")) >= depth.Value.Int })
	}
	wanted, ignored, extensions := texts("files_matching", ""), texts("ignore_files"), texts("extensions", "yml", "yaml", "json")
	for _, folder := range folders {
		entries, _ := s.Run.workspace().List(folder)
		for _, entry := range entries {
			name, path := entry.Name, folder+"/"+entry.Name
			isRoleMain := s.frame.role != nil && path == s.frame.role.Dir+"/vars/main.yml"
			if s.Run.workspace().IsFile(path) && !isRoleMain && matches(wanted, "", name) && !matches(ignored, "$", name) &&
				slices.Contains(extensions, strings.TrimPrefix(filepath.Ext(name), ".")) {
				files = append(files, path)
			}
		}
	}
	return files
}
