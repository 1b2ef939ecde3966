// Package walk goes through a run without running it, and yields its plan.
//
// A task is evaluated for one class of hosts at a time; see package vars. One that changes no variable, and that the
// plan's Focus does not reach, is not evaluated at all.
package walk

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// walker is one walk while it lasts.
type walker struct {
	run   *vars.Run
	focus plan.Focus
	plan  *plan.Plan

	startedIn playbook.Started
	// collection is that of the latest playbook that was in one. Every play after it finds that collection's roles by their short names.
	collection string
	// order counts the tasks so far, and spent the steps that count against the limit on a run.
	order, spent int
	// decisionsSeen counts those that the Focus has been asked about.
	decisionsSeen int
	// started says that the task of --start-at-task has been reached.
	started bool
	// refreshedAt is the latest task that has the inventory read again.
	refreshedAt source.Pos
	// noted has the files and folders that were entered in the ledger.
	noted map[string]bool
	// sentFiles has those that the plan has.
	sentFiles map[plan.SentFile]bool
	// found has what a find on the control node has listed.
	found map[string]bool
	// lateWritesAt has the run's count of late writes when each task file or role was last opened.
	lateWritesAt map[string]int
	// secretFiles says of each file that a task sends whether it holds a secret.
	secretFiles map[string]bool
	factModules map[*catalogue.Plugin]vars.Truth
	// seen has the variables that were recorded where they resolve as they do now.
	seen map[seenKey]bool
	// derived counts the Derivations of each override.
	derived   map[string]int
	explained explained
	// ranked has the includes whose own readings were ranked.
	ranked map[*playbook.Task]bool
}

// errAnswered ends a walk that has all that it was asked for.
var errAnswered = errors.New("answered")

// Plan walks the command's playbooks. With none, it stands once in the inventory alone, as at the start of a play.
// Where Ansible would refuse to go on, it returns the error with the plan so far.
func Plan(resolver *vars.Resolver, options vars.Options, focus plan.Focus) (*plan.Plan, error) {
	w := &walker{
		run: resolver.Start(options), focus: focus, plan: &plan.Plan{Resolver: resolver, Options: options},
		noted: map[string]bool{}, found: map[string]bool{}, seen: map[seenKey]bool{}, derived: map[string]int{},
	}
	w.run.Exact, w.run.OnlyCompared, w.run.NotesUngathered = focus.Exact, focus.Reach, focus.Facts
	w.noteConfigured()
	if len(resolver.Command.Playbooks) == 0 {
		w.inventoryAlone()
	}
	var dirs []string
	for _, name := range resolver.Command.Playbooks {
		if ws := resolver.Workspace(); ws.Exists(ws.Abs(name)) {
			dirs = append(dirs, filepath.Dir(ws.Abs(name)))
		}
	}
	w.startedIn = playbook.StartedIn(dirs...)
	for _, dir := range dirs {
		w.noteCollections(dir + "/collections")
	}
	for _, name := range resolver.Command.Playbooks {
		path := w.findPlaybook(name, resolver.Workspace().Dir)
		if path == "" && playbook.IsCollectionName(name) && !slices.Contains([]string{".yml", ".yaml"}, filepath.Ext(name)) {
			return nil, source.Errorf(source.Pos{File: &source.File{Name: name}}, "no such playbook; install its collection first, or give the file's path")
		}
		if path == "" {
			return nil, source.Errorf(source.Pos{File: resolver.Workspace().File(name)}, "no such playbook")
		}
		w.playbook(path, nil)
	}
	if err := w.run.Err; !errors.Is(err, errAnswered) {
		return w.finish(), err
	}
	return w.finish(), nil
}

func (w *walker) finish() *plan.Plan {
	w.noteAddedTags()
	p, run := w.plan, w.run
	defer run.End()
	p.Record, p.Inventory, p.References = run.Record, run.Inventory, run.References
	p.Sent = w.noted
	p.InventoryNames, p.UnmatchedPatterns = run.InventoryNames(), run.UnmatchedPatterns()
	if w.focus.Definitions {
		p.Definitions, p.InventoryVars = slices.Collect(run.Definitions()), run.LoadedVars()
	}
	return p
}

// spend counts one step of the walk, and reports whether the walk may go on.
func (w *walker) spend(pos source.Pos) bool {
	if w.spent++; w.focus.Until != nil {
		if slices.ContainsFunc(w.run.Decisions[w.decisionsSeen:], w.focus.Until) {
			w.run.Err = cmp.Or(w.run.Err, errAnswered)
		}
		w.decisionsSeen = len(w.run.Decisions)
	}
	return w.expect(0, pos)
}

// expect is spend for steps that are still to come, so that a run which is bound to pass the limit stops at once.
func (w *walker) expect(steps int, pos source.Pos) bool {
	if w.spent+steps > source.RunSteps.Max {
		w.run.Fail(source.RunSteps.Exceeded(pos))
	}
	return w.run.Err == nil
}

// untilSettled walks something that a run may repeat any number of times. It goes round again while an override newly
// reaches a variable that was read before it was set.
func (w *walker) untilSettled(pos source.Pos, once func(again bool)) {
	for turn := 1; w.run.Err == nil; turn++ {
		before := w.run.LateWrites()
		if once(turn > 1); w.run.LateWrites() == before {
			return
		}
		if turn == source.UnknownLoopTurns.Max {
			w.run.Gap(pos, value.InInclude, value.PastCap(source.UnknownLoopTurns), true)
			return
		}
	}
}
