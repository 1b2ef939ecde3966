package shell

import (
	"reflect"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vargate/vargate/gate/internal/facts"
)

// construct is one piece of shell syntax, with the effect of adding one like it.
type construct struct {
	kind   any
	effect facts.Effect
}

// outline lists a script's constructs in order, leaving out words and quotes.
func outline(file *syntax.File) []construct {
	var constructs []construct
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			constructs = append(constructs, construct{[3]any{reflect.TypeOf(node.Cmd), node.Background, node.Negated}, facts.AddsCommand})
		case *syntax.BinaryCmd:
			constructs = append(constructs, construct{node.Op, facts.AddsCommand})
		case *syntax.ParamExp, *syntax.CmdSubst, *syntax.ArithmExp, *syntax.ProcSubst:
			constructs = append(constructs, construct{reflect.TypeOf(node), facts.AddsExpansion})
		case *syntax.Redirect:
			constructs = append(constructs, construct{node.Op, facts.AddsRedirect})
		case *syntax.Comment:
			constructs = append(constructs, construct{"#", facts.AddsComment})
		}
		return true
	})
	return constructs
}

func compare(without, with []construct) (facts.Effect, bool) {
	if slices.Equal(without, with) {
		return "", false
	}
	added := map[facts.Effect]int{}
	for _, c := range with {
		added[c.effect]++
	}
	for _, c := range without {
		added[c.effect]--
	}
	for _, effect := range []facts.Effect{facts.AddsExpansion, facts.AddsCommand, facts.AddsRedirect, facts.AddsComment} {
		if added[effect] > 0 {
			return effect, true
		}
	}
	if len(with) < len(without) {
		return facts.BreaksQuoting, true
	}
	return facts.AddsCommand, true
}
