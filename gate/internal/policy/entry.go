package policy

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/jinja"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/value"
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

// misfit says why v does not fit, in words that follow the key's name and never quote the value.
func (e entry) misfit(v *value.Value) string {
	if e.isRequired() && isBlank(v) {
		return "is required, but empty"
	}
	if reason := e.typeMisfit(v); reason != "" {
		return reason
	}
	if e.bounded() {
		if reason := e.rangeMisfit(v); reason != "" {
			return reason
		}
	}
	if e.vets() {
		return e.vettingMisfit(v)
	}
	return ""
}

func isBlank(v *value.Value) bool {
	return v.Kind == value.Null || v.Kind == value.String && strings.TrimSpace(v.Text) == ""
}

// unseen says why the text that a scalar really gives is not known, if it is not.
func unseen(v *value.Value) string {
	switch {
	case !v.Known():
		return "is not known to the gate, so it cannot be checked against its entry"
	case v.Kind == value.String && !v.Unsafe && jinja.Contains(v.Text):
		return "is a template, so it cannot be checked against its entry"
	}
	return ""
}

func isContainer(v *value.Value) bool { return v.Kind == value.List || v.Kind == value.Map }

// typeMisfit goes by the text of a scalar, so that replicas=3 and {"replicas": 3} are alike.
func (e entry) typeMisfit(v *value.Value) string {
	// What is encrypted always opens to a string.
	if e.kind == "" || e.kind == "string" && !v.Known() {
		return ""
	}
	if reason := unseen(v); reason != "" {
		return reason
	}
	switch scalar := !isContainer(v) && v.Kind != value.Null; {
	case e.kind == "list" && v.Kind != value.List:
		return "is not a list"
	case e.kind == "map" && v.Kind != value.Map:
		return "is not a map"
	case e.kind == "string" && !scalar:
		return "is not a string"
	case e.kind == "bool" && (!scalar || truthOf(v.Str()) == ""):
		return "is not true or false"
	case e.kind == "number" && numberOf(v) == nil:
		return "is not a number"
	case e.kind == "int" && (numberOf(v) == nil || strings.ContainsAny(v.Str(), ".eE")):
		return "is not a whole number"
	}
	return ""
}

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

func (e entry) rangeMisfit(v *value.Value) string {
	switch found := numberOf(v); {
	case found == nil:
		return cmp.Or(unseen(v), "is not a number")
	case e.min != nil && found.number.Cmp(e.min.number) < 0:
		return "is below the minimum of " + e.min.text
	case e.max != nil && found.number.Cmp(e.max.number) > 0:
		return "is above the maximum of " + e.max.text
	}
	return ""
}

func (e entry) vettingMisfit(v *value.Value) string {
	parts := scalarsOf(v)
	if len(parts) == 0 && e.kind == "" {
		return "is an empty " + v.Kind.String()
	}
	for _, part := range parts {
		reason := e.scalarMisfit(part)
		switch {
		case reason != "" && isContainer(v):
			return "holds something that " + reason
		case reason != "":
			return reason
		}
	}
	return ""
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

func (e entry) scalarMisfit(v *value.Value) string {
	switch reason := unseen(v); {
	case reason != "":
		return reason
	case len(e.values) > 0 && !e.lists(v):
		return "is not one of the listed values"
	case e.pattern != nil && !e.pattern.matches(v):
		return "does not match the pattern " + e.pattern.text
	}
	return ""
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
