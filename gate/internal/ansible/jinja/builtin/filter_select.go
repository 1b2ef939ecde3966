package builtin

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

func selectFilters() map[string]*routine {
	return map[string]*routine{
		"map":        define(handles, "* **", mapFilter),
		"select":     selecting(true, false),
		"reject":     selecting(false, false),
		"selectattr": selecting(true, true),
		"rejectattr": selecting(false, true),
		"extract":    define(handles, "container ?morekeys", extract),
	}
}

// elements returns the input's elements. Like Jinja's map and select, it takes anything false for an empty list.
func (c *call) elements() []*Value {
	if c.in.Known() && !c.in.Truthy() {
		return nil
	}
	return c.items(c.in)
}

func (c *call) orDefault(items []*Value, fallback *Value) []*Value {
	if fallback == nil {
		return items
	}
	filled := make([]*Value, len(items))
	for i, item := range items {
		filled[i] = c.Filter("default", item, Args{Positional: []*Value{fallback}})
	}
	return filled
}

func mapFilter(c *call) *Value {
	change, choices := c.mapping()
	changeAll := func(items []*Value) []*Value {
		changed := make([]*Value, len(items))
		for i, item := range items {
			changed[i] = change(item)
		}
		return changed
	}
	c.in = c.in.Forced()
	if items, decidedBy, ok := c.selected(c.in); ok {
		return c.someOf(c.in.Reason(), changeAll(items), c.Union(decidedBy, choices))
	}
	if !c.in.Known() {
		one := change(c.Element(c.in))
		if one.Kind == value.Object && !Failed(c.in) {
			// An entry of hostvars holds every override, until an attribute is picked from it.
			return c.someOf(c.in.Reason(), []*Value{one}, c.Union(c.in.Marks, choices))
		}
		return c.Chosen(like(c.in, c.Marks(one)), choices)
	}
	mapped := value.NewList(changeAll(c.elements())...)
	c.Weigh(mapped)
	return c.Chosen(mapped, c.Union(c.in.Marks, choices))
}

// mapping returns what map does to each element, and the marks of the argument that says so.
func (c *call) mapping() (func(*Value) *Value, value.Marks) {
	if attribute := c.named.Get("attribute"); attribute != nil && len(c.rest) == 0 {
		fallback := c.named.Get("default")
		if fallback != nil && fallback.Kind == value.Null {
			fallback = nil
		}
		return func(item *Value) *Value { return c.orDefault([]*Value{c.path(item, attribute)}, fallback)[0] }, attribute.Marks
	}
	if len(c.rest) == 0 {
		c.fail("needs a filter or an attribute")
	}
	name := c.ofKind(c.rest[0], value.String)
	if !PureFilter(name.Text) && len(name.Marks) > 0 {
		// The reason would quote the name.
		c.giveUpDecoding()
	}
	return func(item *Value) *Value {
		c.Enter()
		defer c.Leave()
		return c.Filter(name.Text, item, Args{c.rest[1:], c.named})
	}, name.Marks
}

func selecting(wanted, byAttribute bool) *routine {
	return define(handles, "* **", func(c *call) *Value {
		passes := c.predicate(byAttribute)
		c.in = c.in.Forced()
		if items, decidedBy, ok := c.selected(c.in); ok {
			kept, _, verdicts := c.filterItems(items, passes, wanted)
			return c.someOf(c.in.Reason(), kept, c.Union(decidedBy, c.Marks(verdicts...)))
		}
		if !c.in.Known() {
			return c.Chosen(like(c.in, c.in.Marks).MadeOf(c.in), c.argumentMarks())
		}
		kept, sure, verdicts := c.filterItems(c.elements(), passes, wanted)
		return c.remainder(kept, sure, gravest(verdicts...), c.Union(c.in.Marks, c.Marks(verdicts...)))
	})
}

// remainder is the list of the items that may be kept, of which some surely are. doubt is the verdict that is least known, or nil.
func (c *call) remainder(kept, sure []*Value, doubt *Value, choices value.Marks) *Value {
	switch {
	case doubt == nil:
		return c.Chosen(value.NewList(kept...), choices)
	case Failed(doubt):
		return c.Chosen(Finished(like(doubt, c.Marks(kept...))), choices)
	case len(kept) == len(sure)+1:
		return c.Either(doubt.Reason(), choices, value.NewList(kept...), value.NewList(sure...))
	default:
		return c.Either(doubt.Reason(), choices, value.NewList(kept...), c.someOf(doubt.Reason(), kept, choices))
	}
}

// filterItems returns the items that may be kept, those that surely are, and the verdict on every item.
func (c *call) filterItems(items []*Value, passes func(*Value) *Value, wanted bool) (kept, sure, verdicts []*Value) {
	for _, item := range items {
		c.Step(1)
		verdict := c.Truth(passes(item))
		verdicts = append(verdicts, verdict)
		if !verdict.Known() {
			kept = append(kept, item)
		} else if verdict.Bool == wanted {
			kept, sure = append(kept, item), append(sure, item)
		}
	}
	return kept, sure, verdicts
}

func (c *call) predicate(byAttribute bool) func(*Value) *Value {
	rest, subject := c.rest, func(item *Value) *Value { return item }
	if byAttribute {
		if len(rest) == 0 {
			c.fail("needs an attribute")
		}
		attribute := rest[0]
		rest, subject = rest[1:], func(item *Value) *Value { return c.Chosen(c.path(item, attribute), attribute.Marks) }
	}
	if len(rest) == 0 {
		return subject
	}
	name := c.ofKind(rest[0], value.String)
	if !PureTest(name.Text) && len(name.Marks) > 0 {
		c.giveUp()
	}
	return func(item *Value) *Value {
		return c.Chosen(c.Test(name.Text, subject(item), Args{rest[1:], c.named}), name.Marks)
	}
}

func extract(c *call) *Value {
	keys := []*Value{c.in}
	if more := c.given("morekeys"); more != nil && more.Kind == value.List {
		keys = slices.Concat(keys, more.Items)
	} else if more != nil {
		keys = append(keys, more)
	}
	found := c.required("container")
	for _, key := range keys {
		c.Step(1)
		found = c.Index(found, key)
	}
	if more := c.given("morekeys"); more != nil {
		return c.Chosen(found, more.Marks)
	}
	return found
}
