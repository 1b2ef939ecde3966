package walk

import (
	"cmp"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/vars"
)

// once says who takes a task that runs once for each batch.
type once struct {
	// firsts take it for the others.
	firsts *inventory.HostSet
	// others is the guard under which one of those takes it instead.
	others *vars.Guard
}

// runsOnce returns nil for a task that each host takes for itself.
func (s cursor) runsOnce() *once {
	p, doubt := s.play, s.play.Batches.Doubt
	switch action := metaAction(s.Task); {
	case s.Task.Module == "add_host", s.Task.Module == "pause", action == "end_play", action == "end_batch":
	case s.Task.Module == "meta", s.Keyword("run_once") == nil:
		return nil
	default:
		flags := map[vars.Truth]bool{}
		s.Each(func(one *vars.Scope) { flags[one.Flag(s.Keyword("run_once"), vars.No)] = true })
		if !flags[vars.Yes] && !flags[vars.Maybe] {
			return nil
		}
		if flags[vars.No] || flags[vars.Maybe] {
			doubt = value.Outcome.Because("whether it runs once")
		}
	}
	firsts := p.Batches.Firsts(s.Hosts())
	mayHaveLeft := slices.ContainsFunc(p.stops, func(stopped stop) bool { return firsts.Within(stopped.hosts) != nil })
	if doubt.Cause != 0 || mayHaveLeft || !p.InStep() {
		return &once{firsts, vars.Unsure(cmp.Or(doubt, value.Batch.Because("which host comes first")))}
	}
	return &once{firsts, vars.Standby(value.Outcome.Because("whether the first host fails"))}
}

// taker returns the cursor as it is for its own class, which is narrowed to firsts or to others.
func (o *once) taker(s cursor) cursor {
	if o == nil || s.IsIn(o.firsts) {
		return s
	}
	if written := s.Keyword("run_once"); written != nil && jinja.IsTemplate(written) && s.Task.Plugin().Is(catalogue.NamesFile) {
		// An override that makes an include run once keeps all its tasks from this host.
		s.Decide(vars.Omitting, vars.No, s.Evaluate("run_once", written))
	}
	return s.guarded(o.others)
}

// doubts has the guard of a first host that another may come before.
func (o *once) doubts(s cursor) []*vars.Guard {
	if o == nil || o.others.Standby || s.play.Hosts.Len() == 1 || slices.Contains(s.Guards, o.others) {
		return nil
	}
	return []*vars.Guard{o.others}
}

// commit stores what a class wrote. What a task that runs once writes goes to the whole batch.
func (v *visit) commit(s cursor) {
	if len(s.Pending()) == 0 {
		return
	}
	hosts := s.Hosts()
	if v.once != nil {
		hosts = s.play.BatchesOf(hosts)
	}
	for _, w := range s.Pending() {
		switch host, _ := s.Host(); {
		case v.once == nil || v.once.firsts.Has(host):
			s.Commit(w, hosts, w.Hosts != nil && v.isRivalled(s, w))
		case !v.once.others.Standby || s.holdsOverride(w):
			v.later(func() { s.Commit(w, hosts, true) })
		}
	}
}

type delegatedWrite struct {
	name  string
	hosts *inventory.HostSet
}

// isRivalled is true of a delegated fact that may not be the one which later tasks find. Of the hosts that set it,
// the last to finish wins, and an earlier batch has gone by before a later one does.
func (v *visit) isRivalled(s cursor, w vars.Write) bool {
	key := delegatedWrite{w.Name, w.Hosts}
	if v.delegated[key] == nil {
		lazy.Put(&v.delegated, key, s.Class)
	}
	return v.delegated[key] != s.Class || s.InLaterBatch()
}
