package evidence

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// inStep records the landings in a step's arguments, keywords and files.
// place is where the run without overrides has that step.
func (l *landings) inStep(step *plan.Step, place plan.Place) {
	module := step.Plugin()
	protective := sync.OnceValue(func() bool { return l.protective.WorkOf(step) != "" && !l.protective.onlyTunes(step) })
	visit := func(reading *vars.Reading, like Landing, read *stepReader, judgeAll func(spot)) {
		marks := overridesIn(reading.Value)
		if len(marks) == 0 || like.Meaning == catalogue.Variable || like.Meaning == catalogue.Structure {
			return
		}
		like.Protective = protective() || reading == step.Arg("dest", "path") && touchesProtection(step) || reading == step.Arg("src") && picksAccountsFile(reading)
		at, q := spot{site: step.Site, reading: reading, like: like}, &question{place: place, step: step, read: read, actual: reading.Value}
		isBoolean := like.Module == "" || module.Parameter(reading.Name).Type == "bool"
		at.takesSwitch = like.Meaning == catalogue.Check || like.Meaning == catalogue.Bypass || like.Meaning == catalogue.Privilege && isBoolean
		at.changed = sync.OnceValue(func() *inventory.HostSet { return l.other.changed(q, step.Hosts()) })
		at.switches = decidingIn(marks)
		at.earlier = func() lineSet { return l.other.linesAt(q) }
		at.versions = func() []lineSet { return l.other.versionsAt(q) }
		at.removes = func(before string) bool { return removes(step, before) }
		at.fallbacks = sync.OnceValue(func() fallbacks { return l.fallbacks.at(q) })
		at.commands = commandsGiven(like.Meaning, step)
		if like.Meaning == catalogue.Include || like.Meaning == catalogue.Target || like.Meaning == Condition {
			// Any that is not the repo's own is a flow.
			l.inChoice(at, marks)
			return
		}
		judgeAll(at)
		flowing := marks.Flowing().Names()
		l.inChoice(at, marks.Where(func(mark value.Mark) bool { return !slices.Contains(flowing, mark.Origin.Name) }))
	}
	checksums := slices.DeleteFunc(slices.Clone(step.Omitted), func(arg *vars.Reading) bool { return module.Parameter(arg.Name).Meaning != catalogue.Checksum })
	for _, arg := range slices.Concat(step.Args, step.UnnamedArgs, checksums) {
		visit(arg, argumentLanding(step, arg), argument(arg.Name), func(at spot) { l.inArgument(at, step) })
	}
	for _, keyword := range step.Keywords {
		read := &stepReader{"keyword", keyword.Pos, func(other *plan.Step) *vars.Reading { return readingAt(other.Keywords, keyword.Pos) }}
		like := Landing{LandingKind: LandingKind{Meaning: catalogue.Keyword(keyword.Name)}, Parameter: keyword.Name, Subject: keyword.Name}
		visit(keyword, like, read, func(at spot) { l.inValue(at, keyword.Value, "", true) })
	}
	for _, template := range step.Templates {
		read := &stepReader{"template", template.Pos, func(other *plan.Step) *vars.Reading { return readingAt(other.Templates, template.Pos) }}
		visit(template, templateLanding(step), read, func(at spot) { l.inFile(at, step, template.Pos.FileName()) })
	}
}

func argumentLanding(step *plan.Step, arg *vars.Reading) Landing {
	module := step.Plugin()
	like := Landing{Module: module.Name, Parameter: module.Parameter(arg.Name).Name, Subject: module.Name + " " + arg.Name}
	if like.Meaning = meaningIn(step, arg.Name); arg.Name == catalogue.FreeFormParameter {
		like.Parameter, like.Subject = "cmd", module.Name
	}
	return like
}

func templateLanding(step *plan.Step) Landing {
	return Landing{LandingKind: LandingKind{Meaning: catalogue.Content}, Module: step.Plugin().Name, Parameter: "content", Subject: "the template"}
}

// shownDestination is the file that a step writes, if that is known and a report may name it.
func shownDestination(step *plan.Step) string {
	path := step.Arg("dest", "path")
	if paths := spellings(path); len(paths) > 0 && step.Plugin().Name != "uri" && !path.Value.AllMarks().Secret() && !step.IsUnlogged() && path.Value.Known() {
		return paths[0]
	}
	return ""
}

