package gate

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
	"github.com/vargate/vargate/gate/internal/walk"
)

// compared is a run with its overrides and without them, each worked out as far as it may differ from the other.
type compared struct {
	with, without *plan.Plan
	// err is why one of them ends early.
	err error

	comparing sync.Once
	changed   []*plan.Change
}

// changes has none where the runs could not be compared.
func (c *compared) changes() []*plan.Change {
	if c == nil || c.err != nil {
		return nil
	}
	c.comparing.Do(func() {
		c.changed = plan.Difference([]*plan.Plan{c.without}, []*plan.Plan{c.with}, func(string) bool { return false })
	})
	return c.changed
}

// cutShort is true where a limit ended one of the runs, so that nothing shows what the overrides take away.
func (c *compared) cutShort() bool { return c != nil && c.err != nil }

// notCompared says what the changes leave out.
func (c *compared) notCompared() []Step {
	switch {
	case c.cutShort():
		return []Step{{Note: "the run without its overrides cannot be planned: " + c.err.Error()}}
	case c != nil && c.without.PassedFault != nil:
		return []Step{{Note: "a part of the run without its overrides cannot be planned: " + c.without.PassedFault.Error()}}
	}
	return nil
}

// differenceWith takes in a comparison without fewer overrides, which may be nil.
func (c *compared) differenceWith(narrower *compared) func() evidence.Difference {
	return func() evidence.Difference {
		return evidence.Difference{
			Changes: slices.Concat(c.changes(), narrower.changes()), OfChoosers: cmp.Or(narrower, c).changes(), CutShort: c.cutShort() || narrower.cutShort(),
		}
	}
}

// passedOver has what follows from the variables that an override keeps from being set.
func (c *compared) passedOver(protective evidence.Protective, difference func() evidence.Difference) evidence.Objections {
	if c == nil || c.err != nil || !evidence.ReadsPassedOver(c.with) {
		return evidence.Objections{}
	}
	return evidence.Follow(c.with, protective).PassedOver(c.without, difference)
}

// compareWithout plans the run without its overrides. Those that pick its hosts stay, as --limit does,
// and so do those without which it cannot name its files. It returns nil if no other is left.
func compareWithout(proposed *plan.Plan) *compared {
	var kept []string
	for _, play := range proposed.Plays {
		kept = append(kept, play.Pattern.Value.AllMarks().From(value.FromOverride).Names()...)
	}
	return compareKeepingAtLeast(proposed, kept, nil)
}

// compareWithoutOnly plans the run without some of its overrides. It returns nil if there are none, or if whole has left out just those.
func compareWithoutOnly(proposed *plan.Plan, names []string, whole *compared) *compared {
	if len(names) == 0 || whole.leavesOutOnly(proposed, names) {
		return nil
	}
	return compareOmitting(proposed, evidence.Omission{Names: names})
}

func compareOmitting(proposed *plan.Plan, omission evidence.Omission) *compared {
	var kept []string
	for _, entry := range proposed.ExtraVars.Entries() {
		if !slices.Contains(omission.Names, entry.Key.Text) {
			kept = append(kept, entry.Key.Text)
		}
	}
	return compareKeepingAtLeast(proposed, kept, omission.KeptKeys)
}

func (c *compared) leavesOutOnly(proposed *plan.Plan, names []string) bool {
	return c != nil && !slices.ContainsFunc(proposed.ExtraVars.Entries(), func(entry value.Entry) bool {
		return slices.Contains(names, entry.Key.Text) == (c.without.ExtraVars.Get(entry.Key.Text) != nil)
	})
}

func compareKeepingAtLeast(proposed *plan.Plan, kept []string, keptKeys map[string]*value.Value) *compared {
	for {
		c, needed := compareKeeping(proposed, kept, keptKeys)
		if len(needed) == 0 {
			return c
		}
		kept = append(kept, needed...)
	}
}

// side is one of the two runs, with what its next walk must describe.
type side struct {
	options  vars.Options
	plan     *plan.Plan
	coverage plan.Coverage
	tasks    map[plan.Spot]bool
}

