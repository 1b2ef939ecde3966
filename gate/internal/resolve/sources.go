package resolve

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// sourceFolders has the modules that send a file of the control node, with the folder that they look in.
var sourceFolders = map[string]string{
	"template": "templates", "win_template": "templates",
	"copy": "files", "win_copy": "files", "script": "files", "unarchive": "files", "patch": "files",
}

// pluginFolders hold the code that Ansible loads from beside a playbook, and from a role.
var pluginFolders = strings.Fields(`library module_utils action_plugins filter_plugins test_plugins lookup_plugins vars_plugins
	callback_plugins connection_plugins become_plugins strategy_plugins`)

// sentFile is the name of the control node's file that the task sends, as written, or nil.
func (s *Scope) sentFile() *value.Value {
	if sourceFolders[playbook.BaseName(s.Task.Module)] == "" || s.Flag(s.Task.Arg("remote_src"), No) == Yes {
		return nil
	}
	name := s.Task.Arg("src", playbook.FreeForm, "cmd")
	if name == nil || playbook.BaseName(s.Task.Module) != "script" {
		return name
	}
	program, _ := playbook.CutWord(strings.TrimSpace(name.Text))
	return value.NewString(strings.Trim(program, `"'`)).At(name.Pos)
}

// linkSourceFile takes in the file that a task names outright. It returns true where only evaluation can name it.
func (s *Scope) linkSourceFile() bool {
	written := s.sentFile()
	if written != nil && !isTemplate(written) {
		s.linkSources(&Reading{Value: written, Written: written, Pos: written.Pos})
	}
	return written != nil && isTemplate(written)
}

func (s *Scope) linkChosenSource() {
	if written := s.sentFile(); written != nil && isTemplate(written) {
		s.linkSources(s.Evaluate("src", written))
	}
}

func (s *Scope) sendsTemplate() bool {
	return sourceFolders[playbook.BaseName(s.Task.Module)] == "templates"
}

// linkSources makes a template's references the task's own, and enters any other file in the ledger for the digest.
func (s *Scope) linkSources(name *Reading) {
	g := s.Run.graph
	if s.sendsTemplate() {
		s.Run.unnamedTemplate(name)
	}
	for _, path := range s.sourceFiles(name) {
		key := [2]any{s.Task, path}
		if g.seen[key] {
			continue
		}
		if g.seen[key] = true; s.sendsTemplate() {
			g.ofTask(s.Task).read(g.ofTemplate(path, s.SearchDirs("templates")), Use{})
			s.reportUnreadable(s.Run.Project.TemplateFile(path))
		} else if !s.Run.workspace().IsDir(path) || strings.Contains(path[len(s.Run.workspace().Root):]+"/", "/files/") {
			// Any other folder may be a whole checkout, with what a build leaves in it.
			s.Run.noteFiles(path)
		}
	}
}

func (s *Scope) sourceFiles(name *Reading) []string {
	dirs := s.SearchDirs(sourceFolders[playbook.BaseName(s.Task.Module)])
	if s.sendsTemplate() {
		paths, _ := s.Without().locate(name, dirs, func(path string, _ bool) bool { return s.Run.Project.IsFile(path) })
		return paths
	}
	paths, _ := s.Without().locate(name, dirs, func(path string, exact bool) bool {
		// A name of which nothing is known would take in every file, and a file that a run makes may be among them.
		return exact && s.Run.workspace().Exists(path) || len(name.Value.TextParts()) > 1 && s.Run.workspace().IsFile(path)
	})
	return slices.DeleteFunc(paths, func(path string) bool { return !s.Run.workspace().Contains(path) })
}

// noteFiles enters a file, or those under a folder, in the ledger.
func (r *Run) noteFiles(path string) {
	if r.graph.seen[path] {
		return
	}
	r.graph.seen[path] = true
	ws := r.workspace()
	path = ws.Real(path)
	_ = ws.Note(path)
	for inner, entry := range ws.Tree(path, func(name string) bool { return name != "__pycache__" }) {
		if entry.Type.IsRegular() {
			_ = ws.Note(inner)
		}
	}
}

// notePlugins enters the code in a playbook's or role's plugin folders in the ledger. It is never read, but it changes the run.
func (r *Run) notePlugins(dir string) {
	if key := [2]string{dir, "plugins"}; !r.graph.seen[key] {
		r.graph.seen[key] = true
		for _, name := range r.Project.Entries(dir) {
			if slices.Contains(pluginFolders, name) && r.workspace().Contains(dir+"/"+name) {
				r.noteFiles(dir + "/" + name)
			}
		}
	}
}

func (s *Scope) reportUnreadable(template *playbook.Template) {
	if template.Err == nil {
		return
	}
	if source.IsLimit(template.Err) {
		s.Run.fail(placed(template.Err, source.Pos{File: template.File}))
	}
	s.Run.gap(source.Pos{File: template.File}, "template", template.File.Name+" cannot be read as a template", strings.Contains(template.Text, "lookup"))
}

// SentFiles returns the reading of the file that the task copies as it is, and each file of the repo that it may be.
func (s *Scope) SentFiles() (*Reading, []string) {
	written := s.sentFile()
	if written == nil || s.sendsTemplate() {
		return nil, nil
	}
	name := s.Evaluate("src", written)
	return name, s.sourceFiles(name)
}

// Templates renders each template file that the task may send.
func (s *Scope) Templates() []*Reading {
	written := s.sentFile()
	if written == nil || !s.sendsTemplate() {
		return nil
	}
	var rendered []*Reading
	for _, path := range s.sourceFiles(s.Evaluate("src", written)) {
		rendered = append(rendered, s.renderFile(path, nil))
	}
	return rendered
}
