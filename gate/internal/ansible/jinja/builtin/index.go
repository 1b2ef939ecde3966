package builtin

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// Items returns what a loop over a known value goes through.
func (r *Run) Items(v *Value) (items []*Value, ok bool) {
	switch v.Kind {
	case value.List:
		return v.Items, true
	case value.Map:
		r.tick(v.Map.Len())
		items = make([]*Value, v.Map.Len())
		for i, entry := range v.Entries() {
			items[i] = entry.Key
		}
		return items, true
	case value.String:
		return r.trace(v).cutAll(r.characters(v.Text)).Items, true
	default:
		return nil, false
	}
}

func (r *Run) characters(text string) []span {
	r.tick(3 * len(text))
	spans := make([]span, 0, len(text))
	for from := 0; from < len(text); {
		_, size := utf8.DecodeRuneInString(text[from:])
		spans = append(spans, span{from, from + size})
		from += size
	}
	return spans
}

// Attribute is of.name, where a map's methods hide its keys.
func (r *Run) Attribute(of, name *Value) *Value {
	return r.Apply(of, func(one *Value) *Value {
		if one.Kind == value.Map && hasMethod(one, name.Text) {
			return r.Opaque(value.NotModelled.Because("the method "+name.Text), one)
		}
		return r.pick(one, name, "the attribute "+name.Text)
	})
}

// Index is of[key].
func (r *Run) Index(of, key *Value) *Value {
	return r.each([]*Value{of, key}, func(pair []*Value) *Value { return r.pick(pair[0], pair[1].Forced(), "a key or index") })
}

func (r *Run) pick(of, key *Value, what string) *Value {
	var element *Value
	switch {
	case Failed(key):
		if element = r.pick(of, value.NewUnknown(key.Reason(), key.Marks), what); element.Kind == value.Object {
			// To fail an entry of hostvars would give it the marks of every variable.
			return element
		}
		return PastDefault(r.FailLike(element, key))
	case of.Kind == value.Object:
		element = of.Object.Get(key)
	case !of.Known():
		element = r.elementOfUnknown(of, key)
		return r.Chosen(element, r.Union(r.Marks(key), value.UnsettledBy(of.Reason().Cause, key).Union(value.UnsettledWithin(key))))
	case key.Kind == value.List && key.Missing() != nil:
		element = r.anyElement(of, key.Missing())
	case !key.Known():
		element = r.anyElement(of, key)
	default:
		if element = r.element(of, key); element == nil {
			element = r.noElement(of, key, what)
		} else if len(key.Marks) > 0 && of.Kind == value.Map && len(of.Map.KeyLike(key).Marks.Flowing()) == 0 {
			element = element.With(key.Marks.FoundAs(key.Str()))
		}
	}
	if of.Kind == value.String {
		return r.Chosen(r.shapedBy(element, of.Marks), r.Marks(key))
	}
	return r.Chosen(r.Mark(element, of.Marks), r.Marks(key))
}

func (r *Run) elementOfUnknown(of, key *Value) *Value {
	if _, _, ok := r.selected(of); ok {
		return r.Element(of)
	}
	switch {
	case !of.HasLayout():
	case key.Kind == value.Int:
		return like(of, edited(of.Marks)).MadeOf(of)
	case key.Kind == value.String && !hasMethod(value.NewMap(nil), key.Text) && !strings.HasPrefix(key.Text, "_"):
		return of.Under(key.Text)
	}
	if key.Kind == value.String && of.Parts == nil {
		return like(of, of.Marks)
	}
	return like(of, edited(of.Marks))
}

