package plan

import (
	"cmp"
	"slices"

	"github.com/vargate/vargate/gate/internal/source"
)

// Spot finds a task again in another plan, of the same file.
type Spot struct {
	file         string
	line, column int32
}

// SpotOf is that of the task at pos.
func SpotOf(pos source.Pos) Spot {
	return Spot{pos.FileName(), pos.Line, pos.Column}
}

// Lacking has the tasks of some plans that must be described in full before they can be set against others:
// those that they have worked out less of for some host, or that the host does not reach in the others.
// So are those that the hosts come to more than once, where the two describe different numbers of those times.
func Lacking(plans, others []*Plan) map[Spot]bool {
	book := newHostBook()
	lacking, theirs := map[Spot]bool{}, partlyDescribed(others, book)
	own, their := describedTurns(plans), describedTurns(others)
	for key, hosts := range partlyDescribed(plans, book) {
		if own[key.task] != their[key.task] || !slices.Equal(hosts, theirs[key]) && len(NamesIn(slices.Concat(hosts, theirs[key]))) > len(NamesIn(theirs[key])) {
			lacking[key.task] = true
		}
	}
	return lacking
}

// describedTurns counts the described steps of each task, host by host.
func describedTurns(plans []*Plan) map[Spot]int {
	counts := map[Spot]int{}
	for _, p := range plans {
		for _, step := range p.Steps {
			if step.Depth == Described && !step.OnStandby() {
				counts[SpotOf(step.Task.Pos)] += step.Hosts().Len()
			}
		}
	}
	return counts
}

type partly struct {
	task Spot
	// hasArguments says that only the content of a file is lacking.
	hasArguments bool
}

func partlyDescribed(plans []*Plan, book *hostBook) map[partly][]*Hosts {
	hosts := map[partly][]*Hosts{}
	for _, p := range plans {
		for _, step := range p.Steps {
			if key := (partly{SpotOf(step.Task.Pos), step.Depth == Described}); isWork(step) && (!key.hasArguments || step.LacksContent) {
				hosts[key] = append(hosts[key], book.of(p, step.Hosts()))
			}
		}
	}
	return hosts
}

// WithinReach is the plan with no more worked out than Focus.Reach asks for, so that a plan with that Focus lacks nothing of it.
func (p *Plan) WithinReach() *Plan {
	narrowed, passed := *p, map[int]bool{}
	narrowed.Steps = slices.Clone(p.OutOfReach)
	for _, step := range p.OutOfReach {
		passed[step.Order] = true
	}
	for _, step := range p.Steps {
		switch {
		case passed[step.Order]:
		case step.Depth == Described && !step.InReach:
			narrowed.Steps = append(narrowed.Steps, &Step{Site: step.Site, Depth: Reached, Unread: step.Unread})
		default:
			narrowed.Steps = append(narrowed.Steps, step)
		}
	}
	slices.SortStableFunc(narrowed.Steps, func(a, b *Step) int { return cmp.Compare(a.Order, b.Order) })
	return &narrowed
}
