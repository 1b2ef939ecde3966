package walk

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
	"github.com/vargate/vargate/gate/internal/vars"
)

func (*visit) includeVars(s cursor) {
	files, guards := s.varsToInclude()
	s = s.guarded(guards...)
	var boxed *value.Value
	box := s.Arg("name")
	s.noteChosenName(box)
	for _, file := range files {
		variables, err := s.Run.Project.Vars(file)
		switch {
		case errors.Is(err, secret.ErrNoKey):
			s.Run.Blind(value.IncludeVars, s.Run.SealedFile(file))
		case err != nil && !s.Sure() && !source.IsLimit(err):
			s.Run.Gap(s.Task.Pos, value.InVarsFile, doesNotLoad(err), false)
		case s.Run.Fail(err):
		case box != nil:
			if boxed = s.combine(boxed, variables); len(files) > 1 && !vars.AllSure(guards) {
				// A run may read this file and none of the others.
				s.includeUnder(box, value.NewMap(variables))
			}
		default:
			s.includeMapping(variables)
		}
	}
	if boxed != nil && (len(files) == 1 || vars.AllSure(guards) || s.Arg("dir") != nil) {
		s.includeUnder(box, boxed)
	}
}

// includeUnder sets the variable that the name argument gives.
func (s cursor) includeUnder(box *vars.Reading, boxed *value.Value) {
	for _, w := range s.named(vars.Binding{Definition: value.Definition{Value: boxed, Level: value.IncludeVars, Pos: box.Pos}}, box.Value) {
		if w.Pattern == "" {
			s.Run.References.DefineOnce(w.Name, boxed)
		}
		s.write(w)
	}
}

func (s cursor) includeMapping(variables *value.Mapping) {
	s.Run.Layer(variables, value.IncludeVars, "")
	merges := vars.No
	if behaviour := s.Arg("hash_behaviour"); behaviour != nil && !behaviour.Value.Known() {
		merges = vars.Maybe
	} else if behaviour != nil && behaviour.Value.Text == "merge" {
		merges = vars.Yes
	}
	for _, entry := range variables.Entries() {
		var possible []*value.Value
		if merges != vars.Yes || entry.Value.Kind != value.Map {
			possible = append(possible, entry.Value)
		}
		if merges != vars.No && entry.Value.Kind == value.Map {
			possible = append(possible, s.MergedOver(entry.Key.Text, entry.Value)...)
		}
		for i, one := range possible {
			s.write(vars.Write{Binding: vars.Binding{Definition: value.Definition{Name: entry.Key.Text, Value: one, Level: value.IncludeVars, Pos: entry.Key.Pos, Maybe: i > 0}}})
		}
	}
}

func (s cursor) combine(lower *value.Value, upper *value.Mapping) *value.Value {
	if lower == nil || s.Run.Settings().MergeHashes {
		return value.Merge(lower, value.NewMap(upper.Clone()))
	}
	for _, entry := range upper.Entries() {
		lower.Map.Set(entry.Key, entry.Value)
	}
	return lower
}

func (s cursor) varsToInclude() ([]string, []*vars.Guard) {
	dir := s.Arg("dir")
	if dir == nil {
		if name := s.fileArg(); name != nil {
			return s.ChooseFiles(name, s.SearchDirs("vars"), value.InVarsFile)
		}
		return nil, nil
	}
	folders, sure := s.Locate(dir, s.SearchDirs("vars"), s.Run.Project.AnyFolder)
	truth := vars.Yes
	if !sure {
		if truth = vars.Maybe; vars.MayBeUnread(dir, folders) {
			s.Run.Gap(dir.Pos, value.InVarsFile, vars.Unnamed("folder", dir), false)
		}
	} else if len(folders) == 0 {
		s.Missing(dir, value.InVarsFile)
	}
	var files []string
	for _, folder := range folders {
		files = append(files, s.folderFiles(folder)...)
	}
	guards := s.Decide(vars.Choosing, truth, dir)
	for _, name := range []string{"files_matching", "ignore_files", "extensions", "depth"} {
		if filter := s.Arg(name); filter != nil && filter.Value.Missing() != nil {
			guards = append(guards, s.Decide(vars.Choosing, vars.Maybe, filter)...)
		} else if filter != nil {
			guards = append(guards, s.Decide(vars.Omitting, vars.Yes, filter)...)
		}
	}
	return files, guards
}

// folderFiles lists what include_vars takes from a folder: its own files, then those of its subfolders.
func (s cursor) folderFiles(root string) []string {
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
	for path, entry := range s.Run.Workspace().Tree(root, repo.Anywhere) {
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
		entries, _ := s.Run.Workspace().List(folder)
		for _, entry := range entries {
			name, path := entry.Name, folder+"/"+entry.Name
			isRoleMain := s.Frame.Role != nil && path == s.Frame.Role.Dir+"/vars/main.yml"
			if s.Run.Workspace().IsFile(path) && !isRoleMain && matches(wanted, "", name) && !matches(ignored, "$", name) &&
				slices.Contains(extensions, strings.TrimPrefix(filepath.Ext(name), ".")) {
				files = append(files, path)
			}
		}
	}
	return files
}
