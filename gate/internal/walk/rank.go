package walk

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// rank adds how the definitions of the Focus's names fare, if this place may read them.
func (s cursor) rank() {
	for _, name := range s.namesToRank() {
		if slices.Contains(s.focus.Rank.Winners, name) {
			s.recordWinners(name)
		}
		if !slices.Contains(s.focus.Rank.Names, name) {
			continue
		}
		s.Each(func(one *vars.Scope) {
			ranking := &plan.Ranking{Site: one.Site, Name: name, Column: one.InventoryVars().Column(name)}
			ranking.Above, ranking.Winner = one.AboveFacts(name)
			s.plan.Rankings = append(s.plan.Rankings, ranking)
		})
	}
}

func (s cursor) namesToRank() (names []string) {
	contest := s.focus.Rank
	switch {
	case contest == nil:
		return nil
	case s.Task == nil || s.Task.Module == "":
		// A role that is not installed may read anything.
		return slices.Concat(contest.Names, contest.Winners)
	case !s.Task.Plugin().Is(catalogue.Bookkeeping):
		names = slices.Clone(contest.OnHosts)
	}
	names = append(names, contest.Readers[s.Task.Keywords]...)
	for _, outer := range s.Enclosing() {
		if outer.IsBlock || !s.ranked[outer] {
			lazy.Put(&s.ranked, outer, true)
			names = append(names, contest.Readers[outer.Keywords]...)
		}
	}
	return names
}

func (s cursor) recordWinners(name string) {
	if !s.isNew("winner", name, false) {
		return
	}
	s.Each(func(one *vars.Scope) {
		if reading := one.Without(name).Raw(name); reading.Winner != nil {
			s.plan.Winners = append(s.plan.Winners, reading)
		}
	})
}
