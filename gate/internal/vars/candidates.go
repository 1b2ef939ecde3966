package vars

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// This file has the hosts that a play's pattern only may select.

// Unsettled is hosts that are in a play only as guards decide.
type Unsettled struct {
	Hosts  *inventory.HostSet
	Guards []*Guard
}

// UsualWaysFirst takes a host out of those that only a run which goes wrong has in a play, if it may be there anyway.
func UsualWaysFirst(ways []Unsettled) []Unsettled {
	var usual *inventory.HostSet
	for _, way := range ways {
		if !anyStandby(way.Guards) {
			usual = inventory.Union(usual, way.Hosts)
		}
	}
	for i, way := range ways {
		if anyStandby(way.Guards) {
			ways[i].Hosts = way.Hosts.Without(usual)
		}
	}
	return ways
}

// JoinGroups readies a play's pattern: hosts that may be in one of its groups are put there, and returned.
func (r *Run) JoinGroups(pattern string) (unsettled []Unsettled) {
	for _, term := range inventory.Terms(pattern) {
		group, _ := inventory.GroupTerm(term)
		for _, joined := range r.memberships {
			// A host that names its own group can name any. One that only reports its platform does not.
			claimed := r.References.OfMarks(joined.name.Marks).Claim && r.Given.Group(group) != nil && group != "all"
			if !joined.matches(group) || !joined.name.Known() && !r.mayBeMade(group) && !claimed {
				continue
			}
			if joining := joined.hosts.Without(inventory.NewHostSet(r.Given.Members(group)...)); joining != nil && !AllSure(joined.guards) {
				unsettled = append(unsettled, Unsettled{joining, r.guardsFor(joined, group)})
			}
			if !joined.name.Known() {
				var additions []inventory.Addition
				for _, host := range r.Inventory.Names(joined.hosts) {
					additions = append(additions, inventory.Addition{Host: host, Groups: []string{group}, Maybe: true})
				}
				r.Inventory = r.Inventory.With(additions)
			}
		}
	}
	if terms := inventory.Terms(pattern); len(unsettled) == 1 && len(terms) == 1 {
		if group, _ := inventory.GroupTerm(terms[0]); r.Inventory.SurelyMatches(group, unsettled[0].Hosts) == nil {
			return unsettled
		}
	}
	// With another way into the play, that a host is in it does not show that the guards have held.
	for i, one := range unsettled {
		unsettled[i].Guards = Apart(one.Guards)
	}
	return unsettled
}

// guardsFor are those under which a membership is of one group. What a play for that has set is not set for a play for another.
func (r *Run) guardsFor(m membership, group string) []*Guard {
	if !m.isGuess {
		return m.guards
	}
	// The last guard is that of the name.
	last := len(m.guards) - 1
	guess := guessedGroup{m.guards[last], group}
	if r.guessedGroups[guess] == nil {
		lazy.Put(&r.guessedGroups, guess, Apart(m.guards[last:])[0])
	}
	return append(m.guards[:last:last], r.guessedGroups[guess])
}

type guessedGroup struct {
	naming *Guard
	group  string
}

// Candidates returns those of a pattern's hosts that a run may leave out, with what decides it.
// joined is what JoinGroups has already said of them.
func (r *Run) Candidates(pattern string, hosts *inventory.HostSet, joined []Unsettled) (unsettled []Unsettled) {
	limit := r.Command.Value("--limit")
	if len(r.memberships)+len(r.added.unsure) == 0 && !strings.Contains(pattern+limit, "]") {
		return nil
	}
	for _, added := range r.added.unsure {
		unsettled = append(unsettled, Unsettled{added.Hosts.Within(hosts), added.Guards})
	}
	doubtful := hosts.Without(r.Inventory.SurelyMatches(limit, r.Inventory.SurelyMatches(pattern, hosts)))
	for _, one := range joined {
		doubtful = doubtful.Without(one.Hosts)
	}
	unexplained := doubtful
	for _, term := range inventory.Terms(pattern) {
		name, _ := inventory.GroupTerm(term)
		groups := r.Inventory.GroupsUnder(name)
		for _, m := range r.memberships {
			if members := doubtful.Within(m.hosts); members != nil && !AllSure(m.guards) && name != "all" && slices.ContainsFunc(groups, m.matches) {
				unsettled, unexplained = append(unsettled, Unsettled{members, Apart(m.guards)}), unexplained.Without(members)
			}
		}
	}
	unsettled = append(unsettled, Unsettled{unexplained, []*Guard{Unsure(value.Outcome.Because("which hosts the play's pattern picks"))}})
	return slices.DeleteFunc(unsettled, func(one Unsettled) bool { return one.Hosts == nil })
}

