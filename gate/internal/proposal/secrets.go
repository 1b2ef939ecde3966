package proposal

import (
	"cmp"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// Secret is a part of an override that only the repo shows to be a secret.
type Secret struct {
	// Name and Path are those of its value.Origin.
	Name, Path string
	Remark
}

// WithSecrets returns the proposal with those parts marked as secrets, also where a later -e replaces them.
// It returns p itself if none of them is in clear.
func (p *Proposal) WithSecrets(secrets []Secret) *Proposal {
	hidden, remarks := map[*value.Origin]*value.Origin{}, map[*Override][]Remark{}
	for _, o := range p.Overrides {
		for _, origin := range o.Origins {
			found := slices.IndexFunc(secrets, func(s Secret) bool { return s.Name == o.Name && s.Path == origin.Path })
			if found >= 0 && !origin.Secret && origin.Scalar != nil && secret.CouldBe(origin.Scalar) {
				twin := new(*origin)
				twin.Secret, hidden[origin], remarks[o] = true, twin, append(remarks[o], secrets[found].Remark)
				twin.Scalar = withOrigins(origin.Scalar, hidden)
			}
		}
	}
	if len(hidden) == 0 {
		return p
	}
	marked := *p
	marked.Overrides = make([]*Override, len(p.Overrides))
	// Every override is copied, since stray words have the origins of the pairs before them.
	for i, o := range p.Overrides {
		twin := new(*o)
		twin.Value, twin.Given, twin.key = withOrigins(o.Value, hidden), withOrigins(o.Given, hidden), withOrigins(o.key, hidden)
		twin.Secrets, twin.Origins = slices.Concat(o.Secrets, remarks[o]), slices.Clone(o.Origins)
		for j, origin := range o.Origins {
			twin.Origins[j] = cmp.Or(hidden[origin], origin)
		}
		marked.Overrides[i] = twin
	}
	marked.Vars = marked.merge(func(o *Override) *value.Value { return o.Value })
	return &marked
}

// withOrigins copies v with some origins replaced, in keys too.
func withOrigins(v *value.Value, replaced map[*value.Origin]*value.Origin) *value.Value {
	if v == nil {
		return nil
	}
	copied := *v
	copied.Marks, copied.Items = slices.Clone(v.Marks), slices.Clone(v.Items)
	for i, mark := range v.Marks {
		copied.Marks[i].Origin = cmp.Or(replaced[mark.Origin], mark.Origin)
	}
	for i, item := range v.Items {
		copied.Items[i] = withOrigins(item, replaced)
	}
	if v.Kind == value.Map {
		copied.Map = value.NewMapping(v.Map.Len())
		for _, entry := range v.Entries() {
			copied.Map.Set(withOrigins(entry.Key, replaced), withOrigins(entry.Value, replaced))
		}
	}
	return &copied
}
