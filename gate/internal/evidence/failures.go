package evidence

import (
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
	"github.com/vargate/vargate/gate/internal/vars/references"
)

// Failure is the first place where the run is sure to stop for some host.
type Failure struct {
	source.Place
	// Kind is "undefined", "invalid", "assert", "fail" or "argument".
	Kind string `json:"kind"`
	// Subject names the task or role, and Detail is a clause that quotes no value.
	Subject string `json:"subject"`
	Detail  string `json:"detail"`
	// Variable is the override that it hangs on, if any.
	Variable string `json:"variable"`
}

// FailureFocus picks the tasks of a plan that may fail. It is false if there is none, or the command runs no task.
func FailureFocus(p *plan.Plan) (plan.Focus, bool) {
	suspects, openFrom := map[*playbook.Task]bool{}, firstOpenOrder(p)
	readsUnset := sync.OnceValue(func() map[*value.Mapping]bool { return readersOfUnset(p) })
	for _, step := range p.Steps {
		switch {
		case !couldSurelyFail(step, openFrom, p):
		case step.Order >= openFrom:
			// Only an override's doing is sure here, and the plan has all that one reaches.
			shown := failures{graph: p.References, openFrom: openFrom}
			if shown.inStep(step); shown.first != nil {
				suspects[step.Task] = true
			}
		case step.Task.Module == "assert" || step.Task.Module == "fail" || readsBroken(step) ||
			slices.ContainsFunc(append(step.Enclosing(), step.Task), func(task *playbook.Task) bool { return readsUnset()[task.Keywords] }):
			suspects[step.Task] = true
		}
	}
	onlyLists := slices.ContainsFunc([]string{"--syntax-check", "--list-tasks", "--list-hosts", "--list-tags"}, p.Resolver.Command.Has)
	focus := plan.Focus{Failures: true, Files: true, Tasks: func(site vars.Site) bool { return suspects[site.Task] }}
	return focus, !onlyLists && (len(suspects) > 0 || p.HasArgumentSpecs && (openFrom > 0 || p.ExtraVars.Len() > 0))
}

func readersOfUnset(p *plan.Plan) map[*value.Mapping]bool {
	found := map[*value.Mapping]bool{}
	for _, name := range unsetNames(p) {
		readers, _ := p.References.ReadBy(name)
		for _, keywords := range readers {
			found[keywords] = true
		}
	}
	return found
}

// readsBroken is true of a step that is given, or hangs on, something that cannot be filled in.
func readsBroken(step *plan.Step) bool {
	return slices.ContainsFunc(step.Readings(), isBroken) || slices.ContainsFunc(step.Guards, func(guard *vars.Guard) bool { return isBroken(guard.Reading) })
}

// couldSurelyFail is false of a step whose failure would not count, however it comes out. What an override reaches is described.
func couldSurelyFail(step *plan.Step, openFrom int, p *plan.Plan) bool {
	return (step.Order < openFrom || p.ExtraVars.Len() > 0 && step.Depth == plan.Described) && !step.Frame.InHandler && !step.Rescued() &&
		!slices.ContainsFunc(step.Guards, func(guard *vars.Guard) bool { return guard.Truth != vars.Yes && guard.Task != step.Task })
}

// firstOpenOrder is the order from which any variable may have been set: by what was not read, or by a module or vars plugin of the repo's own.
func firstOpenOrder(p *plan.Plan) int {
	if len(p.Gaps) > 0 || slices.ContainsFunc(p.PluginFolders, func(folder string) bool { return filepath.Base(folder) == "vars_plugins" }) {
		return 0
	}
	if i := slices.IndexFunc(p.Steps, func(step *plan.Step) bool { return !step.Plugin().IsListed() }); i >= 0 {
		return p.Steps[i].Order + 1
	}
	return math.MaxInt
}

// unsetNames are read with no default and no test, and have no definition in a file.
func unsetNames(p *plan.Plan) (unset []string) {
	known := map[string]bool{"item": true}
	for _, name := range p.InventoryNames {
		known[name] = true
	}
	for _, table := range append(slices.Clip(p.References.Tables()), p.ExtraVars) {
		for _, entry := range table.Entries() {
			known[entry.Key.Text] = true
		}
	}
	isBare := func(use references.Use) bool { return !use.AllowsAbsence() }
	for _, name := range p.References.Names() {
		if !known[name] && names.Class(name) == names.Plain && slices.ContainsFunc(p.References.Uses(name), isBare) && !p.References.OfVariable(name).Host {
			unset = append(unset, name)
		}
	}
	return unset
}

func isBroken(reading *vars.Reading) bool {
	missing := reading.Value.Missing()
	return missing != nil && missing.Kind >= value.Undefined
}

// FailuresOf has the first failure of a plan that was made with a FailureFocus and every guard.
func FailuresOf(p *plan.Plan) []Failure {
	f := failures{graph: p.References, openFrom: firstOpenOrder(p)}
	for _, step := range p.Steps {
		if step.Depth == plan.Described && !step.Unread {
			f.inStep(step)
		}
	}
	for _, argument := range p.RoleArguments {
		if detail := refusal(argument.Spec.Value, argument.Reading.Value); detail != "" && argument.Sure() {
			f.add(argument.Site, argument.Spec.Key.Pos, argument.Reading, "argument", argument.Spec.Key.Text+" "+detail)
		}
	}
	return f.first
}

