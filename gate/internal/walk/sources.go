package walk

import (
	"bytes"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
	"github.com/vargate/vargate/gate/internal/vars/references"
)

// sent is a file of the control node that a task sends.
type sent struct {
	parameter string
	// name is as written.
	name       *value.Value
	isTemplate bool
}

// folderOf is where a relative path is looked for, beside the role or playbook. It is "" if the meaning is no file that is sent.
func folderOf(meaning catalogue.Meaning) string {
	switch meaning {
	case catalogue.LocalTemplate:
		return "templates"
	case catalogue.LocalFile, catalogue.LocalScript:
		return "files"
	default:
		return ""
	}
}

func (s cursor) maySendFile() bool {
	module := s.Task.Plugin()
	return s.Task.Args.Get("remote_src") != nil || s.Task.ArgsTemplate != nil || s.Keyword("module_defaults") != nil ||
		slices.ContainsFunc(s.Task.Args.Entries(), func(arg value.Entry) bool { return folderOf(module.Parameter(arg.Key.Text).Meaning) != "" })
}

// sentFile returns the file that the task names among its own arguments, or nil.
func (s cursor) sentFile() *sent {
	for _, arg := range s.Task.Args.Entries() {
		meaning := s.Task.Plugin().Parameter(arg.Key.Text).Meaning
		if folderOf(meaning) == "" || meaning == catalogue.LocalFile && s.hasRemoteSource() {
			continue
		}
		file := &sent{arg.Key.Text, arg.Value, meaning == catalogue.LocalTemplate}
		if meaning == catalogue.LocalScript {
			program, _ := playbook.CutWord(strings.TrimSpace(arg.Value.Text))
			file.name = value.NewString(strings.Trim(program, `"'`)).At(arg.Value.Pos)
		}
		return file
	}
	if s.Task.Plugin().Parameter("src").Meaning == catalogue.LocalTemplate && (s.Task.ArgsTemplate != nil || s.Keyword("module_defaults") != nil) {
		return &sent{parameter: "src", isTemplate: true}
	}
	return nil
}

// hasRemoteSource reports whether the task's source is surely on the managed host.
func (s cursor) hasRemoteSource() bool {
	module := s.Task.Plugin()
	if module.Name == "synchronize" {
		mode := s.Arg("mode")
		return s.Keyword("delegate_to") != nil || mode != nil && mode.Value.Text == "pull"
	}
	if remote := s.Arg("remote_src"); remote != nil {
		return vars.FlagOf(remote.Value) == vars.Yes
	}
	return module.Is(catalogue.RemoteSource) || s.Flag(s.Task.Args.Get("copy"), vars.Yes) == vars.No
}

func (file *sent) isChosen() bool { return file.name == nil || jinja.IsTemplate(file.name) }

func (s cursor) nameOf(file *sent) *vars.Reading {
	if file.name == nil {
		return s.Arg(file.parameter)
	}
	return s.Evaluate("src", file.name)
}

// linkSourceFile takes in the file that a task names outright. It returns true where only evaluation can name it.
func (s cursor) linkSourceFile() bool {
	if !s.maySendFile() {
		return false
	}
	file := s.over(s.Hosts()).sentFile()
	if file != nil && !file.isChosen() {
		s.linkSources(file, &vars.Reading{Value: file.name, Written: file.name, Pos: file.name.Pos})
	}
	return file != nil && file.isChosen() || s.Task.Args.Get("remote_src") != nil && jinja.IsTemplate(s.Task.Args.Get("remote_src"))
}

// linkChosenSource takes in the file that only evaluation can name, and reports whether there is one.
func (s cursor) linkChosenSource() bool {
	file := s.sentFile()
	if file == nil {
		return false
	}
	if name := s.nameOf(file); name != nil {
		s.linkSources(file, name)
	}
	return file.isChosen()
}

