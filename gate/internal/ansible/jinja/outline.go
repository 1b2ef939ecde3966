package jinja

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/jinja/builtin"
	"github.com/vargate/vargate/gate/internal/ansible/jinja/syntax"
)

// LookupUse is a call of lookup, query or q as it is written.
type LookupUse struct {
	// Plugin is the short name, or "" if it is computed.
	Plugin string
	// Fixed says that every term is a string literal, and that there are no options.
	Fixed bool
	// Term is the only term, if that is a string literal.
	Term string
	// Nested has the string literals among the terms that hold templates of their own, which Ansible renders.
	Nested []string
}

// outline is what one walk over the tree shows.
type outline struct {
	lookups  []LookupUse
	includes []string
	blocks   []*syntax.Block
	// mutates says that the template calls a method that changes a list or map.
	mutates        bool
	asksAboutFiles bool
}

// Lookups returns every lookup in the template, whether or not it would run.
func (t *Template) Lookups() []LookupUse { return t.outlined().lookups }

// Includes returns the names of the templates that this one includes, imports or extends, with "" for a computed one.
func (t *Template) Includes() []string { return t.outlined().includes }

// AsksAboutFiles reports whether the template holds a file test, or names one for select or map.
func (t *Template) AsksAboutFiles() bool { return t.outlined().asksAboutFiles }

func (t *Template) outlined() *outline {
	t.outlineOnce.Do(func() { syntax.Walk(t.tree.Body, t.outline.note) })
	return &t.outline
}

func (o *outline) note(node syntax.Node) {
	switch n := node.(type) {
	case *syntax.Call:
		if use, ok := lookupUse(n); ok {
			o.lookups = append(o.lookups, use)
		}
		o.mutates = o.mutates || builtin.Mutator(methodName(n))
	case *syntax.Filter:
		o.asksAboutFiles = o.asksAboutFiles || builtin.AsksAboutFiles(n.Name) || slices.Contains(applyingFilters, builtin.ShortName(n.Name)) &&
			slices.ContainsFunc(n.Args.Positional, func(arg syntax.Node) bool {
				name, _ := syntax.ConstantString(arg)
				return builtin.AsksAboutFiles(name)
			})
	case *syntax.Include:
		o.include(n.Template)
	case *syntax.Import:
		o.include(n.Template)
	case *syntax.Extends:
		o.include(n.Template)
	case *syntax.Block:
		o.blocks = append(o.blocks, n)
	}
}

func (o *outline) include(names syntax.Node) {
	for _, node := range listed(names) {
		name, _ := syntax.ConstantString(node)
		o.includes = append(o.includes, name)
	}
}

// listed returns the elements of a list literal, or else the node itself.
func listed(node syntax.Node) []syntax.Node {
	if list, ok := node.(*syntax.List); ok {
		return list.Items
	}
	return []syntax.Node{node}
}

// methodName is "" unless the call is of the form x.name().
func methodName(call *syntax.Call) string {
	callee, ok := call.Callee.(*syntax.Index)
	if !ok {
		return ""
	}
	name, _ := syntax.ConstantString(callee.Key)
	return name
}

func lookupUse(call *syntax.Call) (LookupUse, bool) {
	if callee, ok := call.Callee.(*syntax.Name); !ok || !IsLookup(callee.Name) {
		return LookupUse{}, false
	}
	use := LookupUse{Fixed: len(syntax.Children(call)) == 1+len(call.Args.Positional)}
	for i, argument := range call.Args.Positional {
		if i == 0 {
			plugin, _ := syntax.ConstantString(argument)
			use.Plugin = builtin.ShortName(plugin)
			continue
		}
		syntax.Walk([]syntax.Node{argument}, func(node syntax.Node) {
			if text, _ := syntax.ConstantString(node); Contains(text) {
				use.Nested = append(use.Nested, text)
			}
		})
		for _, term := range listed(argument) {
			text, constant := syntax.ConstantString(term)
			if use.Fixed = use.Fixed && constant; term == argument && len(call.Args.Positional) == 2 {
				use.Term = text
			}
		}
	}
	return use, true
}
