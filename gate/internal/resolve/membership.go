package resolve

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// membership is a group that group_by or add_host puts hosts in, where that is not sure or has marks.
type membership struct {
	name *value.Value
	// pattern matches the names that the group may have.
	pattern *regexp.Regexp
	hosts   *HostSet
	guards  []*Guard
}

// addedHosts is what add_host has brought.
type addedHosts struct {
	bindings map[*value.Definition]Binding
	// names has each name that is not known, or that has marks.
	names map[inventory.HostID]*value.Value
}

func (m membership) matches(group string) bool { return m.pattern.MatchString(group) }

// qualify returns v as something that hangs on the membership.
func (m membership) qualify(s *Scope, v *value.Value) *value.Value {
	decided := Binding{}.under(m.guards)
	for _, cause := range decided.Causes {
		s.stack.note(cause)
	}
	if decided.Maybe {
		unknown := value.NewUnknown("a group that a task may put hosts in", decided.Marks.Union(v.AllMarks()))
		unknown.Parts = v.Parts
		return unknown
	}
	return v.With(decided.Marks)
}

func (v *visit) groupBy(s *Scope) {
	key := s.Arg("key")
	if key == nil {
		return
	}
	parents := s.Arg("parents")
	v.later(func() {
		var hosts []string
		for _, host := range s.Hosts().IDs() {
			hosts = append(hosts, s.Run.inventory.Name(host))
		}
		first := len(v.additions)
		v.join(s, key, hosts)
		if parents == nil {
			return
		}
		for _, parent := range groupNamesIn(parents.Value) {
			for i := first; i < len(v.additions) && parent.Known(); i++ {
				v.additions[i].Parents = append(v.additions[i].Parents, parent.Text)
			}
		}
		if !key.Value.Known() {
			v.join(s, parents, hosts)
		}
	})
}

func (v *visit) addHost(s *Scope) {
	name := s.Arg("name", "hostname", "host")
	if name == nil {
		return
	}
	groups := s.Arg("groups", "group", "groupname")
	var definitions []*value.Definition
	for _, binding := range s.assignments(value.InventoryHostVars, "name", "hostname", "host", "groups", "group", "groupname") {
		binding = binding.under(s.guards)
		definitions = append(definitions, &binding.Definition)
		remember(&s.Run.added.bindings, &binding.Definition, binding)
		s.Run.graph.mark(binding.Name, binding.Value.AllMarks().Union(binding.Marks))
	}
	v.later(func() {
		if !s.Hosts().Has(v.first) {
			return
		}
		for _, one := range name.Value.Alternatives() {
			listed := "(the host added at " + s.Task.Pos.String() + ")"
			if one.Known() && !one.Marks.Secret() {
				listed = one.Str()
			}
			v.additions = append(v.additions, inventory.Addition{Host: listed, Vars: definitions})
			v.join(s, groups, []string{listed})
			if _, exists := s.Run.FindHost(listed); !exists && (!one.Known() || len(one.Marks) > 0) {
				v.afterAdding(func() {
					host, _ := s.Run.FindHost(listed)
					remember(&s.Run.added.names, host, one)
				})
			}
		}
	})
}

