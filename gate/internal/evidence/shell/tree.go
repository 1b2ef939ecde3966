package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// tree is a parsed script.
type tree struct {
	line Text
	text string
	file *syntax.File
	// outputs gains each function that is asked for.
	outputs Outputs
	scopes  map[*syntax.FuncDecl]Scope
}

// treeOf is nil for a script that does not parse.
func treeOf(line Text, outputs Outputs) *tree {
	text := line.String()
	file, err := parse(text)
	if err != nil {
		return nil
	}
	return &tree{line, text, file, maps.Clone(outputs), map[*syntax.FuncDecl]Scope{}}
}

func (t *tree) written(node syntax.Node) string { return t.text[offset(node.Pos()):offset(node.End())] }

func (t *tree) wordsOf(call *syntax.CallExpr) []string { return textsOf(shellWords(t.line, call.Args)) }

// lineage is a node after those that it is in, outermost first.
type lineage []syntax.Node

func (l lineage) node() syntax.Node { return l[len(l)-1] }

// walk visits the node and each one in it, unless visit returns false for one around that. The lineage is reused.
func (l lineage) walk(visit func(lineage) bool) {
	around := slices.Clone(l[:len(l)-1])
	syntax.Walk(l.node(), func(node syntax.Node) bool {
		if node == nil {
			around = around[:len(around)-1]
			return true
		}
		if around = append(around, node); visit(around) {
			return true
		}
		around = around[:len(around)-1]
		return false
	})
}

// innermost finds the nearest node of some type. Its index is -1 if there is none.
func innermost[N syntax.Node](l lineage) (found N, index int) {
	for i, node := range slices.Backward(l) {
		if found, is := node.(N); is {
			return found, i
		}
	}
	return found, -1
}

// programOf is the first word of a command, where that is written out.
func programOf(node syntax.Node) string {
	if call, isCall := node.(*syntax.CallExpr); isCall && len(call.Args) > 0 {
		return call.Args[0].Lit()
	}
	return ""
}
