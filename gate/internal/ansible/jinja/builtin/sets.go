package builtin

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

var (
	setFilters = []string{"union", "intersect", "difference", "symmetric_difference"}
	// orderless filters give the same for a list in any order, and elementwise ones give the same elements.
	orderless   = []string{"sort", "length", "count", "min", "max", "sum", "type_debug"}
	elementwise = []string{"list", "unique", "map", "select", "reject", "selectattr", "rejectattr", "flatten", "reverse", "default", "d", "mandatory"}
	// keepingAll are the filters whose result has every element, in whatever order. Any other may pick by position.
	keepingAll = strings.Fields("join string to_json to_nice_json to_yaml to_nice_yaml ternary items2dict groupby product subelements")

	orderlessTests = []string{"defined", "undefined", "none", "string", "mapping", "iterable", "sequence", "contains", "subset", "superset", "any", "all", "truthy", "falsy"}
)

// filterInOrder applies a filter, and keeps track of what hangs on the order of a Python set.
func (r *Run) filterInOrder(name string, input *Value, args Args) *Value {
	makesSet, loose := slices.Contains(setFilters, name), input.Unordered
	if anyOrder := slices.Contains(orderless, name) || slices.Contains(elementwise, name); !makesSet && (!loose || !anyOrder) {
		if !anyOrder && slices.ContainsFunc(input.Alternatives(), (*Value).MayBeReordered) && !slices.Contains(keepingAll, name) {
			input = r.Apply(input, r.Shuffled)
		}
		return r.invoke(filters[name], "filter", name, input, args)
	}
	if makesSet && len(args.Positional) == 1 {
		loose, args.Positional = loose || args.Positional[0].Unordered, []*Value{args.Positional[0].OrderAside()}
	}
	result := r.invoke(filters[name], "filter", name, input.OrderAside(), args)
	if slices.Contains(orderless, name) {
		return result
	}
	return result.Apply(func(list *Value) *Value {
		// Python cannot put lists or maps in a set, so those keep the order of the input.
		if makesSet && list.Kind == value.List && (hashesInOrder(list) || !loose && slices.ContainsFunc(list.Items, isUnhashable)) {
			return list
		}
		r.Weigh(list)
		return list.InAnyOrder()
	})
}

// Shuffled returns a list that a run may give in another order as one that may have any of its elements in each place.
func (r *Run) Shuffled(list *Value) *Value {
	if !list.MayBeReordered() {
		return list
	}
	shuffled := *list
	shuffled.Items = slices.Repeat([]*Value{r.Either(value.SetOrder, nil, list.Items...)}, len(list.Items))
	return &shuffled
}

func isUnhashable(v *Value) bool { return isCollection(v) && !v.Tuple }

// hashesInOrder is true of a set of small natural numbers, which Python's hashing sorts.
func hashesInOrder(set *Value) bool {
	return !slices.ContainsFunc(set.Items, func(item *Value) bool {
		return item.Kind != value.Int || item.Int < 0 || item.Int >= int64(max(8, len(set.Items)))
	})
}

func inSetOrder(set *Value) *Value {
	if set.Kind == value.List && hashesInOrder(set) {
		slices.SortFunc(set.Items, compareNumbers)
	}
	return set
}
