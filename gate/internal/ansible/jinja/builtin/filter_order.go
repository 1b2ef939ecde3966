package builtin

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

func orderFilters() map[string]*routine {
	return map[string]*routine{
		"sort":     define(arranges, "?reverse ?case_sensitive ?attribute", sortFilter).passing(intact).keeping(sameElements),
		"dictsort": define(arranges, "?case_sensitive ?by ?reverse", dictsort),
		"groupby":  define(arranges, "?attribute default ?case_sensitive", groupby),
		"min":      extreme(-1),
		"max":      extreme(1),
	}
}

// attributes follows one attribute into each item. With none, it returns the items.
func (c *call) attributes(items []*Value, attribute *Value) []*Value {
	if attribute == nil {
		return items
	}
	picked := make([]*Value, len(items))
	for i, item := range items {
		picked[i] = c.path(item, attribute)
	}
	return picked
}

// folded lowers the strings among keys, unless the call asks for case to count.
func (c *call) folded(keys []*Value) []*Value {
	if c.flag("case_sensitive", false) {
		return keys
	}
	keys = slices.Clone(keys)
	for i, key := range keys {
		if lower := strings.ToLower(key.Text); key.Kind == value.String && lower != key.Text {
			c.allocate(1)
			keys[i] = &Value{Kind: value.String, Text: lower, Marks: key.Marks}
		}
	}
	return keys
}

func (c *call) sortKeys(items []*Value) []*Value {
	return c.folded(c.attributes(items, c.given("attribute")))
}

// ranking returns the positions of keys in their stable order.
func (c *call) ranking(keys []*Value, reverse bool) []int {
	positions := make([]int, len(keys))
	for i := range positions {
		positions[i] = i
	}
	slices.SortStableFunc(positions, func(i, j int) int {
		if reverse {
			i, j = j, i
		}
		return c.order(keys[i], keys[j])
	})
	return positions
}

func (c *call) sorted(items, keys []*Value, reverse bool) *Value {
	all := c.Force(value.NewList(keys...))
	if missing := all.Missing(); missing != nil && len(items) > 1 {
		if Failed(missing) {
			c.known(missing)
		}
		return c.someOf(missing.Reason(), items, all.AllMarks())
	}
	sorted := make([]*Value, len(items))
	for i, position := range c.ranking(all.Items, reverse) {
		sorted[i] = items[position]
	}
	return c.Chosen(value.NewList(sorted...), all.AllMarks())
}

func sortFilter(c *call) *Value {
	items, attribute := c.items(c.in), c.given("attribute")
	if attribute == nil || !strings.Contains(attribute.Text, ",") {
		return c.sorted(items, c.sortKeys(items), c.flag("reverse", false))
	}
	keys := make([]*Value, len(items))
	for i, item := range items {
		var key []*Value
		for name := range strings.SplitSeq(attribute.Text, ",") {
			key = append(key, c.path(item, value.NewString(name)))
		}
		keys[i] = c.tuple(c.folded(key)...)
	}
	return c.sorted(items, keys, c.flag("reverse", false))
}

func dictsort(c *call) *Value {
	pairs, by := c.pairs(c.in), slices.Index([]string{"key", "value"}, c.textArg("by", "key").Text)
	if by < 0 {
		c.fail("sorts by key or by value")
	}
	return c.sorted(pairs, c.folded(c.attributes(pairs, newInt(by))), c.flag("reverse", false))
}

// groupTuple is the Text of a pair from groupby, whose two elements have names as well.
const groupTuple = "grouper list"

func groupby(c *call) *Value {
	items := c.items(c.in)
	attributes := c.attributes(items, c.required("attribute"))
	c.stopAtUndefined(attributes)
	names := c.known(value.NewList(c.orDefault(attributes, c.given("default"))...))
	keys, groups := c.folded(names.Items), value.NewList()
	var members *Value
	previous, choices := -1, decided(names.AllMarks())
	for _, i := range c.ranking(keys, false) {
		if previous < 0 || !equal(keys[previous], keys[i]) {
			members = &Value{Kind: value.List, Marks: choices}
			group := c.tuple(names.Items[i], members)
			group.Text = groupTuple
			groups.Items = append(groups.Items, group)
		}
		members.Items, previous = append(members.Items, items[i]), i
	}
	return c.Chosen(groups, choices)
}

func extreme(sign int) *routine {
	return define(arranges, "?case_sensitive ?attribute", func(c *call) *Value {
		items := c.items(c.in)
		if len(items) == 0 {
			return value.NewUndefined("an element of an empty sequence")
		}
		keys, best := c.Force(value.NewList(c.sortKeys(items)...)), 0
		if missing := keys.Missing(); missing != nil {
			return c.Undecided(like(missing, keys.AllMarks()), items...)
		}
		for i := 1; i < len(items); i++ {
			if c.order(keys.Items[i], keys.Items[best])*sign > 0 {
				best = i
			}
		}
		return c.shapedBy(items[best], keys.AllMarks())
	})
}
