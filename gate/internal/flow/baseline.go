package flow

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/resolve"
	"github.com/vargate/vargate/gate/internal/source"
)

// moment is when in a play a sink is read.
type moment uint8

const (
	atTargets moment = iota
	atStart
	atTask
	atEnd
)

func momentOf(s *resolve.Scope) moment {
	if s.Task == nil {
		return atStart
	}
	return atTask
}

// site is a place that both walks pass.
type site struct {
	play   *playbook.Play
	task   *playbook.Task
	moment moment
}

func siteOf(s *resolve.Scope, when moment) site { return site{s.Play(), s.Task, when} }

// question asks what a sink holds without the override.
type question struct {
	site
	sink   string
	read   sinkReader
	actual *value.Value
	// stands, if set, judges the baseline's answers in place of a plain comparison.
	stands func(answers []answer) bool
}

func ask(s *resolve.Scope, when moment, sink string, read sinkReader, actual *resolve.Reading) *question {
	return &question{site: siteOf(s, when), sink: sink, read: read, actual: actual.Value}
}

type answer struct {
	class *resolve.Class
	value *value.Value
}

// inquiry is the questions about one sink at one site, which share their answers.
type inquiry struct {
	read    sinkReader
	answers []answer
	byHost  map[inventory.HostID][]*value.Value
}

// baseline walks the run without some overrides. It goes on where the run would fail without them.
func (t *tracer) baseline(without []string, hooks resolve.Hooks) error {
	walk := resolve.Walk{ExtraVars: value.NewMapping(0), SealedExtraVars: t.Walk.SealedExtraVars, Lenient: true, Wary: true, Hooks: hooks}
	for _, entry := range t.Walk.ExtraVars.Entries() {
		if !slices.Contains(without, entry.Key.Text) {
			walk.ExtraVars.Set(entry.Key, entry.Value)
		}
	}
	_, err := t.Resolver.Run(walk)
	if source.IsLimit(err) {
		return err
	}
	// Any other error leaves questions unanswered, and those count as changes.
	return nil
}

// dropUnchanged removes the landings where the repo alone has the same value.
func (t *tracer) dropUnchanged() error {
	inquiries := map[site]map[string]*inquiry{}
	var suspects []string
	for _, l := range t.landings {
		if q := l.question; q != nil {
			if inquiries[q.site] == nil {
				inquiries[q.site] = map[string]*inquiry{}
			}
			inquiries[q.site][q.sink] = &inquiry{read: q.read}
			suspects = append(suspects, l.mark.Origin.Name)
		}
	}
	if len(suspects) == 0 {
		return nil
	}
	answerAt := func(when moment) func(*resolve.Scope) {
		return func(s *resolve.Scope) {
			for _, asked := range inquiries[siteOf(s, when)] {
				s.Each(func(one *resolve.Scope) {
					if reading := asked.read(one); reading != nil && !isDoubted(one) {
						asked.answers = append(asked.answers, answer{one.Class(), reading.Value})
					}
				})
			}
		}
	}
	err := t.baseline(suspects, resolve.Hooks{
		Targets:   func(s *resolve.Scope, _ *resolve.Reading, _ *resolve.HostSet) { answerAt(atTargets)(s) },
		PlayStart: answerAt(atStart), Task: answerAt(atTask), PlayEnd: answerAt(atEnd),
		Matters: func(s *resolve.Scope) bool { return inquiries[siteOf(s, atTask)] != nil },
	})
	t.landings = slices.DeleteFunc(t.landings, func(l *landing) bool {
		return l.question != nil && !inquiries[l.question.site][l.question.sink].differs(l)
	})
	return err
}

// differs reports whether some host of the landing has, in the baseline, nothing like its value.
func (asked *inquiry) differs(l *landing) bool {
	if l.question.stands != nil {
		return l.question.stands(asked.answers)
	}
	if asked.byHost == nil {
		asked.byHost = map[inventory.HostID][]*value.Value{}
		for _, given := range asked.answers {
			for _, host := range given.class.Hosts().IDs() {
				asked.byHost[host] = append(asked.byHost[host], given.value)
			}
		}
	}
	changed := slices.DeleteFunc(slices.Clone(l.class.Hosts().IDs()), func(host inventory.HostID) bool {
		return slices.ContainsFunc(asked.byHost[host], func(was *value.Value) bool { return alike(was, l.question.actual) })
	})
	l.hosts = resolve.NewHostSet(changed...)
	return len(changed) > 0
}

// alike is true where Ansible would act the same on both, as on the port 22 and the port "22".
// An override's text in a hole could be anything.
func alike(was, now *value.Value) bool {
	return slices.EqualFunc(was.Alternatives(), now.Alternatives(), func(a, b *value.Value) bool {
		if a.Missing() == nil && b.Missing() == nil {
			return a.Str() == b.Str()
		}
		return value.Same(a, b) && !slices.ContainsFunc(b.TextParts(), func(part value.Part) bool {
			return part.Hole && len(part.Marks.From(value.FromOverride).Flowing()) > 0
		})
	})
}

// isDoubted is true of a task that is reached only if something unread changes a condition.
func isDoubted(s *resolve.Scope) bool {
	return slices.ContainsFunc(s.Guards(), func(guard *resolve.Guard) bool { return guard.Doubted })
}
