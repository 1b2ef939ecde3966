package vars

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// Joining is what group_by and add_host bring to the inventory at one task. No host sees it until every class has had its turn.
type Joining struct {
	additions []inventory.Addition
	// after is work that needs the additions to be in the inventory.
	after []func()
	// addedBy has the first class to add each host.
	addedBy map[string]*Class
}

// Join puts hosts in the groups that a reading names, and those groups under parents, if any.
func (j *Joining) Join(s *Scope, groups, parents *Reading, hosts []string) {
	if groups == nil {
		return
	}
	truth := Yes
	// A name that is made from the play's hosts may be another, where only a run can tell who those are.
	if cause := groups.Doubt.Cause; groups.Value.Missing() != nil || cause == value.Outcome || cause == value.Batch {
		truth = Maybe
	}
	guards := slices.Concat(s.Guards, s.Decide(Grouping, truth, groups))
	var above []string
	for _, parent := range groupNamesIn(parents) {
		if parent.Known() {
			above = append(above, parent.Text)
		}
	}
	for _, name := range groupNamesIn(groups) {
		joined := membership{name: name, pattern: name.Pattern(), guards: guards, madeAt: s.Order}
		candidates := []string{name.Str()}
		if !name.Known() {
			candidates = slices.DeleteFunc(s.groupsLike(joined), func(group string) bool { return slices.Contains(above, group) })
		}
		for _, host := range hosts {
			j.additions = append(j.additions, inventory.Addition{Host: host, Groups: candidates, Parents: above, Maybe: !AllSure(guards)})
		}
		s.noteLateName(name)
		if len(guards) > 0 {
			j.after = append(j.after, func() { s.recordMembership(joined, hosts) })
		}
	}
	if !groups.Value.Known() {
		j.Join(s, parents, nil, hosts)
	}
}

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
		s.noteForLaterBatches()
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
		} else if run.Wary {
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

// addListed takes a name that only a run can tell for each host of the inventory that it fits.
func (j *Joining) addListed(s *Scope, name value.Pattern, variables []Binding, groups *Reading) {
	given := s.Run.Given
	hosts := slices.DeleteFunc(given.Names(inventory.NewHostSet(given.Members("all")...)), func(host string) bool { return !name.Matches(host) })
	if len(hosts) == 0 {
		return
	}
	s.noteForLaterBatches()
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

// Commit changes the run's inventory.
func (j *Joining) Commit(s *Scope) {
	if len(j.additions) > 0 {
		s.NoteShared("groups")
		s.Run.Inventory = s.Run.Inventory.With(j.additions)
		s.play.load(s.play.Hosts)
	}
	for _, work := range j.after {
		work()
	}
	if s.Task.Module == "add_host" || s.Task.Module == "group_by" {
		s.Run.lasting.forget()
	}
}

func (s *Scope) recordMembership(joined membership, names []string) {
	r := s.Run
	var ids []inventory.HostID
	for _, name := range names {
		if host, ok := r.FindHost(name); ok {
			ids = append(ids, host)
		}
	}
	joined.hosts = inventory.NewHostSet(ids...)
	marks := Binding{}.Under(joined.guards).Marks
	r.References.Mark("group_names", marks.Union(joined.name.Marks))
	r.References.Mark("groups", marks)
	if len(marks) > 0 && len(ids) > 0 {
		s.play.load(joined.hosts)
		vars := s.play.inventoryVars()
		for _, name := range vars.Names() {
			if stack := vars.Column(name).At(ids[0]); stack != nil &&
				slices.ContainsFunc(stack.Definitions, func(definition *value.Definition) bool { return joined.matches(definition.Owner) }) {
				r.References.Mark(name, marks)
			}
		}
	}
	for i, known := range r.memberships {
		if known.pattern == joined.pattern && GuardsKey(known.guards) == GuardsKey(joined.guards) {
			r.memberships[i].hosts, r.memberships[i].name = inventory.Union(known.hosts, joined.hosts), known.name.With(joined.name.Marks)
			if known.madeAt != joined.madeAt {
				r.memberships[i].guards = Apart(known.guards)
			}
			return
		}
	}
	r.memberships = append(r.memberships, joined)
}

func groupNamesIn(groups *Reading) (names []*value.Value) {
	if groups == nil {
		return nil
	}
	for _, one := range groups.Value.Alternatives() {
		for _, item := range playbook.AsList(one) {
			if item = asName(item); item.Marks.Secret() {
				// The names of groups are shown.
				item = value.GiveUp(value.NoKey.Because("a group that is named after a secret"), item)
			}
			if !item.Known() {
				names = append(names, item)
				continue
			}
			for name := range strings.SplitSeq(item.Str(), ",") {
				names = append(names, value.NewString(strings.ReplaceAll(strings.TrimSpace(name), " ", "-")).With(item.Marks.Overrides().Union(item.Marks.From(value.FromSetOrder))))
			}
		}
	}
	return names
}

// groupsLike returns the groups with variables that a name which is not known may turn out to be. Where nothing of the name
// is written, one that the inventory gives hosts is left out: a host does not as a rule join one by its facts.
func (s *Scope) groupsLike(joined membership) []string {
	var names []string
	partlyWritten := len(joined.name.Parts) > 1
	for _, entry := range s.play.inventoryVars().Entries() {
		if entry.Group && joined.matches(entry.Name) && (partlyWritten || len(s.Run.Given.Members(entry.Name)) == 0) && entry.Name != "all" {
			names = append(names, entry.Name)
		}
	}
	for _, group := range s.Run.Inventory.Groups() {
		if partlyWritten && joined.matches(group.Name) && !slices.Contains(names, group.Name) {
			names = append(names, group.Name)
		}
	}
	return names
}
