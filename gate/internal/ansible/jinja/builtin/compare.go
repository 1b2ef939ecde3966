package builtin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

var comparison = define(judges, "other", func(c *call) *Value {
	other := c.arg("other")
	return c.Chosen(value.NewBool(c.compare(c.name, c.in, other)), c.Union(switchesBeside(c.in, other), switchesBeside(other, c.in)))
})

// switchesBeside takes an override for a switch where the repo sets it against a word such as "yes".
func switchesBeside(v *Value, others ...*Value) value.Marks {
	if len(v.Marks) == 0 || !slices.ContainsFunc(others, (*Value).SpellsSwitch) {
		return nil
	}
	return v.Switches()
}

// Compare applies a comparison, "in" or "not in".
func (r *Run) Compare(operator string, left, right *Value) *Value {
	switch operator {
	case "not in":
		return r.Not(r.Compare("in", left, right))
	case "in":
		return PastDefault(r.contains(right, left))
	default:
		return PastDefault(r.invoke(comparison, "operator", operator, left, Args{Positional: []*Value{right}}))
	}
}

func (c *call) compare(operator string, a, b *Value) bool {
	switch operator {
	case "==":
		return equal(a, b)
	case "!=":
		return !equal(a, b)
	default:
		return holds(operator, c.order(a, b))
	}
}

func holds(operator string, order int) bool {
	switch operator {
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	case "==":
		return order == 0
	default:
		return order != 0
	}
}

// equal is Python's == on plain data.
func equal(a, b *Value) bool {
	switch {
	case isNumber(a) && isNumber(b):
		return compareNumbers(a, b) == 0
	case a.Kind != b.Kind:
		return false
	case a.Kind == value.List:
		return a.Tuple == b.Tuple && slices.EqualFunc(a.Items, b.Items, equal)
	case a.Kind == value.Map:
		return a.Map.Len() == b.Map.Len() && !slices.ContainsFunc(a.Entries(), func(entry value.Entry) bool {
			other := b.Map.Lookup(entry.Key)
			return other == nil || !equal(entry.Value, other)
		})
	case a.Kind == value.Date:
		return dateOf(a).isLike(dateOf(b)) && dateOf(a).Equal(dateOf(b).Time)
	default:
		return a.Kind == value.Null || a.Text == b.Text
	}
}

func compareNumbers(a, b *Value) int {
	switch {
	case a.Kind == value.Float || b.Kind == value.Float:
		return cmp.Compare(float(a), float(b))
	case a.Big == nil && b.Big == nil:
		return cmp.Compare(smallInt(a), smallInt(b))
	default:
		return bigInt(a).Cmp(bigInt(b))
	}
}

// order is Python's ordering of plain data.
func (c *call) order(a, b *Value) int {
	c.tick(4 + min(len(a.Text), len(b.Text))/64)
	switch {
	case isNumber(a) && isNumber(b):
		return compareNumbers(a, b)
	case a.Kind == value.String && b.Kind == value.String:
		return strings.Compare(a.Text, b.Text)
	case a.Kind == value.Date && b.Kind == value.Date && dateOf(a).isLike(dateOf(b)):
		return dateOf(a).Compare(dateOf(b).Time)
	case a.Kind != value.List || b.Kind != value.List:
		c.fail("cannot order the types " + a.Kind.String() + " and " + b.Kind.String())
	}
	return slices.CompareFunc(a.Items, b.Items, func(x, y *Value) int {
		if c.Weigh(x); equal(x, y) {
			return 0
		}
		return c.order(x, y)
	})
}

var membership = define(handles, "?item", func(c *call) *Value {
	if c.in.Kind == value.Object && !isDuration(c.in) {
		return c.hasEntry(c.in, c.known(c.arg("item")))
	}
	container, item := c.outside(c.in), c.known(c.arg("item"))
	marks := c.Union(container.Marks, item.AllMarks())
	switch container.Kind {
	case value.String:
		c.Weigh(container)
		return c.Chosen(value.NewBool(strings.Contains(container.Text, c.ofKind(item, value.String).Text)), marks)
	case value.Map:
		return c.Chosen(value.NewBool(container.Map.Lookup(item) != nil), marks)
	default:
		return c.Chosen(c.among(c.ofKind(container, value.List).Items, item), c.Union(marks, switchesBeside(item, container.Items...)))
	}
}).passing(decided)

func (r *Run) contains(container, item *Value) *Value {
	if sized := container.Kind == value.List || container.Kind == value.Map; sized && !container.Truthy() && !Failed(item) {
		return r.Chosen(value.NewBool(false), container.Marks)
	}
	found := r.invoke(membership, "operator", "in", container.OrderAside(), Args{Positional: []*Value{item}})
	if found.Kind == value.Unknown {
		return r.Chosen(found, container.UnsettledKeys(found.Cause))
	}
	return found
}

// hasEntry asks an Object for one entry, since the whole of it may be costly or not known.
func (c *call) hasEntry(object, key *Value) *Value {
	return c.Apply(c.Index(object, key), func(entry *Value) *Value {
		if Failed(entry) && entry.Text != key.Text && c.outside(object).Map.Lookup(key) != nil {
			// The entry is there, and its own template fails.
			return c.Chosen(value.NewBool(true), entry.Marks)
		}
		return c.defined(entry)
	})
}

// among is true as soon as one known element is equal, whatever the others are.
func (c *call) among(elements []*Value, item *Value) *Value {
	// A host's name is sought in its fleet's groups so often that plain strings must be cheap.
	c.tick(len(elements) * (1 + len(item.Text)/64) / 4)
	var missing *Value
	var marks value.Marks
	for _, element := range elements {
		if element.Kind != value.String || len(element.Marks) > 0 {
			element = c.Force(element)
			marks = c.Union(marks, element.AllMarks())
			if cause := element.Missing(); cause != nil {
				missing = gravest(missing, cause)
				continue
			}
		}
		if equal(element, item) {
			return c.Chosen(value.NewBool(true), element.AllMarks())
		}
	}
	if missing != nil {
		return like(missing, decided(marks).Union(value.UnsettledBy(missing.Reason().Cause, item)).Union(value.UnsettledWithin(elements...)))
	}
	return c.Chosen(value.NewBool(false), marks)
}

// fingerprint is the same for plain values that are equal.
func fingerprint(v *Value) string {
	switch v.Kind {
	case value.List:
		prints := make([]string, len(v.Items))
		for i, item := range v.Items {
			prints[i] = fingerprint(item)
		}
		return "[" + strings.Join(prints, ",") + "]"
	case value.Map:
		prints := make([]string, v.Map.Len())
		for i, entry := range v.Entries() {
			prints[i] = fingerprint(entry.Key) + ":" + fingerprint(entry.Value)
		}
		slices.Sort(prints)
		return "{" + strings.Join(prints, ",") + "}"
	case value.Bool:
		return bigInt(v).String()
	case value.Float:
		return strings.TrimSuffix(v.Repr(), ".0")
	default:
		return v.Repr()
	}
}
