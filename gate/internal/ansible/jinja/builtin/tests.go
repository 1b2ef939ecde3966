package builtin

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// tests is filled in by init because some of them call filters, which call tests.
var tests map[string]*routine

func init() {
	tests = map[string]*routine{}
	for _, table := range []map[string]*routine{typeTests(), valueTests(), resultTests(), textTests()} {
		for names, test := range table {
			for name := range strings.FieldsSeq(names) {
				tests[name] = test
			}
		}
	}
}

func check(params string, holds func(*call) bool) *routine {
	return define(judges, params, func(c *call) *Value { return value.NewBool(holds(c)) })
}

// asks is a test that deals with what is not known by itself.
func asks(params string, run func(*call) *Value) *routine {
	return define(handles, params, run).passing(decided)
}

func ofKinds(kinds ...value.Kind) *routine {
	return asks("", func(c *call) *Value {
		kind := c.in.Kind
		switch {
		case isDuration(c.in):
			c.giveUp()
		case kind == value.Object:
			kind = value.Map
		case kind == value.Unknown && c.in.Parts != nil, kind == value.Encrypted:
			kind = value.String
		case kind == value.Undefined && !c.in.Bool && c.name != "iterable" && c.olderTemplating():
		case kind >= value.Unknown:
			c.outside(c.in)
		}
		return c.Chosen(value.NewBool(slices.Contains(kinds, kind)), c.in.Marks)
	})
}

func isBool(wanted bool) *routine {
	return asks("", func(c *call) *Value {
		if c.in.Kind != value.Bool {
			return c.Chosen(c.Test("boolean", c.in, Args{}), c.in.Switches())
		}
		return c.Chosen(value.NewBool(c.in.Bool == wanted), c.in.Marks)
	})
}

func typeTests() map[string]*routine {
	return map[string]*routine{
		"defined":           asks("", func(c *call) *Value { return c.defined(c.in) }),
		"undefined":         asks("", func(c *call) *Value { return c.Not(c.defined(c.in)) }),
		"none":              ofKinds(value.Null),
		"boolean":           ofKinds(value.Bool),
		"integer":           ofKinds(value.Int),
		"float":             ofKinds(value.Float),
		"number":            ofKinds(value.Bool, value.Int, value.Float),
		"string":            ofKinds(value.String),
		"mapping":           ofKinds(value.Map),
		"sequence iterable": ofKinds(value.String, value.List, value.Map),
		"callable":          check("", func(*call) bool { return false }),
	}
}

func valueTests() map[string]*routine {
	compares := func(operator string) *routine {
		return check("other", func(c *call) bool { return c.compare(operator, c.in, c.required("other")) })
	}
	leaves := func(c *call, divisor *Value, remainder int) bool {
		return equal(c.arithmetic("%", c.in, divisor), newInt(remainder))
	}
	return map[string]*routine{
		"eq == equalto": compares("=="), "ne !=": compares("!="), "lt < lessthan": compares("<"), "le <=": compares("<="),
		"gt > greaterthan": compares(">"), "ge >=": compares(">="),
		"true":                isBool(true),
		"false":               isBool(false),
		"odd":                 check("", func(c *call) bool { return leaves(c, newInt(2), 1) }),
		"even":                check("", func(c *call) bool { return leaves(c, newInt(2), 0) }),
		"divisibleby":         check("num", func(c *call) bool { return leaves(c, c.required("num"), 0) }),
		"nan isnan":           check("", func(c *call) bool { return math.IsNaN(c.in.Float) }),
		"sameas":              define(judges, "other", sameAs),
		"subset issubset":     check("b", func(c *call) bool { return c.subset(c.in, c.required("b")) }),
		"superset issuperset": check("b", func(c *call) bool { return c.subset(c.required("b"), c.in) }),
		"in":                  asks("?seq", func(c *call) *Value { return c.contains(c.required("seq"), c.in) }),
		"contains":            asks("?value", func(c *call) *Value { return c.contains(c.in, c.required("value")) }),
		"truthy":              asks("?convert_bool", truthy),
		"falsy":               asks("?convert_bool", func(c *call) *Value { return c.Not(truthy(c)) }),
		"any":                 asks("", func(c *call) *Value { return c.anyIs(true, c.items(c.in)) }),
		"all":                 asks("", func(c *call) *Value { return c.Not(c.anyIs(false, c.items(c.in))) }),
	}
}

