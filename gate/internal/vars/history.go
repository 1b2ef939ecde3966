package vars

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// Each read of a variable weighs every write that may have been the last. This file keeps those few,
// where a set_fact that may or may not run comes round again and again.

// absorbEarlierTurn lets a write stand for that of an earlier turn of the loop too.
func (s *Scope) absorbEarlierTurn(now *Write) {
	for i, w := range slices.Backward(*s.pending) {
		if w.Name != now.Name || w.Hosts != now.Hosts || w.absorbed {
			continue
		}
		if w.Cacheable != now.Cacheable || !s.isPast(&w.Binding) {
			return
		}
		(*s.pending)[i].absorbed = s.absorbs(&now.Binding, &w.Binding, true)
	}
}

// absorbEarlierVisit does the same for what the task has committed for hosts before, and takes that out.
func (s *Scope) absorbEarlierVisit(hosts *inventory.HostSet, now *Binding) {
	batches, mayStillWin := s.Run.setFacts[now.Name], true
	for i, b := range slices.Backward(batches) {
		earlier := b.at(hosts.IDs()[0])
		isAlike := b.byHost == nil && covers(hosts, b.hosts) && hosts.Len() == b.hosts.Len() ||
			!slices.ContainsFunc(hosts.IDs(), func(host inventory.HostID) bool { return b.at(host) != earlier })
		mayStillWin = mayStillWin && isAlike && (earlier == nil || s.isPast(earlier))
		if b.task != s.Task || earlier == nil || b.byHost == nil && !covers(hosts, b.hosts) || !s.isPast(earlier) || !s.absorbs(now, earlier, mayStillWin) {
			continue
		}
		for _, host := range hosts.IDs() {
			if b.byHost[host] == earlier {
				delete(b.byHost, host)
			}
		}
		if batches[i] = new(*b); len(b.byHost) == 0 {
			s.Run.setFacts[now.Name] = slices.Delete(batches, i, i+1)
		}
		return
	}
}

// isPast is true of a binding that may not apply, and of which no task from here on can be sure.
func (s *Scope) isPast(b *Binding) bool {
	return b.staysInDoubt() || b.Maybe && slices.ContainsFunc(b.hangsOn, func(guard *Guard) bool { return !s.liesUnder(guard) })
}

// absorbs reports whether now leaves nothing of an earlier binding. With mayWiden it takes in what it lacks for that.
func (s *Scope) absorbs(now, earlier *Binding, mayWiden bool) bool {
	switch {
	case s.Run.Exact || !now.Maybe || now.OnStandby != earlier.OnStandby || !slices.Equal(now.skippedBy, earlier.skippedBy):
		return false
	case now.repeats(earlier):
		return true
	case !mayWiden || !now.staysInDoubt() || s.Run.Settings().MergeHashes:
		return false
	}
	// Secrets are marked, and templates filled in, only outside the alternatives of a value.
	own, other := s.Run.prepare(now.Name, now.Value), s.Run.prepare(now.Name, earlier.Value)
	if own.dynamic || other.dynamic {
		return false
	}
	now.Value, now.Marks = value.Either(undecided(*now), nil, own.value, other.value), now.Marks.Union(earlier.Marks)
	if s.Run.templateSteps > source.ExactRunSteps.Max && isCostlyToCarry(now.Value) {
		now.Value = value.GiveUp(value.PastCap(source.ExactRunSteps), now.Value)
	}
	now.Causes = slices.Clip(now.Causes)
	for _, cause := range earlier.Causes {
		if !slices.ContainsFunc(now.Causes, cause.addsNothingTo) {
			now.Causes = append(now.Causes, cause)
		}
	}
	return true
}

// addsNothingTo reports whether another reading of the same text has every origin and doubt of this one.
func (r *Reading) addsNothingTo(other *Reading) bool {
	return r.Written == other.Written && r.Doubt == other.Doubt && r.Unsteady == other.Unsteady && other.Value.AllMarks().HasAll(r.Value.AllMarks())
}

// staysInDoubt is true of a binding that may not apply, and of which no later task can be sure.
func (b *Binding) staysInDoubt() bool {
	return b.Maybe && (b.hangsOn == nil || slices.ContainsFunc(b.hangsOn, (*Guard).isOfOneTask))
}

// repeats reports whether b may give all that an earlier binding may, for the same reasons.
func (b *Binding) repeats(earlier *Binding) bool {
	return slices.EqualFunc(b.Causes, earlier.Causes, func(x, y *Reading) bool { return x.Doubt == y.Doubt && x.Unsteady == y.Unsteady }) &&
		b.Marks.HasAll(earlier.Marks) && b.Value.Covers(earlier.Value)
}

// isCostlyToCarry is true of a choice among many lists or maps, each of which the next turn would grow and compare with all the others.
func isCostlyToCarry(v *value.Value) bool {
	all := v.Alternatives()
	return len(all) > source.Alternatives.Max/2 &&
		slices.ContainsFunc(all, func(one *value.Value) bool { return one.Kind == value.List || one.Kind == value.Map })
}
