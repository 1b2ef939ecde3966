package resolve

import (
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// hostFacts is what the run may have learned from its hosts so far.
type hostFacts struct {
	// gathered says that setup has run. contacted says that some module has, and any module may return facts.
	gathered, contacted bool
	origins             map[factKey]*value.Origin
	results             map[resultKey]*value.Origin
}

type factKey struct {
	name  string
	local bool
}

// fact is the value of one fact. Before any module has run it is undefined, but still marked as a fact.
func (s *Scope) fact(name string) *value.Value {
	known := &s.Run.hostFacts
	key := factKey{name, s.factsAreLocal()}
	if known.origins[key] == nil {
		remember(&known.origins, key, &value.Origin{Kind: value.FromFact, Name: name, Local: key.local})
	}
	marks := value.MarkOf(known.origins[key])
	if !known.contacted && !s.Run.Wary && !s.Run.cachesFacts() {
		return value.NewUndefined(name).With(marks)
	}
	return value.NewUnknown(FactReason(name), marks)
}

// FactReason is why a fact, or a part of one, is not known.
func FactReason(name string) string { return "the fact " + name }

// factsAreLocal is IsControlNode without templating, since a connection may itself depend on a fact.
func (s *Scope) factsAreLocal() bool {
	if s.isIn(s.Run.Single(s.Run.inventory.Localhost())) {
		return true
	}
	for binding := range s.Bindings("ansible_connection") {
		// A task's own keyword says nothing of how the facts were gathered.
		gatheredSo := binding.Owner != "connection" || s.play.gathers && binding.Value == s.play.Keywords.Get("connection")
		return !binding.Maybe && gatheredSo && IsLocalConnection(binding.Value)
	}
	return false
}

func (r *Run) cachesFacts() bool {
	plugin, set := r.settings().Get("defaults", "fact_caching", "ANSIBLE_CACHE_PLUGIN")
	return set && !strings.HasSuffix(plugin, "memory")
}

func (s *Scope) gatheredFact(name string) *value.Value {
	if !s.Run.hostFacts.gathered {
		return nil
	}
	return s.injectedFact(name)
}

// ungatheredFact is the bottom of the ladder: a fact that no definition hides.
func (s *Scope) ungatheredFact(name string) *value.Value {
	if s.host == noHost {
		return nil
	}
	if s.Run.hostFacts.contacted && isModuleFact(name) {
		return s.fact("ansible_" + name)
	}
	if s.Run.hostFacts.gathered {
		return nil
	}
	return s.injectedFact(name)
}

// isModuleFact is true of the facts that Ansible's own modules give with no prefix.
func isModuleFact(name string) bool {
	return name == "services" || name == "packages" || strings.HasPrefix(name, "getent_")
}

func (s *Scope) injectedFact(name string) *value.Value {
	switch {
	case name == "ansible_facts":
		return value.NewObject(factTable{s})
	case names.FactClass(name) == "" || !s.Run.settings().InjectFacts && name != "ansible_local":
		return nil
	}
	return s.fact(name)
}

// factTable is ansible_facts.
type factTable struct{ *Scope }

func (f factTable) Get(key *value.Value) *value.Value {
	return key.Apply(func(name *value.Value) *value.Value {
		chosen := name.Marks.As(value.Choice)
		switch {
		case name.Kind != value.String:
			return f.fact("ansible_facts").With(chosen)
		case strings.HasPrefix(name.Text, "ansible_") || strings.HasPrefix(name.Text, "facter_") || strings.HasPrefix(name.Text, "ohai_"):
			return f.fact(name.Text).With(chosen)
		case len(name.Marks.Flowing()) > 0:
			// The fact's name would repeat supplied text, which may be a secret.
			if names.FactClass("ansible_"+name.Text) == "" {
				return f.fact("ansible_facts").With(chosen)
			}
		}
		return f.fact("ansible_" + name.Text).With(chosen)
	})
}

func (f factTable) Whole() *value.Value {
	whole := f.fact("ansible_facts")
	if whole.Kind == value.Undefined {
		return value.NewMap(value.NewMapping(0))
	}
	return whole
}
