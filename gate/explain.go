package gate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/spelling"
	"github.com/vargate/vargate/gate/internal/vars"
	"github.com/vargate/vargate/gate/internal/walk"
)

// Explain says which definition of each variable wins on each host, and what it beat.
func Explain(_ context.Context, options Options, query Query) (*Explanation, error) {
	options.progress("Reading the command")
	r, err := read(options)
	if err != nil {
		return nil, err
	}
	named, err := r.namedRelease(options)
	if err != nil {
		return nil, err
	}
	explanation, err := explain(r, options, query, named)
	if err != nil && named == nil && !source.IsLimit(err) {
		_, older := release.Both()
		if _, olderErr := explain(r, options, query, older); olderErr == nil {
			return nil, fmt.Errorf("%w\n%s would go on; if you run that, name it with --ansible-version", err, older.Family())
		}
	}
	return explanation, err
}

func explain(r *reading, options Options, query Query, of *release.Release) (*Explanation, error) {
	resolver, err := r.resolver(options, of)
	if err != nil {
		return nil, err
	}
	if unread := resolver.Given.Unread(); len(unread) > 0 {
		return nil, fmt.Errorf("%s: %s; save the output of ansible-inventory --list, and give it as --inventory-snapshot", unread[0].Pos.FileName(), unread[0].Words)
	}
	if query.Task != "" && len(r.proposal.Command.Playbooks) == 0 {
		return nil, errors.New("--task needs a playbook after --")
	}
	options.progress("Planning the run")
	proposed := r.proposal
	if !query.ShowSecrets {
		if proposed, err = withRepoSecrets(resolver, proposed); err != nil {
			return nil, err
		}
	}
	question := &plan.Question{Names: query.Names, Host: query.Host, Task: query.Task, Raw: query.Raw}
	p, err := walk.Plan(resolver, runOptions(proposed, false), plan.Focus{Explain: question, Exact: true})
	if err != nil {
		return nil, err
	}
	e := explainer{query, p}
	if err := e.failure(); err != nil {
		return nil, err
	}
	return e.explanation(), nil
}

// explainer puts a plan's answers into words.
type explainer struct {
	Query
	plan *plan.Plan
}

func (e explainer) failure() error {
	for _, explained := range e.plan.Explained {
		if explained.Failure != nil && e.Task != "" {
			return explained.Failure
		}
		for _, variable := range explained.Variables {
			if reading := variable.Reading; len(e.Names) > 0 {
				if missing := reading.Value.Missing(); missing != nil && missing.Kind == value.Invalid {
					return source.Errorf(reading.Pos, "Ansible would fail on %s: %s", reading.Name, missing.Text)
				}
			}
		}
	}
	if err := e.refusedArgument(); err != nil {
		return err
	}
	hosts := e.plan.Inventory
	if _, listed := hosts.Find(e.Host); e.Host != "" && !listed && !vars.IsLoopback(e.Host) {
		return fmt.Errorf("the inventory has no host %s%s", e.Host, spelling.Hint(e.Host, hosts.Names(inventory.NewHostSet(hosts.Members("all")...))))
	}
	if e.Task != "" && !slices.Contains(e.plan.TaskNames, e.Task) {
		return fmt.Errorf("the run has no task named %q%s", e.Task, spelling.Hint(e.Task, e.plan.TaskNames))
	}
	return nil
}

// refusedArgument is an argument spec that stops the run before the task.
func (e explainer) refusedArgument() error {
	if len(e.plan.Explained) == 0 {
		return nil
	}
	before := *e.plan
	before.RoleArguments = slices.DeleteFunc(slices.Clone(before.RoleArguments), func(argument *plan.RoleArgument) bool {
		return argument.Order > before.Explained[0].Order
	})
	for _, failure := range evidence.FailuresOf(&before) {
		return fmt.Errorf("%s:%d: Ansible would stop at %s: %s", failure.File, failure.Line, failure.Subject, failure.Detail)
	}
	return nil
}

func (e explainer) explanation() *Explanation {
	var classes []*vars.Class
	answers := map[string][]*answer{}
	for _, explained := range e.plan.Explained {
		classes = append(classes, explained.Class)
		for _, variable := range explained.Variables {
			if given := e.answer(variable, explained.Inventory); given != nil {
				answers[variable.Reading.Name] = append(answers[variable.Reading.Name], given)
			}
		}
	}
	explanation := &Explanation{Hosts: e.plan.Inventory.Names(vars.HostsOf(classes)), Unsure: e.unsure(), Unresolved: unresolved(e.plan)}
	for _, name := range slices.Sorted(maps.Keys(answers)) {
		explanation.Variables = append(explanation.Variables, Variable{Name: name, Answers: mergeAnswers(e.plan.Inventory, answers[name]), Uses: e.uses(name)})
	}
	return explanation
}

func (e explainer) unsure() (all []Unsure) {
	var classes [][]*vars.Class
	for _, explained := range e.plan.Explained {
		open := conditionTexts(explained.Open)
		if len(open) == 0 {
			continue
		}
		i := slices.IndexFunc(all, func(known Unsure) bool { return slices.Equal(known.DependsOn, open) })
		if i < 0 {
			i, all, classes = len(all), append(all, Unsure{DependsOn: open}), append(classes, nil)
		}
		classes[i] = append(classes[i], explained.Class)
	}
	for i := range all {
		all[i].Hosts = e.plan.Inventory.Names(vars.HostsOf(classes[i]))
	}
	return all
}

// uses has the references to a variable that was asked for, then those to the variables that are made from it.
func (e explainer) uses(name string) (steps []Step) {
	if len(e.Names) == 0 {
		return nil
	}
	graph := e.plan.References
	for _, through := range append([]string{name}, graph.Readers(name)...) {
		for _, use := range graph.Uses(through) {
			place := source.PlaceOf(use.Pos)
			step := Step{File: place.File, Line: place.Line}
			switch {
			case use.Holder != "" && through == name:
				step.Note = "in " + use.Holder
			case use.Holder != "":
				continue
			case through != name:
				step.Note = "through " + through
			}
			if place.File != "" && !slices.ContainsFunc(steps, func(known Step) bool { return known.File == step.File && known.Line == step.Line }) {
				steps = append(steps, step)
			}
		}
	}
	return steps
}

func unresolved(p *plan.Plan) (steps []Step) {
	for _, gap := range p.Gaps {
		place := source.PlaceOf(gap.Pos)
		steps = append(steps, Step{File: place.File, Line: place.Line, Note: gap.Words})
	}
	return steps
}