// join puts hosts in the groups that a reading names.
func (v *visit) join(s *Scope, groups *Reading, hosts []string) {
	if groups == nil {
		return
	}
	truth := Yes
	if groups.Value.Missing() != nil {
		truth = Maybe
	}
	guards := slices.Concat(s.guards, s.decide(Grouping, truth, groups))
	for _, name := range groupNamesIn(groups.Value) {
		joined := membership{name: name, pattern: outlinePattern(name), guards: guards}
		candidates := []string{name.Str()}
		if !name.Known() {
			candidates = s.groupsLike(joined)
		}
		for _, host := range hosts {
			v.additions = append(v.additions, inventory.Addition{Host: host, Groups: candidates, Maybe: !allSure(guards)})
		}
		if len(guards) > 0 {
			v.afterAdding(func() { s.recordMembership(joined, hosts) })
		}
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
	joined.hosts = NewHostSet(ids...)
	marks := Binding{}.under(joined.guards).Marks
	r.graph.mark("group_names", marks)
	r.graph.mark("groups", marks)
	if len(marks) > 0 && len(ids) > 0 {
		s.play.load(joined.hosts)
		vars := s.play.inventoryVars()
		for _, name := range vars.Names() {
			if stack := vars.Column(name).At(ids[0]); stack != nil &&
				slices.ContainsFunc(stack.Definitions, func(definition *value.Definition) bool { return joined.matches(definition.Owner) }) {
				r.graph.mark(name, marks)
			}
		}
	}
	for i, known := range r.memberships {
		if known.pattern.String() == joined.pattern.String() && signature(known.guards) == signature(joined.guards) {
			r.memberships[i].hosts = Union(known.hosts, joined.hosts)
			return
		}
	}
	r.memberships = append(r.memberships, joined)
}

func groupNamesIn(v *value.Value) []*value.Value {
	var names []*value.Value
	for _, one := range v.Alternatives() {
		for _, item := range playbook.AsList(one) {
			if item.Marks.Secret() {
				// The names of groups are shown.
				item = value.NewUnknown("a group that is named after a secret", item.Marks)
			}
			if !item.Known() {
				names = append(names, item)
				continue
			}
			for name := range strings.SplitSeq(item.Str(), ",") {
				names = append(names, value.NewString(strings.ReplaceAll(strings.TrimSpace(name), " ", "-")))
			}
		}
	}
	return names
}

// groupsLike returns the groups with a group_vars entry that a name which is not known may turn out to be.
// A group that the inventory lists is left out: a host does not as a rule join one by its facts.
func (s *Scope) groupsLike(joined membership) []string {
	var names []string
	for _, entry := range s.play.inventoryVars().Entries() {
		if entry.Group && joined.matches(entry.Name) && len(s.Run.inventory.Members(entry.Name)) == 0 && entry.Name != "all" {
			names = append(names, entry.Name)
		}
	}
	return names
}

func (v *visit) afterAdding(work func()) { v.added = append(v.added, work) }

func (s *Scope) addToInventory(additions []inventory.Addition) {
	if len(additions) > 0 {
		s.Run.inventory = s.Run.inventory.With(additions)
		s.play.load(s.play.hosts)
	}
}

// joinGroups readies a play's pattern: hosts that may be in one of its groups are put there, under the guards that decide it.
func (s *Scope) joinGroups(pattern string) {
	for _, term := range inventory.Terms(pattern) {
		group := strings.TrimLeft(term, "&!")
		for _, joined := range s.Run.memberships {
			// A host that names its own group can name any. One that only reports its platform does not.
			claimed := s.Run.graph.ofMarks(joined.name.Marks).Claim && s.Run.Inventory.Group(group) != nil && group != "all"
			if !joined.matches(group) || !joined.name.Known() && !s.Run.mayBeMade(group) && !claimed {
				continue
			}
			if joining := joined.hosts.Without(NewHostSet(s.Run.Inventory.Members(group)...)); joining != nil && !allSure(joined.guards) {
				s.play.stop(joining, nil, joined.guards)
			}
			if !joined.name.Known() {
				var additions []inventory.Addition
				for _, host := range joined.hosts.IDs() {
					additions = append(additions, inventory.Addition{Host: s.Run.inventory.Name(host), Groups: []string{group}, Maybe: true})
				}
				s.Run.inventory = s.Run.inventory.With(additions)
			}
		}
	}
}

// mayBeMade is false for a name that the inventory's own sources already account for.
func (r *Run) mayBeMade(group string) bool {
	_, isHost := r.FindHost(group)
	return !isHost && group != "all" && !strings.ContainsAny(group, "*?[~") && len(r.Inventory.Members(group)) == 0
}

// membershipGuards are what decides that a group's variable applies to the scope's host.
func (s *Scope) membershipGuards(definition *value.Definition) []*Guard {
	var guards []*Guard
	for _, joined := range s.Run.memberships {
		if definition.Level < value.InventoryHostVars && (definition.Maybe || joined.name.Known() && allSure(joined.guards)) &&
			joined.matches(definition.Owner) && s.isIn(joined.hosts) {
			guards = append(guards, joined.guards...)
		}
	}
	return guards
}
