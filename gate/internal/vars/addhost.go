package vars

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// AddHost adds each machine that name may be, with its variables and groups.
func (j *Joining) AddHost(s *Scope, name *value.Value, variables []Binding, groups *Reading) {
	if name = name.Apply(asName); len(name.Alternatives()) > 1 {
		s = s.Guarded(Unsure(name.Reason()))
	}
	run := s.Run
	if run.HasHostOf(name) {
		if s = s.apart(); s.InLaterBatch() {
			s = s.Guarded(Unsure(value.Batch.Because("whether the batch that adds the host has come")))
		}
		s.play.Batches.ChangesOwnHosts = s.play.Batches.ChangesOwnHosts || s.play.InBatches() && run.GoesFurther()
	}
	guards := s.Guards
	if j.mayHideAnother(s, name) {
		guards = append(slices.Clip(guards), Unsure(value.Batch.Because("which batch has added the host last")))
	}
	definitions := s.defineAdded(variables, guards)
	for _, one := range name.Alternatives() {
		listed := "(the host added at " + s.Task.Pos.String() + ")"
		if one.Known() && !one.Marks.Secret() {
			listed = one.Str()
		} else if run.GoesFurther() {
			j.addListed(s.apart().Guarded(Unsure(value.RunTimeName.Because("add_host may name a host of the inventory"))), one.Pattern(), variables, groups)
		}
		own := definitions
		if host, port := inventory.SplitAddress(listed); port != nil && one.Known() {
			number := port.With(one.Marks)
			own = append(slices.Clip(own), &value.Definition{Name: "ansible_ssh_port", Value: number, Level: value.InventoryHostVars, Pos: s.Task.Pos})
			listed, one = host, value.NewString(host).With(one.Marks)
		}
		j.additions = append(j.additions, inventory.Addition{Host: listed, Vars: own})
		j.Join(s, groups, nil, []string{listed})
		host, exists := run.FindHost(listed)
		j.after = append(j.after, func() {
			added, _ := run.FindHost(listed)
			run.added.noteGuards(run.Single(added), exists, s.Guards)
			s.play.welcome(added, !exists && name.Known() && AllSure(s.Guards), Binding{}.Under(s.Guards).Marks.Union(name.Marks.As(value.Choice)))
		})
		if (!exists || run.added.names[host] != nil) && (!one.Known() || len(one.Marks) > 0) {
			for _, magic := range []string{"inventory_hostname", "inventory_hostname_short", "ansible_host", "groups", "ansible_play_hosts", "ansible_play_hosts_all", "ansible_play_batch", "play_hosts"} {
				run.References.Mark(magic, one.Marks)
			}
			s.noteLateName(one)
			j.after = append(j.after, func() {
				host, _ := run.FindHost(listed)
				run.added.name(host, one)
			})
		}
	}
}

// HasHostOf reports whether a name may be that of a host which the run has already.
func (r *Run) HasHostOf(name *value.Value) bool {
	return slices.ContainsFunc(name.Alternatives(), func(one *value.Value) bool {
		_, exists := r.FindHost(one.Text)
		return exists && one.Known()
	})
}

// apart returns the scope for a change to a host that may be in the run whatever the scope's guards decide.
func (s *Scope) apart() *Scope {
	inner := *s
	inner.Guards = Apart(s.Guards)
	return &inner
}

// addListed takes a name that only a run can tell for each host of the inventory that it fits, other than the control node.
func (j *Joining) addListed(s *Scope, name value.Pattern, variables []Binding, groups *Reading) {
	given := s.Run.Given
	hosts := slices.DeleteFunc(given.Names(inventory.NewHostSet(given.Members("all")...)), func(host string) bool { return !name.Matches(host) || IsLoopback(host) })
	if len(hosts) == 0 {
		return
	}
	s.play.Batches.ChangesOwnHosts = true
	definitions := s.defineAdded(variables, s.Guards)
	for _, host := range hosts {
		j.additions = append(j.additions, inventory.Addition{Host: host, Vars: definitions})
	}
	j.Join(s, groups, nil, hosts)
}

// defineAdded returns the variables of an add_host as the inventory keeps them.
func (s *Scope) defineAdded(variables []Binding, guards []*Guard) (definitions []*value.Definition) {
	run := s.Run
	for _, binding := range variables {
		binding = binding.Under(guards)
		definitions = append(definitions, &binding.Definition)
		lazy.Put(&run.added.bindings, &binding.Definition, binding)
		run.References.Mark(binding.Name, binding.Value.AllMarks().Union(binding.Marks))
		if run.References.IsReferredTo(binding.Name) {
			s.noteLateWrite(binding)
		}
	}
	return definitions
}

// mayHideAnother is true where a host's variables may hide those that another batch still finds.
func (j *Joining) mayHideAnother(s *Scope, name *value.Value) bool {
	listed, _ := inventory.SplitAddress(name.Glob())
	if j.addedBy[listed] == nil {
		lazy.Put(&j.addedBy, listed, s.Class)
	}
	_, exists := s.Run.FindHost(listed)
	return j.addedBy[listed] != s.Class || (exists || !name.Known()) && s.InLaterBatch()
}

// noteGuards records what decides that a new host is added. One that is surely added is in doubt no more.
func (a *addedHosts) noteGuards(host *inventory.HostSet, existed bool, guards []*Guard) {
	if AllSure(guards) {
		for i, one := range a.unsure {
			a.unsure[i].Hosts = one.Hosts.Without(host)
		}
		return
	}
	switch last := len(a.unsure) - 1; {
	case existed:
		// Either task may be the one that has added it.
		if i := slices.IndexFunc(a.unsure, func(one Unsettled) bool { return one.Hosts.Within(host) != nil }); i >= 0 {
			a.unsure[i].Guards = Apart(a.unsure[i].Guards)
		}
	case last >= 0 && GuardsKey(a.unsure[last].Guards) == GuardsKey(guards):
		a.unsure[last].Hosts = inventory.Union(a.unsure[last].Hosts, host)
	default:
		a.unsure = append(a.unsure, Unsettled{host, guards})
	}
}
