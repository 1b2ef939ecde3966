package policy

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// entry is what an allow list asks of one key.
type entry struct {
	kind     string
	values   []literal
	pattern  *pattern
	min, max *bound
	required *bool
}

// literal is one item of values, as it is spelled.
type literal struct {
	text   string
	quoted bool
}

type pattern struct {
	text  string
	whole *regexp.Regexp
}

type bound struct {
	text   string
	number *big.Rat
}

// A leading zero is left out: Jinja, YAML and the shell disagree on what 010 is.
var decimal = lazy.Regexp(`\A[-+]?(?:0|[1-9][0-9]{0,99})(?:\.[0-9]{1,100})?(?:[eE][-+]?[0-9]{1,3})?\z`)

// newBound is nil if text is not a decimal number.
func newBound(text string) *bound {
	if !decimal().MatchString(text) {
		return nil
	}
	number, _ := new(big.Rat).SetString(text)
	return &bound{text, number}
}

// under returns e with each setting that upper has replaced. values and pattern go together.
func (e entry) under(upper entry) entry {
	if upper.vets() {
		e.values, e.pattern = upper.values, upper.pattern
	}
	e.kind, e.required = cmp.Or(upper.kind, e.kind), cmp.Or(upper.required, e.required)
	e.min, e.max = cmp.Or(upper.min, e.min), cmp.Or(upper.max, e.max)
	return e
}

func (e entry) vets() bool       { return len(e.values) > 0 || e.pattern != nil }
func (e entry) bounded() bool    { return e.min != nil || e.max != nil }
func (e entry) isRequired() bool { return e.required != nil && *e.required }

// truthOf is "true" or "false" for what the bool filter knows, and otherwise "".
func truthOf(text string) string {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return "true"
	case "false", "no", "off", "0":
		return "false"
	}
	return ""
}

func numberOf(v *value.Value) *bound {
	if v.Kind != value.String && v.Kind != value.Int && v.Kind != value.Float {
		return nil
	}
	return newBound(v.Str())
}

// scalarsOf has a map's keys as well as its values, since a loop or a template can give either.
func scalarsOf(v *value.Value) []*value.Value {
	var scalars []*value.Value
	v.Walk(func(part *value.Value) {
		if !isContainer(part) {
			scalars = append(scalars, part)
		}
	})
	return scalars
}

func (e entry) lists(v *value.Value) bool {
	return slices.ContainsFunc(e.values, func(listed literal) bool { return listed.matches(v) })
}

// matches compares with what a task would be given: the number 1.10 gives 1.1, not the listed 1.10.
func (l literal) matches(v *value.Value) bool {
	if v.Kind == value.Null {
		return !l.quoted && slices.Contains([]string{"", "~", "null", "Null", "NULL"}, l.text)
	}
	text := v.Str()
	isTruth := v.Kind == value.Bool || strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
	return l.text == text || isTruth && len(l.text) > 1 && truthOf(l.text) == truthOf(text)
}

func (p *pattern) matches(v *value.Value) bool {
	if v.Kind == value.Bool && p.whole.MatchString(v.KeyText()) {
		return true
	}
	return v.Kind != value.Null && p.whole.MatchString(v.Str())
}