type failures struct {
	graph *references.Graph
	first []Failure
	// order is that of the first.
	order int
	// openFrom is the order from which only what hangs on an override is sure.
	openFrom int
}

func (f *failures) inStep(step *plan.Step) {
	if open := step.OpenGuards(); len(open) > 0 {
		if guard := open[0]; len(open) == 1 && guard.Task == step.Task && guard.Kind != vars.Choosing {
			f.broken(step.Site, guard.Reading)
		}
		return
	}
	for _, reading := range slices.Concat(step.Args, step.Templates) {
		// An assert's message is filled in only if it is shown.
		if step.Plugin().Parameter(reading.Name).Meaning != catalogue.Expression && step.Task.Module != "assert" {
			f.broken(step.Site, reading)
		}
	}
	if step.Keyword("failed_when") != nil {
		return
	}
	for _, check := range step.Checks {
		if f.broken(step.Site, check); check.Value.Kind == value.Bool && !check.Value.Bool {
			f.add(step.Site, check.Pos, check, "assert", "its condition is false: "+asWritten(check))
		}
	}
	if step.Task.Module == "fail" {
		cause, detail := &vars.Reading{Value: value.NewNull()}, "nothing keeps it from running"
		if step.Task.Keywords.Get("when") != nil {
			detail = "it fails the run, and its condition is true"
		}
		if i := slices.IndexFunc(step.Guards, func(guard *vars.Guard) bool { return len(guard.Marks.From(value.FromOverride)) > 0 }); i >= 0 {
			cause = step.Guards[i].Reading
		}
		f.add(step.Site, step.Task.Pos, cause, "fail", detail)
	}
}

func asWritten(check *vars.Reading) string {
	if check.Pos.File != nil && check.Pos.File.Decrypted {
		return value.Hidden
	}
	return secret.Redact(strings.Join(strings.Fields(check.Written.Str()), " "))
}

func (f *failures) broken(site vars.Site, reading *vars.Reading) {
	switch missing := reading.Value.Missing(); {
	case missing == nil:
	case missing.Kind == value.Undefined && site.Order < f.openFrom:
		f.add(site, reading.Pos, reading, "undefined", f.shownName(missing.Text)+" is undefined")
	case missing.Kind == value.Invalid:
		f.add(site, reading.Pos, reading, "invalid", missing.Text)
	}
}

// shownName hides a name that no readable file spells, since a secret that is evaluated again may have made it.
func (f *failures) shownName(name string) string {
	if slices.ContainsFunc(f.graph.Uses(name), func(use references.Use) bool { return use.Pos.FileName() != "" && !use.Pos.File.Decrypted }) {
		return name
	}
	return "a key, an index or a name that it reads"
}

func (f *failures) add(site vars.Site, pos source.Pos, cause *vars.Reading, kind, detail string) {
	overrides := cause.Value.AllMarks().From(value.FromOverride).Names()
	doubted := cause.InDoubt() || slices.ContainsFunc(site.Guards, func(guard *vars.Guard) bool { return guard.Reading.InDoubt() })
	ignored := site.Keyword("ignore_errors")
	if doubted || site.Rescued() || site.Frame.InHandler || ignored != nil && vars.FlagOf(ignored) != vars.No || site.Order >= f.openFrom && len(overrides) == 0 {
		return
	}
	found := Failure{Place: source.PlaceOf(pos), Kind: kind, Detail: detail}
	if kind == "argument" {
		found.Subject = "the role " + site.Frame.Role.Name
	} else {
		found.Subject = quoteTask(site.Task)
	}
	if len(overrides) > 0 {
		found.Variable = overrides[0]
	}
	if f.first == nil || site.Order < f.order {
		f.first, f.order = []Failure{found}, site.Order
	}
}

// refusal says why an option of an argument spec refuses a value, if it is sure to.
func refusal(spec, v *value.Value) string {
	kind, choices := "str", spec.Get("choices")
	if written := spec.Get("type"); written != nil {
		kind = written.Text
	}
	isText, scalar := v.Kind == value.String, v.Kind == value.String || v.Kind == value.Int
	_, notNumber := strconv.ParseFloat(strings.TrimSpace(v.Text), 64)
	isChoice := func(one *value.Value) bool {
		return !one.Known() || slices.ContainsFunc(choices.Items, func(choice *value.Value) bool { return choice.Str() == one.Str() })
	}
	switch required := spec.Get("required"); {
	case v.Kind == value.Undefined && required != nil && vars.FlagOf(required) == vars.Yes:
		return "is required"
	case (kind == "int" || kind == "float") && (isText && notNumber != nil || v.Kind == value.List || v.Kind == value.Map):
		return "must be a number"
	case kind == "bool" && scalar && !slices.Contains(booleanWords, strings.ToLower(strings.TrimSpace(v.Str()))):
		return "must be true or false"
	case kind == "dict" && v.Kind == value.List:
		return "must be a map"
	case choices == nil || choices.Kind != value.List || choices.Any(jinja.IsTemplate):
	case (kind == "str" && scalar || kind == "int" && v.Kind == value.Int) && !isChoice(v),
		kind == "list" && slices.ContainsFunc(v.Items, func(item *value.Value) bool {
			return v.Kind == value.List && item.Kind == value.String && !isChoice(item)
		}):
		return "must be one of " + secret.Redact(choices.Str())
	}
	return ""
}

var booleanWords = strings.Fields("y yes on 1 true t n no off 0 false f")
