package plan

import (
	"cmp"
	"slices"

	"github.com/vargate/vargate/gate/internal/lazy"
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

// Coverage says how much of each task some plans have worked out.
type Coverage map[Spot]*covered

type covered struct {
	// turns counts the described steps, host by host.
	turns int
	// furtherCalls counts, host by host, the calls of it after the first that are not described.
	furtherCalls int
	// partly has the hosts for which its arguments are lacking, and then those for which only the content of its file is.
	partly [2][]*Hosts
}

// CoverageOf is that of the plans of one version.
func CoverageOf(plans ...*Plan) Coverage {
	all, book := map[Spot]*covered{}, newHostBook()
	for _, p := range plans {
		undescribed := map[*covered][]*Step{}
		for _, step := range p.Steps {
			task := lazy.At(&all, SpotOf(step.Task.Pos))
			task.add(step, func() *Hosts { return book.of(p, step.Hosts()) })
			if step.Depth != Described && !step.OnStandby() {
				undescribed[task] = append(undescribed[task], step)
			}
		}
		for task, steps := range undescribed {
			if steps[0].Frame != steps[len(steps)-1].Frame {
				task.furtherCalls += furtherCalls(steps)
			}
		}
	}
	return all
}

func (c *covered) add(step *Step, hosts func() *Hosts) {
	if step.Depth == Described && !step.OnStandby() {
		c.turns += step.Hosts().Len()
	}
	switch {
	case !isWork(step):
	case step.Depth != Described:
		c.partly[0] = append(c.partly[0], hosts())
	case step.LacksContent:
		c.partly[1] = append(c.partly[1], hosts())
	}
}

// Lacking has the tasks that must be described in full before the plans can be set against others:
// those that they have worked out less of for some host, or that the host does not reach in the others.
// So are those that the hosts come to more than once, where the two have or describe different numbers of those times.
func (c Coverage) Lacking(others Coverage) map[Spot]bool {
	lacking := map[Spot]bool{}
	for spot, own := range c {
		theirs := cmp.Or(others[spot], &covered{})
		for i, hosts := range own.partly {
			if hosts != nil && (own.turns != theirs.turns || own.furtherCalls != theirs.furtherCalls || !isAmong(hosts, theirs.partly[i])) {
				lacking[spot] = true
			}
		}
	}
	return lacking
}

func isAmong(some, all []*Hosts) bool {
	return slices.EqualFunc(some, all, func(a, b *Hosts) bool { return a.sum == b.sum }) || len(NamesIn(slices.Concat(some, all))) == len(NamesIn(all))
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
