package builtin

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

func productFilters() map[string]*routine {
	return map[string]*routine{
		"zip":          define(arranges, "* ?strict", zip),
		"zip_longest":  define(arranges, "* fillvalue", zipLongest),
		"product":      define(arranges, "* ?repeat", productFilter),
		"permutations": define(arranges, "?r", func(c *call) *Value { return c.draw(false) }),
		"combinations": define(arranges, "?r", func(c *call) *Value { return c.draw(true) }),
	}
}

func (c *call) sequences() [][]*Value {
	lists := [][]*Value{c.items(c.in)}
	for _, other := range c.rest {
		lists = append(lists, c.items(other))
	}
	return lists
}

func byLength(a, b []*Value) int { return len(a) - len(b) }

func zip(c *call) *Value {
	lists := c.sequences()
	shortest := len(slices.MinFunc(lists, byLength))
	if c.flag("strict", false) && shortest != len(slices.MaxFunc(lists, byLength)) {
		c.fail("got lists of different lengths")
	}
	return c.zipped(lists, shortest, nil)
}

func zipLongest(c *call) *Value {
	lists, fill := c.sequences(), c.arg("fillvalue")
	if fill == nil {
		fill = value.NewNull()
	}
	return c.zipped(lists, len(slices.MaxFunc(lists, byLength)), fill)
}

func (c *call) zipped(lists [][]*Value, length int, fill *Value) *Value {
	rows := make([]*Value, length)
	for i := range rows {
		row := make([]*Value, len(lists))
		for j, list := range lists {
			if row[j] = fill; i < len(list) {
				row[j] = list[i]
			}
		}
		rows[i] = c.tuple(row...)
	}
	return value.NewList(rows...)
}

func productFilter(c *call) *Value {
	lists, times := c.sequences(), max(c.intArg("repeat", 1), 0)
	c.allocate(times * len(lists))
	return c.product(slices.Repeat(lists, times))
}

func (c *call) product(lists [][]*Value) *Value {
	rows := []*Value{c.tuple()}
	for _, list := range lists {
		c.allocate(len(rows) * len(list))
		longer := make([]*Value, 0, len(rows)*len(list))
		for _, row := range rows {
			for _, item := range list {
				longer = append(longer, c.tuple(append(slices.Clip(row.Items), item)...))
			}
		}
		rows = longer
	}
	return value.NewList(rows...)
}

// draw lists the ways to take r elements: in any order, or only in that of the input.
func (c *call) draw(inOrder bool) *Value {
	items, drawn := c.items(c.in), value.NewList()
	count, taken := c.intArg("r", len(items)), make([]bool, len(items))
	var extend func(row []*Value, from int)
	extend = func(row []*Value, from int) {
		c.tick(ticksPerStep + len(items))
		if len(row) == count {
			drawn.Items = append(drawn.Items, c.tuple(slices.Clone(row)...))
			return
		}
		for i := from; i < len(items); i++ {
			if !taken[i] {
				taken[i] = true
				if inOrder {
					from = i + 1
				}
				extend(append(row, items[i]), from)
				taken[i] = false
			}
		}
	}
	if count < 0 {
		c.fail("needs a size that is not negative")
	}
	if count <= len(items) {
		extend(nil, 0)
	}
	return drawn
}
