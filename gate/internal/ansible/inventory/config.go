package inventory

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/ansible/document"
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
	ignoredPatterns []*regexp.Regexp
	renameGroups    bool
	rangesInLists   bool
}

func newConfig(docs *document.Loader) (*config, error) {
	c := &config{docs: docs, ws: docs.Workspace}
	c.rankLayers(docs.Settings.Precedence)
	c.yamlExtensions = c.list("ANSIBLE_YAML_FILENAME_EXT", []string{".yml", ".yaml", ".json"}, "defaults.yaml_valid_extensions")
	c.ignoredEndings = c.list("ANSIBLE_INVENTORY_IGNORE", defaultIgnoredEndings,
		"inventory.ignore_extensions", "defaults.inventory_ignore_extensions")
	patterns := c.list("ANSIBLE_INVENTORY_IGNORE_REGEX", nil, "inventory.ignore_patterns", "defaults.inventory_ignore_patterns")
	for _, pattern := range patterns {
		compiled, err := compileRegex(pattern)
		if err != nil {
			return nil, errors.New("the inventory's ignore_patterns setting: " + err.Error())
		}
		c.ignoredPatterns = append(c.ignoredPatterns, compiled)
	}
	rename, _ := docs.Settings.Get("defaults", "force_valid_group_chars", "ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS")
	c.renameGroups = rename == "always" || rename == "silently"
	for _, plugin := range c.list("ANSIBLE_INVENTORY_ENABLED", nil, "inventory.enable_plugins") {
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

// list reads a comma-separated setting from the first of its places that has it.
func (c *config) list(envName string, fallback []string, places ...string) []string {
	for _, place := range places {
		section, key, _ := strings.Cut(place, ".")
		if text, ok := c.docs.Settings.Get(section, key, envName); ok {
			items := splitAtCommas(text)
			for i, item := range items {
				items[i] = strings.Trim(item, `"'`)
			}
			return items
		}
	}
	return fallback
}

// ignores reports whether an entry of an inventory folder is passed over.
func (c *config) ignores(name string) bool {
	return name[0] == '.' || name == "group_vars" || name == "host_vars" || name == "vars_plugins" ||
		endsWithAny(name, c.ignoredEndings) ||
		slices.ContainsFunc(c.ignoredPatterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(name) })
}

// groupName applies force_valid_group_chars.
func (c *config) groupName(name string) string {
	if !c.renameGroups {
		return name
	}
	letters := []rune(name)
	for i, r := range letters {
		if !isWordRune(r) || i == 0 && unicode.IsDigit(r) {
			letters[i] = '_'
		}
	}
	return string(letters)
}
