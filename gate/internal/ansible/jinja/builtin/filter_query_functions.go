package builtin

import (
	"slices"
	"strings"

	"github.com/jmespath-community/go-jmespath/pkg/parsing"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// function calls one of JMESPath's functions. Most are a filter or a method of Jinja's under stricter types.
func (q *query) function(name string, operands []parsing.ASTNode, at *Value) *Value {
	var args []*Value
	var types []string
	var key parsing.ASTNode
	for _, operand := range operands {
		if operand.NodeType == parsing.ASTExpRef {
			key, types = operand.Children[0], append(types, "&")
			continue
		}
		arg := q.look(q.eval(operand, at))
		args, types = append(args, arg), append(types, queryType(arg))
	}
	signature := name + "(" + strings.Join(types, " ") + ")"
	switch {
	case len(args) == 0 || slices.Contains(types, ""):
		q.giveUp()
	case len(args) < len(operands):
		return q.byExpression(signature, args[0], key)
	case name == "not_null":
		return args[max(0, slices.IndexFunc(args, func(arg *Value) bool { return arg.Kind != value.Null }))]
	case name == "merge" && !slices.ContainsFunc(args, func(arg *Value) bool { return arg.Kind != value.Map }):
		return q.Filter("combine", args[0], Args{Positional: args[1:]})
	case name == "contains" && len(args) == 2 && (types[0] == "array" || signature == "contains(string string)"):
		return q.contains(q.read(args[0]), q.read(args[1]))
	case len(args) == 1:
		return q.ofOne(name, args[0])
	case signature == "starts_with(string string)", signature == "ends_with(string string)":
		return q.Method(args[0], strings.ReplaceAll(name, "_", ""), Args{Positional: args[1:]})
	case signature == "join(string array)":
		return q.Method(args[0], "join", Args{Positional: []*Value{q.uniform(args[1], "string")}})
	}
	q.giveUp()
	return nil
}

func (q *query) ofOne(name string, arg *Value) *Value {
	switch signature := name + "(" + queryType(arg) + ")"; signature {
	case "to_array(array)", "to_string(string)", "to_number(number)":
		return arg
	case "length(string)", "length(array)", "length(object)", "reverse(string)", "reverse(array)", "abs(number)":
		return q.Filter(name, arg, Args{})
	case "keys(object)", "values(object)":
		return q.Method(arg, name, Args{})
	case "sum(array)":
		return q.Filter(name, q.uniform(arg, "number"), Args{})
	case "sort(array)", "min(array)", "max(array)":
		return q.ranked(name, arg, arg)
	case "to_number(string)":
		if number := parseInt(arg.Text, 10); number != nil {
			return q.Mark(number, arg.Marks)
		}
	}
	switch name {
	case "type":
		return value.NewString(queryType(arg))
	case "to_array":
		return value.NewList(arg)
	case "to_string":
		compact := value.NewMapping(1)
		compact.Put("separators", value.NewStrings([]string{",", ":"}))
		if arg = q.read(arg); !arg.Any(func(part *Value) bool { return part.Kind == value.Date }) {
			return q.Filter("to_json", arg, Args{Named: compact})
		}
	}
	q.giveUp()
	return nil
}

func (q *query) byExpression(signature string, list *Value, expression parsing.ASTNode) *Value {
	if !slices.Contains([]string{"map(& array)", "sort_by(array &)", "min_by(array &)", "max_by(array &)"}, signature) {
		q.giveUp()
	}
	results := value.NewList()
	for _, item := range list.Items {
		results.Items = append(results.Items, q.eval(expression, item))
	}
	if name, _, ranks := strings.Cut(signature, "_by"); ranks {
		q.needsOlderTypes()
		return q.ranked(name, list, results)
	}
	return results
}

// uniform returns a list whose elements are all of one of the types.
func (q *query) uniform(list *Value, types ...string) *Value {
	list = q.read(list)
	for _, item := range list.Items {
		if kind := queryType(item); kind != queryType(list.Items[0]) || !slices.Contains(types, kind) {
			q.giveUp()
		}
	}
	if len(list.Items) > 0 && list.Items[0].Kind != value.String {
		q.needsOlderTypes()
	}
	return list
}

// needsOlderTypes gives up from 2.19 on, where it hangs on the collection's version whether a function takes what a variable holds.
func (q *query) needsOlderTypes() {
	if !q.olderTemplating() {
		q.giveUp()
	}
}

// ranked sorts a list by its keys, or picks the first element that has the least or the greatest.
func (q *query) ranked(how string, list, keys *Value) *Value {
	keys = q.uniform(keys, "number", "string")
	places := make([]int, len(list.Items))
	for i := range places {
		places[i] = i
	}
	byKey := func(a, b int) int { return q.order(keys.Items[a], keys.Items[b]) }
	switch {
	case how != "sort" && len(places) == 0:
		return value.NewNull()
	case how == "min":
		return list.Items[slices.MinFunc(places, byKey)]
	case how == "max":
		return list.Items[slices.MaxFunc(places, byKey)]
	}
	slices.SortStableFunc(places, byKey)
	sorted := value.NewList()
	for _, place := range places {
		sorted.Items = append(sorted.Items, list.Items[place])
	}
	return sorted
}
