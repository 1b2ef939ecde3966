package proposal

import (
	"errors"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// reference is a variable whose text a template copies under a name that is not a secret's.
type reference struct {
	// name is the variable, and key the last constant key after it, if any.
	name, key string
	holder    *value.Value
}

// noteKey looks for markers. The parser has taken the well-formed ones, so any that is left is not.
func (in *inspector) noteKey(key *value.Value) {
	if key.Kind == value.String && strings.HasPrefix(key.Text, "__ansible_") {
		in.noteFeature(key.Pos, "marker-key", "a key that starts with __ansible_")
	}
}

func (in *inspector) noteFeature(pos source.Pos, kind, detail string) {
	in.features = addRemark(in.features, pos, kind, detail)
}

// noteTemplate records what Ansible would run of a scalar. The error is only ever a limit.
func (in *inspector) noteTemplate(v *value.Value, at spot) error {
	if v.Kind != value.String || v.Unsafe || !jinja.Contains(v.Text) {
		return nil
	}
	in.Templated = true
	template, err := jinja.Parse(v.Text)
	if limit, ok := errors.AsType[*source.LimitError](err); ok {
		return limit.Limit.Exceeded(v.Pos)
	} else if err != nil {
		in.noteFeature(v.Pos, "syntax", "Jinja that does not parse")
		return nil
	}
	for _, feature := range template.Features() {
		in.noteFeature(v.Pos, feature.Kind, shownFor(v, feature.Detail))
	}
	if at.suggestsSecret() {
		return nil
	}
	for _, used := range template.References() {
		if used.Use == jinja.UseTested {
			continue
		}
		copied := reference{name: used.Name, holder: v}
		if len(used.Path) > 0 {
			copied.key = used.Path[len(used.Path)-1]
		}
		in.references = append(in.references, copied)
	}
	return nil
}

// shownFor keeps the words of a secret out of a remark about it.
func shownFor(v *value.Value, detail string) string {
	if v.Marks.Secret() {
		return "Jinja inside a secret"
	}
	return detail
}

// TemplateFeatures adds each copy of a secret: one by its name, or one of secretOverrides.
func (o *Override) TemplateFeatures(secretOverrides map[string]bool) []Remark {
	features := slices.Clone(o.features)
	for _, used := range o.references {
		name := used.name
		if used.key != "" {
			name += "." + used.key
		}
		if secret.Name(name) || secretOverrides[name] {
			features = addRemark(features, used.holder.Pos, "copies-secret", shownFor(used.holder, name))
		}
	}
	return features
}
