package value

import "slices"

// SetOrder says why the order of a list that was made as a Python set is not known. It changes from one run to the next.
var SetOrder = Machine.Because("the order in which union and the other set filters give their elements")

var setOrderMark = Mark{Origin: &Origin{Kind: FromSetOrder}, Via: Choice}

// InAnyOrder returns a list as one that a run may give in another order. Whatever is made from it carries the mark of that.
func (v *Value) InAnyOrder() *Value {
	if v.Kind != List || len(v.Items) < 2 {
		return v
	}
	set := v.With(Marks{setOrderMark})
	set.Unordered = !v.HangsOnSetOrder()
	return set
}

// OrderAside undoes InAnyOrder, for work that gives the same in any order.
func (v *Value) OrderAside() *Value {
	if !v.Unordered {
		return v
	}
	list := *v
	list.Unordered, list.Marks = false, v.Marks.Where(func(mark Mark) bool { return mark != setOrderMark })
	return &list
}

// HangsOnSetOrder reports whether a set's order decides more of v than the order of some of its lists.
func (v *Value) HangsOnSetOrder() bool {
	return v.Any(func(part *Value) bool { return !part.Unordered && slices.Contains(part.Marks, setOrderMark) })
}

// HoldsSet reports whether a run may give some list of v in another order.
func (v *Value) HoldsSet() bool { return v.Any(func(part *Value) bool { return part.Unordered }) }

// MayBeReordered is true of a list whose order hangs on that of a set.
func (v *Value) MayBeReordered() bool {
	return v.Kind == List && len(v.Items) > 1 && slices.Contains(v.Marks, setOrderMark)
}
