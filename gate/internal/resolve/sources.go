package resolve

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/project"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/value"
)

// sourceFolders has the modules that send a file of the control node, with the folder that they look in.
var sourceFolders = map[string]string{
	"template": "templates", "win_template": "templates", "copy": "files", "win_copy": "files", "script": "files",
}

func sourceOf(task *project.Task) *value.Value {
	if sourceFolders[project.BaseName(task.Module)] == "" {
		return nil
	}
	return task.Arg("src", project.FreeForm, "cmd")
}

// linkSourceFile takes in the file that a task names outright. It returns true where only evaluation can name it.
func (s *Scope) linkSourceFile() bool {
	written := sourceOf(s.Task)
	if written == nil {
		return false
	}
	if !isTemplate(written) {
		s.linkSources(&Reading{Value: written, Written: written, Pos: written.Pos})
	}
	return isTemplate(written) && s.sendsTemplate()
}

func (s *Scope) linkChosenSource() {
	if written := sourceOf(s.Task); written != nil && isTemplate(written) {
		s.linkSources(s.Evaluate("src", written))
	}
}

func (s *Scope) sendsTemplate() bool {
	return sourceFolders[project.BaseName(s.Task.Module)] == "templates"
}

// linkSources makes a template's references the task's own, and enters any other file in the ledger for the digest.
func (s *Scope) linkSources(name *Reading) {
	g := s.Run.graph
	for _, path := range s.sourceFiles(name) {
		key := [2]any{s.Task, path}
		if g.seen[key] {
			continue
		}
		if g.seen[key] = true; s.sendsTemplate() {
			g.ofTask(s.Task).read(s.templateNode(path), Use{})
		} else if !g.seen[path] {
			g.seen[path] = true
			s.noteFiles(path)
		}
	}
}

func (s *Scope) sourceFiles(name *Reading) []string {
	dirs := s.SearchDirs(sourceFolders[project.BaseName(s.Task.Module)])
	if s.Escapes(name.Value, dirs) {
		return nil
	}
	if s.sendsTemplate() {
		paths, _ := s.locate(name, dirs, anyFile)
		return paths
	}
	text := name.Value.Text
	if project.BaseName(s.Task.Module) == "script" {
		text, _, _ = strings.Cut(strings.TrimSpace(text), " ")
	}
	if name.Value.Kind != value.String || s.Task.Arg("remote_src") != nil {
		return nil
	}
	if path := s.find(text, dirs, anyEntry); path != "" && s.Run.workspace().Contains(path) {
		return []string{path}
	}
	return nil
}

// noteFiles covers a file, or a folder under files/. Any other folder may be a whole checkout, with what a build leaves in it.
func (s *Scope) noteFiles(path string) {
	workspace := s.Run.workspace()
	if !source.IsDir(path) {
		_ = workspace.Note(path)
	} else if strings.Contains(path[len(workspace.Root):], "/files/") {
		_ = filepath.WalkDir(path, func(inner string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				_ = workspace.Note(inner)
			}
			return nil
		})
	}
}

func (s *Scope) templateNode(path string) *node {
	g := s.Run.graph
	return g.holder(path, func(n *node) {
		template := s.Run.parseFile(path)
		pos := source.Pos{File: template.file}
		g.link(n, template, pos)
		if template.err != nil {
			s.unreadableTemplateFile(template)
			return
		}
		for _, name := range template.Includes() {
			if included := s.findInRepo(name, append(s.SearchDirs("templates"), filepath.Dir(path))); name != "" && included != "" {
				n.read(s.templateNode(included), Use{})
			} else {
				n.raise(Dependence{Indirect: true, Lookup: true})
			}
		}
	})
}

func (s *Scope) unreadableTemplateFile(template *parsed) {
	if IsLimit(template.err) {
		s.Run.fail(placed(template.err, source.Pos{File: template.file}))
	}
	s.Run.gap(source.Pos{File: template.file}, "template", template.file.Name+" cannot be read as a template", strings.Contains(template.text, "lookup"))
}

// SentFiles returns the reading of the file that the task copies as it is, and each file of the repo that it may be.
func (s *Scope) SentFiles() (*Reading, []string) {
	if sourceOf(s.Task) == nil || s.sendsTemplate() || s.Task.Arg("remote_src") != nil {
		return nil, nil
	}
	name := s.Evaluate("src", sourceOf(s.Task))
	paths, _ := s.Without().locate(name, s.SearchDirs("files"), anyFile)
	return name, slices.DeleteFunc(paths, func(path string) bool { return !s.Run.workspace().Contains(path) })
}

// Templates renders each template file that the task may send.
func (s *Scope) Templates() []*Reading {
	if sourceOf(s.Task) == nil || !s.sendsTemplate() {
		return nil
	}
	var rendered []*Reading
	for _, path := range s.sourceFiles(s.Evaluate("src", sourceOf(s.Task))) {
		rendered = append(rendered, s.renderFile(path, nil))
	}
	return rendered
}
