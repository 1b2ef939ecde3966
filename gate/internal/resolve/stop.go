package resolve

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// stop is hosts that have left a play, a role or a block: surely, or as its guards decide.
type stop struct {
	hosts *HostSet
	// until is the frame at whose end they come back. It is nil for the rest of the play.
	until  *frame
	guards []*Guard
}

// running returns the hosts that have not surely stopped.
func (p *playState) running(hosts *HostSet) *HostSet {
	for _, stopped := range p.stops {
		if allSure(stopped.guards) {
			hosts = hosts.Without(stopped.hosts)
		}
	}
	return hosts
}

// stop records that hosts leave. Those that leave alike share one entry, so that the list stays short.
func (p *playState) stop(hosts *HostSet, until *frame, guards []*Guard) {
	for i, known := range p.stops {
		if known.until == until && signature(known.guards) == signature(guards) {
			p.stops[i].hosts = Union(known.hosts, hosts)
			return
		}
	}
	p.stops = append(p.stops, stop{hosts, until, guards})
}

// resume ends the stops that last until f, and returns them.
func (p *playState) resume(f *frame) []stop {
	var ended []stop
	p.stops = slices.DeleteFunc(p.stops, func(stopped stop) bool {
		if stopped.until == f {
			ended = append(ended, stopped)
		}
		return stopped.until == f
	})
	return ended
}

// meta carries out the meta tasks that change what runs after them.
func (v *visit) meta(s *Scope) {
	action := s.Arg(playbook.FreeForm)
	if action == nil || action.Value.Kind != value.String {
		return
	}
	switch action.Value.Text {
	case "flush_handlers":
		v.later(func() { s.over(s.Hosts()).flushHandlers() })
	case "end_host":
		v.later(func() { s.play.stop(s.Hosts(), nil, s.guards) })
	case "end_play", "end_batch":
		v.later(func() {
			// The first host decides for all, unless there are batches, each with a first host of its own.
			if s.play.Keywords.Get("serial") != nil {
				s.play.stop(s.play.hosts, nil, append(slices.Clip(s.guards), unsure("the batch")))
			} else if s.Hosts().Has(v.first) {
				s.play.stop(s.play.hosts, nil, s.guards)
			}
		})
	case "end_role":
		for f := s.frame; f != nil; f = f.parent {
			if f.role != nil && f.file == f.role.Dir {
				v.later(func() { s.play.stop(s.Hosts(), f, s.guards) })
				return
			}
		}
	}
}

// fail sends hosts that surely fail to the nearest rescue. With none they go on,
// so that a check which the gate misjudges cannot hide the tasks after it.
func (v *visit) fail(s *Scope) {
	if s.Flag(s.Keyword("ignore_errors"), No) != No || s.Keyword("failed_when") != nil {
		return
	}
	for f := s.frame; f != nil; f = f.parent {
		if f.task != nil && len(f.task.Rescue) > 0 && encloses(f.task.Block, s.Task, s.Enclosing()) {
			// Where a fact decides it, the rescue lets a host skip the rest of the block in silence.
			if s.Sure() || len(Binding{}.under(s.guards).Marks.From(value.FromFact)) > 0 {
				v.later(func() { s.play.stop(s.Hosts(), f, s.guards) })
			} else {
				remember(&s.play.mayHaveFailed, f, true)
			}
			return
		}
	}
}

func encloses(block []*playbook.Task, task *playbook.Task, enclosing []*playbook.Task) bool {
	return slices.ContainsFunc(block, func(child *playbook.Task) bool { return child == task || slices.Contains(enclosing, child) })
}
