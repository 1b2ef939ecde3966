package builtin

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

func listFilters() map[string]*routine {
	return map[string]*routine{
		"list":    define(handles, "", listFilter),
		"first":   end(0),
		"last":    end(-1),
		"reverse": define(arranges, "", reverse),
		"flatten": define(arranges, "?levels ?skip_nulls", flattenFilter).passing(intact).keeping(sameElements),
		"sum":     define(arranges, "?attribute start", sum),
		"batch":   define(arranges, "?linecount fill_with", batch),
		"slice":   define(arranges, "?slices fill_with", columns),

		"unique":               define(arranges, "?case_sensitive ?attribute", unique).passing(intact).keeping(sameElements),
		"union":                define(handles, "b", union).passing(intact),
		"intersect":            define(arranges, "?b", func(c *call) *Value { return c.sieve(c.in, c.required("b"), true) }),
		"difference":           define(arranges, "?b", func(c *call) *Value { return c.sieve(c.in, c.required("b"), false) }),
		"symmetric_difference": define(arranges, "b", symmetricDifference),
	}
}

func listFilter(c *call) *Value {
	if c.in.Kind == value.List {
		c.stopAtUndefined(c.in.Items)
	}
	if !c.in.Known() && c.in.Kind != value.Object && c.in.Parts == nil {
		return c.in
	}
	c.in = c.outside(c.in)
	items := slices.Clone(c.items(c.in))
	c.tick(len(items))
	return c.Chosen(value.NewList(items...), c.in.Marks)
}

func end(position int64) *routine {
	return define(handles, "", func(c *call) *Value {
		sequence := c.in.Forced()
		if sequence.Known() && sequence.Kind != value.String {
			sequence = value.NewList(c.items(sequence)...).With(sequence.Marks)
		}
		return c.pick(sequence, value.NewInt(position), "an element of an empty sequence")
	})
}

func reverse(c *call) *Value {
	items := slices.Clone(c.items(c.in))
	if slices.Reverse(items); c.in.Kind == value.String {
		return c.Concat(items...)
	}
	return value.NewList(items...)
}

// flattened collects the leaves of nested lists.
type flattened struct {
	skipNulls bool
	items     []*Value
	// unsure are the leaves that may yet be lists, and marks are those of the lists that were opened.
	unsure []*Value
	marks  value.Marks
}

func (f *flattened) add(r *Run, items []*Value, levels int) {
	for _, item := range items {
		switch {
		case f.skipNulls && (item.Kind == value.Null || item.Kind == value.String && (item.Text == "None" || item.Text == "null")):
			f.marks = r.Union(f.marks, item.Marks)
		case item.Kind == value.List && levels != 0:
			f.marks = r.Union(f.marks, item.Marks)
			f.add(r, item.Items, levels-1)
		case Failed(item), gravest(item) != nil && slices.ContainsFunc(item.Alternatives(), mayVanish):
			f.unsure = append(f.unsure, item)
		default:
			f.items = append(f.items, item)
		}
	}
}

// mayVanish reports whether flattening may turn v into any number of elements but one.
func mayVanish(v *Value) bool {
	return v.Kind == value.List || v.Kind == value.Null || v.Kind == value.Unknown && v.Parts == nil
}

func (r *Run) flatten(items []*Value, levels int, skipNulls bool) *Value {
	flat := flattened{skipNulls: skipNulls}
	flat.add(r, items, levels)
	list := r.Chosen(value.NewList(flat.items...), flat.marks)
	if len(flat.unsure) > 0 {
		return r.atLeast(list, gravest(flat.unsure...), flat.unsure...)
	}
	return list
}

func flattenFilter(c *call) *Value {
	return c.flatten(c.items(c.in), c.intArg("levels", -1), c.flag("skip_nulls", true))
}

func sum(c *call) *Value {
	total := c.arg("start")
	if total == nil {
		total = value.NewInt(0)
	}
	for _, item := range c.attributes(c.items(c.in), c.given("attribute")) {
		total = c.Binary("+", total, item)
	}
	return total
}

