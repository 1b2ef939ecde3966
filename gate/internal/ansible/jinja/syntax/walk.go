package syntax

import "slices"

// Walk calls visit on each of nodes and on everything under them, parents first.
func Walk(nodes []Node, visit func(Node)) {
	for _, node := range nodes {
		if node != nil {
			visit(node)
			Walk(Children(node), visit)
		}
	}
}

// Children returns the nodes straight under node. Optional ones that are absent are nil.
func Children(node Node) []Node {
	switch n := node.(type) {
	case *List:
		return n.Items
	case *Dict:
		return slices.Concat(n.Keys, n.Values)
	case *Index:
		return []Node{n.Of, n.Key}
	case *Slice:
		return slices.Concat([]Node{n.Of}, n.Bounds[:])
	case *Call:
		return slices.Concat([]Node{n.Callee}, n.Args.Nodes())
	case *Filter:
		return slices.Concat([]Node{n.Input}, n.Args.Nodes())
	case *Unary:
		return []Node{n.Operand}
	case *Binary:
		return []Node{n.Left, n.Right}
	case *Concat:
		return n.Operands
	case *Compare:
		return n.Operands
	case *Conditional:
		return []Node{n.Then, n.Test, n.Else}
	default:
		return statementChildren(node)
	}
}

func statementChildren(node Node) []Node {
	switch n := node.(type) {
	case *Output:
		return []Node{n.Value}
	case *If:
		return slices.Concat([]Node{n.Test}, n.Then, n.Else)
	case *For:
		return slices.Concat([]Node{n.Target, n.Over, n.Test}, n.Body, n.Else)
	case *Set:
		return []Node{n.Target, n.Value}
	case *Capture:
		return slices.Concat(n.Body, []Node{n.Filter})
	case *FilterBlock:
		return []Node{n.Capture}
	case *Macro:
		return slices.Concat(bound(n.Params), n.Body)
	case *CallBlock:
		return []Node{n.Call, n.Caller}
	case *With:
		return slices.Concat(n.Targets, n.Values, n.Body)
	case *Include:
		return []Node{n.Template}
	case *Import:
		return []Node{n.Template}
	case *Extends:
		return []Node{n.Template}
	case *Block:
		return n.Body
	case *Do:
		return []Node{n.Value}
	default:
		return nil
	}
}

// Nodes returns every argument's expression.
func (a Args) Nodes() []Node {
	nodes := slices.Concat(a.Positional, bound(a.Named))
	for _, spread := range []Node{a.Star, a.DoubleStar} {
		if spread != nil {
			nodes = append(nodes, spread)
		}
	}
	return nodes
}

func bound(bindings []Binding) []Node {
	nodes := make([]Node, len(bindings))
	for i, binding := range bindings {
		nodes[i] = binding.Value
	}
	return nodes
}

// Keyword returns the word that starts a statement, and "" for text, output and expressions.
func Keyword(node Node) string {
	switch n := node.(type) {
	case *Output:
		if n.Print {
			return "print"
		}
	case *If:
		return "if"
	case *For:
		return "for"
	case *Set:
		return "set"
	case *FilterBlock:
		return "filter"
	case *Macro:
		return "macro"
	case *CallBlock:
		return "call"
	case *With:
		return "with"
	case *Include:
		return "include"
	case *Import:
		return "import"
	case *Extends:
		return "extends"
	case *Block:
		return "block"
	case *Do:
		return "do"
	case *Jump:
		return "break or continue"
	}
	return ""
}
