package evidence

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars/references"
)

// TextBoolean is an INI value such as false, which is text, and so counts as true where it is tested.
type TextBoolean struct {
	Variable
	Word     string       `json:"word"`
	TestedAt source.Place `json:"tested_at"`
}

// TestedAsItIs finds where a variable, or one that only passes it on, decides a condition without the bool filter.
func TestedAsItIs(graph *references.Graph, name string) (source.Pos, bool) {
	names := []string{name}
	for i := 0; i < len(names); i++ {
		for _, use := range graph.Uses(names[i]) {
			switch {
			case len(use.Path) > 0 || slices.ContainsFunc(use.Filters, func(filter string) bool { return filter != "default" && filter != "d" }):
			case use.Use == jinja.UseTruth:
				return use.Pos, true
			case use.Use == jinja.UseWhole && use.Holder != "" && !use.InCollection && !slices.Contains(names, use.Holder):
				names = append(names, use.Holder)
			}
		}
	}
	return source.Pos{}, false
}
