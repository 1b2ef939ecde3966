package walk

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/vars"
)

// stop is hosts that have left a play, a role or a block: surely, or as its guards decide.
type stop struct {
	hosts *inventory.HostSet
	// until is the role's *vars.Frame, or the *rescue, at which they come back. It is nil for the rest of the play.
	until  any
	guards []*vars.Guard
}

// running returns the hosts that have not surely stopped.
func (p *playState) running(hosts *inventory.HostSet) *inventory.HostSet {
	for _, stopped := range p.stops {
		if vars.AllSure(stopped.guards) {
			hosts = hosts.Without(stopped.hosts)
		}
	}
	return hosts
}

// stop records that hosts leave. Those that leave alike share one entry, so that the list stays short.
func (p *playState) stop(hosts *inventory.HostSet, until any, guards []*vars.Guard) {
	if until == nil {
		p.Depart(hosts, guards)
	}
	guards = p.newGuards(hosts, until, guards)
	for i, known := range p.stops {
		if known.until == until && vars.GuardsKey(known.guards) == vars.GuardsKey(guards) {
			p.stops[i].hosts = inventory.Union(known.hosts, hosts)
			return
		}
	}
	p.stops = append(p.stops, stop{hosts, until, guards})
}

// newGuards leaves out those that an earlier stop already puts the hosts under. Else each stop would double their number.
func (p *playState) newGuards(hosts *inventory.HostSet, until any, guards []*vars.Guard) (fresh []*vars.Guard) {
	known := map[*vars.Reading]bool{}
	for _, earlier := range p.stops {
		if (earlier.until == nil || earlier.until == until) && hosts.Without(earlier.hosts) == nil {
			for _, guard := range earlier.guards {
				known[guard.Reading] = true
			}
		}
	}
	for _, guard := range guards {
		// What is left must be as unsure as the whole.
		if !known[guard.Reading] || guard.Truth != vars.Yes && vars.AllSure(fresh) {
			fresh, known[guard.Reading] = append(fresh, guard), true
		}
	}
	return fresh
}

// resume ends the stops that last until here, and returns them.
func (p *playState) resume(here any) []stop {
	var ended []stop
	p.stops = slices.DeleteFunc(p.stops, func(stopped stop) bool {
		if stopped.until == here {
			ended = append(ended, stopped)
		}
		return stopped.until == here
	})
	return ended
}

// meta carries out the meta tasks that change what runs after them.
func (v *visit) meta(s cursor) {
	action := s.Arg(catalogue.FreeFormParameter)
	if action == nil || action.Value.Kind != value.String {
		return
	}
	switch {
	case !strings.HasPrefix(action.Value.Text, "end_"):
	case s.OnStandby():
		// The hosts go on in a run that goes well, so the tasks after it are as sure as they were.
		if !s.focus.Exact && s.Run.GoesFurther() {
			s.Run.DoubtWrites()
		}
		return
	case !s.Sure():
	case s.mayBeSkipped():
		s = s.guarded(vars.Unsure(value.Outcome.Because("whether an earlier task of the block fails")))
	case len(s.leftAttempts()) > 0:
		s = s.guarded(vars.Standby(value.Outcome.Because("whether an earlier task fails")))
	}
	switch action.Value.Text {
	case "flush_handlers":
		if !s.Frame.InHandler {
			v.later(func() { s.over(s.Hosts()).flushHandlers() })
		}
	case "end_host":
		v.endAfterQuietFailures(s)
		v.later(func() { s.play.stop(s.Hosts(), nil, vars.Unless(s.Guards)) })
	case "end_play", "end_batch":
		v.endAfterQuietFailures(s)
		v.later(func() { s.endBatch(action.Value.Text == "end_play") })
	case "clear_host_errors":
		s.Run.DoubtWrites()
	case "refresh_inventory":
		s.refreshedAt = s.Task.Pos
	case "clear_facts":
		s.Run.ClearFacts()
	case "end_role":
		for f := s.Frame; f != nil; f = f.Parent {
			if f.Role != nil && f.File == f.Role.Dir {
				v.later(func() { s.play.stop(s.Hosts(), f, vars.Unless(s.Guards)) })
				return
			}
		}
	}
}

// endBatch stops the batches of the cursor's hosts, and if asked all later ones.
func (s cursor) endBatch(laterToo bool) {
	p, guards := s.play, vars.Unless(s.Guards)
	if p.Batches.Doubt.Cause != 0 && p.InBatches() {
		guards = append(slices.Clip(guards), vars.Unsure(p.Batches.Doubt))
	}
	if s.othersFollow && !s.focus.Exact {
		p.stop(s.Hosts(), nil, guards)
		guards = append(slices.Clip(guards), vars.Unsure(value.Outcome.Because("how far the other hosts have come when the play ends")))
	}
	p.stop(p.BatchesOf(s.Hosts()), nil, guards)
	switch {
	case !laterToo || !p.InBatches():
	case p.Batches.InTurn:
		p.ended = append(p.ended, stop{p.Hosts, nil, guards})
	default:
		// The walk has taken later batches through the tasks before this one, which the run may not.
		reason := value.Batch.Because("an earlier batch may end the play")
		p.stop(p.Hosts, nil, append(slices.Clip(guards), vars.Unsure(reason)))
		if s.Run.DoubtWrites(); s.focus.Exact {
			s.Run.Blind(value.SetFact, reason)
		}
	}
}

// metaAction is what a meta task does, as it is written.
func metaAction(task *playbook.Task) string {
	if action := task.Arg(catalogue.FreeFormParameter); task.Module == "meta" && action != nil {
		return action.Text
	}
	return ""
}