func (r *Run) element(of, key *Value) *Value {
	if of.Kind == value.Map {
		r.Weigh(key)
		return of.Map.Lookup(key)
	}
	if of.Tuple && of.Text == groupTuple && len(of.Items) == 2 {
		if i := slices.Index(strings.Fields(groupTuple), key.Text); i >= 0 {
			return of.Items[i]
		}
	}
	if of.Kind == value.Date && key.Kind == value.String {
		return dateOf(of).attribute(key.Text)
	}
	if key.Kind != value.Int && key.Kind != value.Bool || key.Big != nil {
		return nil
	}
	position := func(size int) (int64, bool) {
		i := smallInt(key)
		if i < 0 {
			i += int64(size)
		}
		return i, 0 <= i && i < int64(size)
	}
	if of.Kind == value.String {
		spans := r.characters(of.Text)
		if i, ok := position(len(spans)); ok {
			return r.trace(of).cut(spans[i].from, spans[i].to)
		}
	} else if i, ok := position(len(of.Items)); ok {
		return r.Shuffled(of).Items[i]
	}
	return nil
}

func (r *Run) noElement(of, key *Value, what string) *Value {
	if key.Kind == value.String && !strings.HasPrefix(key.Text, "_") && (hasMethod(of, key.Text) || of.Kind == value.Date) {
		return r.Opaque(value.NotModelled.Because("an attribute of a "+of.Kind.String()), of)
	}
	return r.Chosen(value.NewUndefined(what), of.TestedMarks())
}

// anyElement is what a key that is not known may pick. It may also pick nothing, which default must see.
func (r *Run) anyElement(of, key *Value) *Value {
	if of.Kind == value.String {
		return value.NewUnknown(key.Reason(), of.Marks)
	}
	elements := append([]*Value(nil), of.Items...)
	for _, entry := range of.Entries() {
		elements = append(elements, entry.Value)
	}
	choice := value.NewUnknown(key.Reason(), r.Union(key.Marks, value.UnsettledWithin(key).Union(of.UnsettledKeys(key.Reason().Cause))))
	return r.Undecided(choice, append(elements, r.Chosen(value.NewUndefined("a key or index"), choice.Marks.From(value.FromOverride)))...)
}

var sliceOperator = define(arrangesCheaply, "?start ?stop ?step", slice)

// Slice is of[start:stop:step], with null for a bound that is left out.
func (r *Run) Slice(of *Value, bounds []*Value) *Value {
	return r.invoke(sliceOperator, "operator", "[:]", of, Args{Positional: bounds})
}

func slice(c *call) *Value {
	if c.in.Kind == value.String {
		text, spans, b := c.trace(c.in), c.characters(c.in.Text), c.builder()
		c.eachSliced(len(spans), func(i int) { text.copyTo(b, spans[i].from, spans[i].to) })
		return b.value()
	}
	sliced := &Value{Kind: value.List, Tuple: c.ofKind(c.in, value.List).Tuple}
	items := c.Shuffled(c.in).Items
	c.eachSliced(len(items), func(i int) { sliced.Items = append(sliced.Items, items[i]) })
	c.tick(ticksPerNode * len(sliced.Items))
	return sliced
}

func (c *call) eachSliced(size int, visit func(int)) {
	step := c.intArg("step", 1)
	if step == 0 {
		c.fail("has a step of zero")
	}
	lowest, highest := 0, size
	first, last := lowest, highest
	if step < 0 {
		lowest, highest = -1, size-1
		first, last = highest, lowest
	}
	bound := func(name string, fallback int) int {
		i := c.intArg(name, fallback)
		if i < 0 && c.given(name) != nil {
			i += size
		}
		return max(lowest, min(i, highest))
	}
	for i, stop := bound("start", first), bound("stop", last); step > 0 && i < stop || step < 0 && i > stop; i += step {
		visit(i)
	}
}

// path follows an attribute argument such as "a.b.0" into item.
func (c *call) path(item, attribute *Value) *Value {
	if attribute.Kind != value.String {
		return c.Index(item, attribute)
	}
	for key := range strings.SplitSeq(attribute.Text, ".") {
		c.Step(1)
		step := value.NewString(key)
		if number := parseInt(key, 10); number != nil && strings.Trim(key, digitCharacters) == "" {
			step = number
		}
		item = c.Index(item, step)
	}
	return item
}
