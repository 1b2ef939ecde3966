package vars

import (
	"maps"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// hostFacts is what the run may have learned from its hosts so far.
type hostFacts struct {
	// gathered says that setup has run. contacted says that some module has, and any module may return facts.
	gathered, contacted bool
	// smart has the hosts that smart gathering takes as done.
	smart *inventory.HostSet
	noted map[ungatheredKey]bool
	// cached has the overrides in what set_fact has put among the facts, by name. Names that only a run can tell are under "".
	cached map[string]value.Marks
}

// NoteContact records that a module has run, which may have returned facts. gathered says that it was setup.
func (r *Run) NoteContact(gathered bool) {
	if !r.hostFacts.contacted || gathered && !r.hostFacts.gathered {
		r.lasting.forget()
	}
	r.hostFacts.contacted, r.hostFacts.gathered = true, r.hostFacts.gathered || gathered
}

// NoteCached records what set_fact adds to ansible_facts, which from then on is not known to be empty.
func (s *Scope) NoteCached(w Write) {
	r := s.Run
	r.NoteContact(false)
	if marks := w.Value.AllMarks().Union(w.Under(s.Guards).Marks).From(value.FromOverride); len(marks) > 0 {
		lazy.Put(&r.hostFacts.cached, w.Name, r.hostFacts.cached[w.Name].Union(marks))
		r.References.Mark("ansible_facts", marks)
		r.lasting.forget()
	}
}

// cachedMarks are the overrides that ansible_facts may hold under a name, or with nil under any.
func (r *Run) cachedMarks(name *value.Value) (marks value.Marks) {
	if len(r.hostFacts.cached) == 0 {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(r.hostFacts.cached)) {
		if key == "" || name == nil || !name.Known() || name.Text == key || "ansible_"+name.Text == key {
			marks = marks.Union(r.hostFacts.cached[key])
		}
	}
	return marks
}

// NoteGathering records that the play starts by gathering facts.
func (p *Play) NoteGathering() {
	p.gathers = true
	p.Run.NoteContact(true)
}

type factKey struct {
	name  string
	local bool
}

// fact is the value of one fact. Before any module has run it is undefined, but still marked as a fact.
// local says that it is the control node's own.
func (r *Run) fact(name string, local bool) *value.Value {
	key := factKey{name, local}
	reported := r.facts[key]
	if reported == nil {
		reported = value.NewUnknown(value.Fact.Because("the fact "+name), value.MarkOf(&value.Origin{Kind: value.FromFact, Name: name, Local: local}))
		lazy.Put(&r.facts, key, reported)
	}
	if !r.hostFacts.contacted && !r.OpenInputs && !r.cachesFacts() {
		return value.NewUndefined(name).With(reported.Marks)
	}
	if name == "ansible_local" {
		return r.withStoredFacts(reported)
	}
	return reported
}

// factsAreLocal is IsControlNode without templating, since a connection may itself depend on a fact.
func (s *Scope) factsAreLocal() bool {
	if s.IsIn(s.Run.Single(s.Run.Inventory.Localhost())) {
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
	plugin, set := r.Settings().Get("CACHE_PLUGIN")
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
	if s.Run.hostFacts.contacted && names.IsModuleFact(name) {
		return s.Run.fact("ansible_"+name, s.factsAreLocal())
	}
	if s.Run.hostFacts.gathered {
		return nil
	}
	return s.injectedFact(name)
}

func (s *Scope) injectedFact(name string) *value.Value {
	switch {
	case name == "ansible_facts":
		return s.Facts()
	case names.FactClass(name) == "" || !s.Run.Settings().InjectFacts && name != "ansible_local":
		return nil
	}
	return s.Run.fact(name, s.factsAreLocal())
}

// Facts is the value of ansible_facts.
func (s *Scope) Facts() *value.Value { return value.NewObject(s.factTable()) }

// factTable is ansible_facts.
type factTable struct {
	*Scope
	local bool
	whole *value.Value
}

func (s *Scope) factTable() factTable {
	local := s.factsAreLocal()
	whole := s.Run.fact("ansible_facts", local)
	if whole.Kind == value.Undefined {
		return factTable{s, local, value.NewMap(value.NewMapping(0))}
	}
	return factTable{s, local, whole.With(s.Run.cachedMarks(nil))}
}

func (f factTable) fact(name string) *value.Value { return f.Run.fact(name, f.local) }

func (f factTable) Get(key *value.Value) *value.Value {
	found := f.get(key)
	f.noteInput(func(then *Scope) bool { return isIdentical(then.factTable().get(key), found) })
	return found
}

func (f factTable) get(key *value.Value) *value.Value {
	return key.Apply(func(name *value.Value) *value.Value {
		chosen := name.Marks.As(value.Choice).Union(f.Run.cachedMarks(name))
		switch cached := f.cachedFact(name); {
		case name.Kind != value.String:
			return f.fact("ansible_facts").With(chosen)
		case cached != nil:
			return cached.With(name.Marks.As(value.Choice))
		case strings.HasPrefix(name.Text, "ansible_") || strings.HasPrefix(name.Text, "facter_") || strings.HasPrefix(name.Text, "ohai_"):
			f.noteFactRead(name.Text, false)
			return f.fact(name.Text).With(chosen)
		case len(name.Marks.Flowing()) > 0:
			// The fact's name would repeat supplied text, which may be a secret.
			if names.FactClass("ansible_"+name.Text) == "" {
				return f.fact("ansible_facts").With(chosen)
			}
		}
		f.noteFactRead("ansible_"+name.Text, false)
		return f.fact("ansible_" + name.Text).With(chosen)
	})
}

// cachedFact is what set_fact has surely put under a name that setup does not use, or nil.
func (f factTable) cachedFact(name *value.Value) (found *value.Value) {
	if names.FactClass("ansible_"+name.Text) != "" || f.Run.hostFacts.cached[""] != nil {
		return nil
	}
	f.noteDefinitionsRead(name.Text)
	d := descent{Scope: f.Scope, name: name.Text, yield: func(latest Binding) bool {
		if !latest.Maybe && !f.mayLack(latest) && !slices.ContainsFunc(latest.Causes, (*Reading).InDoubt) {
			found = latest.Value.With(latest.Marks)
		}
		return false
	}}
	d.store(f.Run.cachedFacts)
	return found
}

// ClearFacts forgets what is known of the hosts' facts.
func (r *Run) ClearFacts() {
	r.cachedFacts = store{}
	r.writeCount++
	r.lasting.forget()
}

func (f factTable) Whole() *value.Value {
	whole := f.whole
	f.noteInput(func(then *Scope) bool { return isIdentical(then.factTable().whole, whole) })
	return whole
}
