package walk

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/vars"
)

// stop is hosts that have left a play, a role or a block: surely, or as its guards decide.
type stop struct {
	hosts *inventory.HostSet
	// until is the frame at whose end they come back. It is nil for the rest of the play.
	until  *vars.Frame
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
func (p *playState) stop(hosts *inventory.HostSet, until *vars.Frame, guards []*vars.Guard) {
	for i, known := range p.stops {
		if known.until == until && vars.GuardsKey(known.guards) == vars.GuardsKey(guards) {
			p.stops[i].hosts = inventory.Union(known.hosts, hosts)
			return
		}
	}
	p.stops = append(p.stops, stop{hosts, until, guards})
}

// resume ends the stops that last until f, and returns them.
func (p *playState) resume(f *vars.Frame) []stop {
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
func (v *visit) meta(s cursor) {
	action := s.Arg(catalogue.FreeFormParameter)
	if action == nil || action.Value.Kind != value.String {
		return
	}
	switch action.Value.Text {
	case "flush_handlers":
		v.later(func() { s.over(s.Hosts()).flushHandlers() })
	case "end_host":
		v.later(func() { s.play.stop(s.Hosts(), nil, s.Guards) })
	case "end_play", "end_batch":
		v.later(func() {
			// The first host decides for all, unless there are batches, each with a first host of its own.
			if s.play.Keywords.Get("serial") != nil {
				s.play.stop(s.play.Hosts, nil, append(slices.Clip(s.Guards), vars.Unsure(value.Outcome.Because("the batch"))))
			} else if s.Hosts().Has(v.first) {
				s.play.stop(s.play.Hosts, nil, s.Guards)
			}
		})
	case "end_role":
		for f := s.Frame; f != nil; f = f.Parent {
			if f.Role != nil && f.File == f.Role.Dir {
				v.later(func() { s.play.stop(s.Hosts(), f, s.Guards) })
				return
			}
		}
	}
}

// fail sends hosts that surely fail to the nearest rescue. With none they go on,
// so that a check which the gate misjudges cannot hide the tasks after it.
func (v *visit) fail(s cursor) {
	if s.Flag(s.Keyword("ignore_errors"), vars.No) != vars.No || s.Keyword("failed_when") != nil {
		return
	}
	for f := s.Frame; f != nil; f = f.Parent {
		if f.Task != nil && len(f.Task.Rescue) > 0 && encloses(f.Task.Block, s.Task, s.Enclosing()) {
			// Where a fact decides it, the rescue lets a host skip the rest of the block in silence.
			if s.Sure() || len(vars.Binding{}.Under(s.Guards).Marks.From(value.FromFact)) > 0 {
				v.later(func() { s.play.stop(s.Hosts(), f, s.Guards) })
			} else {
				lazy.Put(&s.play.mayHaveFailed, f, true)
			}
			return
		}
	}
}

func encloses(block []*playbook.Task, task *playbook.Task, enclosing []*playbook.Task) bool {
	return slices.ContainsFunc(block, func(child *playbook.Task) bool { return child == task || slices.Contains(enclosing, child) })
}
