package walk

import (
	"slices"
	"strings"
)

// pluginFolders hold the code that Ansible loads from beside a playbook, and from a role.
var pluginFolders = strings.Fields(`library module_utils action_plugins filter_plugins test_plugins lookup_plugins vars_plugins
	callback_plugins connection_plugins become_plugins strategy_plugins`)

// noteFiles enters a file, or those under a folder, in the ledger.
func (w *walker) noteFiles(path string) {
	if w.noted[path] {
		return
	}
	w.noted[path] = true
	ws := w.run.Workspace()
	path = ws.Real(path)
	_ = ws.Note(path)
	for inner, entry := range ws.Tree(path, func(name string) bool { return name != "__pycache__" }) {
		if entry.Type.IsRegular() {
			_ = ws.Note(inner)
		}
	}
}

// notePlugins enters the code in a playbook's or role's plugin folders in the ledger. It is never read, but it changes the run.
func (w *walker) notePlugins(dir string) {
	for _, name := range w.run.Project.Entries(dir) {
		if path := dir + "/" + name; slices.Contains(pluginFolders, name) && !w.noted[path] && w.run.Workspace().Contains(path) {
			w.noteFiles(path)
			w.plan.PluginFolders = append(w.plan.PluginFolders, path)
		}
	}
}
