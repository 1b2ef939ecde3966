package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

func overridesIn(v *value.Value) value.Marks { return v.AllMarks().From(value.FromOverride) }

// arrival is one origin in one sink, for one class of hosts.
type arrival struct {
	Circumstances
	site    vars.Site
	mark    value.Mark
	sink    Sink
	effect  Effect
	subject string
	reading *vars.Reading
	// hosts, if set, takes the place of the site's.
	hosts *inventory.HostSet
	// factClass, if set, is what the fact is used as, in place of its own class.
	factClass string
	// question, if set, asks whether the run would have the same there without the override.
	question *question
	// guard, if set, is the condition by which the override lets that step run.
	guard *vars.Guard
	// isAfterDigest keeps it out of Digested.
	isAfterDigest bool
}

// arrive records an arrival for each origin among marks. like gives the rest of it.
func (t *Trace) arrive(site vars.Site, marks value.Marks, like arrival) {
	like.site = site
	seen := map[string]bool{}
	for _, mark := range marks {
		if !seen[mark.Origin.Name] {
			seen[mark.Origin.Name] = true
			one := like
			one.mark = mark
			t.arrivals = append(t.arrivals, &one)
		}
	}
}

// cause is what makes arrivals one flow.
type cause struct {
	kind          value.OriginKind
	name          string
	sink          Sink
	effect        Effect
	choice        bool
	password      bool
	circumstances string
	// readAt is where a fact is read. Each such place is a mistake of its own.
	readAt source.Place
}

// Flows has one entry for each cause. settings and protection answer the trace's two Comparisons, and are nil where it has none.
func (t *Trace) Flows(settings, protection *plan.Plan) []Flow {
	byCause := map[cause]*gathered{}
	var order []*gathered
	for _, l := range slices.Concat(t.compared(settings), t.switchedOff(protection)) {
		key := l.cause()
		all := byCause[key]
		if all == nil {
			all = &gathered{flow: l.flow(key), places: map[source.Place]bool{}}
			byCause[key], order = all, append(order, all)
		}
		all.hosts = append(all.hosts, cmp.Or(l.hosts, l.site.Hosts()))
		place := l.place()
		if all.places[place] = true; !slices.Contains(all.flow.Files, place.File) {
			all.flow.Files = append(all.flow.Files, place.File)
		}
	}
	flows := make([]Flow, len(order))
	for i, all := range order {
		flows[i] = all.flow
		flows[i].Hosts, flows[i].Places = inventory.Union(all.hosts...).Len(), len(all.places)
	}
	return flows
}

func (l *arrival) place() source.Place {
	if l.reading.Pos.FileName() == "" && l.site.Task != nil {
		return source.PlaceOf(l.site.Task.Pos)
	}
	return source.PlaceOf(l.reading.Pos)
}

func (l *arrival) cause() cause {
	origin := l.mark.Origin
	key := cause{
		kind: origin.Kind, name: origin.Name, sink: l.sink, effect: l.effect, choice: l.mark.Via == value.Choice,
		password: l.sink == Connection && names.Class(l.subject) == names.LoginPassword, circumstances: strings.Join(l.List, " "),
	}
	if origin.Kind != value.FromOverride {
		for _, reading := range slices.Backward(trail(l.reading, "", origin)) {
			if key.readAt = source.PlaceOf(reading.Pos); key.readAt.File != "" {
				break
			}
		}
	}
	return key
}

func (l *arrival) flow(key cause) Flow {
	flow := Flow{
		Place: l.place(), Circumstances: l.Circumstances, From: originNames[key.kind], Name: key.name, Via: "text", Sink: l.sink, Effect: l.effect,
		Subject: secret.Redact(l.subject), LoginPassword: key.password, Path: pathTo(l.reading, "", l.mark.Origin, l.site.Task),
	}
	if key.choice {
		flow.Via = "choice"
	}
	if key.kind == value.FromFact {
		flow.FactClass = cmp.Or(l.factClass, factClass(key.name))
	}
	if missing := l.reading.Value.Missing(); missing != nil {
		flow.Unknown = missing.Reason().Cause.String()
	}
	return flow
}

type gathered struct {
	flow   Flow
	hosts  []*inventory.HostSet
	places map[source.Place]bool
}

var originNames = map[value.OriginKind]string{value.FromOverride: "override", value.FromFact: "fact", value.FromResult: "result"}

// factClass counts a fact that Ansible does not gather itself, such as a module's own, as the platform's.
func factClass(name string) string {
	if name == "ansible_facts" {
		return names.Platform
	}
	return cmp.Or(names.FactClass(name), names.Platform)
}
