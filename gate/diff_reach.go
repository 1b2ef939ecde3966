package gate

import (
	"maps"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// reach is how much of two versions is worked out: all that an edit may reach, and no more.
type reach struct {
	// everything is for an edit whose reach cannot be told, such as one to an inventory or to ansible.cfg.
	everything, secrets bool
	names               map[string]bool
	// readers read an edited file, and tasks are described only to be compared.
	readers, tasks map[plan.Spot]bool
}

func (r *reach) size() [5]any {
	return [5]any{r.everything, r.secrets, len(r.names), len(r.readers), len(r.tasks)}
}

func (r *reach) focus(options *vars.Options, edited func(string) bool) plan.Focus {
	question := &plan.Question{EveryPlay: true, Raw: true}
	if options.Watched, options.Edited = nil, nil; r.everything {
		return plan.Focus{Everything: true, Explain: question}
	}
	options.Watched = map[string]bool{}
	options.Edited = func(pos source.Pos) bool { return r.readers[plan.SpotOf(pos)] || edited(pos.File.Path) }
	for name := range r.names {
		options.Watched[name] = false
	}
	if question.Names = slices.Sorted(maps.Keys(r.names)); len(r.names) == 0 {
		question = nil
	}
	return plan.Focus{
		Reach: true, Files: true, Lookups: true, Secrets: r.secrets, Definitions: true, Explain: question,
		Tasks: func(site vars.Site) bool { return site.Task != nil && r.tasks[plan.SpotOf(site.Task.Pos)] },
	}
}

// widen takes in what the plans of the two versions show, and reports whether they must be made again.
func (r *reach) widen(both *versions) bool {
	if r.everything {
		return false
	}
	before, all := r.size(), slices.Concat(both.Before, both.After)
	r.everything = len(both.Before) != len(both.After) || !r.followFiles(both, all)
	was, now := definitionSums(both.Before, both.edited), definitionSums(both.After, both.edited)
	for _, name := range slices.Concat(slices.Collect(maps.Keys(was)), slices.Collect(maps.Keys(now))) {
		if was[name] != now[name] {
			r.names[name] = true
		}
	}
	for _, p := range all {
		for marking := range p.References.Markings() {
			r.names[marking.Name] = true
		}
		for _, name := range p.References.ConnectionVariables() {
			if p.References.OfVariable(name).OnOverride() || slices.ContainsFunc(p.References.Behind(name), func(read string) bool { return r.names[read] }) {
				r.names[name] = true
			}
		}
	}
	for _, change := range plan.Difference(both.Before, both.After, both.edited) {
		// Whether a host has had a secret before shows only in all the tasks that may send one.
		r.secrets = r.secrets || change.After != nil && (change.After.Marks().Secret() || change.After.Sent != nil)
	}
	inOld, inNew := plan.CoverageOf(both.Before...), plan.CoverageOf(both.After...)
	maps.Copy(r.tasks, inOld.Lacking(inNew))
	maps.Copy(r.tasks, inNew.Lacking(inOld))
	return r.size() != before
}

// followFiles picks the tasks that read an edited file. It is false if such a file is of no kind that it can follow.
func (r *reach) followFiles(both *versions, plans []*plan.Plan) bool {
	read := both.now.Ledger()
	maps.Copy(read, both.old.Ledger())
	for name := range read {
		path := both.now.Join(both.now.Root, name)
		if !both.edited(path) {
			continue
		}
		followed := false
		for _, p := range plans {
			readers, known := p.References.FileReadBy(path)
			followed = followed || known || p.Sent[path] || definesVariables(p, path)
			for _, step := range p.Steps {
				around := append(step.Enclosing(), step.Task)
				if p.Sent[path] && sendsFiles(step.Task) || slices.Contains(readers, step.Play.Keywords) ||
					slices.ContainsFunc(around, func(task *playbook.Task) bool { return slices.Contains(readers, task.Keywords) }) {
					r.readers[plan.SpotOf(step.Task.Pos)] = true
				}
				for _, task := range around {
					if task.Pos.File.Path == path && task.Module == "import_role" && step.Play.Pos.File.Path != path {
						// Its variables reach the whole play.
						return false
					}
					followed = followed || task.Pos.File.Path == path || step.Play.Pos.File.Path == path
				}
			}
		}
		if !followed || strings.Contains(name, "/meta/") {
			return false
		}
	}
	return true
}

// definesVariables is true of a file that holds nothing else.
func definesVariables(p *plan.Plan, path string) bool {
	for definition := range p.AllDefinitions() {
		if file := definition.Pos.File; file != nil && file.Path == path {
			content, err := p.Resolver.Project.Document(path)
			return err == nil && content.Kind == value.Map && !definition.Level.InSource()
		}
	}
	return false
}

// definitionSums differs for a name wherever a definition of it does.
func definitionSums(plans []*plan.Plan, edited func(string) bool) map[string]uint64 {
	sums, seen := map[string]uint64{}, map[*value.Value]bool{}
	for _, p := range plans {
		for definition := range p.AllDefinitions() {
			// A role's own can come and go with an edit elsewhere.
			inInventory := definition.Level >= value.InventoryGroupVars && definition.Level <= value.PlaybookHostVarsFile
			if !seen[definition.Value] && definition.Level != value.SetFact && (!inInventory || definition.Pos.File != nil && edited(definition.Pos.File.Path)) {
				seen[definition.Value] = true
				sums[definition.Name] += plan.Hash(value.NewList(value.NewString(definition.Pos.FileName()), value.NewString(definition.Value.Repr()), definition.Value))
			}
		}
	}
	return sums
}

func sendsFiles(task *playbook.Task) bool {
	return slices.ContainsFunc(task.Args.Entries(), func(arg value.Entry) bool {
		meaning := task.Plugin().Parameter(arg.Key.Text).Meaning
		return meaning == catalogue.LocalFile || meaning == catalogue.LocalScript
	})
}
