package vars

import (
	"maps"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/source"
)

// variables is a scope's variables as a mapping: vars, or one host of hostvars.
type variables struct{ *Scope }

func (v variables) Get(key *value.Value) *value.Value {
	return key.Apply(func(name *value.Value) *value.Value {
		if name.Kind == value.String {
			found := v.fromOtherHost(v.readInput(name.Text))
			if len(name.Marks.Overrides()) > 0 && found.AllMarks().Secret() {
				v.readsUntracked()
				v.recordLookup(jinja.LookupCall{Plugin: value.NewString("vars"), Terms: []*value.Value{name}})
			}
			if len(name.Marks.Flowing()) > 0 && found.Kind == value.Undefined {
				// Supplied text may be a secret, and the name of what is undefined is shown.
				found = value.NewUndefined("a name that a template makes")
			}
			return found.With(name.Marks.As(value.Choice))
		}
		return v.anyVariable(name)
	})
}

func (v variables) Whole() *value.Value { return v.wholeTable((*Scope).allVariables) }

// Unlisted implements jinja.VariableTable. Any variable may be a secret.
func (v variables) Unlisted() *value.Value {
	return value.NewUnknown(value.RunTimeName.Because("every variable at once"), v.Run.sharedMark(value.Origin{Name: "that is among all variables"}))
}

func (s *Scope) allVariables() *value.Value {
	given := s.Run.ExtraVars
	s.noteInput(func(then *Scope) bool { return then.Run.ExtraVars == given })
	if given.Len() > 0 && !s.Run.ended {
		// By this reading, a run with other overrides is seen to differ.
		s.stack.note(&Reading{Name: "vars", Value: value.NewMap(given)})
	}
	return variables{s}.Unlisted().With(s.Run.overrideMarks)
}

// anyVariable stands for a variable whose name is not known. It holds whatever those that the name can spell may hold of an override.
func (s *Scope) anyVariable(name *value.Value) *value.Value {
	if name.Known() {
		return value.NewUndefined("a name that is not text")
	}
	marks := name.AllMarks().As(value.Choice).Union(value.UnsettledWithin(name))
	if !s.Run.FollowsAnything() {
		s.noteInput(func(then *Scope) bool { return !then.Run.FollowsAnything() })
		return value.NewUnknown(name.Reason(), marks)
	}
	s.readsUntracked()
	candidates := s.namesFitting(name)
	if len(candidates) > source.NameGuesses.Max {
		return value.NewUnknown(value.PastCap(source.NameGuesses), marks.Union(s.Run.overrideMarks))
	}
	defer s.stack.startGuessing()()
	for _, candidate := range candidates {
		if s.stack.guessed[candidate] || !s.Run.References.OfVariable(candidate).OnOverride() {
			continue
		}
		s.stack.guessed[candidate] = true
		marks = marks.Union(s.Read(candidate).Value.AllMarks())
		delete(s.stack.guessed, candidate)
	}
	for _, w := range s.Run.unnamed {
		marks = marks.Union(w.Value.AllMarks())
	}
	return value.NewUnknown(name.Reason(), marks)
}

// hostVars is the hostvars variable.
type hostVars struct{ *Scope }

// noteHosts makes the list of hosts an input of the template under way.
func (h hostVars) noteHosts() {
	hosts := h.Run.Inventory
	h.noteInput(func(then *Scope) bool { return then.Run.Inventory == hosts })
}

func (h hostVars) Get(key *value.Value) *value.Value {
	h.noteHosts()
	return key.Apply(func(name *value.Value) *value.Value {
		chosen := name.Marks.As(value.Choice)
		if !name.Known() {
			return value.NewObject(someHost{variables{h.ownView()}, name}).With(chosen)
		}
		if host, ok := h.Run.FindHost(name.Str()); ok {
			return value.NewObject(variables{h.hostView(host)}).With(chosen)
		}
		for _, host := range slices.Sorted(maps.Keys(h.Run.added.names)) {
			if added := h.Run.added.names[host]; !added.Known() && added.Pattern().Matches(name.Str()) {
				return value.NewObject(someHost{variables{h.hostView(host)}, added}).With(chosen)
			}
		}
		if standIn, ok := h.Run.Inventory.StandIn(); ok {
			return value.NewObject(variables{h.hostView(standIn)}).With(chosen)
		}
		return value.NewUndefined("a host that the inventory lacks").With(chosen)
	})
}

