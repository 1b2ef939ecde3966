package policy

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
)

func TestNeedsAreThoseOfTheRules(t *testing.T) {
	d, text := deriver{strictRules(t)}, "{"
	for i, rule := range builtins() {
		var sets []need
		for _, severity := range []string{deny, warn} {
			if rules := d.GetRulesExact(dataRef("rules", rule.ID, severity)); rules != nil {
				sets = append(sets, d.rules(rules, nil).filled)
			}
		}
		line, err := json.Marshal(anyOf(sets))
		must(t, err)
		text += fmt.Sprintf("%s\n  %q: %s", strings.Repeat(",", min(i, 1)), rule.ID, line)
	}
	checkGenerated(t, "../../../policies/needs.json", []byte(text+"\n}\n"))
}

// known is what is known of a Rego value. The zero one is nothing, which is always right: what the deriver
// does not understand makes a rule run more often, and never less.
type known struct {
	// path is where in the input it is from, and constants has all that it may be.
	path      string
	constants []*ast.Term
	// defined must hold for it to have a value, and filled for it to have any element.
	defined, filled need
	element         *known
	isList          bool
}

type deriver struct{ *ast.Compiler }

type bindings map[ast.Var]known

func allOf(parts ...need) need {
	var all []need
	for _, part := range parts {
		inner := part.All
		if part.Path != "" || part.Any != nil {
			inner = []need{part}
		}
		for _, one := range inner {
			if !slices.ContainsFunc(all, func(kept need) bool { return reflect.DeepEqual(kept, one) }) {
				all = append(all, one)
			}
		}
	}
	// That a path leads to something goes without saying, where more is asked of it.
	all = slices.DeleteFunc(slices.Clone(all), func(n need) bool {
		return n.Path != "" && n.In == nil && n.Not == nil &&
			slices.ContainsFunc(all, func(other need) bool { return strings.HasPrefix(other.Path, n.Path) && !reflect.DeepEqual(other, n) })
	})
	if len(all) == 1 {
		return all[0]
	}
	return need{All: all}
}

func anyOf(ways []need) need {
	ways = slices.CompactFunc(ways, func(a, b need) bool { return reflect.DeepEqual(a, b) })
	if slices.ContainsFunc(ways, func(n need) bool { return n.Path == "" && len(n.All)+len(n.Any) == 0 }) {
		return need{}
	}
	if len(ways) == 1 {
		return ways[0]
	}
	return need{Any: ways}
}

// rules is the value of a document or a call.
func (d deriver) rules(rules []*ast.Rule, args []known) (result known) {
	var ways []need
	for _, rule := range rules {
		for clause := rule; clause != nil; clause = clause.Else {
			bound := bindings{}
			for i, parameter := range clause.Head.Args {
				if name, ok := parameter.Value.(ast.Var); ok {
					bound[name] = args[i]
				}
			}
			ways = append(ways, d.body(clause.Body, bound))
			if len(rules) == 1 && rule.Else == nil && clause.Head.Key == nil {
				result = d.term(clause.Head.Value, bound)
			}
		}
	}
	if rules[0].Head.Key != nil {
		return known{filled: anyOf(ways)}
	}
	result.defined = anyOf(ways)
	return result
}

func (d deriver) body(body ast.Body, bound bindings) need {
	var parts []need
	for _, expression := range body {
		switch term, isTerm := expression.Terms.(*ast.Term); {
		case expression.With != nil:
		case !expression.Negated:
			parts = append(parts, d.expression(expression, bound))
		case isTerm && d.isField(term, bound):
			parts = append(parts, at(d.term(term, bound), need{In: []string{"false"}}))
		}
	}
	return allOf(parts...)
}

// isField is true of override.FIELD, which is always there. Anything else may be undefined, and that is also "not".
func (d deriver) isField(term *ast.Term, bound bindings) bool {
	ref, ok := term.Value.(ast.Ref)
	return ok && len(ref) == 2 && ref[1].IsGround() && d.term(ref[0], bound).path == "overrides.*"
}

