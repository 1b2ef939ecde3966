package jinja

import (
	"errors"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja/builtin"
	"github.com/vargate/vargate/gate/internal/ansible/jinja/syntax"
)

// Feature is something in a template that goes beyond plain references, pure filters, and if and for over those.
type Feature struct {
	// Kind is "statement", "lookup", "call", "filter", "all-variables", "header" or "syntax".
	Kind string
	// Detail names the statement, plugin, function, filter or variable. It is "" where that is computed.
	Detail string
}

// FeaturesOf parses text as Parse does and returns its features, of which a syntax error is one.
// The error is only ever a *source.LimitError.
func FeaturesOf(text string) ([]Feature, error) {
	t, err := Parse(text)
	if fault, ok := errors.AsType[*SyntaxError](err); ok {
		features := []Feature{{"syntax", fault.Message}}
		if strings.HasPrefix(text, syntax.HeaderPrefix) {
			features = append(features, Feature{"header", syntax.HeaderPrefix})
		}
		return features, nil
	}
	if err != nil {
		return nil, err
	}
	return t.Features(), nil
}

// Features returns each feature once, in the order of the text.
func (t *Template) Features() []Feature {
	found := featureSet{seen: map[Feature]bool{}}
	if t.tree.Header {
		found.add("header", syntax.HeaderPrefix)
	}
	syntax.Walk(t.tree.Body, found.note)
	return found.list
}

type featureSet struct {
	list []Feature
	seen map[Feature]bool
}

func (s *featureSet) add(kind, detail string) {
	if feature := (Feature{kind, detail}); !s.seen[feature] {
		s.seen[feature], s.list = true, append(s.list, feature)
	}
}

func (s *featureSet) note(node syntax.Node) {
	switch n := node.(type) {
	case *syntax.Name:
		if n.Name == "vars" || n.Name == "hostvars" {
			s.add("all-variables", n.Name)
		}
	case *syntax.Index:
		s.key(n.Key)
	case *syntax.Call:
		s.call(n)
	case *syntax.Filter:
		s.filter(n)
	case *syntax.If:
	case *syntax.For:
		if n.Recursive || !isReference(n.Over) {
			s.add("statement", "for")
		}
	default:
		if keyword := syntax.Keyword(node); keyword != "" {
			s.add("statement", keyword)
		}
	}
}

// isReference is true of a variable, with any keys, filters and methods after it.
func isReference(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Index:
		return isReference(n.Of)
	case *syntax.Slice:
		return isReference(n.Of)
	case *syntax.Filter:
		return isReference(n.Input)
	case *syntax.Call:
		return methodName(n) != "" && isReference(n.Callee)
	}
	_, isName := node.(*syntax.Name)
	return isName
}

// key notes an attribute that starts with an underscore, which is the way to Python's internals.
func (s *featureSet) key(node syntax.Node) {
	path, _ := syntax.ConstantString(node)
	if strings.HasPrefix(path, "_") || strings.Contains(path, "._") || strings.Contains(path, ",_") {
		s.add("call", "an attribute that starts with an underscore")
	}
}

func (s *featureSet) call(n *syntax.Call) {
	if use, ok := lookupUse(n); ok {
		s.add("lookup", use.Plugin)
	} else if callee, ok := n.Callee.(*syntax.Name); ok {
		s.add("call", callee.Name)
	} else if name := methodName(n); !builtin.HarmlessMethod(name) {
		s.add("call", name)
	}
}

func (s *featureSet) filter(n *syntax.Filter) {
	if n.Args.Star != nil || n.Args.DoubleStar != nil {
		s.add("call", "arguments that are spread")
	}
	for _, named := range n.Args.Named {
		if named.Name == "attribute" {
			s.key(named.Value)
		}
	}
	s.plugin(n.Name, n.Test, n.Args.Positional)
}

// applyingFilters take the name of a filter or test to apply.
var applyingFilters = []string{"map", "select", "reject", "selectattr", "rejectattr"}

// attributePositions says which argument of a filter names an attribute.
var attributePositions = map[string]int{
	"selectattr": 0, "rejectattr": 0, "groupby": 0, "sum": 0, "join": 1, "unique": 1, "min": 1, "max": 1, "sort": 2,
}

// plugin notes a filter or test that is not pure, and follows those that map and select name in their arguments.
func (s *featureSet) plugin(name string, test bool, args []syntax.Node) {
	name = builtin.ShortName(name)
	if test && !builtin.PureTest(name) || !test && !builtin.PureFilter(name) {
		s.add("filter", name)
		return
	}
	if test || len(args) == 0 {
		return
	}
	if position, ok := attributePositions[name]; ok && position < len(args) {
		s.key(args[position])
		args = args[position+1:]
	}
	if len(args) > 0 && slices.Contains(applyingFilters, name) {
		named, _ := syntax.ConstantString(args[0])
		s.plugin(named, name != "map", args[1:])
	}
}