// commandsGiven has the commands and scripts of a step that are handed what has some meaning there.
func commandsGiven(meaning catalogue.Meaning, step *plan.Step) []string {
	scripts := slices.DeleteFunc(slices.Clone(step.Scripts), func(script string) bool {
		return landing.FormatOf(script, spellings(step.Sent)...) != landing.Shell
	})
	switch meaning {
	case catalogue.LocalScript:
		return scripts
	case catalogue.Environment:
		return append(commandsOf(step), scripts...)
	case catalogue.Input, catalogue.OneValue:
		return commandsOf(step)
	default:
		return nil
	}
}

// commandsOf has the spelling of each command line that a step may run.
func commandsOf(step *plan.Step) (all []string) {
	for _, arg := range step.Args {
		if !meaningIn(step, arg.Name).Runs() {
			continue
		}
		if arg.Value.Forced().Kind == value.List {
			all = append(all, strings.Join(spellings(arg), " "))
		} else {
			all = append(all, spellings(arg)...)
		}
	}
	return all
}

// removes reports whether a step removes the path that follows some text of an argument.
func removes(step *plan.Step, before string) bool {
	command := before[strings.LastIndexAny(before, ";&|\n")+1:] + " " + strings.Join(spellings(step.Arg("argv")), " ")
	return slices.Contains(spellings(step.Arg("state")), "absent") || mentions(command, func(program string) bool { return program == "rm" })
}

// withEachModule gives a step whose module a template names once for each module that this may be.
func withEachModule(step *plan.Step) []*plan.Step {
	if step.Module == nil {
		return []*plan.Step{step}
	}
	var steps []*plan.Step
	for _, name := range step.Module.Value.Alternatives() {
		one := *step
		if facts := name.Marks.From(value.FromFact).Names(); name.Known() {
			one.Task = step.Task.WithModule(name.Str())
		} else if len(facts) == 1 && modulesOfFacts[facts[0]] != "" {
			one.Task = step.Task.WithModule(modulesOfFacts[facts[0]])
		}
		steps = append(steps, &one)
	}
	return steps
}

// modulesOfFacts has the facts that name a module, each with the module that stands for all it may name.
var modulesOfFacts = map[string]string{"ansible_pkg_mgr": "package", "ansible_service_mgr": "service"}

func readingAt(readings []*vars.Reading, pos source.Pos) *vars.Reading {
	if i := slices.IndexFunc(readings, func(one *vars.Reading) bool { return one.Pos == pos }); i >= 0 {
		return readings[i]
	}
	return nil
}

// meaningIn is that of a parameter, given the step's other arguments.
func meaningIn(step *plan.Step, parameter string) catalogue.Meaning {
	usesShell := step.Arg("_uses_shell")
	switch meaning := step.Plugin().Parameter(parameter).Meaning; {
	case meaning == catalogue.LocalFile && step.Sent == nil:
		return catalogue.Path
	case meaning == catalogue.Command && usesShell != nil && vars.FlagOf(usesShell.Value) != vars.No:
		return catalogue.Script
	case meaning == catalogue.Expression && step.Task.Module == "debug":
		return catalogue.Message
	case meaning == catalogue.Expression:
		return Condition
	default:
		return meaning
	}
}

// inFile records the landings in text that a step writes. template names the file that the text comes from, if there is one.
func (l *landings) inFile(at spot, step *plan.Step, template string) {
	dests, leads := []string{""}, []string{""}
	path, key := step.Arg("dest", "path"), step.Arg("option", "name")
	if paths := spellings(path); len(paths) > 0 && step.Plugin().Name != "uri" {
		dests, at.like.Subject = paths, cmp.Or(shownDestination(step), at.like.Subject)
	}
	if keys := spellings(key); len(keys) > 0 && step.Plugin().Parameter(key.Name).Meaning == catalogue.Setting {
		// The module writes the line itself.
		dests, leads = []string{"settings.ini"}, keys
		for i := range leads {
			leads[i] = landing.NestedKey(append(spellings(step.Arg("section")), "")[0], leads[i]) + " = "
		}
	}
	pattern := append(spellings(step.Arg("regexp")), "")[0]
	named := slices.DeleteFunc(slices.Clone(dests), func(dest string) bool { return l.supplier.ScriptsNaming(dest) == nil && !landing.PathTells(dest) })
	isRun := slices.ContainsFunc(named, l.supplier.IsRun)
	for _, one := range at.reading.Value.Forced().Alternatives() {
		for _, at.like.Format = range formatsOf(spelling(one), dests, template, isRun) {
			for _, lead := range leads {
				l.inScalar(at, one, judge{string(at.like.Format) + lead + pattern + strings.Join(named, " "), func(from landing.Supplier, s landing.Stretch) []landing.Effect {
					replacing := from.Replacing(pattern, s)
					s = s.AfterGroupsOf(pattern)
					return append(from.File(named, at.like.Format, landing.Stretch{Text: lead + s.Text, Start: len(lead) + s.Start, End: len(lead) + s.End}), replacing...)
				}})
			}
		}
	}
}

