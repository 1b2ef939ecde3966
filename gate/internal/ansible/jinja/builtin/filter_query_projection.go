package builtin

import (
	"github.com/jmespath-community/go-jmespath/pkg/parsing"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// A query that cannot tell which elements it keeps still keeps them apart, so that one field does not get the origins of all.

// onElements does work that takes each element of a list by itself, also where only a run can tell which of them the list has.
func (q *query) onElements(list *Value, work func(*Value) *Value) *Value {
	return q.Apply(list, func(one *Value) *Value {
		items, decidedBy, isSelection := q.selected(one)
		if !isSelection {
			return work(q.look(one))
		}
		// The first alternative has every element that may be there.
		done := work(value.NewList(items...))
		return q.someOf(one.Reason(), q.look(done.Alternatives()[0]).Items, q.Union(decidedBy, done.Marks))
	})
}

func (q *query) flattened(list *Value) *Value {
	if list.Kind != value.List {
		return value.NewNull()
	}
	flat := value.NewList()
	for _, item := range list.Items {
		if item.Kind != value.Object && q.look(item).Kind == value.List {
			q.allocate(len(item.Items))
			flat.Items = append(flat.Items, item.Items...)
		} else {
			flat.Items = append(flat.Items, item)
		}
	}
	return flat
}

func (q *query) project(node parsing.ASTNode, over *Value) *Value {
	wanted := value.List
	if node.NodeType == parsing.ASTValueProjection {
		wanted = value.Map
	}
	if over.Kind != wanted {
		return value.NewNull()
	}
	var kept, sure, verdicts []*Value
	for _, item := range q.valuesOrItems(over) {
		passes := value.NewBool(true)
		if node.NodeType == parsing.ASTFilterProjection {
			passes = q.verdict(item, func() bool { return q.holds(q.eval(node.Children[2], item)) })
		}
		if passes.Known() && !passes.Bool {
			continue
		}
		result := q.eval(node.Children[1], item)
		isThere := q.verdict(result, func() bool { return !q.isNull(result) })
		if isThere.Known() && !isThere.Bool {
			continue
		}
		if kept, verdicts = append(kept, result), append(verdicts, passes, isThere); passes.Known() && isThere.Known() {
			sure = append(sure, result)
		}
	}
	return q.remainder(kept, sure, gravest(verdicts...), q.Marks(verdicts...))
}

// verdict is the answer of a test, or an Unknown where the test gives up. Anything in the subject may then decide it.
func (q *query) verdict(subject *Value, test func() bool) *Value {
	attempt := *q.call
	attempt.in, attempt.routine = subject, define(handles, "expr", func(*call) *Value { return value.NewBool(test()) }).passing(decided)
	answer := attempt.attempt()
	if Failed(answer) {
		q.outside(answer)
	}
	return q.Truth(answer)
}
