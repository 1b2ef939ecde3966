package builtin

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// mutatingMethods has the methods that change a list or map. Each gives a pair: the new content, and the result.
func mutatingMethods() map[string]*routine {
	edit := func(params string, change func(c *call) *Value) *routine {
		return define(handles, params, func(c *call) *Value { return c.tuple(change(c), value.NewNull()) }).passing(intact)
	}
	all := map[string]*routine{
		"append": edit("item", func(c *call) *Value { return c.joinLists(c.receiver(value.List), value.NewList(c.required("item"))) }),
		"extend": edit("items", func(c *call) *Value {
			return c.joinLists(c.receiver(value.List), c.Filter("list", c.required("items"), Args{}))
		}),
		"insert": edit("?index item", insert),
		"remove": edit("?item", func(c *call) *Value {
			list, item := c.receiver(value.List), c.required("item")
			return c.Chosen(c.without(c.position(item)), c.Marks(list, item))
		}),
		"reverse": edit("", func(c *call) *Value { return c.Filter("reverse", c.receiver(value.List), Args{}) }),
		"sort": edit("?reverse", func(c *call) *Value {
			list := c.receiver(value.List)
			return c.Chosen(c.sorted(list.Items, list.Items, c.flag("reverse", false)), c.Union(list.Marks, c.argumentMarks()))
		}),
		"clear": edit("", func(c *call) *Value {
			if c.outside(c.in).Kind == value.Map {
				return value.NewMap(value.NewMapping(0))
			}
			return value.NewList()
		}),
		"update": edit("* **", func(c *call) *Value {
			return c.Filter("combine", c.receiver(value.Map), Args{Positional: []*Value{c.Function("dict", Args{c.rest, c.named})}})
		}),
		"setdefault": define(handles, "key default", setDefault),
		"pop":        define(handles, "?key default", pop),
	}
	for _, name := range []string{"popitem", "add", "discard", "__setitem__", "__delitem__", "__iadd__"} {
		all[name] = edit("* **", func(c *call) *Value { c.giveUp(); return nil })
	}
	return all
}

// Mutator reports whether a method of this name changes its receiver.
func Mutator(name string) bool { return mutators[name] != nil }

// Mutate calls a Mutator, and returns the receiver's new content with the call's result.
func (r *Run) Mutate(receiver *Value, name string, args Args) (changed, result *Value) {
	outcome := r.invoke(mutators[name], "method", name, receiver, args)
	part := func(i int) *Value {
		return r.Apply(outcome, func(pair *Value) *Value {
			switch {
			case pair.Kind == value.List:
				return pair.Items[i]
			case i == 1 && pair.Kind == value.Unknown && name != "pop" && name != "popitem" && name != "setdefault":
				return value.NewNull()
			default:
				return like(pair, pair.Marks)
			}
		})
	}
	return part(0), part(1)
}

func (c *call) receiver(kind value.Kind) *Value {
	c.in = c.ofKind(c.in, kind)
	c.Weigh(c.in)
	return c.in
}

func (c *call) without(i int) *Value {
	return value.NewList(slices.Concat(c.in.Items[:i], c.in.Items[i+1:])...).With(c.in.Marks)
}

func insert(c *call) *Value {
	items, i := c.receiver(value.List).Items, c.integer(c.required("index"))
	if i < 0 {
		i += len(items)
	}
	i = max(0, min(i, len(items)))
	longer := value.NewList(slices.Concat(items[:i], []*Value{c.required("item")}, items[i:])...)
	return c.Chosen(longer, c.Union(c.in.Marks, c.arg("index").Marks))
}

func setDefault(c *call) *Value {
	table, key, fallback := c.receiver(value.Map), c.known(c.required("key")), c.arg("default")
	if table.Map.Lookup(key) != nil {
		return c.tuple(table, c.Index(table, key))
	}
	if fallback == nil {
		fallback = value.NewNull()
	}
	larger := table.Map.Clone()
	larger.Set(key, fallback)
	return c.tuple(c.Chosen(value.NewMap(larger), c.Union(table.Marks, key.Marks)), fallback)
}

func pop(c *call) *Value {
	if c.outside(c.in).Kind == value.Map {
		return popKey(c)
	}
	size, i := len(c.receiver(value.List).Items), c.intArg("key", -1)
	if i < 0 {
		i += size
	}
	if i < 0 || i >= size {
		c.fail("is past the end of its list")
	}
	choices := c.Union(c.in.Marks, c.argumentMarks())
	return c.tuple(c.Chosen(c.without(i), choices), c.Chosen(c.in.Items[i], choices))
}

func popKey(c *call) *Value {
	table, key := c.receiver(value.Map), c.known(c.required("key"))
	choices := c.Union(table.Marks, key.AllMarks())
	if table.Map.Lookup(key) == nil {
		return c.tuple(table, c.Chosen(c.required("default"), choices))
	}
	smaller := value.NewMapping(table.Map.Len())
	for _, entry := range table.Entries() {
		if c.tick(8); !equal(entry.Key, key) {
			smaller.Set(entry.Key, entry.Value)
		}
	}
	return c.tuple(c.Chosen(value.NewMap(smaller), choices), c.Index(table, key))
}
