package jinja

import (
	"github.com/vargate/vargate/gate/internal/ansible/jinja/builtin"
	"github.com/vargate/vargate/gate/internal/ansible/jinja/syntax"
)

// Path is a run of constant names and keys, as in ansible_eth0.ipv4["address"]. It need not start at a variable,
// and a string on its own is one too, since a filter may take it for a key.
type Path struct {
	Keys []string
	// Applied has the short names of the filters and tests that are applied straight to it, in order.
	Applied []string
}

// Paths returns every path in the template.
func (t *Template) Paths() []Path {
	t.pathsOnce.Do(func() { t.paths = t.findPaths() })
	return t.paths
}

// Applies reports whether the template uses the filter anywhere.
func (t *Template) Applies(filter string) (found bool) {
	syntax.Walk(t.tree.Body, func(node syntax.Node) {
		applied, ok := node.(*syntax.Filter)
		found = found || ok && builtin.ShortName(applied.Name) == filter
	})
	return found
}

func (t *Template) findPaths() (paths []Path) {
	var visit func(node syntax.Node, above Path)
	visit = func(node syntax.Node, above Path) {
		rest := syntax.Children(node)
		switch n := node.(type) {
		case *syntax.Name:
			above.Keys = append([]string{n.Name}, above.Keys...)
		case *syntax.Const:
			above.Keys = append([]string{n.Value.Str()}, above.Keys...)
		case *syntax.Index:
			if key, constant := n.Key.(*syntax.Const); constant {
				visit(n.Of, Path{append([]string{key.Value.Str()}, above.Keys...), above.Applied})
				return
			}
		case *syntax.Filter:
			inner := Path{Applied: []string{builtin.ShortName(n.Name)}}
			if above.Keys == nil {
				inner.Applied = append(inner.Applied, above.Applied...)
			}
			visit(n.Input, inner)
			rest = n.Args.Nodes()
		}
		if above.Keys != nil {
			paths = append(paths, above)
		}
		for _, child := range rest {
			visit(child, Path{})
		}
	}
	for _, node := range t.tree.Body {
		visit(node, Path{})
	}
	return paths
}