func compareKeeping(proposed *plan.Plan, kept []string, keptKeys map[string]*value.Value) (c *compared, needed []string) {
	with, without := &side{options: proposed.Options, plan: proposed.WithinReach()}, &side{options: proposed.Options}
	with.coverage = plan.CoverageOf(with.plan)
	// What only a wary verdict allows for is no change, and costs many times as much to walk.
	with.options, without.options = with.options.Unwary(), without.options.Unwary()
	without.options.ExtraVars, without.options.Watched = value.NewMapping(0), map[string]bool{}
	without.options.Lenient, without.options.PassesFaults, without.options.KeptKeys = true, true, keptKeys
	for _, entry := range proposed.ExtraVars.Entries() {
		if slices.Contains(kept, entry.Key.Text) {
			without.options.ExtraVars.Set(entry.Key, entry.Value)
		} else {
			// What a secret replaces is as likely to be one.
			without.options.Watched[entry.Key.Text] = entry.Value.AllMarks().Secret()
		}
	}
	if len(without.options.Watched) == 0 {
		return nil, nil
	}
	neededAt := func(made vars.Decision) []string { return neededNames(made, without.options, proposed) }
	err := without.walk(proposed.Resolver, func(made vars.Decision) bool { return len(neededAt(made)) > 0 })
	for _, made := range without.plan.Decisions {
		if needed = neededAt(made); len(needed) > 0 {
			return nil, needed
		}
	}
	// Each walk describes more than the last, so this ends.
	for walked := true; walked && err == nil; {
		walked = false
		for _, pair := range [][2]*side{{with, without}, {without, with}} {
			if one := pair[0]; err == nil && one.catchUp(pair[1]) {
				walked, err = true, one.walk(proposed.Resolver, nil)
			}
		}
	}
	// Nothing after the walks reads it, and that of a large run takes megabytes.
	without.plan.References = nil
	return &compared{with: with.plan, without: without.plan, err: err}, nil
}

// catchUp takes in where the other plan shows that this one may differ, and reports whether it must be walked again.
func (s *side) catchUp(other *side) bool {
	tasks, watched, own := s.coverage.Lacking(other.coverage), map[string]bool{}, s.plan.References.Markings()
	passedOver, steering := maps.Clone(s.options.PassedOver), sync.OnceValue(func() value.Marks { return evidence.Steering(s.plan) })
	for marking, theirs := range other.plan.References.Markings() {
		if ours := own[marking]; ours != nil && (ours.Uncounted || ours.Writes >= theirs.Writes) {
			continue
		}
		names := theirs.By.Names()
		cause := steering().Where(func(mark value.Mark) bool { return slices.Contains(names, mark.Origin.Name) })
		if len(cause) > 0 {
			lazy.Put(&passedOver, marking.Name, passedOver[marking.Name].Union(cause))
		}
		if len(cause) > 0 || own[marking] == nil {
			watched[marking.Name] = false
		}
	}
	maps.Copy(tasks, s.tasks)
	maps.Copy(watched, s.options.Watched)
	lacks := s.plan.HasFallbacks || len(tasks) > len(s.tasks) || len(watched) > len(s.options.Watched) || len(passedOver) > len(s.options.PassedOver)
	s.tasks, s.options.Watched, s.options.PassedOver = tasks, watched, passedOver
	return lacks
}

func (s *side) walk(resolver *vars.Resolver, until func(vars.Decision) bool) (err error) {
	isLacking := func(site vars.Site) bool { return site.Task != nil && s.tasks[plan.SpotOf(site.Task.Pos)] }
	s.plan, err = walk.Plan(resolver, s.options, plan.Focus{Reach: true, Files: true, Until: until, Tasks: isLacking})
	s.coverage = plan.CoverageOf(s.plan)
	return err
}

// neededNames are the overrides for want of which a run cannot name the file or role of a decision.
func neededNames(made vars.Decision, without vars.Options, proposed *plan.Plan) []string {
	if missing := made.Guard.Reading.Value.Missing(); made.Guard.Kind != vars.Choosing || missing == nil || missing.Kind != value.Undefined {
		return nil
	}
	return slices.DeleteFunc(made.Guard.Marks.From(value.FromOverride).Names(), func(name string) bool {
		return proposed.ExtraVars.Get(name) == nil || without.ExtraVars.Get(name) != nil
	})
}
