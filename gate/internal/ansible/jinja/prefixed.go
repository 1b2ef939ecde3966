package jinja

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja/builtin"
	"github.com/vargate/vargate/gate/internal/ansible/jinja/syntax"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// VariableTable is an Object with all the variables of a host.
type VariableTable interface {
	// Unlisted stands for some of them, and holds no override.
	Unlisted() *value.Value
}

// selectByPrefix evaluates `vars | dict2items | selectattr('key', 'match', '^app_')`, and returns nil for any other filter.
// Only a run can list all variables, but those that this picks hold no override that a variable with that prefix does not.
func (r *renderer) selectByPrefix(n *syntax.Filter) *value.Value {
	pairs, isFiltered := n.Input.(*syntax.Filter)
	if !isFiltered || !isPlainCall(pairs, "dict2items", 0) || !isPlainCall(n, "selectattr", 3) {
		return nil
	}
	table := r.eval(pairs.Input)
	if all, isTable := table.Object.(VariableTable); isTable {
		if prefix := keyPrefix(r.evalAll(n.Args.Positional)); prefix != "" {
			unlisted := all.Unlisted()
			return unlisted.With(r.Index(table, value.Concat(value.NewString(prefix), value.GiveUp(unlisted.Reason()))).AllMarks())
		}
	}
	return r.filter(n, r.filter(pairs, table))
}

// isPlainCall is true of a filter with that many arguments, which can be evaluated again at no cost and to no effect.
func isPlainCall(n *syntax.Filter, name string, count int) bool {
	args := n.Args
	return !n.Test && builtin.ShortName(n.Name) == name && len(args.Positional) == count && args.Named == nil && args.Star == nil && args.DoubleStar == nil &&
		!slices.ContainsFunc(args.Positional, func(arg syntax.Node) bool {
			_, isConstant := arg.(*syntax.Const)
			_, isName := arg.(*syntax.Name)
			return !isConstant && !isName
		})
}

var (
	// literalStart finds the letters that start a pattern, and what may make the last of them optional.
	literalStart = lazy.Regexp(`^\^?(\w+)([*?{]?)`)
	// undoesStart finds an alternative or a flag, by which a match may start otherwise.
	undoesStart = lazy.Regexp(`\||\(\?[^:=!<]`)
)

// keyPrefix is what each key starts with that passes the arguments of selectattr. It is "" where they do not tell.
func keyPrefix(args []*value.Value) string {
	if slices.ContainsFunc(args, func(arg *value.Value) bool { return arg.Kind != value.String || len(arg.AllMarks()) > 0 }) {
		return ""
	}
	attribute, test, pattern := args[0].Text, builtin.ShortName(args[1].Text), args[2].Text
	isAnchored := test == "match" || (test == "search" || test == "regex") && strings.HasPrefix(pattern, "^")
	start := literalStart().FindStringSubmatch(pattern)
	if attribute != "key" || !isAnchored || start == nil || undoesStart().MatchString(pattern) {
		return ""
	}
	return start[1][:len(start[1])-len(start[2])]
}
