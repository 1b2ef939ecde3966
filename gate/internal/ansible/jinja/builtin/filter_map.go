package builtin

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

func mapFilters() map[string]*routine {
	return map[string]*routine{
		"combine":         define(handles, "* ?recursive ?list_merge", combine),
		"items":           define(arranges, "", func(c *call) *Value { return value.NewList(c.pairs(c.in)...) }),
		"dict2items":      define(arranges, "key_name value_name", dict2items).keeping(valuesAsItems),
		"items2dict":      define(arranges, "?key_name ?value_name", items2dict),
		"rekey_on_member": define(arranges, "?key ?duplicates", rekey),
		"subelements": define(arranges, "?subelements ?skip_missing", func(c *call) *Value {
			return c.subelements(c.in, c.required("subelements"), c.flag("skip_missing", false))
		}),
		"community.general.dict_kv": define(handles, "key", func(c *call) *Value { return c.Dict([]*Value{c.required("key")}, []*Value{c.in}) }),
		"community.general.dict":    define(arranges, "", dictOfPairs),
	}
}

// Dict builds a map. With a key that is not known, so is the map.
func (r *Run) Dict(keys, values []*Value) *Value {
	return r.each(keys, func(keys []*Value) *Value {
		all := r.Force(value.NewList(keys...))
		if missing := all.Missing(); missing != nil {
			return PastDefault(like(missing, r.Marks(slices.Concat(keys, values)...)))
		}
		mapping := value.NewMapping(len(keys))
		for i, key := range all.Items {
			if key.Kind == value.Map || key.Kind == value.List && !key.Tuple {
				return value.NewInvalid("a "+key.Kind.String()+" is used as a key", r.Marks(slices.Concat(keys, values)...))
			}
			mapping.Set(key, values[i])
		}
		r.Step(len(keys))
		built := value.NewMap(mapping)
		r.Weigh(built)
		// The keys decide what a subscript finds.
		return r.Chosen(built, all.AllMarks())
	})
}

func (c *call) pairs(v *Value) []*Value {
	entries := c.ofKind(v, value.Map).Entries()
	pairs := make([]*Value, len(entries))
	for i, entry := range entries {
		pairs[i] = c.tuple(entry.Key, entry.Value)
	}
	return pairs
}

func dictOfPairs(c *call) *Value {
	var keys, values []*Value
	for _, pair := range c.items(c.in) {
		both := c.items(pair)
		if len(both) != 2 {
			c.fail("needs pairs")
		}
		keys, values = append(keys, both[0]), append(values, both[1])
	}
	return c.Dict(keys, values)
}

var listMerges = []string{"replace", "keep", "append", "prepend", "append_rp", "prepend_rp"}

func combine(c *call) *Value {
	how := merger{c, c.flag("recursive", false), c.textArg("list_merge", "replace")}
	if !slices.Contains(listMerges, how.lists.Text) {
		c.fail("has a list_merge that it does not know")
	}
	merged := value.NewMap(value.NewMapping(0))
	var unsure []*Value
	for _, operand := range append([]*Value{c.in}, c.rest...) {
		layers := []*Value{operand}
		if operand.Kind == value.List {
			layers, merged = operand.Items, c.Chosen(merged, operand.Marks)
		}
		for _, layer := range layers {
			if layer = layer.Forced(); !layer.Known() {
				unsure = append(unsure, layer)
			} else if layer.Kind != value.Null {
				merged = how.maps(merged, c.ofKind(layer, value.Map))
			}
		}
	}
	if c.Weigh(merged); len(unsure) > 0 {
		merged = c.atLeast(merged, gravest(unsure...), unsure...)
	}
	if recursive := c.arg("recursive"); recursive != nil {
		merged = c.Chosen(merged, recursive.Marks)
	}
	return c.Chosen(merged, how.lists.Marks)
}

type merger struct {
	*call
	recursive bool
	lists     *Value
}

func (m merger) maps(lower, upper *Value) *Value {
	m.Enter()
	defer m.Leave()
	m.tick(4*lower.Map.Len() + ticksPerStep*upper.Map.Len())
	merged := lower.Map.Clone()
	for _, entry := range upper.Entries() {
		merged.Set(entry.Key, m.entry(lower.Map.Lookup(entry.Key), entry.Value))
	}
	return &Value{Kind: value.Map, Map: merged, Marks: m.Union(lower.Marks, upper.Marks)}
}

