package audit

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/resolve"
	"github.com/vargate/vargate/gate/internal/source"
)

// flows merges what the hosts decide and write in every run. A cause is a fact, where it is read, and its sink.
func (a *auditor) flows() []facts.Flow {
	type cause struct {
		name   string
		sink   facts.Sink
		readAt source.Place
	}
	var flows []facts.Flow
	index := map[cause]int{}
	for _, r := range a.runs {
		for _, one := range r.Flows {
			if one.From == "override" {
				continue
			}
			one = a.realFlow(one)
			key := cause{one.Name, one.Sink, one.Place}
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

func (a *auditor) realFlow(one facts.Flow) facts.Flow {
	one.File, one.Files, one.Path = a.realName(one.File), slices.Clone(one.Files), slices.Clone(one.Path)
	for i, name := range one.Files {
		one.Files[i] = a.realName(name)
	}
	for i, step := range one.Path {
		one.Path[i].File = a.realName(step.File)
	}
	return one
}

// findHiddenTasks records the gaps that tasks hide behind. The roles that are not installed are one cause,
// and so are the files that only a run can name.
func (a *auditor) findHiddenTasks() {
	var roles, unnamed []facts.Unread
	seen := map[any]bool{}
	for _, r := range a.runs {
		// Samples and tests name roles that were never meant to be here.
		if len(a.Command.Playbooks) == 0 && passesThrough(a.ws.Dir, r.playbook.file.Path, asideFolders...) {
			continue
		}
		for _, gap := range r.Run.Gaps {
			hidden := facts.Unread{Place: source.Place{File: a.realName(gap.File), Line: gap.Line}, Detail: gap.Detail}
			switch {
			case !gap.HidesTasks || seen[hidden] || seen[gap.Detail]:
			case gap.Kind == "role":
				seen[gap.Detail], roles = true, append(roles, hidden)
			case strings.HasPrefix(gap.Detail, resolve.OnlyARun):
				seen[hidden], unnamed = true, append(unnamed, hidden)
			default:
				seen[hidden], a.found.Unread = true, append(a.found.Unread, hidden)
			}
		}
	}
	if len(roles) > 1 {
		roles[0].Detail += "; other playbooks lack roles too"
	}
	if len(unnamed) > 1 {
		unnamed[0].Detail += "; other includes are chosen at run time too"
	}
	a.found.Unread = slices.Concat(a.found.Unread, roles[:min(1, len(roles))], unnamed[:min(1, len(unnamed))])
}
