package shell

import (
	"reflect"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// construct is one piece of shell syntax, with the effect of adding one like it.
type construct struct {
	kind   any
	effect Effect
}

// outline lists a script's constructs in order, leaving out words and quotes.
func outline(file *syntax.File) []construct {
	var constructs []construct
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			constructs = append(constructs, construct{[3]any{reflect.TypeOf(node.Cmd), node.Background, node.Negated}, AddsCommand})
		case *syntax.BinaryCmd:
			constructs = append(constructs, construct{node.Op, AddsCommand})
		case *syntax.ParamExp, *syntax.CmdSubst, *syntax.ArithmExp, *syntax.ProcSubst:
			constructs = append(constructs, construct{reflect.TypeOf(node), AddsExpansion})
		case *syntax.Redirect:
			constructs = append(constructs, construct{node.Op, AddsRedirect})
		case *syntax.Comment:
			constructs = append(constructs, construct{"#", AddsComment})
		}
		return true
	})
	return constructs
}

func compare(without, with []construct) (Effect, bool) {
	if slices.Equal(without, with) {
		return "", false
	}
	added := map[Effect]int{}
	for _, c := range with {
		added[c.effect]++
	}
	for _, c := range without {
		added[c.effect]--
	}
	for _, effect := range []Effect{AddsExpansion, AddsCommand, AddsRedirect, AddsComment} {
		if added[effect] > 0 {
			return effect, true
		}
	}
	if len(with) < len(without) {
		return BreaksQuoting, true
	}
	return AddsCommand, true
}