func batch(c *call) *Value {
	size, batches := c.integer(c.required("linecount")), value.NewList()
	if size < 1 {
		c.giveUp()
	}
	for chunk := range slices.Chunk(c.items(c.in), size) {
		c.allocate(size)
		if fill := c.given("fill_with"); fill != nil {
			chunk = append(chunk, slices.Repeat([]*Value{fill}, size-len(chunk))...)
		}
		batches.Items = append(batches.Items, value.NewList(chunk...))
	}
	return batches
}

func columns(c *call) *Value {
	count, items, result := c.integer(c.required("slices")), c.items(c.in), value.NewList()
	if count == 0 {
		c.fail("divides by zero")
	}
	c.allocate(count)
	size, longer := len(items)/count, len(items)%count
	for i := range count {
		from := i*size + min(i, longer)
		column := slices.Clip(items[from : (i+1)*size+min(i+1, longer)])
		if fill := c.given("fill_with"); fill != nil && i >= longer {
			column = append(column, fill)
		}
		result.Items = append(result.Items, value.NewList(column...))
	}
	return result
}

// distinct keeps the first of the items whose keys are equal. A dropped twin leaves its marks on the one that stays.
func (c *call) distinct(items, keys []*Value) *Value {
	var kept []*Value
	var missing *Value
	first := map[string]int{}
	for i, item := range items {
		c.Step(1)
		key := c.Force(keys[i])
		if cause := key.Missing(); cause != nil {
			kept, missing = append(kept, item), gravest(missing, cause)
			continue
		}
		id := c.fingerprint(key)
		if twin, seen := first[id]; seen {
			kept[twin] = c.shapedBy(kept[twin], key.AllMarks())
		} else {
			first[id], kept = len(kept), append(kept, item)
		}
	}
	if missing != nil && len(kept) > 1 {
		return c.Either(missing.Reason(), nil, value.NewList(kept...), c.someOf(missing.Reason(), kept, c.Marks(keys...)))
	}
	return value.NewList(kept...)
}

func (c *call) fingerprint(v *Value) string {
	c.tick(c.weigh(v, ticksPerStep, 0))
	return fingerprint(v)
}

func unique(c *call) *Value {
	items := c.items(c.in)
	return c.distinct(items, c.sortKeys(items))
}

// Ansible's set filters return their elements in no fixed order. These keep the order of the input, and filterInOrder marks the result.
func union(c *call) *Value {
	a, b := c.in.Forced(), c.required("b").Forced()
	if !a.Known() {
		a, b = b, a
	}
	if !b.Known() {
		return c.atLeast(c.distinct(c.items(a), c.items(a)), b, b)
	}
	items := slices.Concat(c.items(a), c.items(b))
	return c.Chosen(inSetOrder(c.distinct(items, items)), c.Union(a.Marks, b.Marks))
}

// sieve keeps the elements of a that are in b, or those that are not.
func (c *call) sieve(a, b *Value, wanted bool) *Value {
	others := map[string]bool{}
	for _, other := range c.items(c.known(b)) {
		others[c.fingerprint(other)] = true
	}
	var kept []*Value
	for _, item := range c.items(c.known(a)) {
		if others[c.fingerprint(item)] == wanted {
			kept = append(kept, item)
		}
	}
	return c.Chosen(inSetOrder(c.distinct(kept, kept)), c.Marks(a, b))
}

func symmetricDifference(c *call) *Value {
	a, b := c.in, c.required("b")
	return inSetOrder(c.joinLists(c.sieve(a, b, false), c.sieve(b, a, false)))
}

// stopAtUndefined makes the result undefined if one of the items is, as some filters do from 2.19 on.
func (c *call) stopAtUndefined(items []*Value) {
	c.tick(len(items))
	if i := slices.IndexFunc(items, func(item *Value) bool { return item.Kind == value.Undefined }); i >= 0 && !c.olderTemplating() {
		panic(abandoned{cause: items[i]})
	}
}