// linkSources makes a template's references the task's own, and enters any other file in the ledger for the digest.
func (s cursor) linkSources(file *sent, name *vars.Reading) {
	if file.isTemplate && playbook.IsOpenEnded(name.Value) {
		s.Run.UnnamedTemplate(name)
	}
	for _, path := range s.sourceFiles(file, name) {
		if file.isTemplate {
			s.Run.References.LinkTemplate(s.Task, path, s.SearchDirs("templates"))
			s.Run.UnreadableTemplateFile(s.Run.Project.TemplateFile(path))
		} else {
			s.noteFiles(path)
		}
		s.noteSent(path, file.isTemplate)
	}
}

func (s cursor) noteSent(path string, isTemplate bool) {
	dest := s.Task.Arg("dest")
	if dest == nil || !s.focus.Overrides {
		return
	}
	if file := (plan.SentFile{Source: path, Dest: dest.Text, IsTemplate: isTemplate}); !s.sentFiles[file] {
		lazy.Put(&s.sentFiles, file, true)
		file.IsFolder = !isTemplate && !s.Run.Workspace().IsFile(path)
		s.plan.SentFiles = append(s.plan.SentFiles, file)
	}
}

func (s cursor) sourceFiles(file *sent, name *vars.Reading) []string {
	ws := s.Run.Workspace()
	if file.isTemplate {
		paths, _ := s.Without().Locate(name, s.SearchDirs("templates"), s.Run.Project.AnyFile)
		return paths
	}
	paths, _ := s.Without().Locate(name, s.SearchDirs("files"), func(path string, exact bool) bool {
		// A name of which nothing is known would take in every file, and a file that a run makes may be among them.
		return exact && ws.Exists(path) || len(name.Value.TextParts()) > 1 && ws.IsFile(path)
	})
	return slices.DeleteFunc(paths, func(path string) bool { return !ws.Contains(path) })
}

// describeSource adds the file that the task sends. A template is filled in if the Focus may reach into it.
func (s cursor) describeSource(details *plan.Details, task references.Dependence) {
	file := s.sentFile()
	if file == nil {
		return
	}
	name := s.nameOf(file)
	if name == nil {
		return
	}
	paths, wantsFiles := s.sourceFiles(file, name), s.focus.Everything || s.focus.Files && s.isPicked()
	if !file.isTemplate {
		details.Sent, details.SendsSecret = name, task.Claim && slices.ContainsFunc(paths, s.isSecretFile)
		for _, path := range paths {
			if s.Task.Plugin().Parameter(file.parameter).Meaning == catalogue.LocalScript && s.followsOverrides(task) {
				details.Scripts = append(details.Scripts, s.Run.ScriptText(path))
			}
			if details.LacksContent = !wantsFiles; wantsFiles {
				details.Copies = append(details.Copies, vars.HiddenIfNamedFreely(s.CopiedContent(path), name.Value))
			}
		}
		return
	}
	for _, path := range paths {
		d := s.Run.References.LinkTemplate(s.Task, path, s.SearchDirs("templates")).Or(s.Run.References.OfMarks(name.Value.AllMarks()))
		item, _ := s.Locals()
		marks := value.NewMap(item).AllMarks()
		d = d.Or(s.Run.References.OfMarks(marks))
		if wantsFiles || s.followsOverrides(d) || s.opensFiles(d) || s.focus.Facts && (task.Host && d.Runs || task.Claim && (marks.Secret() || d.Secret && s.MayWriteSecret(path))) {
			rendered := s.RenderFile(path, nil)
			details.Templates = append(details.Templates, rendered.Holding(vars.HiddenIfNamedFreely(rendered.Value, name.Value)))
		} else {
			details.LacksContent = true
		}
	}
}

func (w *walker) isSecretFile(path string) bool {
	is, known := w.secretFiles[path]
	if !known {
		_, data, err := w.run.Workspace().ReadPrivate(path)
		is = err == nil && (secret.Envelope(data) != "" || bytes.Contains(data, []byte("PRIVATE KEY-----")))
		lazy.Put(&w.secretFiles, path, is)
	}
	return is
}