func (d deriver) expression(expression *ast.Expr, bound bindings) need {
	if term, ok := expression.Terms.(*ast.Term); ok {
		v := d.term(term, bound)
		return allOf(v.defined, at(v, need{Not: []string{"false"}}))
	}
	if !expression.IsCall() {
		return need{}
	}
	terms := expression.Operands()
	operands, defined := make([]known, len(terms)), need{}
	for i, term := range terms {
		operands[i] = d.term(term, bound)
		defined, operands[i].defined = allOf(defined, operands[i].defined), need{}
	}
	bind := func(term *ast.Term, v known) {
		if name, ok := term.Value.(ast.Var); ok && reflect.DeepEqual(bound[name], known{}) {
			bound[name] = v
		}
	}
	switch operator := expression.Operator().String(); {
	case operator == "eq":
		bind(terms[0], operands[1])
		bind(terms[1], operands[0])
		return allOf(defined, equals(operands[0], operands[1]), equals(operands[1], operands[0]))
	case operator == "neq" && len(terms) == 2 && len(operands[1].constants) == 1:
		if operands[1].constants[0].String() == "[]" && operands[0].isList {
			defined = allOf(defined, operands[0].filled)
		}
		return allOf(defined, at(operands[0], need{Not: spell(operands[1].constants)}))
	case operator == "internal.member_2" && len(terms) == 2:
		return allOf(defined, equals(operands[0], elementOf(operands[1])))
	case (operator == "array.reverse" || operator == "object.union_n") && len(terms) == 2:
		bind(terms[1], known{filled: operands[0].filled})
	default:
		if rules := d.GetRulesExact(expression.Operator()); rules != nil {
			result := d.rules(rules, operands)
			if defined, result.defined = allOf(defined, result.defined), (need{}); len(terms) > len(rules[0].Head.Args) {
				bind(terms[len(terms)-1], result)
			}
		}
	}
	return defined
}

func at(v known, test need) need {
	if test.Path = v.path; v.path == "" {
		return need{}
	}
	return test
}

func equals(v, other known) need {
	if other.constants == nil {
		return need{}
	}
	return at(v, need{In: spell(other.constants)})
}

func spell(constants []*ast.Term) (texts []string) {
	for _, constant := range constants {
		texts = append(texts, constant.String())
	}
	return texts
}

func (d deriver) term(term *ast.Term, bound bindings) known {
	comprehension := func(head *ast.Term, body ast.Body) known {
		inner := maps.Clone(bound)
		filled := d.body(body, inner)
		return known{filled: filled, element: new(d.term(head, inner))}
	}
	switch v := term.Value.(type) {
	case ast.Var:
		return bound[v]
	case ast.Ref:
		return d.reference(v, bound)
	case *ast.ArrayComprehension:
		list := comprehension(v.Term, v.Body)
		list.isList = true
		return list
	case *ast.SetComprehension:
		return comprehension(v.Term, v.Body)
	}
	if ast.IsConstant(term.Value) {
		return known{constants: []*ast.Term{term}}
	}
	return known{}
}

func (d deriver) reference(ref ast.Ref, bound bindings) known {
	v, keys := d.term(ref[0], bound), ref[1:]
	if ref.HasPrefix(ast.InputRootRef) && len(ref) > 1 {
		name, _ := ref[1].Value.(ast.String)
		v, keys = known{path: string(name)}, ref[2:]
	}
	for end := 2; ref.HasPrefix(ast.DefaultRootRef) && end <= len(ref); end++ {
		if rules := d.GetRulesExact(ref[:end]); rules != nil {
			v, keys = d.rules(rules, nil), ref[end:]
		}
	}
	for _, key := range keys {
		defined := v.defined
		if name, ok := key.Value.(ast.String); ok && v.path != "" {
			v = known{path: v.path + "." + string(name)}
		} else {
			v = elementOf(v)
		}
		v.defined = allOf(defined, v.defined)
	}
	return v
}

func elementOf(collection known) (element known) {
	switch {
	case collection.path != "":
		return known{path: collection.path + ".*", defined: need{Path: collection.path + ".*"}}
	case collection.element != nil:
		element = *collection.element
	case len(collection.constants) == 1:
		if items, ok := collection.constants[0].Value.(interface{ Foreach(func(*ast.Term)) }); ok {
			items.Foreach(func(item *ast.Term) { element.constants = append(element.constants, item) })
		}
	}
	element.defined = collection.filled
	return element
}