// formatsOf has each format that text may be read in, where it is written to one of dests. isRun says that a task runs that file.
func formatsOf(text string, dests []string, template string, isRun bool) (formats []landing.Format) {
	if isRun && !strings.HasPrefix(text, "#!") {
		formats = append(formats, landing.Shell)
	}
	for _, dest := range dests {
		format := landing.FormatOf(text, dest, template)
		if format == landing.NoFormat && landing.IsJSONMap(text) {
			format = landing.JSON
		}
		if !slices.Contains(formats, format) {
			formats = append(formats, format)
		}
	}
	return formats
}

// inLookup records the landings in what a lookup is given. One that the gate answers itself hands its text on.
func (l *landings) inLookup(call vars.Lookup) {
	plugin := catalogue.Lookup(call.Plugin.Text)
	if plugin.Is(catalogue.Evaluated) || plugin.Is(catalogue.NamesVariable) {
		return
	}
	at := spot{site: call.Site, reading: call.Reading, like: Landing{Module: "lookup", Parameter: plugin.Name, Subject: "lookup('" + plugin.Name + "')"}}
	if len(call.Plugin.Marks.Flowing()) > 0 {
		at.like.Parameter, at.like.Subject = "", "lookup"
	}
	if at.like.Meaning = catalogue.NoMeaning; !plugin.Is(catalogue.ByName) {
		l.inValue(at, value.NewMap(call.Options), "", false)
	}
	switch {
	case plugin.Is(catalogue.RunsTerms):
		at.like.Meaning = catalogue.Script
	case plugin.Is(catalogue.Fetches):
		at.like.Meaning = catalogue.Address
	case plugin.Is(catalogue.OpensFiles):
		at.like.Meaning = catalogue.LocalFile
	}
	for _, term := range call.Terms {
		l.inValue(at, term, "", at.like.Meaning != catalogue.NoMeaning)
	}
}

// inChoices records the conditions, files, hosts and connections that an override picks.
func (l *landings) inChoices() {
	choose := func(site vars.Site, reading *vars.Reading, meaning catalogue.Meaning, marks value.Marks) {
		l.inChoice(spot{site: site, reading: reading, like: Landing{LandingKind: LandingKind{Meaning: meaning}, Subject: reading.Name}}, marks)
	}
	for _, made := range l.plan.Decisions {
		meaning := catalogue.Include
		if kind := made.Guard.Kind; kind == vars.Testing || kind == vars.Failing || kind == vars.Omitting {
			meaning = Condition
		}
		choose(made.Site, made.Guard.Reading, meaning, made.Guard.Marks)
	}
	for _, play := range l.plan.Plays {
		choose(play.Site, play.Pattern, catalogue.Target, play.Pattern.Value.AllMarks())
	}
	for _, c := range l.plan.Connections {
		choose(c.Site, c.Reading, catalogue.Connection, c.Reading.Value.AllMarks().Where(isChoice))
	}
}

// supplierOf knows the hosts and groups of a plan's inventory, as it was before any task added to it.
func supplierOf(p *plan.Plan) landing.Supplier {
	given := p.Resolver.Given
	addresses := sync.OnceValue(func() map[string]bool {
		all := map[string]bool{}
		for _, play := range p.Plays {
			for definition := range given.Vars(play.Play.Dir).ActiveDefinitions() {
				all[definition.Value.Text] = all[definition.Value.Text] || definition.Name == "ansible_host"
			}
		}
		return all
	})
	scripts := &repoScripts{plan: p}
	users := &fileUsers{scripts: sync.OnceValue(func() []string { return append(writtenCommands(p), scripts.sent()...) })}
	return landing.Supplier{
		IsProtection:     isProtectiveFile,
		ScriptsAt:        scripts.named,
		ScriptsStartedBy: scripts.startedBy,
		IsRun:            users.run,
		ScriptsNaming:    users.naming,
		IsHost: func(name string) bool {
			_, listed := given.Find(name)
			return listed || vars.IsLoopback(name) || name != "" && addresses()[name]
		},
		IsGroup: func(name string) bool { return given.Group(name) != nil },
	}
}
