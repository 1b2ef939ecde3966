package policy

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
)

// need is something that the input must hold for a rule to find anything. The zero need always holds.
// policies/needs.json has each rule's, which derive_test.go works out from the rule itself.
type need struct {
	All []need `json:"all,omitempty"`
	Any []need `json:"any,omitempty"`
	// Path leads through the input, with * for any element. Some value there must be one of In, and none of Not.
	Path string   `json:"path,omitempty"`
	In   []string `json:"in,omitempty"`
	Not  []string `json:"not,omitempty"`
}

// needs is empty if the file does not parse, and every rule then runs.
var needs = sync.OnceValue(func() (byRule map[string]need) {
	_ = json.Unmarshal([]byte(embedded("needs.json")), &byRule)
	return byRule
})

func (b builtin) canFire(input ast.Value) bool { return needs()[b.ID].holds(input) }

func (n need) holds(input ast.Value) bool {
	switch {
	case n.Path != "":
		return n.holdsAt(input, strings.Split(n.Path, "."))
	case n.Any != nil:
		return slices.ContainsFunc(n.Any, func(one need) bool { return one.holds(input) })
	}
	return !slices.ContainsFunc(n.All, func(one need) bool { return !one.holds(input) })
}

func (n need) holdsAt(v ast.Value, path []string) bool {
	if len(path) == 0 {
		return n.In == nil && n.Not == nil || (n.In == nil || slices.Contains(n.In, v.String())) && !slices.Contains(n.Not, v.String())
	}
	inside := func(next *ast.Term) bool { return next != nil && n.holdsAt(next.Value, path[1:]) }
	switch v := v.(type) {
	case *ast.Array:
		return v.Until(inside)
	case ast.Object:
		if path[0] == "*" {
			return v.Until(func(_, item *ast.Term) bool { return inside(item) })
		}
		return inside(v.Get(ast.InternedTerm(path[0])))
	}
	return false
}
