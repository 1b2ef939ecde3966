package settings

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"
)

//go:embed deciding.txt
var decidingText string

// Deciding is a setting that decides a run, as it is given.
type Deciding struct {
	Name, Text string
	// Paths has the folders of a setting that IsPaths.
	IsPaths bool
	Paths   []string
}

var decidingDefinitions = sync.OnceValue(func() (all []*definition) {
	for _, name := range slices.Sorted(maps.Keys(definitions())) {
		d := definitions()[name]
		// A key file says only how this machine logs in.
		leftOut := d.support == "harmless" || d.support == "modelled" || name == "DEFAULT_PRIVATE_KEY_FILE"
		if isPluginPath(name) || !leftOut {
			all = append(all, d)
		}
	}
	for line := range strings.Lines(decidingText) {
		if words := strings.Fields(line); len(words) > 1 && words[0] != "#" && words[0] != "left-out" {
			all = append(all, &definition{name: words[0], places: words[1:]})
		}
	}
	return all
})

func isPluginPath(name string) bool {
	return strings.HasSuffix(name, "_PLUGIN_PATH") || name == "DEFAULT_MODULE_PATH" || name == "DEFAULT_MODULE_UTILS_PATH"
}

// SetOutsideRepo returns those that the environment gives, or a config file that is not the repo's.
func (s *Settings) SetOutsideRepo() (all []Deciding) {
	for _, d := range decidingDefinitions() {
		found := s.findIn(d.places)
		if !found.set || found.pos.File != nil && s.workspace.Contains(found.pos.File.Path) {
			continue
		}
		one := Deciding{Name: found.name, Text: found.unquoted(), IsPaths: isPluginPath(d.name)}
		if one.IsPaths {
			one.Paths = s.searchPath(found)
		}
		all = append(all, one)
	}
	return all
}

// PluginFolders are those that a setting adds to where Ansible looks for modules and plugins.
func (s *Settings) PluginFolders() (folders []string) {
	for _, d := range decidingDefinitions() {
		if found := s.findIn(d.places); isPluginPath(d.name) && found.text != "" {
			folders = append(folders, s.searchPath(found)...)
		}
	}
	return folders
}

// CallbackFolders are those of the PluginFolders that hold callback plugins.
func (s *Settings) CallbackFolders() []string {
	if found := s.find("DEFAULT_CALLBACK_PLUGIN_PATH"); found.text != "" {
		return s.searchPath(found)
	}
	return nil
}

// SSHArguments has the text of each setting that gives ssh further arguments.
func (s *Settings) SSHArguments() (texts []string) {
	for _, d := range decidingDefinitions() {
		if strings.HasSuffix(d.name, "-args") {
			texts = append(texts, s.findIn(d.places).unquoted())
		}
	}
	return texts
}
