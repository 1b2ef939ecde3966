package jinja

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/jinja/syntax"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// hostComparer is an Env that can set inventory_hostname against some names without telling it.
// The result then holds for every host that gets the same answer.
type hostComparer interface {
	IsHostAmong(names []*value.Value) (is, answered bool)
}

// compareHost evaluates ==, != or in where one side is inventory_hostname, and returns nil for any other comparison.
func (r *renderer) compareHost(n *syntax.Compare) *value.Value {
	env, can := r.env.(hostComparer)
	own := slices.IndexFunc(n.Operands, func(operand syntax.Node) bool {
		name, is := operand.(*syntax.Name)
		return is && name.Name == "inventory_hostname" && r.local(r.scope, name.Name) == nil
	})
	operator := n.Ops[0]
	searches := operator == "in" || operator == "not in"
	if !can || own < 0 || len(n.Ops) > 1 || searches && own > 0 || !searches && operator != "==" && operator != "!=" {
		return nil
	}
	other := r.eval(n.Operands[1-own])
	names := []*value.Value{other}
	if searches && other.Kind == value.List {
		names = other.Items
	}
	isOdd := func(name *value.Value) bool { return name.Kind != value.String || len(name.Marks) > 0 }
	if searches == (other.Kind == value.List) && !slices.ContainsFunc(names, isOdd) {
		if is, answered := env.IsHostAmong(names); answered {
			return r.Chosen(value.NewBool(is == (operator == "==" || operator == "in")), other.Marks)
		}
	}
	sides := [2]*value.Value{other, other}
	sides[own] = r.eval(n.Operands[own])
	return r.Compare(operator, sides[0], sides[1])
}
