package approval

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/proposal"
)

// overrides records each encrypted file by its ciphertext, and merges the overrides between two of them.
// Merging further would need the key.
func (r *record) overrides(p *proposal.Proposal, mergeHashes bool) {
	done := 0
	for _, file := range p.Encrypted {
		r.merged(p.Overrides[done:file.After], mergeHashes)
		r.about("the encrypted @file "+filepath.Base(file.Name)).add("encrypted file", file.Source, string(file.Content))
		done = file.After
	}
	r.merged(p.Overrides[done:], mergeHashes)
}

// variable is what is left under one name. Its value is nil for --secret-env.
type variable struct {
	sources []string
	value   *value.Value
}

func (r *record) merged(overrides []*proposal.Override, mergeHashes bool) {
	variables := map[string]variable{}
	for _, o := range overrides {
		if o.SecondReading || o.Pos.File != nil && o.Pos.File.Decrypted {
			continue
		}
		next := variable{[]string{o.Source}, o.Given}
		if earlier := variables[o.Name]; mergeHashes && isMap(earlier.value) && isMap(o.Given) {
			next = variable{slices.Compact(append(earlier.sources, o.Source)), value.Merge(earlier.value, o.Given)}
		}
		variables[o.Name] = next
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		r.about("the override "+secret.Redact(name)).add("variable", append([]string{name}, variables[name].sources...)...)
		if v := variables[name].value; v != nil {
			r.value(v)
		}
	}
}

func isMap(v *value.Value) bool { return v != nil && v.Kind == value.Map }

// value keeps the order of a map's keys, which a loop over it can see.
func (r *record) value(v *value.Value) {
	switch {
	case v.Kind == value.List:
		r.add("list", strconv.Itoa(len(v.Items)))
		for _, item := range v.Items {
			r.value(item)
		}
	case v.Kind == value.Map:
		r.add("map", strconv.Itoa(v.Map.Len()))
		for _, entry := range v.Entries() {
			r.value(entry.Key)
			r.value(entry.Value)
		}
	case v.Marks.Secret() && secret.CouldBe(v):
		r.add("secret", publicPart(v.Text))
	case v.Kind == value.String || v.Kind == value.Encrypted:
		r.add(v.Kind.String(), v.Text, strconv.FormatBool(v.Unsafe))
	case v.Kind == value.Date:
		r.add(v.Kind.String(), "'"+v.Text+"'")
	default:
		r.add(v.Kind.String(), v.Repr())
	}
}

// publicPart is what may be covered of a secret in clear: of a URL, all but the credentials, so
// that the host is still approved; of anything else, nothing.
func publicPart(text string) string {
	if !strings.Contains(text, "://") || strings.ContainsAny(text, " \t\r\n") {
		return ""
	}
	if redacted := secret.Redact(text); redacted != text {
		return redacted
	}
	return ""
}
