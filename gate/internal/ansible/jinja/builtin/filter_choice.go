package builtin

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

func choiceFilters() map[string]*routine {
	fallback := define(handles, "default_value ?boolean", defaultFilter)
	length := define(arrangesCheaply, "", lengthFilter).passing(decided)
	return map[string]*routine{
		"default": fallback, "d": fallback, "length": length, "count": length,
		"ternary":    define(handles, "true_val false_val none_val", ternary),
		"mandatory":  define(handles, "?msg", mandatory),
		"bool":       define(judges, "", boolFilter),
		"type_debug": define(handles, "", typeDebug).passing(decided),
	}
}

// defined returns a Bool, or something that is not known.
func (r *Run) defined(v *Value) *Value {
	switch {
	case v.Kind == value.Invalid, v.Kind == value.Undefined && v.Bool, v.Kind == value.Unknown && v.Parts == nil:
		return like(v, decided(v.Marks))
	default:
		blank := v.Kind == value.String && v.Bool
		return r.Chosen(value.NewBool(v.Kind != value.Undefined && !blank), v.Marks)
	}
}

func defaultFilter(c *call) *Value {
	fallback := c.arg("default_value")
	if fallback == nil {
		fallback = value.NewString("")
	}
	switch defined := c.defined(c.in); {
	case Failed(defined):
		return c.Mark(c.in, c.Marks(fallback))
	case c.in.Kind == value.Undefined:
		return c.Chosen(fallback, c.in.Marks)
	case !defined.Known():
		return c.Either(c.in.Reason(), c.in.Marks, c.in, fallback)
	case !c.flag("boolean", false):
		return c.in
	}
	switch truth := c.Truth(c.in); {
	case !truth.Known():
		return c.Undecided(truth, c.in, fallback)
	case truth.Bool:
		return c.in
	default:
		return c.Chosen(fallback, truth.Marks)
	}
}

func ternary(c *call) *Value {
	yes, no, none := c.required("true_val"), c.required("false_val"), c.given("none_val")
	switch truth := c.Truth(c.in); {
	case Failed(c.in):
		return c.Undecided(c.in, yes, no)
	case !truth.Known() && none != nil:
		return c.Undecided(truth, yes, no, none)
	case !truth.Known():
		return c.Undecided(truth, yes, no)
	case c.in.Kind == value.Null && none != nil:
		return c.Chosen(none, truth.Marks)
	case truth.Bool:
		return c.Chosen(yes, truth.Marks)
	default:
		return c.Chosen(no, truth.Marks)
	}
}

func mandatory(c *call) *Value {
	if c.in.Kind == value.Undefined {
		return c.FailLike(c.in, value.NewInvalid("the filter mandatory got something undefined", nil))
	}
	return c.in
}

func boolFilter(c *call) *Value {
	if c.in.Kind == value.Null && c.olderTemplating() {
		return value.NewNull()
	}
	isYes := c.in.Kind == value.String && slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(c.in.Text))
	return c.Chosen(value.NewBool(isYes || isNumber(c.in) && float(c.in) == 1), c.in.Switches())
}

func lengthFilter(c *call) *Value {
	switch c.in.Kind {
	case value.String:
		c.Weigh(c.in)
		return newInt(utf8.RuneCountInString(c.in.Text))
	case value.Map:
		return newInt(c.in.Map.Len())
	default:
		return newInt(len(c.items(c.in)))
	}
}

func newInt(n int) *Value { return value.NewInt(int64(n)) }

var pythonTypes = [...]string{
	value.Null: "NoneType", value.Bool: "bool", value.Int: "int", value.Float: "float", value.String: "str",
	value.Date: "date", value.List: "list", value.Map: "dict",
}

func typeDebug(c *call) *Value {
	name := "UndefinedMarker"
	switch {
	case c.in.Kind != value.Undefined || c.in.Bool:
		c.in = c.outside(c.in)
		return c.Chosen(typeName(c), c.in.Marks)
	case c.olderTemplating():
		name = "AnsibleUndefined"
	}
	return c.Chosen(value.NewString(name), c.in.Marks)
}

func typeName(c *call) *Value {
	switch {
	case c.in.Tuple:
		return value.NewString("tuple")
	case c.in.Kind == value.Date && strings.Contains(c.in.Text, ":"):
		return value.NewString("datetime")
	default:
		return value.NewString(pythonTypes[c.in.Kind])
	}
}