// ThroughUnnamedGroups returns the hosts that a pattern may gain or lose where one of its globs or regexes
// matches a group whose name only a run can tell.
func (r *Run) ThroughUnnamedGroups(pattern string) (unsettled []Unsettled) {
	if len(r.memberships) == 0 {
		return nil
	}
	var plain, filters []string
	var gained []*inventory.HostSet
	for _, term := range inventory.Terms(pattern) {
		isFilter, before := term[0] == '&' || term[0] == '!', len(unsettled)
		for _, m := range r.memberships {
			if r.mayMatch(term, m.name) {
				if unsettled = append(unsettled, Unsettled{m.hosts, Apart(m.guards)}); !isFilter {
					gained = append(gained, m.hosts)
				}
			}
		}
		if !isFilter {
			plain = append(plain, term)
		} else if term[0] == '!' || len(unsettled) == before {
			filters = append(filters, term)
		}
	}
	if len(unsettled) == 0 {
		return nil
	}
	// The pattern has been evaluated, so its parts are valid.
	selectAll := func(terms []string) *inventory.HostSet {
		hosts, _ := r.Inventory.SelectWithin(strings.Join(terms, ",")+",", r.Command.Value("--limit"))
		return hosts
	}
	possible := inventory.Union(append(gained, selectAll(plain))...).Within(selectAll(filters))
	for i, one := range unsettled {
		unsettled[i].Hosts = one.Hosts.Within(possible)
		if !slices.ContainsFunc(filters, func(term string) bool { return term[0] == '!' }) {
			unsettled[i].Hosts = unsettled[i].Hosts.Without(r.Inventory.SurelyMatches(pattern, possible))
		}
	}
	return slices.DeleteFunc(unsettled, func(one Unsettled) bool { return one.Hosts == nil })
}

// mayMatch reports whether a glob or regex may match a group's name that is not known. Where the two have no written text
// in common, a term that the inventory already answers is taken to mean those hosts, as in groupsLike.
func (r *Run) mayMatch(term string, group *value.Value) bool {
	name, _ := inventory.GroupTerm(term)
	if group.Known() || !strings.ContainsAny(name, "*?[~") {
		return false
	}
	head, tail := writtenEnds(name)
	groupHead, groupTail := writtenEnds(group.Glob())
	fits := (strings.HasPrefix(head, groupHead) || strings.HasPrefix(groupHead, head)) && (strings.HasSuffix(tail, groupTail) || strings.HasSuffix(groupTail, tail))
	return fits && (head != "" && groupHead != "" || tail != "" && groupTail != "" || !r.Given.Knows(name))
}

// writtenEnds returns the text that everything which a glob or a regex matches starts and ends with.
func writtenEnds(term string) (head, tail string) {
	if expression, isRegex := strings.CutPrefix(term, "~"); isRegex {
		if compiled, err := regexp.Compile(strings.TrimPrefix(expression, "^")); err == nil {
			head, _ = compiled.LiteralPrefix()
		}
		return head, ""
	}
	return term[:strings.IndexAny(term+"*", `*?[\`)], term[strings.LastIndexAny(term, `*?]\`)+1:]
}
