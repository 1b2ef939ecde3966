package audit

import (
	"maps"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/resolve"
)

// reads watches one run for what each contested variable comes to where it is read.
type reads struct {
	*shadows
	merges bool
	names  []string
	// readers has the names that each task, block or play may read, by its keywords.
	readers map[*value.Mapping][]string
	met     map[*value.Mapping]bool
	// everywhere has the names that Ansible itself reads for any task.
	everywhere []string

	play *resolve.Scope
	// atStart stands for a play in which nothing reads the name. inTasks takes its place where something does.
	atStart, inTasks map[string][]sighting
}

// sighting is the top of the ladder for one class of hosts at one place.
type sighting struct {
	class *resolve.Class
	vars  *inventory.Vars
	// bindings are those above the facts, highest first.
	bindings []resolve.Binding
}

func (sh *shadows) watch(r *run) *reads {
	w := &reads{
		shadows: sh, merges: r.playbook.home.Docs.Settings.MergeHashes, names: sh.atStake(r),
		readers: map[*value.Mapping][]string{}, met: map[*value.Mapping]bool{},
	}
	for _, name := range w.names {
		readers, throughHostVars := r.Run.ReadBy(name)
		for _, keywords := range readers {
			if !slices.Contains(w.readers[keywords], name) {
				w.readers[keywords] = append(w.readers[keywords], name)
			}
		}
		sh.unsure[name] = sh.unsure[name] || throughHostVars
		if class := names.Class(name); class == names.Connection || class == names.LoginPassword {
			w.everywhere = append(w.everywhere, name)
		}
	}
	return w
}

// atStake are the contested names that the run's own inventory or plays define.
func (sh *shadows) atStake(r *run) []string {
	inPlays := map[string]bool{}
	for d := range r.Run.Definitions() {
		inPlays[d.Name] = inPlays[d.Name] || d.Level == value.PlayVars
	}
	return slices.DeleteFunc(slices.Clone(sh.contested), func(name string) bool {
		return !inPlays[name] && !slices.ContainsFunc(r.fleet.dirs, func(dir string) bool {
			return r.fleet.Vars(dir).Column(name) != nil || r.Run.Hosts().Vars(dir).Column(name) != nil
		})
	})
}

func (w *reads) playStart(s *resolve.Scope) {
	w.endPlay()
	w.play, w.atStart, w.inTasks = s, map[string][]sighting{}, map[string][]sighting{}
	for _, name := range w.names {
		w.atStart[name] = look(s, name)
	}
}

func (w *reads) task(s *resolve.Scope) {
	if len(w.names) == 0 {
		return
	}
	var read []string
	if !resolve.IsBookkeeping(s.Task.Module) {
		read = append(read, w.everywhere...)
	}
	for _, task := range append([]*playbook.Task{s.Task}, s.Enclosing()...) {
		if task == s.Task || !w.met[task.Keywords] || task.IsBlock {
			read = append(read, w.readers[task.Keywords]...)
		}
		w.met[task.Keywords] = true
	}
	if s.Task.Module == "" {
		// A role that is not installed may read anything.
		read = w.names
	}
	for _, name := range read {
		w.inTasks[name] = append(w.inTasks[name], look(s, name)...)
	}
}

func look(s *resolve.Scope, name string) []sighting {
	var sightings []sighting
	s.Each(func(one *resolve.Scope) {
		sightings = append(sightings, sighting{one.Class(), one.InventoryVars(), slices.Collect(one.AboveFacts(name))})
	})
	return sightings
}

func (w *reads) endPlay() {
	if w.play == nil {
		return
	}
	maps.Copy(w.atStart, w.inTasks)
	for _, name := range w.names {
		for _, seen := range w.atStart[name] {
			w.weigh(name, seen, w.merges)
		}
	}
}

// finish gives up on the names that something read where this walk could not see, such as a play's own keywords.
func (w *reads) finish() {
	w.endPlay()
	for keywords, read := range w.readers {
		for _, name := range read {
			w.unsure[name] = w.unsure[name] || !w.met[keywords]
		}
	}
}