func (h hostVars) Whole() *value.Value {
	return h.wholeTable(func(s *Scope) *value.Value { return hostVars{s}.whole() })
}

func (h hostVars) whole() *value.Value {
	h.noteHosts()
	hosts := value.NewMapping(0)
	for _, host := range h.Run.Inventory.Members("all") {
		key := value.NewString(h.Run.Inventory.Name(host))
		if added := h.Run.added.names[host]; added != nil {
			key = key.With(added.AllMarks().Overrides())
		}
		hosts.Set(key, value.NewObject(variables{h.hostView(host)}))
	}
	return value.NewMap(hosts)
}

// someHost is the entry of hostvars for a host that only a run can name.
type someHost struct {
	variables
	name *value.Value
}

func (h someHost) Get(key *value.Value) *value.Value {
	h.readsUntracked()
	own := h.variables.Get(key)
	// An override has its value on every host, so it may decide whatever this does.
	marks := own.AllMarks().Union(h.name.Marks.As(value.Choice)).Union(value.UnsettledBy(h.name.Reason().Cause, own))
	if anyHost := h.onAnyHost(key); anyHost != nil {
		h.stack.note(anyHost)
		marks = marks.Union(anyHost.Value.AllMarks().From(value.FromOverride))
	}
	if secret.Name(key.Text) {
		marks = marks.Union(h.fetchedMark(key.Text, h.name.Marks))
	}
	return value.NewUnknown(h.name.Reason(), marks)
}

type anyHostKey struct {
	order int
	name  string
}

// onAnyHost is what a variable may be on the hosts where an override is in it, or nil. It is worked out once for each task.
func (h someHost) onAnyHost(name *value.Value) *Reading {
	run, key := h.Run, anyHostKey{h.Order, name.Glob()}
	if known, asked := run.onAnyHost[key]; asked || run.ExtraVars.Len()+len(run.Watched) == 0 {
		return known
	}
	// A variable that reads itself on some host adds nothing new.
	lazy.Put(&run.onAnyHost, key, nil)
	var found []*value.Value
	if everyone := h.play.loadEveryone(); !name.Known() || run.References.OfVariable(name.Text).OnOverride() {
		h.Over(everyone).Each(func(one *Scope) {
			one.pending = nil
			if v := (variables{one}).Get(name); len(v.AllMarks().From(value.FromOverride)) > 0 {
				found = append(found, v)
			}
		})
	}
	if len(found) > 0 {
		run.onAnyHost[key] = &Reading{Name: "hostvars", Value: value.Either(h.name.Reason(), nil, found...)}
	}
	return run.onAnyHost[key]
}

type hostViewKey struct {
	host inventory.HostID
	own  bool
}

// hostView is a host's entry of hostvars. It is the same whichever host reads it, unless that is setting variables of its own.
func (s *Scope) hostView(host inventory.HostID) *Scope {
	if s.pending == nil || len(*s.pending) == 0 {
		return s.viewOf(hostViewKey{host, s.hostOnly && host == s.host})
	}
	s.Class.particular++
	return s.viewOf(hostViewKey{host, host == s.host})
}

// ownView is the entry of hostvars for each host of the class.
func (s *Scope) ownView() *Scope { return s.viewOf(hostViewKey{s.host, true}) }

func (s *Scope) viewOf(key hostViewKey) *Scope {
	view := s.memo.hostViews[key]
	if view != nil {
		return view
	}
	if s.hostOnly && key.own {
		return s
	}
	view = s.View()
	view.host, view.hostOnly, view.loop = key.host, true, nil
	if !key.own {
		view.Class, view.pending, view.attempts = &Class{hosts: s.Run.Single(key.host)}, nil, nil
		s.play.loadOther(key.host)
	}
	lazy.Put(&s.memo.hostViews, key, view)
	// Views share one table, so that two hosts which read each other are seen to be a cycle.
	view.memo.hostViews = s.memo.hostViews
	return view
}
