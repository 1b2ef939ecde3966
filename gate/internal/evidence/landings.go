package evidence

import (
	"cmp"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// Landing is the places of one kind that one override reaches. Its Place is the first of them.
type Landing struct {
	source.Place
	LandingKind
	Name string `json:"name"`
	// Module and Parameter are empty for what is no argument. Subject names the first place in words.
	Module    string `json:"module"`
	Parameter string `json:"parameter"`
	Subject   string `json:"subject"`
	// HandedTo names the command that a script hands the text on to, where the effects come from there.
	HandedTo string `json:"handed_to"`
	// Format is that of the file which the text is written into, if it is known.
	Format landing.Format `json:"format"`
	// Unknown is the value.Cause where the text that arrives could not be worked out.
	Unknown string         `json:"unknown"`
	Hosts   int            `json:"hosts"`
	Places  []source.Place `json:"places"`
	Files   []string       `json:"files"`
	Path    []source.Step  `json:"path"`

	// Reason and Rule come from policies/reasons: why the text may land here, or else the rule that objects unless the key is vetted.
	Reason string `json:"reason"`
	Rule   string `json:"rule"`

	// coinciding has the parts of the override that are not the repo's own, but change nothing at these places.
	coinciding value.Marks
}

// LandingKind is all that a reason for a landing rests on.
type LandingKind struct {
	Meaning catalogue.Meaning `json:"meaning"`
	// Via is "text" where the override's own text arrives, and "choice" where it picks among the repo's values. That has Effects only where it takes something away.
	Via     string           `json:"via"`
	Effects []landing.Effect `json:"effects"`
	// Changes is false where the run has the same there without the override.
	Changes    bool `json:"changes"`
	Protective bool `json:"protective"`
}

// The meanings of places that the catalogue has no word for.
const (
	// Condition decides whether a task runs, or how often.
	Condition catalogue.Meaning = "condition"
	// UnreadPart is a part of the run that could not be read.
	UnreadPart catalogue.Meaning = "unread"
	// UnreadVariables are those of an encrypted file, a dynamic inventory or a plugin.
	UnreadVariables catalogue.Meaning = "unread-variables"
)

// spot is a reading at a place where text can land.
type spot struct {
	site    vars.Site
	reading *vars.Reading
	// like has the module, parameter, subject, format and meaning.
	like Landing
	// takesSwitch says that the place is guarded, and is either on or off.
	takesSwitch bool
	// key is the nearest one above the text, where the reading is a map.
	key string
	// landed is the line of the reading's text that an effect arises in, if that is known.
	landed string
	// switches are the overrides that have a say in the reading of a step by being on or off.
	switches value.Marks
	// commands are handed the reading as their environment, their input or their arguments.
	commands []string
	// These four are nil outside a step.
	earlier   func() lineSet
	versions  func() []lineSet
	removes   func(before string) bool
	fallbacks func() fallbacks
	// changed gives the hosts for which the run would have something else there without the overrides.
	changed func() *inventory.HostSet
}

// landings gathers the landings of one plan.
type landings struct {
	*Trace
	other     *otherPlan
	fallbacks *fallbackFinder
	standings standings
	supplier  landing.Supplier
	// judged has what each text was found to do at a place, since many classes of hosts have the same one there.
	judged map[judgedKey]judgedText
	byKind map[landingKey]*gatheredLanding
	order  []*gatheredLanding
}

// landingKey is the same for the places that one Landing stands for.
type landingKey struct {
	name, module, parameter, unknown, via, effects string
	meaning                                        catalogue.Meaning
	format                                         landing.Format
	changes, protective                            bool
}

type gatheredLanding struct {
	Landing
	hosts []*inventory.HostSet
	seen  map[source.Place]bool
}

// Landings has every place that an override reaches. without is the plan of the run without its overrides,
// and switchedOn that of FallbackComparison. Either may be nil. difference lies between the two runs, and is asked for last.
func (t *Trace) Landings(without, switchedOn *plan.Plan, difference func() Difference) []Landing {
	l := &landings{
		Trace: t, other: index(without), standings: t.standings(), supplier: supplierOf(t.plan),
		judged: map[judgedKey]judgedText{}, byKind: map[landingKey]*gatheredLanding{},
	}
	l.fallbacks = newFallbackFinder(t.plan, l.other, index(switchedOn))
	l.standings.noteRepoWords(t.plan)
	l.standings.noteDefaults(t.plan)
	for step := range t.plan.Described() {
		for _, one := range withEachModule(step) {
			l.inStep(one, plan.PlaceOf(step.Site))
		}
	}
	for _, call := range t.plan.Lookups {
		l.inLookup(call)
	}
	l.inChoices()
	l.inUnread()
	changed := difference()
	l.inLosses(changed)
	l.inNamedChecks(changed)
	all := make([]Landing, len(l.order))
	for i, one := range l.order {
		all[i] = one.Landing
		all[i].Hosts = inventory.Union(one.hosts...).Len()
	}
	return all
}

// inScalar records each stretch of an override in one scalar.
func (l *landings) inScalar(at spot, v *value.Value, j judge) {
	hosts := at.site.Hosts()
	if hosts == nil {
		hosts = l.plan.Hosts()
	}
	for _, one := range l.judgeScalar(at, v, j) {
		like := at.like
		if like.Via, like.Effects, like.HandedTo = "text", one.effects, one.handedTo; one.unsure && v.Missing() != nil {
			like.Unknown = v.Missing().Reason().Cause.String()
		}
		changed := hosts.Without(l.standings.at(one.origin).unchanged)
		if changed != nil && at.changed != nil && len(namedAs(one.origin.Name, unsettledIn(v))) == 0 {
			if changed = changed.Within(at.changed()); changed == nil {
				like.coinciding = value.MarkOf(one.origin)
			}
		}
		like.Changes = changed != nil || hosts == nil
		at.landed = one.landed
		l.add(at, one.origin, like, cmp.Or(changed, hosts))
	}
}

// inChoice records the overrides that only pick what a value is.
func (l *landings) inChoice(at spot, marks value.Marks) {
	like := at.like
	like.Via, like.Changes = "choice", true
	for _, mark := range marks.From(value.FromOverride) {
		l.add(at, mark.Origin, like, at.site.Hosts())
	}
}

func (l *landings) add(at spot, origin *value.Origin, like Landing, hosts *inventory.HostSet) {
	key := landingKey{
		origin.Name, like.Module, like.Parameter, like.Unknown, like.Via, "", like.Meaning, like.Format, like.Changes, like.Protective,
	}
	for _, effect := range like.Effects {
		key.effects += string(effect) + " "
	}
	place := (&arrival{site: at.site, reading: at.reading}).place()
	if l.byKind[key] == nil {
		like.Place, like.Name, like.Subject = place, origin.Name, secret.Redact(like.Subject)
		like.Path = pathTo(at.reading, at.landed, origin, at.site.Task)
		if i := slices.IndexFunc(like.Path, func(step source.Step) bool { return step.File == place.File }); i >= 0 && place.Line == 0 {
			like.Line = like.Path[i].Line
		}
		l.byKind[key] = &gatheredLanding{Landing: like, seen: map[source.Place]bool{}}
		l.order = append(l.order, l.byKind[key])
	}
	all := l.byKind[key]
	all.coinciding = all.coinciding.Union(like.coinciding)
	if all.hosts = append(all.hosts, hosts); !all.seen[place] {
		all.seen[place], all.Places = true, append(all.Places, place)
		if last := len(all.Files) - 1; (last < 0 || all.Files[last] != place.File) && !slices.Contains(all.Files, place.File) {
			all.Files = append(all.Files, place.File)
		}
	}
}
