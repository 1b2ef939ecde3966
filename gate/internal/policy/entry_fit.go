package policy

import (
	"cmp"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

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
