package jinja

import (
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

var (
	// textFilters write text that stays text in every release.
	textFilters = lazy.Set("string to_json to_nice_json to_yaml to_nice_yaml ppretty json")
	// pickingFilters hand on one of the values that they are given.
	pickingFilters = lazy.Set("default d mandatory ternary first last")
)

func (r *renderer) markVerbatim(filter string, result *value.Value) *value.Value {
	filter = filter[strings.LastIndexByte(filter, '.')+1:]
	verbatim := textFilters()[filter]
	if pickingFilters()[filter] || !verbatim && !result.Verbatim {
		return result
	}
	return withVerbatim(r.Apply(result, func(one *value.Value) *value.Value { return withVerbatim(one, verbatim) }), verbatim)
}

func withVerbatim(v *value.Value, verbatim bool) *value.Value {
	if v.Verbatim == verbatim {
		return v
	}
	marked := *v
	marked.Verbatim = verbatim
	return &marked
}
