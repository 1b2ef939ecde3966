package walk

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/phrase"
	"github.com/vargate/vargate/gate/internal/vars"
)

// pluginFolders hold the code that Ansible loads from beside a playbook, and from a role.
var pluginFolders = strings.Fields(`library module_utils action_plugins filter_plugins test_plugins lookup_plugins vars_plugins
	callback_plugins connection_plugins become_plugins strategy_plugins shell_plugins cache_plugins inventory_plugins
	terminal_plugins cliconf_plugins netconf_plugins httpapi_plugins`)

// litter is what a desktop or an editor leaves in a folder.
var litter = strings.Fields(`.DS_Store ._* Thumbs.db desktop.ini .*.sw[op] *~ .#* *.retry`)

// noteFiles enters a file, or those under a folder, in the ledger. It follows the links that stay in the repo.
func (w *walker) noteFiles(path string) {
	ws := w.run.Workspace()
	if path = ws.Real(path); w.noted[path] {
		return
	}
	w.noted[path] = true
	_ = ws.Note(path)
	for inner, entry := range ws.Tree(path, func(name string) bool { return name != "__pycache__" && name != ".git" }) {
		switch {
		case entry.Type.IsDir(), entry.Name == ".git", w.isLitter(inner):
		case entry.Type.IsRegular():
			_, w.noted[inner] = ws.Note(inner), true
		case entry.Type == fs.ModeSymlink:
			if ws.NoteLink(inner); ws.Contains(ws.Real(inner)) {
				w.noteFiles(inner)
			}
		}
	}
}

func (w *walker) isLitter(path string) bool {
	fits := func(pattern string) bool { matches, _ := filepath.Match(pattern, filepath.Base(path)); return matches }
	return slices.ContainsFunc(litter, fits) && !w.run.Workspace().IsTracked(path)
}

// notePlugins enters the code in a playbook's or role's plugin folders in the ledger. It is never read, but it changes the run.
func (w *walker) notePlugins(dir string) {
	for _, name := range w.run.Project.Entries(dir) {
		if slices.Contains(pluginFolders, name) {
			w.noteCode(dir + "/" + name)
		}
	}
}

func (w *walker) noteCode(folder string) {
	if ws := w.run.Workspace(); !slices.Contains(w.plan.PluginFolders, folder) && ws.Contains(folder) && ws.IsDir(folder) {
		w.noteFiles(folder)
		w.plan.PluginFolders = append(w.plan.PluginFolders, folder)
	}
}

// noteCollections does the same for the collections under a folder of the search path.
func (w *walker) noteCollections(root string) {
	if filepath.Base(root) != "ansible_collections" {
		root += "/ansible_collections"
	}
	if w.noted[root+"/"] || !w.run.Workspace().Contains(root) {
		return
	}
	w.noted[root+"/"] = true
	for _, namespace := range w.run.Project.Entries(root) {
		for _, name := range w.run.Project.Entries(root + "/" + namespace) {
			dir := root + "/" + namespace + "/" + name
			w.noteCode(dir + "/plugins")
			_ = w.run.Workspace().Note(dir + "/meta/runtime.yml")
		}
	}
}

// noteConfigured enters what the settings and options point to in the repo: plugins, collections, and the config of ssh.
func (w *walker) noteConfigured() {
	settings, ws := w.run.Settings(), w.run.Workspace()
	folders, arguments := settings.PluginFolders(), settings.SSHArguments()
	for _, option := range w.run.Command.Options {
		if option.Name == "--module-path" {
			folders = append(folders, strings.Split(option.Value, ":")...)
		} else if strings.HasSuffix(option.Name, "-args") {
			arguments = append(arguments, option.Value)
		}
	}
	for _, folder := range folders {
		// An empty entry, or the repo itself, would take in whatever a job leaves there.
		if folder = ws.Abs(folder); folder != ws.Dir && folder != ws.Root {
			w.noteCode(folder)
		}
	}
	for _, root := range settings.CollectionsPath {
		w.noteCollections(root)
	}
	words, _ := phrase.Shlex.Split(strings.Join(arguments, " "))
	for i, word := range words {
		if path, isConfig := strings.CutPrefix(word, "-F"); isConfig {
			if path == "" && i+1 < len(words) {
				path = words[i+1]
			}
			if ws.Contains(ws.Abs(path)) {
				_ = ws.Note(ws.Abs(path))
			}
		}
	}
}

// noteConnectionFiles evaluates the connection variables that may open a file, which enters it in the ledger.
// Keys and passwords differ from machine to machine.
func (s cursor) noteConnectionFiles() {
	for _, name := range s.Run.References.ConnectionVariables() {
		if s.focus.Overrides && !secret.Suggests(name) && s.Run.References.OfVariable(name).Files {
			s.Each(func(one *vars.Scope) { one.OwnConnection().Read(name) })
		}
	}
}

// inspectsLocalFile is true of a task that may ask the control node about a file, or read one there.
func (s cursor) inspectsLocalFile() (inspects bool) {
	if s.Task != nil && slices.Contains([]string{"stat", "slurp", "find"}, s.Task.Module) {
		s.Some(func(one *vars.Scope) bool {
			inspects = one.Without().RunsOnControlNode()
			return !inspects
		})
	}
	return inspects
}

// noteInspected enters the file of such a task in the ledger.
func (s cursor) noteInspected() {
	if s.Task.Module == "find" {
		s.noteFound()
		return
	}
	path, ws := s.Arg("path", "src"), s.Run.Workspace()
	if path == nil {
		return
	}
	for _, whole := range s.LocalPaths(path.Value) {
		if ws.NotePresence(whole); s.Task.Module == "slurp" && ws.Contains(whole) {
			_ = ws.Note(whole)
		}
	}
}
