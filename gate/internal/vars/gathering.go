package vars

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/facts"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars/references"
)

// Gathering is one place where the run gathers facts, or would.
type Gathering struct {
	facts.Request
	Pos source.Pos
	// Task is nil at the start of a play.
	Task *playbook.Task
	// Hosts is nil where it may be any.
	Hosts *inventory.HostSet
	// Skipped is "tags" or "smart" where that keeps it from running, or with a cache may.
	Skipped string
}

func (g *Gathering) covers(host inventory.HostID) bool { return g.Hosts == nil || g.Hosts.Has(host) }

// Gather records a gathering. Under smart gathering, that of a play leaves out the hosts which have had one.
func (r *Run) Gather(g Gathering) {
	if g.Task == nil && g.Skipped == "" && r.Settings().Gathering == "smart" {
		done := g.Hosts.Within(r.hostFacts.smart)
		if r.cachesFacts() {
			done = g.Hosts
		}
		if done != nil {
			r.Gatherings = append(r.Gatherings, &Gathering{g.Request, g.Pos, nil, done, "smart"})
		}
		if g.Hosts = g.Hosts.Without(done); g.Hosts == nil {
			return
		}
	}
	if g.Skipped == "" && (g.Task == nil || g.Task.Module == "gather_facts") {
		r.hostFacts.smart = inventory.Union(r.hostFacts.smart, g.Hosts)
	}
	same := func(known *Gathering) bool {
		return known.Pos == g.Pos && known.Hosts == g.Hosts && known.Skipped == g.Skipped
	}
	if !slices.ContainsFunc(r.Gatherings, same) {
		r.Gatherings = append(r.Gatherings, &g)
	}
}

// UngatheredRead is a fact that is read, and that this run has not gathered for its host.
type UngatheredRead struct {
	Occurrence
	Fact string
	// Why is "gather_subset", "filter", "smart", "tags", "limit", "other-host", "not-gathered", "not-injected" or "cache".
	Why string
	// Cause is the gathering that leaves it out, if there is one.
	Cause *Gathering
}

// lacking says why host lacks a fact. It is "" if the run may have gathered it.
func (r *Run) lacking(host inventory.HostID, fact string) (why string, cause *Gathering) {
	if !facts.IsListed(fact) {
		return "", nil
	}
	why = "not-gathered"
	for _, g := range r.Gatherings {
		switch gives := g.covers(host) && g.Gives(fact); {
		case gives && g.Skipped == "":
			return "", nil
		case gives:
			why, cause = g.Skipped, g
		case !g.covers(host) || g.Skipped != "" || cause != nil && cause.Skipped != "":
		case g.Collects(fact):
			why, cause = "filter", g
		default:
			why, cause = "gather_subset", g
		}
	}
	if r.cachesFacts() {
		return "cache", cause
	}
	return why, cause
}

// MayLackFacts reports whether the task may read a fact that the run has not gathered. It evaluates nothing.
func (s *Scope) MayLackFacts(otherHosts bool) bool {
	run, hosts := s.Run, s.Hosts()
	if otherHosts {
		hosts = s.play.everyone()
	}
	complete := func(g *Gathering) bool {
		return g.Skipped == "" && len(g.Subsets)+len(g.Filters) == 0 && (g.Hosts == nil || g.Hosts == hosts || hosts.Without(g.Hosts) == nil)
	}
	injects := run.Settings().InjectFacts
	if injects && slices.ContainsFunc(run.Gatherings, complete) {
		return false
	}
	return run.References.MayReadFact(s.Task, s.KeywordTables(), func(use references.FactUse) bool {
		switch {
		case use.Injected && !injects && use.Name != "ansible_local", use.Name == "":
			return true
		case !facts.IsListed(use.Name) || run.cachesFacts() && !facts.MayGoStale(use.Name):
			return false
		}
		left := hosts
		for _, g := range run.Gatherings {
			if g.Skipped == "" && g.Gives(use.Name) {
				left = left.Without(cmp.Or(g.Hosts, left))
			}
		}
		return left != nil
	})
}

// noteFactRead records the read of a fact that the scope's host lacks.
func (s *Scope) noteFactRead(fact string, injected bool) {
	run, reader := s.Run, s.stack.template
	if !run.NotesUngathered || !s.records() || s.Task == nil || reader == nil || s.host == noHost {
		return
	}
	why, cause := "not-injected", (*Gathering)(nil)
	if !injected || run.Settings().InjectFacts || fact == "ansible_local" {
		why, cause = run.lacking(s.host, fact)
	}
	if why == "" || run.setFacts[fact] != nil || injected && s.play.inventoryVars().Column(fact) != nil || run.cachedFacts[strings.TrimPrefix(fact, "ansible_")] != nil {
		return
	}
	// Each task that reads it has a record of its own.
	s.notePassing()
	if why == "not-gathered" && !s.play.Hosts.Has(s.host) {
		if why = "other-host"; run.Command.Has("--limit") {
			why = "limit"
		}
	}
	if key := (ungatheredKey{s.Task, reader.Pos, fact, why}); !run.hostFacts.noted[key] {
		lazy.Put(&run.hostFacts.noted, key, true)
		run.Ungathered = append(run.Ungathered, UngatheredRead{Occurrence{s.Site, reader}, fact, why, cause})
	}
}

type ungatheredKey struct {
	task      *playbook.Task
	pos       source.Pos
	fact, why string
}