func textTests() map[string]*routine {
	return map[string]*routine{
		"lower":                   inCase(unicode.IsLower, unicode.IsUpper),
		"upper":                   inCase(unicode.IsUpper, unicode.IsLower),
		"abs is_abs":              check("", func(c *call) bool { return strings.HasPrefix(c.self().Text, "/") }),
		"match search":            check("pattern ignorecase multiline", func(c *call) bool { return c.regexTest(c.name) }),
		"regex":                   check("pattern ignorecase multiline match_type", func(c *call) bool { return c.regexTest(c.textArg("match_type", "search").Text) }),
		"version version_compare": check("version operator strict version_type", versionTest),
		"uri":                     check("schemes", func(c *call) bool { return c.hasScheme() }),
		"url": check("schemes", func(c *call) bool {
			parts := c.splitURL()
			return c.hasScheme() && (parts["netloc"].to > parts["netloc"].from || strings.HasPrefix(c.in.Text, "file:"))
		}),
		"urn": check("", func(c *call) bool { return strings.HasPrefix(strings.ToLower(c.self().Text), "urn:") }),
	}
}

func sameAs(c *call) *Value {
	other := c.required("other")
	if c.in.Kind == other.Kind && other.Kind > value.Bool && equal(c.in, other) {
		c.giveUp()
	}
	return c.Chosen(value.NewBool(c.in.Kind == other.Kind && equal(c.in, other)), switchesBeside(c.in, other))
}

func (c *call) subset(a, b *Value) bool { return len(c.sieve(a, b, false).Items) == 0 }

func truthy(c *call) *Value {
	truth := c.Truth(c.in)
	if c.flag("convert_bool", false) && c.outside(c.in).Kind == value.String {
		word := strings.ToLower(strings.TrimSpace(c.in.Text))
		if slices.Contains([]string{"n", "no", "off", "0", "false", "f"}, word) {
			truth = c.Chosen(value.NewBool(false), c.in.Marks)
		}
	}
	return c.Chosen(Finished(truth), c.argumentMarks())
}

// anyIs reports whether some item has this truth. One that is known to have it settles the matter.
func (c *call) anyIs(wanted bool, items []*Value) *Value {
	truths := make([]*Value, len(items))
	for i, item := range items {
		c.Step(1)
		if truths[i] = c.Truth(item); truths[i].Known() && truths[i].Bool == wanted {
			return c.Chosen(value.NewBool(true), c.Union(c.in.Marks, truths[i].Marks))
		}
	}
	marks := c.Union(decided(c.in.Marks), c.Marks(truths...))
	if cause := gravest(truths...); cause != nil {
		return like(cause, marks)
	}
	return value.NewBool(false).With(marks)
}

func resultTests() map[string]*routine {
	flag := func(key string, wanted bool) *routine {
		return asks("", func(c *call) *Value {
			if truth := c.resultFlag(c.in, key); wanted {
				return truth
			}
			return c.Not(c.resultFlag(c.in, key))
		})
	}
	return map[string]*routine{
		"failed failure": flag("failed", true), "succeeded success successful": flag("failed", false),
		"skipped skip": flag("skipped", true), "unreachable": flag("unreachable", true), "reachable": flag("unreachable", false),
		"changed change": asks("", changedTest),
	}
}

func (c *call) resultFlag(result *Value, key string) *Value {
	if result.Kind != value.Object {
		c.ofKind(result, value.Map)
	}
	return c.Truth(c.Method(result, "get", Args{Positional: []*Value{value.NewString(key)}}))
}

func changedTest(c *call) *Value {
	results := c.in.Get("results")
	if results == nil || c.in.Get("changed") != nil {
		return c.resultFlag(c.in, "changed")
	}
	var flags []*Value
	for _, result := range c.items(results) {
		flags = append(flags, c.resultFlag(result, "changed"))
	}
	return c.anyIs(true, flags)
}
