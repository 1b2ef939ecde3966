package launch

import (
	"fmt"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/proposal"
)

// VarsFile returns the merged extra vars as a document for -e @FILE. It holds no secret in clear.
func VarsFile(p *proposal.Proposal) ([]byte, error) {
	if err := checkFiles(p); err != nil {
		return nil, err
	}
	if len(p.Encrypted) > 0 {
		return nil, fmt.Errorf("%s is encrypted as a whole, so a vars file cannot hold it; use vargate run", p.Encrypted[0].Name)
	}
	for _, o := range inEffect(p.Overrides) {
		if o.Given == nil || holdsClearSecret(handedOver(o.Value, o.Given)) || o.Protection == "age" {
			return nil, fmt.Errorf("%s holds a secret, which a vars file would put on disk in clear; use vargate run", o.Name)
		}
	}
	return merged(inEffect(p.Overrides))
}

// runDocuments returns what to give Ansible as one -e each. There is more than one
// only where a vaulted file stays sealed: Ansible opens it, in its place among the others.
func runDocuments(p *proposal.Proposal) ([][]byte, error) {
	if err := checkFiles(p); err != nil {
		return nil, err
	}
	var documents [][]byte
	done := 0
	addUpTo := func(end int) error {
		overrides := inEffect(p.Overrides[done:end])
		done = end
		if len(overrides) == 0 {
			return nil
		}
		text, err := merged(overrides)
		documents = append(documents, text)
		return err
	}
	for _, file := range p.Encrypted {
		if file.Opened {
			continue
		}
		if secret.Envelope(file.Content) == "age" {
			return nil, fmt.Errorf("%s %s", file.Name, needsAgeKey)
		}
		if err := addUpTo(file.After); err != nil {
			return nil, err
		}
		documents = append(documents, file.Content)
	}
	err := addUpTo(len(p.Overrides))
	return documents, err
}

const needsAgeKey = "is encrypted with age, which Ansible cannot open; give the key with --identity or " + secret.IdentityVariable

func checkFiles(p *proposal.Proposal) error {
	for _, file := range p.Closed {
		if file.Reason == proposal.OutsideRepo {
			return fmt.Errorf("the box names %s, which is outside the repo and was not read, so it cannot be handed to Ansible", file.Name)
		}
	}
	return nil
}

func inEffect(overrides []*proposal.Override) []*proposal.Override {
	return slices.DeleteFunc(slices.Clone(overrides), func(o *proposal.Override) bool { return o.Outranked || o.SecondReading })
}

// merged encodes overrides that are in effect. Two of them share a name only under hash_behaviour=merge.
func merged(overrides []*proposal.Override) ([]byte, error) {
	vars := value.NewMapping(len(overrides))
	for _, o := range overrides {
		handed := handedOver(o.Value, o.Given)
		if reason := refusal(o, handed); reason != "" {
			return nil, fmt.Errorf("%s %s", o.Name, reason)
		}
		vars.Put(o.Name, value.Merge(vars.Get(o.Name), handed))
	}
	return encode(value.NewMap(vars)), nil
}

// handedOver is the judged value with each vault value as it was given, since Ansible opens those itself.
func handedOver(opened, given *value.Value) *value.Value {
	switch {
	case given == nil:
		return opened
	case given.Kind == value.Encrypted:
		return given
	case given.Kind == value.List:
		items := make([]*value.Value, len(given.Items))
		for i, item := range given.Items {
			items[i] = handedOver(opened.Items[i], item)
		}
		return value.NewList(items...)
	case given.Kind == value.Map:
		entries := value.NewMapping(given.Map.Len())
		for i, entry := range given.Entries() {
			entries.Set(entry.Key, handedOver(opened.Entries()[i].Value, entry.Value))
		}
		return value.NewMap(entries)
	}
	return opened
}

// refusal says why an override cannot reach Ansible as it was judged, or "".
func refusal(o *proposal.Override, handed *value.Value) string {
	switch {
	case !handed.Any(func(part *value.Value) bool { return part.Kind == value.Unknown }):
		named := value.NewMapping(1)
		named.Put(o.Name, handed)
		return unencodable(value.NewMap(named))
	case o.Source == proposal.FromSecretEnv:
		return "has no value, as in a dry run; give --secret-env " + o.Name + "=ENVNAME"
	}
	return needsAgeKey
}

func holdsClearSecret(v *value.Value) bool {
	return v.Any(func(part *value.Value) bool { return part.Marks.Secret() && secret.CouldBe(part) })
}
