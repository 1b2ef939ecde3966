package walk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// selectHosts moves to the play's hosts, and is false if it has none.
func (s cursor) selectHosts() (cursor, bool) {
	p, run := s.play, s.Run
	reading := s.Evaluate("hosts", s.Play.Hosts)
	var guards []*vars.Guard
	if reading.Value.Missing() != nil {
		s.needsValue(reading)
		run.Gap(reading.Pos, value.InHosts, value.RunTimeName.Because("the play's hosts are chosen at run time, so every host that fits is taken"), false)
		guards = s.Decide(vars.Grouping, vars.Maybe, reading)
	}
	for _, pattern := range vars.Patterns(reading.Value) {
		text := "all"
		if pattern.Known() {
			text = pattern.Str()
		}
		if strings.TrimSpace(text) == "" && len(reading.Value.Alternatives()) == 1 && !reading.InDoubt() && !run.Lenient {
			run.Fail(source.Errorf(reading.Pos, "hosts comes out empty, so Ansible would refuse the play; default takes a blank value only as default(VALUE, true)"))
		}
		guards = append(guards, s.makeUpHostFor(text)...)
		joined := run.JoinGroups(text)
		set, err := run.Select(text)
		if err != nil && !source.IsLimit(err) && len(reading.Value.AllMarks()) > 0 {
			err = source.Errorf(reading.Pos, "with its overrides, the hosts pattern is not valid")
		}
		if run.Fail(err) {
			return s, false
		}
		if slices.ContainsFunc(inventory.Terms(text), func(term string) bool { return namesGroup(run, term, pattern) }) {
			s.NoteFound(pattern)
		}
		ordered, _ := run.Inventory.Select(text)
		p.add(set, ordered)
		for _, some := range vars.UsualWaysFirst(slices.Concat(joined, run.Candidates(text, set, joined))) {
			p.doubt(some.Hosts.Within(set), some.Guards, text)
		}
		for _, some := range run.ThroughUnnamedGroups(text) {
			p.add(some.Hosts, some.Hosts.IDs())
			p.doubt(some.Hosts, some.Guards, text)
		}
	}
	s.arrangeHosts()
	p.planned = &plan.Play{Site: s.Site, Pattern: reading, Selected: p.Hosts, Inventory: run.Inventory}
	if serial := s.Play.Keywords.Get("serial"); serial != nil {
		p.planned.Serial = s.Evaluate("serial", serial)
	}
	p.Divide(p.planned.Serial)
	s.plan.Plays = append(s.plan.Plays, p.planned)
	if p.Hosts == nil {
		return s, false
	}
	s = s.moved(s.On(p.Hosts)).guarded(guards...)
	if overrides := reading.Value.AllMarks().From(value.FromOverride).Names(); len(overrides) > 0 && s.focus.Overrides {
		p.planned.ControlNodes = s.controlNodes(overrides)
	}
	return s, run.Err == nil
}

// makeUpHostFor stands in for the hosts that an inventory may have once the run has written it, where it has none so far.
func (s cursor) makeUpHostFor(pattern string) []*vars.Guard {
	if s.refreshedAt.File == nil {
		return nil
	}
	if known, err := s.Run.Inventory.Select(pattern); err != nil || len(known) > 0 {
		return nil
	}
	reason := value.DynamicInventory.Because("the run reads its inventory again, and may find hosts for a play that has none")
	s.Run.Gap(s.refreshedAt, value.InInventory, reason, false)
	s.Run.Inventory = s.Run.Inventory.WithHostsFor([]string{pattern})
	return []*vars.Guard{vars.Unsure(reason)}
}

// add puts hosts in the play, after those that it has. ordered may have others too.
func (p *playState) add(hosts *inventory.HostSet, ordered []inventory.HostID) {
	hosts = hosts.Without(p.Hosts)
	if len(ordered) != hosts.Len() {
		ordered = slices.DeleteFunc(slices.Clone(ordered), func(host inventory.HostID) bool { return !hosts.Has(host) })
	}
	if p.Hosts != nil {
		ordered = slices.Concat(p.Listed, ordered)
	}
	p.Hosts, p.Listed, p.Order = inventory.Union(p.Hosts, hosts), ordered, ordered
}

