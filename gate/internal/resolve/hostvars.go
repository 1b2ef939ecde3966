package resolve

import (
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// variables is a scope's variables as a mapping: vars, or one host of hostvars.
type variables struct{ *Scope }

func (v variables) Get(key *value.Value) *value.Value {
	return key.Apply(func(name *value.Value) *value.Value {
		if name.Kind == value.String {
			found := v.Read(name.Text).Value
			if len(name.Marks.From(value.FromOverride).Flowing()) > 0 && found.AllMarks().Secret() {
				v.tellLookup(jinja.LookupCall{Plugin: value.NewString("vars"), Terms: []*value.Value{name}})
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

func (v variables) Whole() *value.Value {
	return v.anyVariable(value.NewUnknown("every variable at once", nil)).With(secretMark("that is among all variables", source.Pos{}))
}

// anyVariable stands for a variable whose name is not known. It may be any override that the name can spell.
func (s *Scope) anyVariable(name *value.Value) *value.Value {
	marks := name.AllMarks().As(value.Choice)
	pattern := outlinePattern(name)
	for _, entry := range s.Run.ExtraVars.Entries() {
		if pattern.MatchString(entry.Key.Text) {
			if marks = marks.Union(entry.Value.AllMarks()); len(name.Parts) > 1 {
				s.Run.graph.noteRead(entry.Key.Text)
			}
		}
	}
	if name.Known() {
		return value.NewUndefined("a name that is not text")
	}
	return value.NewUnknown(name.Text, marks)
}

// hostVars is the hostvars variable.
type hostVars struct{ *Scope }

func (h hostVars) Get(key *value.Value) *value.Value {
	return key.Apply(func(name *value.Value) *value.Value {
		chosen := name.Marks.As(value.Choice)
		if !name.Known() {
			// Any host may be meant. This one shows what flows, if not what the value is.
			return value.NewObject(someHost{variables{h.hostView(h.host)}, name}).With(chosen)
		}
		if host, ok := h.Run.FindHost(name.Str()); ok {
			return value.NewObject(variables{h.hostView(host)}).With(chosen)
		}
		if standIn, ok := h.Run.inventory.StandIn(); ok {
			return value.NewObject(variables{h.hostView(standIn)}).With(chosen)
		}
		return value.NewUndefined("a host that the inventory lacks").With(chosen)
	})
}

func (h hostVars) Whole() *value.Value {
	hosts := value.NewMapping(0)
	for _, host := range h.Run.inventory.Members("all") {
		hosts.Put(h.Run.inventory.Name(host), value.NewObject(variables{h.hostView(host)}))
	}
	return value.NewMap(hosts)
}

// someHost is the entry of hostvars for a host that only a run can name.
type someHost struct {
	variables
	name *value.Value
}

func (h someHost) Get(key *value.Value) *value.Value {
	marks := h.variables.Get(key).AllMarks().Union(h.name.Marks.As(value.Choice))
	if secret.Name(key.Text) {
		marks = marks.Union(h.fetchedMark(key.Text, h.name.Marks))
	}
	return value.NewUnknown(h.name.Text, marks)
}

func (s *Scope) hostView(host inventory.HostID) *Scope {
	view := s.memo.hostViews[host]
	if view != nil {
		return view
	}
	if s.hostOnly && host == s.host {
		return s
	}
	view = s.view()
	view.host, view.hostOnly, view.loop = host, true, nil
	if host != s.host {
		view.class, view.pending = &Class{hosts: s.Run.Single(host)}, nil
		s.play.loadOther(host)
	}
	remember(&s.memo.hostViews, host, view)
	// Views share one table, so that two hosts which read each other are seen to be a cycle.
	view.memo.hostViews = s.memo.hostViews
	return view
}

// FindHost finds a host by name. The control node answers to its usual names even if it is not listed.
func (r *Run) FindHost(name string) (inventory.HostID, bool) {
	if host, ok := r.inventory.Find(name); ok {
		return host, true
	}
	return r.inventory.Localhost(), IsLoopback(name)
}

// hostName is a host's name, as far as it is known.
func (r *Run) hostName(host inventory.HostID) *value.Value {
	if name := r.added.names[host]; name != nil {
		return name
	}
	if standIn, ok := r.inventory.StandIn(); ok && host == standIn {
		return value.NewUnknown("a host of a dynamic inventory", nil)
	}
	return value.NewString(r.inventory.Name(host))
}

func (r *Run) hostNames(hosts []inventory.HostID) *value.Value {
	names := make([]*value.Value, len(hosts))
	for i, host := range hosts {
		names[i] = r.hostName(host)
	}
	list := value.NewList(names...)
	if _, dynamic := r.inventory.StandIn(); dynamic {
		return value.NewUnknown("the hosts of a dynamic inventory", list.AllMarks())
	}
	return list
}
