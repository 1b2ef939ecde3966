package flow

import (
	"cmp"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/resolve"
	"github.com/vargate/vargate/gate/internal/source"
)

// landing is one origin arriving in one sink, for one class of hosts.
type landing struct {
	mark    value.Mark
	sink    facts.Sink
	effect  facts.Effect
	subject string
	reading *resolve.Reading
	task    *playbook.Task
	class   *resolve.Class
	// hosts, if set, takes the place of the class.
	hosts *resolve.HostSet
	// factClass, if set, is what the fact is used as, in place of its own class.
	factClass string
	// question, if set, is for the baseline. The landing stands only if the answer differs.
	question *question
}

// sinkReader evaluates one sink, in this walk or the baseline. It returns nil if the sink is not there.
type sinkReader func(*resolve.Scope) *resolve.Reading

func argument(names ...string) sinkReader {
	return func(s *resolve.Scope) *resolve.Reading { return s.Arg(names...) }
}

// land records a landing for each origin among marks. like gives the rest of it.
func (t *tracer) land(s *resolve.Scope, marks value.Marks, like landing) {
	like.task, like.class = s.Task, s.Class()
	seen := map[string]bool{}
	for _, mark := range marks {
		if !seen[mark.Origin.Name] {
			seen[mark.Origin.Name] = true
			one := like
			one.mark = mark
			t.landings = append(t.landings, &one)
		}
	}
}

func overridesIn(v *value.Value) value.Marks { return v.AllMarks().From(value.FromOverride) }

// changes records that overrides' text is in a sink, if the baseline has something else there.
func (t *tracer) changes(s *resolve.Scope, sink facts.Sink, subject string, read sinkReader) {
	if reading := read(s); reading != nil {
		t.land(s, overridesIn(reading.Value).Flowing(), landing{
			sink: sink, effect: facts.Changes, subject: subject, reading: reading, question: ask(s, momentOf(s), subject, read, reading),
		})
	}
}

// cause is what makes landings one finding.
type cause struct {
	kind     value.OriginKind
	name     string
	sink     facts.Sink
	effect   facts.Effect
	choice   bool
	password bool
	// readAt is where a fact is read. Each such place is a mistake of its own.
	readAt source.Place
}

type gathered struct {
	flow   facts.Flow
	hosts  []*resolve.HostSet
	places map[source.Place]bool
}

func (t *tracer) causes() []facts.Flow {
	byCause := map[cause]*gathered{}
	var order []*gathered
	for _, l := range t.landings {
		if l.sink == facts.Connection && names.Class(l.subject) == names.Ansible && t.isReposOwn(l.subject) {
			continue
		}
		key := l.cause()
		all := byCause[key]
		if all == nil {
			all = &gathered{flow: l.flow(key), places: map[source.Place]bool{}}
			byCause[key], order = all, append(order, all)
		}
		all.hosts = append(all.hosts, cmp.Or(l.hosts, l.class.Hosts()))
		place := l.place()
		if all.places[place] = true; !slices.Contains(all.flow.Files, place.File) {
			all.flow.Files = append(all.flow.Files, place.File)
		}
	}
	flows := make([]facts.Flow, len(order))
	for i, all := range order {
		flows[i] = all.flow
		flows[i].Hosts, flows[i].Places = resolve.Union(all.hosts...).Len(), len(all.places)
	}
	return flows
}

// isReposOwn is true of a name with Ansible's prefix that the repo's own tasks or templates read.
func (t *tracer) isReposOwn(name string) bool { return len(t.Run.Uses(name)) > 0 }

func (l *landing) place() source.Place {
	if l.reading.Pos.FileName() == "" && l.task != nil {
		return source.PlaceOf(l.task.Pos)
	}
	return source.PlaceOf(l.reading.Pos)
}

func (l *landing) cause() cause {
	origin := l.mark.Origin
	key := cause{
		kind: origin.Kind, name: origin.Name, sink: l.sink, effect: l.effect, choice: l.mark.Via == value.Choice,
		password: l.sink == facts.Connection && names.Class(l.subject) == names.LoginPassword,
	}
	if origin.Kind != value.FromOverride {
		readings := trail(l.reading, origin)
		for _, reading := range slices.Backward(readings) {
			if key.readAt = source.PlaceOf(reading.Pos); key.readAt.File != "" {
				break
			}
		}
	}
	return key
}

var originNames = map[value.OriginKind]string{value.FromOverride: "override", value.FromFact: "fact", value.FromResult: "result"}

func (l *landing) flow(key cause) facts.Flow {
	flow := facts.Flow{
		Place: l.place(), From: originNames[key.kind], Name: key.name, Via: "text", Sink: l.sink, Effect: l.effect,
		Subject: secret.Redact(l.subject), LoginPassword: key.password, Path: pathTo(l.reading, l.mark.Origin, l.task),
	}
	if key.choice {
		flow.Via = "choice"
	}
	if key.kind == value.FromFact {
		flow.FactClass = cmp.Or(l.factClass, factClass(key.name))
	}
	return flow
}

// factClass counts a fact that Ansible does not gather itself, such as a module's own, as the platform's.
func factClass(name string) string {
	if name == "ansible_facts" {
		return names.Platform
	}
	return cmp.Or(names.FactClass(name), names.Platform)
}
