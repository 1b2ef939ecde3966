package inventory

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/ansible/document"
	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/repo"
)

// layer is one step of the merge.
type layer uint8

const (
	allInSources layer = iota
	groupsInSources
	allBySources
	allByPlaybook
	groupsBySources
	groupsByPlaybook
	hostInSources
	hostBySources
	hostByPlaybook
	layerCount
)

// layerNames are the words of the precedence setting, which orders the layers of groups.
var layerNames = []string{
	"all_inventory", "groups_inventory", "all_plugins_inventory", "all_plugins_play",
	"groups_plugins_inventory", "groups_plugins_play",
}

var layerLevels = [layerCount]value.Level{
	value.InventoryGroupVars, value.InventoryGroupVars, value.InventoryGroupVarsAll, value.PlaybookGroupVarsAll,
	value.InventoryGroupVarsFile, value.PlaybookGroupVarsFile,
	value.InventoryHostVars, value.InventoryHostVarsFile, value.PlaybookHostVarsFile,
}

var defaultIgnoredEndings = []string{
	"~", ".bak", ".orig", ".swp", ".retry", ".cfg", ".md", ".txt", ".rst", ".rpm", ".pyc", ".pyo",
}

// config is what Ansible's settings say about inventories.
type config struct {
	docs *document.Loader
	ws   *repo.Workspace
	// ranks orders the layers from 1. A layer that the precedence setting leaves out has 0.
	ranks           [layerCount]uint16
	yamlExtensions  []string
	ignoredEndings  []string
	ignoredPatterns []*nameTest
	renameGroups    bool
	rangesInLists   bool
	// noVarsFiles says that group_vars and host_vars are turned off, and varsFilesAtStart that they are read once, with the sources.
	noVarsFiles, varsFilesAtStart bool
	// defaultEndings says that no setting names the endings to ignore.
	defaultEndings bool
	release        *release.Release
	extraVars      *value.Mapping
}

func newConfig(docs *document.Loader) (*config, error) {
	c := &config{docs: docs, ws: docs.Workspace}
	c.rankLayers(docs.Settings.Precedence)
	c.yamlExtensions = c.list("YAML_FILENAME_EXTENSIONS", []string{".yml", ".yaml", ".json"})
	c.ignoredEndings = c.list("INVENTORY_IGNORE_EXTS", defaultIgnoredEndings)
	_, endingsAreSet := docs.Settings.Get("INVENTORY_IGNORE_EXTS")
	c.defaultEndings = !endingsAreSet
	c.noVarsFiles = !slices.ContainsFunc(c.list("VARIABLE_PLUGINS_ENABLED", []string{"host_group_vars"}), func(plugin string) bool {
		return strings.HasSuffix(plugin, "host_group_vars")
	})
	stage, _ := docs.Settings.Get("RUN_VARS_PLUGINS")
	c.varsFilesAtStart = stage == "start"
	patterns := c.list("INVENTORY_IGNORE_PATTERNS", nil)
	for _, pattern := range patterns {
		compiled, err := compileRegex(pattern)
		if err != nil {
			return nil, errors.New("the inventory's ignore_patterns setting: " + err.Error())
		}
		c.ignoredPatterns = append(c.ignoredPatterns, compiled)
	}
	rename, _ := docs.Settings.Get("TRANSFORM_INVALID_GROUP_CHARS")
	c.renameGroups = rename == "always" || rename == "silently"
	for _, plugin := range c.list("INVENTORY_ENABLED", nil) {
		if strings.HasSuffix(plugin, "host_list") {
			c.rangesInLists = strings.HasSuffix(plugin, "advanced_host_list")
			break
		}
	}
	return c, nil
}

func (c *config) rankLayers(precedence []string) {
	if len(precedence) == 0 {
		precedence = layerNames
	}
	var rank uint16
	for _, name := range precedence {
		if index := slices.Index(layerNames, name); index >= 0 {
			rank++
			c.ranks[index] = rank
		}
	}
	for l := hostInSources; l < layerCount; l++ {
		rank++
		c.ranks[l] = rank
	}
}

// list reads a comma-separated setting.
func (c *config) list(name string, fallback []string) []string {
	text, set := c.docs.Settings.Get(name)
	if !set {
		return fallback
	}
	items := splitAtCommas(text)
	for i, item := range items {
		items[i] = strings.Trim(item, `"'`)
	}
	return items
}

// ignores reports whether an entry of an inventory folder is passed over.
func (c *config) ignores(name string) bool {
	return name[0] == '.' || name == "group_vars" || name == "host_vars" || name == "vars_plugins" ||
		endsWithAny(name, c.ignoredEndings) ||
		slices.ContainsFunc(c.ignoredPatterns, func(pattern *nameTest) bool { return pattern.matches(name) }) ||
		c.defaultEndings && strings.HasSuffix(name, ".ini") && c.release.Before(19)
}

// groupName applies force_valid_group_names.
func (c *config) groupName(name string) string {
	if !c.renameGroups {
		return name
	}
	return validGroupName(name)
}

func validGroupName(name string) string {
	letters := []rune(name)
	for i, r := range letters {
		if !isWordRune(r) || i == 0 && unicode.IsDigit(r) {
			letters[i] = '_'
		}
	}
	return string(letters)
}
