package settings

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

var (
	// generatedText is written by scripts/list-settings.
	//
	//go:embed generated.txt
	generatedText string
	//go:embed support.txt
	supportText string
)

// definition is one of Ansible's settings.
type definition struct {
	name string
	// places are where it can be given, as section.key or $VARIABLE. A later one beats an earlier one.
	places []string
	// support is the first word of its line in support.txt, and detail what follows its "=" there.
	support, detail string
}

// formerPlaces are those that releases before 2.19 also know, and many repos still use.
var formerPlaces = map[string][]string{"COLLECTIONS_PATHS": {"defaults.collections_paths", "$ANSIBLE_COLLECTIONS_PATHS"}}

var definitions = sync.OnceValue(func() map[string]*definition {
	table := map[string]*definition{}
	for line := range strings.Lines(generatedText) {
		words := strings.Fields(line)
		table[words[0]] = &definition{name: words[0], places: slices.Concat(formerPlaces[words[0]], words[1:])}
	}
	for line := range strings.Lines(supportText) {
		words := strings.Fields(line)
		for i := 1; i < len(words) && words[0] != "#"; i++ {
			name, detail, _ := strings.Cut(words[i], "=")
			table[name].support, table[name].detail = words[0], detail
		}
	}
	return table
})

// find reads a setting by the name that ansible-config gives it. The environment beats the file.
func (s *Settings) find(name string) setting { return s.findIn(definitions()[name].places) }

func (s *Settings) findIn(places []string) (found setting) {
	var fromEnvironment setting
	for _, place := range places {
		if variable, isVariable := strings.CutPrefix(place, "$"); !isVariable {
			section, key, _ := strings.Cut(place, ".")
			found = cmp.Or(s.sections.find(section, key), found)
		} else if text, set := s.environment()[variable]; set {
			fromEnvironment = setting{name: variable, text: text, set: true}
		}
	}
	return cmp.Or(fromEnvironment, found)
}

func (s *Settings) environment() map[string]string {
	if s.workspace == nil {
		return nil
	}
	return s.workspace.Env
}

// Get returns a setting as text, and whether it is set.
func (s *Settings) Get(name string) (string, bool) {
	found := s.find(name)
	return found.unquoted(), found.set
}

// IsOn reports whether a switch is set, and on.
func (s *Settings) IsOn(name string) bool { return IsYes(s.find(name).unquoted()) }

// InventoryUsesExtraVars reports whether inventory plugins see the extra vars where their own file does not say.
func (s *Settings) InventoryUsesExtraVars() bool {
	return s.findIn([]string{"inventory_plugins.use_extra_vars", "$ANSIBLE_INVENTORY_USE_EXTRA_VARS"}).boolean()
}

// loadTable finds the settings that stand for connection variables, and those that are set and not modelled.
func (s *Settings) loadTable() {
	s.Connection = value.NewMapping(0)
	for _, name := range slices.Sorted(maps.Keys(definitions())) {
		d := definitions()[name]
		if d.support == "harmless" || d.support == "modelled" || d.support == "deciding" {
			continue
		}
		switch found := s.find(name); {
		case !found.set:
		case d.support == "connection":
			s.Connection.Set(value.NewString(d.detail).At(found.pos), value.NewString(found.unquoted()).At(found.pos))
		case !found.isAmong(strings.Split(d.detail, ",")):
			reason := value.NotModelled.Because("the setting " + found.name + " changes how Ansible finds or fills in variables, which the gate does not follow")
			s.Gaps = append(s.Gaps, value.Gap{Reason: reason, Pos: found.pos, Part: value.InSettings, HidesTasks: d.support == "not-modelled-code"})
		}
	}
}

// isAmong reports whether the setting holds nothing but some of the values.
func (s setting) isAmong(values []string) bool {
	if values[0] == "true" || values[0] == "false" {
		return strconv.FormatBool(s.boolean()) == values[0]
	}
	return !slices.ContainsFunc(s.list(), func(item string) bool { return !slices.Contains(values, item) })
}
