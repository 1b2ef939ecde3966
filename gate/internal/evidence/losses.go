package evidence

import (
	"cmp"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// ChoosersInProtection names the overrides that pick some text or turn of protective work, or that turn a check off by name.
// A run without just those shows what they take away from work that another override starts.
func (t *Trace) ChoosersInProtection() []string {
	choices := t.checksTurnedOff()
	for step := range t.plan.Described() {
		for _, reading := range slices.Concat(step.Args, step.Omitted, step.Templates) {
			if own := overridesIn(reading.Value).Where(isChoice); len(own) > 0 && t.protects(step) {
				choices = choices.Union(own)
			}
		}
	}
	for _, made := range t.plan.Decisions {
		choices = choices.Union(t.droppingProtectiveTurns(made))
	}
	for _, play := range t.plan.Plays {
		// Without the word that names the hosts, there would be others to compare.
		targets := overridesIn(play.Pattern.Value)
		choices = choices.Where(func(mark value.Mark) bool {
			return isScalarSwitch(mark) || len(namedAs(mark.Origin.Name, targets)) == 0
		})
	}
	return choices.Names()
}

// Difference is what the overrides change in a run.
type Difference struct {
	Changes []*plan.Change
	// OfChoosers are those of ChoosersInProtection alone.
	OfChoosers []*plan.Change
	// CutShort says that a limit ended a comparison, so that Changes may lack anything.
	CutShort bool
}

// inLosses records where an override switches part of a task off, as a condition would the whole:
// it takes a line, an argument or a turn of a loop out of protective work, or a check out of any file.
func (l *landings) inLosses(difference Difference) {
	if difference.CutShort {
		l.inUncompared()
	}
	l.inLostTurns(difference.Changes)
	for step := range l.plan.Described() {
		l.inUnsettled(step)
	}
	for _, change := range difference.Changes {
		if change.Before != nil && change.After != nil {
			l.inChangedStep(change)
		} else if change.Before == nil && !change.OfItem {
			l.inStartedStep(change)
		}
	}
}

// inUncompared blames every choice that could take something away, since nothing shows that it does not.
func (l *landings) inUncompared() {
	blame := func(site vars.Site, reading *vars.Reading, like Landing, choices value.Marks) {
		like.Unknown = value.Cap.String()
		l.addLoss(spot{site: site, reading: reading, like: like}, landing.NotCompared, choices, site.Hosts())
	}
	for step := range l.plan.Described() {
		eachRuleText(step, func(reading *vars.Reading, like Landing) {
			choices := overridesIn(reading.Value).Where(isChoice)
			if like.Protective = len(choices) > 0 && l.protects(step); like.Protective {
				blame(step.Site, reading, like, choices.Where(func(mark value.Mark) bool { return !l.standings.at(mark.Origin).isRepoWord }))
			} else if like.Meaning == catalogue.Content {
				blame(step.Site, reading, like, decidingIn(choices))
			}
		})
	}
	for _, made := range l.plan.Decisions {
		if switches := l.droppingProtectiveTurns(made); len(switches) > 0 {
			blame(made.Site, made.Guard.Reading, Landing{LandingKind: LandingKind{Meaning: Condition, Protective: true}, Subject: quoteTask(made.Task)}, switches)
		} else if made.Guard.Truth == vars.No && made.Task != nil && made.Task.Plugin().Is(catalogue.Steers) {
			// It may keep any variable from being set.
			blame(made.Site, made.Guard.Reading, Landing{LandingKind: LandingKind{Meaning: Condition}, Subject: quoteTask(made.Task)}, made.Guard.Marks.From(value.FromOverride))
		}
	}
}

// eachRuleText visits the arguments and files of a step from which a rule could be lost.
func eachRuleText(step *plan.Step, visit func(*vars.Reading, Landing)) {
	if step.Task == nil {
		return
	}
	for _, arg := range slices.Concat(step.Args, step.Omitted) {
		if like := argumentLanding(step, arg); holdsRules(step, like) {
			visit(arg, like)
		}
	}
	for _, template := range step.Templates {
		visit(template, templateLanding(step))
	}
}

func (l *landings) inChangedStep(change *plan.Change) {
	before, after := change.Before, change.After
	for _, arg := range slices.Concat(after.Args, after.Omitted, leftOutOfMap(before, after)) {
		if like := argumentLanding(after, arg); holdsRules(after, like) {
			l.inLostText(change, before.Arg(arg.Name), arg, like)
		}
	}
	for _, template := range after.Templates {
		l.inLostText(change, readingAt(before.Templates, template.Pos), template, templateLanding(after))
	}
}

// inStartedStep has no earlier text to go by, so it blames each switch in protective work but those that start it.
func (l *landings) inStartedStep(change *plan.Change) {
	step := change.After
	eachRuleText(step, func(reading *vars.Reading, like Landing) {
		switches := overridesIn(reading.Value).Where(func(mark value.Mark) bool {
			starts := func(guard *vars.Guard) bool {
				return slices.ContainsFunc(guard.Marks, func(other value.Mark) bool { return other.Origin == mark.Origin })
			}
			return isChoice(mark) && isScalarSwitch(mark) && !l.repeatsAsText(mark.Origin.Name) && !slices.ContainsFunc(step.Guards, starts)
		})
		if like.Protective = len(switches) > 0 && !namesSoftware(step, like) && l.protects(step); like.Protective {
			l.addLoss(spot{site: step.Site, reading: reading, like: like}, landing.DropsPart, switches, l.hostsNamed(change.Hosts))
		}
	})
}

// leftOutOfMap has the arguments that a template of them all no longer gives, each as empty text with the choices behind the others.
func leftOutOfMap(before, after *plan.Step) (all []*vars.Reading) {
	for _, arg := range before.Args {
		if after.Task.ArgsTemplate != nil && after.Arg(arg.Name) == nil {
			all = append(all, arg.Holding(value.NewString("").With(after.Marks().Where(isChoice))))
		}
	}
	return all
}

func isChoice(mark value.Mark) bool { return mark.Via == value.Choice }

// holdsRules is true of an argument that says what protective work puts in place. A state is judged by the way that it turns.
func holdsRules(step *plan.Step, like Landing) bool {
	if hasProtectiveModule(step.Task) {
		return like.Parameter != "state" && like.Meaning != catalogue.Message
	}
	return like.Meaning.Runs() || namesSoftware(step, like) || like.Parameter == "dest" || like.Parameter == "path" ||
		like.Meaning == catalogue.Content || like.Meaning == catalogue.LocalFile || like.Meaning == catalogue.LocalTemplate
}

func namesSoftware(step *plan.Step, like Landing) bool {
	return takesSoftware(step.Plugin()) && (like.Parameter == "name" || like.Meaning == catalogue.Package)
}

// protects is false of work that turns protection off, since less of that loses nothing.
func (t *Trace) protects(step *plan.Step) bool {
	return t.protective.WorkOf(step) != "" && !weakens(step)
}

func (l *landings) inLostText(change *plan.Change, was, now *vars.Reading, like Landing) {
	choices := overridesIn(now.Value).Where(isChoice)
	listsSoftware := namesSoftware(change.After, like) && now.Value.Kind == value.List
	if listsSoftware {
		choices = choices.Union(now.Value.Marks.From(value.FromOverride))
	}
	if was == nil || len(choices) == 0 {
		return
	}
	step, isFile := change.After, like.Meaning == catalogue.Content
	switches := decidingIn(choices).Where(func(mark value.Mark) bool { return mark.Origin.Scalar != nil || !hasTextIn(now.Value, mark.Origin) })
	if like.Protective = l.protects(change.Before); !like.Protective && (!isFile || len(switches) == 0) {
		return
	}
	hosts := l.hostsNamed(change.Hosts)
	differs := func(mark value.Mark) bool { return l.differs(mark.Origin, hosts) }
	lost := lostFrom(was.Value, now.Value, func(marks value.Marks) bool { return slices.ContainsFunc(marks.Overrides(), differs) })
	if namesSoftware(step, like) {
		// One protective package among many does not make the others so.
		lost = slices.DeleteFunc(lost, func(run []saying) bool {
			return !slices.ContainsFunc(run, func(one saying) bool { return isProtectiveSoftware(one.words) })
		})
	}
	effect := landing.DropsPart
	mustBeGiven := func(mark value.Mark) bool { return l.standings.at(mark.Origin).isUnset && holdsUndefined(was.Value) }
	switch {
	case len(lost) == 0 && like.Protective:
		// What a switch that must be given would write the other way round is not known.
		switches = switches.Where(func(mark value.Mark) bool { return isScalarSwitch(mark) && mustBeGiven(mark) })
	case len(lost) == 0, !like.Protective && !l.losesCheck(step, now, lost):
		return
	case !like.Protective:
		effect = landing.TurnsCheckOff
	case listsSoftware:
		switches = choices
	case isFile || like.Meaning.Runs():
		// A word that finds one of the repo's own keys or files picks a whole setup, and so does one that must be given.
		switches = switches.Union(choices.Where(func(mark value.Mark) bool { return !l.standings.at(mark.Origin).isRepoWord && !mustBeGiven(mark) }))
	}
	if isFile {
		like.Subject = cmp.Or(shownDestination(step), like.Subject)
	}
	l.addLoss(spot{site: step.Site, reading: now, like: like}, effect, switches, hosts)
}

// losesCheck reports whether a line that turns a check on is lost by itself. With the lines beside it, a whole feature has gone.
// One that is only rewritten is judged by its new text.
func (l *landings) losesCheck(step *plan.Step, file *vars.Reading, lost [][]saying) bool {
	dests := append(spellings(step.Arg("dest", "path")), "")[:1]
	format := landing.FormatOf(lost[0][0].line.Text, dests[0], file.Pos.FileName())
	left, _ := acrossVersions(versionsOf(file.Value, nil))
	stays := map[string]bool{}
	for _, one := range left {
		stays[one.name()] = true
	}
	return slices.ContainsFunc(lost, func(run []saying) bool {
		return len(run) == 1 && !stays[run[0].name()] && slices.ContainsFunc(run[0].line.Undone(), func(undone landing.Stretch) bool {
			return slices.Contains(l.supplier.File(dests, format, undone), landing.TurnsCheckOff)
		})
	})
}

func (l *landings) hostsNamed(hosts *plan.Hosts) *inventory.HostSet {
	var ids []inventory.HostID
	for _, name := range hosts.Names {
		if id, listed := l.plan.Inventory.Find(name); listed {
			ids = append(ids, id)
		}
	}
	return inventory.NewHostSet(ids...)
}

func hasTextIn(v *value.Value, origin *value.Origin) bool {
	return len(namedAs(origin.Name, v.AllMarks().Overrides())) > 0
}

func holdsUndefined(v *value.Value) bool {
	missing := v.Missing()
	return missing != nil && missing.Kind == value.Undefined
}
