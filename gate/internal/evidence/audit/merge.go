package audit

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/discover"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/source"
)

// flows merges what the hosts decide and write in every run. A cause is a fact, where it is read, and its sink.
func (a *Auditor) flows() []evidence.Flow {
	type cause struct {
		name          string
		sink          evidence.Sink
		readAt        source.Place
		circumstances string
	}
	var flows []evidence.Flow
	index := map[cause]int{}
	for _, r := range a.Runs {
		for _, one := range a.outlines[r].flows {
			if one.From == "override" {
				continue
			}
			one = a.realFlow(one)
			one.Note(slices.Contains(one.List, evidence.PlayIsLocal) && a.isSampleRun(r), "test-on-localhost")
			key := cause{one.Name, one.Sink, one.Place, strings.Join(one.List, " ")}
			if i := slices.IndexFunc(one.Path[1:], func(step source.Step) bool { return step.File != "" }); i >= 0 {
				key.readAt = one.Path[1+i].Place
			}
			if _, known := index[key]; !known {
				index[key], flows = len(flows), append(flows, one)
			}
			all := &flows[index[key]]
			all.Files = slices.Compact(slices.Sorted(slices.Values(slices.Concat(all.Files, one.Files))))
			all.Hosts, all.Places = max(all.Hosts, one.Hosts), max(all.Places, one.Places, len(all.Files))
		}
	}
	return flows
}

func (a *Auditor) isSampleRun(r *discover.Run) bool {
	return len(a.Command.Playbooks) == 0 && a.IsFixture(r.Playbook.File.Path)
}

func (a *Auditor) realFlow(one evidence.Flow) evidence.Flow {
	one.File, one.Files, one.Path = a.RealName(one.File), slices.Clone(one.Files), slices.Clone(one.Path)
	for i, name := range one.Files {
		one.Files[i] = a.RealName(name)
	}
	for i, step := range one.Path {
		one.Path[i].File = a.RealName(step.File)
	}
	return one
}

// findHiddenTasks records the gaps that tasks hide behind. All that is not installed is one cause,
// and so are the files that only a run can name.
func (a *Auditor) findHiddenTasks() {
	var absent, unnamed []evidence.Unread
	seen := map[any]bool{}
	for _, r := range a.Runs {
		isSample := a.isSampleRun(r)
		for _, gap := range a.outlines[r].gaps {
			hidden := evidence.Unread{Place: a.Place(gap.Pos), Detail: gap.Words}
			hidden.Note(isSample, "sample")
			hidden.Note(gap.Part == value.InTemplate, "template")
			key := [3]any{hidden.Place, gap.Reason, isSample}
			switch {
			case !gap.HidesTasks || seen[key] || seen[gap.Reason]:
			case len(hidden.List) > 0:
				a.found.Unread = append(a.found.Unread, hidden)
			case gap.Part == value.InRole || gap.Cause == value.NotInstalled:
				seen[gap.Reason], absent = true, append(absent, hidden)
			case gap.Cause == value.RunTimeName:
				unnamed = append(unnamed, hidden)
			default:
				a.found.Unread = append(a.found.Unread, hidden)
			}
			seen[key] = seen[key] || gap.HidesTasks
		}
	}
	if len(absent) > 1 {
		absent[0].Detail += "; other playbooks lack roles too"
	}
	if len(unnamed) > 1 {
		unnamed[0].Detail += "; other includes are chosen at run time too"
	}
	a.found.Unread = slices.Concat(a.found.Unread, absent[:min(1, len(absent))], unnamed[:min(1, len(unnamed))])
}
