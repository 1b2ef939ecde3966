package builtin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

var versionOperators = map[string]string{
	"==": "==", "=": "==", "eq": "==", "!=": "!=", "<>": "!=", "ne": "!=",
	"<": "<", "lt": "<", "<=": "<=", "le": "<=", ">": ">", "gt": ">", ">=": ">=", "ge": ">=",
}

func versionTest(c *call) bool {
	operator := versionOperators[c.textArg("operator", "eq").Text]
	a, b := c.text().Text, c.Str(c.required("version")).Text
	if operator == "" || !c.in.Truthy() || !c.arg("version").Truthy() {
		c.fail("needs two versions and an operator that it knows")
	}
	c.Step(len(a) + len(b))
	scheme := c.textArg("version_type", "loose").Text
	if c.flag("strict", false) {
		scheme = "strict"
	}
	switch scheme {
	case "loose":
		return holds(operator, c.order(looseVersion(a), looseVersion(b)))
	case "semver", "semantic":
		return holds(operator, c.compareSemantic(a, b))
	case "strict":
		return holds(operator, c.order(c.release(a, 2, 3), c.release(b, 2, 3)))
	default:
		return holds(operator, c.order(c.release(a, 1, 8), c.release(b, 1, 8)))
	}
}

// looseVersion splits a version into numbers, runs of small letters, and runs of anything else but dots.
func looseVersion(text string) *Value {
	class := func(r rune) int {
		return slices.IndexFunc([]string{digitCharacters, "abcdefghijklmnopqrstuvwxyz", "."}, func(set string) bool { return strings.ContainsRune(set, r) })
	}
	components := value.NewList()
	for text != "" {
		first := class(rune(text[0]))
		rest := strings.TrimLeftFunc(text, func(r rune) bool { return class(r) == first })
		if run := text[:len(text)-len(rest)]; run[0] != '.' {
			components.Items = append(components.Items, numberOrText(run))
		}
		text = rest
	}
	return components
}

func numberOrText(text string) *Value {
	if number := parseInt(text, 10); number != nil && strings.Trim(text, digitCharacters) == "" {
		return number
	}
	return value.NewString(text)
}

// release reads a version that is only numbers and dots, and fills it up with zeros. It gives up on any other.
func (c *call) release(text string, fewest, most int) *Value {
	numbers := value.NewList()
	for field := range strings.SplitSeq(text, ".") {
		numbers.Items = append(numbers.Items, numberOrText(field))
	}
	if size := len(numbers.Items); size < fewest || size > most || slices.ContainsFunc(numbers.Items, func(n *Value) bool { return n.Kind != value.Int }) {
		c.giveUp()
	}
	for len(numbers.Items) < most {
		numbers.Items = append(numbers.Items, value.NewInt(0))
	}
	return numbers
}

func (c *call) compareSemantic(a, b string) int {
	read := func(text string) (release *Value, prerelease []string) {
		text, _, _ = strings.Cut(text, "+")
		core, tail, found := strings.Cut(text, "-")
		if found {
			prerelease = strings.Split(tail, ".")
		}
		return c.release(core, 3, 3), prerelease
	}
	releaseA, tailA := read(a)
	releaseB, tailB := read(b)
	if order := c.order(releaseA, releaseB); order != 0 || tailA == nil || tailB == nil {
		return cmp.Or(order, len(tailB)-len(tailA))
	}
	return slices.CompareFunc(tailA, tailB, func(x, y string) int {
		first, second := numberOrText(x), numberOrText(y)
		if first.Kind != second.Kind {
			return cmp.Compare(first.Kind, second.Kind)
		}
		return c.order(first, second)
	})
}