func (m merger) entry(lower, upper *Value) *Value {
	if lower == nil || !m.recursive && m.lists.Text == "replace" {
		return upper
	}
	return m.each([]*Value{lower, upper}, func(pair []*Value) *Value {
		lower, upper := pair[0].Forced(), pair[1].Forced()
		mayMerge := func(v *Value) bool {
			return v.Kind == value.Map && m.recursive || v.Kind == value.List && m.lists.Text != "replace" || !v.Known() && v.Parts == nil
		}
		switch {
		case !mayMerge(lower) || !mayMerge(upper):
			return upper
		case !lower.Known() || !upper.Known():
			return m.atLeast(upper, gravest(lower, upper), lower)
		case lower.Kind != upper.Kind:
			return upper
		case lower.Kind == value.Map:
			return m.maps(lower, upper)
		default:
			return m.mergeLists(lower, upper)
		}
	})
}

func (m merger) mergeLists(lower, upper *Value) *Value {
	how, dropTwins := strings.CutSuffix(m.lists.Text, "_rp")
	if dropTwins {
		lower = m.Filter("reject", lower, Args{Positional: []*Value{value.NewString("in"), upper}})
	}
	switch how {
	case "keep":
		return lower
	case "append":
		return m.Binary("+", lower, upper)
	default:
		return m.Binary("+", upper, lower)
	}
}

func dict2items(c *call) *Value {
	return c.entryMaps(c.in, c.textArg("key_name", "key"), c.textArg("value_name", "value"))
}

// valuesAsItems is kept for dict2items, and for the dict lookup of one map.
func valuesAsItems(c *call) *Value {
	of := c.in
	if of.Kind == value.List && len(of.Items) == 1 {
		of = of.Items[0]
	}
	if slices.ContainsFunc(c.bound, func(name *Value) bool { return name != nil }) {
		return value.GiveUp(of.Reason(), of)
	}
	return of.AllUnder("value")
}

func (c *call) entryMaps(of, keyName, valueName *Value) *Value {
	entries := c.ofKind(of, value.Map).Entries()
	c.allocate(2 * len(entries))
	items := make([]*Value, len(entries))
	for i, entry := range entries {
		mapping := value.NewMapping(2)
		mapping.Set(keyName, entry.Key)
		mapping.Set(valueName, entry.Value)
		items[i] = value.NewMap(mapping)
	}
	return c.Chosen(value.NewList(items...), of.Marks)
}

// members picks one key of each item, all of which must have it.
func (c *call) members(items []*Value, key *Value) []*Value {
	picked := make([]*Value, len(items))
	for i, item := range items {
		if item.Kind == value.Map && item.Map.Lookup(key) == nil || item.Known() && item.Kind != value.Map {
			c.fail("needs maps that all have the key")
		}
		picked[i] = c.Index(item, key)
	}
	return picked
}

func items2dict(c *call) *Value {
	items := c.ofKind(c.in, value.List).Items
	return c.Dict(c.members(items, c.textArg("key_name", "key")), c.members(items, c.textArg("value_name", "value")))
}

func (c *call) valuesOrItems(v *Value) []*Value {
	if v.Kind == value.Map {
		return c.attributes(c.pairs(v), value.NewInt(1))
	}
	return c.ofKind(v, value.List).Items
}

func rekey(c *call) *Value {
	items := c.valuesOrItems(c.in)
	rekeyed := c.Dict(c.members(items, c.required("key")), items)
	if rekeyed.Kind == value.Map && rekeyed.Map.Len() < len(items) && c.textArg("duplicates", "error").Text != "overwrite" {
		c.fail("found a key twice")
	}
	return rekeyed
}

func (c *call) subelements(of, path *Value, skipMissing bool) *Value {
	if path.Kind == value.List {
		path = c.known(c.join(path.Items, value.NewString(".")))
	}
	pairs := value.NewList()
	for _, item := range c.valuesOrItems(of) {
		inner := c.subelement(item, path)
		if pairs.Marks = c.Union(pairs.Marks, decided(inner.Marks)); inner.Kind == value.Undefined {
			if !skipMissing {
				c.fail("needs maps that all have the key")
			}
			continue
		}
		for _, element := range c.ofKind(inner, value.List).Items {
			pairs.Items = append(pairs.Items, c.tuple(item, element))
		}
	}
	return pairs
}

// subelement follows a path of keys alone: unlike an attribute, a key named as a map's method may be missing.
func (c *call) subelement(item, path *Value) *Value {
	for key := range strings.SplitSeq(c.ofKind(path, value.String).Text, ".") {
		if item.Kind == value.Map && item.Get(key) == nil {
			return c.Chosen(value.NewUndefined("a key or index"), item.Marks)
		}
		item = c.Index(item, value.NewString(key))
	}
	return item
}
