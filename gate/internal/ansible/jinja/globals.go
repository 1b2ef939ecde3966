package jinja

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/jinja/builtin"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// IsLookup is true of the names by which a template calls a lookup.
func IsLookup(name string) bool { return name == "lookup" || name == "query" || name == "q" }

func isGlobal(name string) bool {
	return IsLookup(name) || slices.Contains([]string{"range", "dict", "namespace", "cycler", "joiner", "lipsum", "now", "undef"}, name)
}

func (r *renderer) global(name string) *value.Value {
	return r.function(func(args builtin.Args, line int) *value.Value {
		switch name {
		case "lookup", "query", "q":
			return r.lookup(args, name != "lookup", line)
		case "namespace":
			return r.newNamespace(r.Function("dict", args))
		case "joiner":
			return r.joiner(args)
		case "cycler":
			return r.cycler(args)
		case "undef":
			return value.NewUndefined("undef()")
		default:
			return r.Function(name, args)
		}
	})
}

// namespace is what namespace() makes, and what a template is imported as.
type namespace struct {
	r          *renderer
	attributes *scope
}

func (r *renderer) newNamespace(initial *value.Value) *value.Value {
	attributes := r.newScope(nil)
	attributes.closed = true
	if initial.Kind != value.Map {
		r.taint(value.NotModelled.Because("a namespace whose attributes are not known"), r.Marks(initial))
	}
	for _, entry := range initial.Entries() {
		r.bind(attributes, entry.Key.Text, entry.Value)
	}
	return value.NewObject(&namespace{r, attributes})
}

// Get returns an attribute.
func (n *namespace) Get(key *value.Value) *value.Value {
	if !key.Known() {
		return n.r.Index(n.Whole(), key)
	}
	if held := n.r.local(n.attributes, key.Text); held != nil {
		return n.r.current(held)
	}
	return value.NewUndefined("an attribute of a namespace")
}

// Whole returns the attributes as a map. A namespace may hold itself, so none of them is left as an Object.
func (n *namespace) Whole() *value.Value {
	n.r.Enter()
	defer n.r.Leave()
	attributes := value.NewMapping(len(n.attributes.cells))
	for _, c := range n.attributes.cells {
		if n.r.Step(1); c.value != nil {
			attributes.Put(c.name, n.r.withoutOwnObjects(n.r.current(c.value)))
		}
	}
	return value.NewMap(attributes)
}

// withoutOwnObjects turns the objects that live only as long as this evaluation into data.
func (r *renderer) withoutOwnObjects(v *value.Value) *value.Value {
	r.Weigh(v)
	return v.Rewrite(func(leaf *value.Value) *value.Value {
		switch leaf.Object.(type) {
		case *namespace, *loopState, *function, *cycler:
			return leaf.Forced()
		case nil:
			if slices.ContainsFunc(leaf.Items, func(one *value.Value) bool {
				return one.Kind == value.List || one.Kind == value.Map || one.Object != nil
			}) {
				return r.Apply(leaf, r.withoutOwnObjects)
			}
		default:
			if leaf.Kind == value.Unknown && !leaf.HasLayout() {
				// What it selects from may hold such objects.
				return value.NewUnknown(leaf.Reason(), leaf.Marks)
			}
		}
		return leaf
	})
}

// counter is a number that branches can undo.
func (r *renderer) counter() *cell { return &cell{value: value.NewInt(0), owner: r.newScope(nil)} }

func (r *renderer) joiner(args builtin.Args) *value.Value {
	separator, used := append(args.All(), value.NewString(", "))[0], r.counter()
	return r.function(func(builtin.Args, int) *value.Value {
		before := used.value
		r.change(used, value.NewInt(1))
		return r.Filter("ternary", before, builtin.Args{Positional: []*value.Value{separator, value.NewString("")}})
	})
}

type cycler struct {
	r        *renderer
	items    *value.Value
	position *cell
}

func (r *renderer) cycler(args builtin.Args) *value.Value {
	return value.NewObject(&cycler{r, value.NewList(args.Positional...), r.counter()})
}

// Get answers .current.
func (c *cycler) Get(key *value.Value) *value.Value {
	if key.Text != "current" {
		return c.Whole()
	}
	return c.r.Index(c.items, c.position.value)
}

// Whole has the marks of every item.
func (c *cycler) Whole() *value.Value {
	return c.r.Opaque(value.NotModelled.Because("a cycler"), c.items)
}

func (c *cycler) method(name string, _ builtin.Args) *value.Value {
	switch current := c.r.Index(c.items, c.position.value); name {
	case "next":
		next := c.r.Binary("+", c.position.value, value.NewInt(1))
		c.r.change(c.position, c.r.Binary("%", next, value.NewInt(int64(len(c.items.Items)))))
		return current
	case "reset":
		c.r.change(c.position, value.NewInt(0))
		return value.NewNull()
	default:
		return c.Whole()
	}
}
