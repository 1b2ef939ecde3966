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
	if groups.Value.Missing() != nil || groups.HangsOnHosts() {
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
		joined := membership{name: name, pattern: name.Pattern(), guards: guards, madeAt: s.Order, isGuess: truth == Maybe}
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

// Commit changes the run's inventory.
func (j *Joining) Commit(s *Scope) {
	if len(j.additions) > 0 {
		s.play.SharedChanges++
		s.NoteShared("groups")
		if len(s.Run.loops) > 0 && s.Run.FollowsAnything() {
			// The next turn has the variables of the new groups.
			lazy.Put(&s.Run.lateWrites, lateWrite{task: s.Task}, true)
		}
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
	joined.hosts, joined.decided = inventory.NewHostSet(ids...), Binding{}.Under(joined.guards)
	marks := joined.decided.Marks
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
			r.memberships[i].isGuess = known.isGuess || joined.isGuess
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