// doubt records that some of the play's hosts are in it only as guards decide.
func (p *playState) doubt(hosts *inventory.HostSet, guards []*vars.Guard, pattern string) {
	if hosts == nil {
		return
	}
	if strings.Contains(pattern, "!") {
		// The guards may be those under which the hosts are left out, and then a run that goes well has them.
		guards = vars.Unless(guards)
		for _, guard := range guards {
			guard.Standby = false
		}
	}
	p.HostsDoubt = value.Batch.Because("which hosts are in the play")
	if p.stop(hosts, nil, guards); p.Keywords.Get("serial") != nil {
		p.Batches.Doubt = p.HostsDoubt
	}
}

// namesGroup is true of a term that is a group of the inventory, and holds all that overrides put in a pattern.
func namesGroup(run *vars.Run, term string, pattern *value.Value) bool {
	term = strings.TrimLeft(term, "&!")
	return term != "all" && run.Given.Group(term) != nil && len(pattern.Marks.FoundAs(term)) == len(pattern.Marks.Overrides())
}

// controlNodes are those of the hosts that are the control node, whatever some overrides say.
func (s cursor) controlNodes(overrides []string) *inventory.HostSet {
	var local []*vars.Class
	s.Each(func(one *vars.Scope) {
		if one.Without(overrides...).IsControlNode() {
			local = append(local, one.Class)
		}
	})
	return vars.HostsOf(local)
}

// arrangeHosts applies the order keyword.
func (s cursor) arrangeHosts() {
	written, p, hosts := s.Play.Keywords.Get("order"), s.play, s.Run.Inventory
	if written == nil {
		return
	}
	order := s.Evaluate("order", written).Value
	if p.Order = slices.Clone(p.Order); order.Text == "shuffle" || !order.Known() {
		p.Batches.Doubt = value.Batch.Because("which host comes first")
	}
	if strings.HasSuffix(order.Text, "sorted") {
		slices.SortFunc(p.Order, func(a, b inventory.HostID) int { return strings.Compare(hosts.Name(a), hosts.Name(b)) })
	}
	if strings.HasPrefix(order.Text, "reverse_") {
		slices.Reverse(p.Order)
	}
}

func (v *visit) groupBy(s cursor) {
	key, parents := s.Arg("key"), s.Arg("parents")
	s.doubtInventory(key, parents)
	s = s.unlessSkipped()
	v.later(func() {
		left := s.leftAttempts()
		s.NoteGrouping(key, left)
		s.NoteGrouping(parents, left)
		v.joining.Join(s.Scope, key, parents, s.Run.Inventory.Names(s.Hosts()))
	})
}

func (v *visit) addHost(s cursor) {
	name, groups := s.Arg("name"), s.Arg("groups")
	if name == nil {
		return
	}
	s.doubtInventory(name, groups)
	s.Run.InventoryUnsteady = s.Run.InventoryUnsteady || len(s.leftAttempts()) > 0
	if s = s.guarded(s.afterChecks()...); s.Run.HasHostOf(name.Value) {
		s = s.unlessSkipped()
	}
	var variables []vars.Binding
	for _, w := range s.assignments(value.InventoryHostVars) {
		if w.Pattern == "" {
			variables = append(variables, w.Binding)
		} else {
			s.Run.Gap(w.Pos, value.InVarsFile, value.RunTimeName.Because("add_host puts an override under a name that only a run can tell"), true)
		}
	}
	named := name.Value
	if name.HangsOnHosts() && !s.focus.Exact && s.Run.GoesFurther() {
		named = value.Either(name.Doubt, nil, named, value.GiveUp(name.Doubt))
	}
	if !s.OnStandby() || !slices.Contains(s.Guards, v.once.others) {
		v.later(func() { v.joining.AddHost(s.Scope, named, variables, groups) })
	}
}

// unlessSkipped is for a task that gives a host variables of a group, which would hide those that it keeps in a run that goes otherwise.
func (s cursor) unlessSkipped() cursor {
	switch {
	case s.mayBeSkipped():
		return s.guarded(vars.Unsure(value.Outcome.Because("a rescue")))
	case !s.focus.Exact && s.unsteadiness() != vars.Steady && s.Run.GoesFurther():
		return s.guarded(vars.Unsure(value.Outcome.Because("a condition that the run may settle otherwise")))
	}
	return s
}

// doubtInventory hands the doubt on the name of a new host or group on to whatever lists hosts or groups.
func (s cursor) doubtInventory(names ...*vars.Reading) {
	for _, name := range names {
		if name != nil && s.focus.Exact {
			s.Run.InventoryDoubt = cmp.Or(s.Run.InventoryDoubt, name.Doubt)
		}
	}
}
