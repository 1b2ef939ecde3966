package plan

import (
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
func Lacking(plans, others []*Plan) map[Spot]bool {
	book := newHostBook()
	lacking, theirs := map[Spot]bool{}, partlyDescribed(others, book)
	for key, hosts := range partlyDescribed(plans, book) {
		if !slices.Equal(hosts, theirs[key]) && len(NamesIn(slices.Concat(hosts, theirs[key]))) > len(NamesIn(theirs[key])) {
			lacking[key.task] = true
		}
	}
	return lacking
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
