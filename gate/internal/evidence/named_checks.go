package evidence

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// What a switch such as db_authentication takes away is in the words of some program, which the gate cannot know.
// The name that the repo gave the switch says it for them.

// turnsNamedCheckOff is true of a switch that the repo calls a check, and that is turned off against the repo's own value.
// So it is of a word such as http in the place of the repo's https.
// isTested says that it is taken for its truth, where even the text "false" is on.
func (t *Trace) turnsNamedCheckOff(origin *value.Origin, isTested bool) bool {
	now := origin.Scalar
	if origin.Kind != value.FromOverride || now == nil {
		return false
	}
	was := t.standings().at(origin).was
	if was.encrypted && says(now.Str(), clearProtocols...) && landing.IsPlain(now.Str()) {
		return true
	}
	switch catalogue.SwitchVariable(origin.Name + "." + origin.Path) {
	case catalogue.Check:
		return was.on && vars.FlagOf(now) == vars.No || was.other && saysOff(now)
	case catalogue.Bypass:
		return (was.off || was.other) && vars.FlagOf(now) == vars.Yes || was.off && isTested && now.Truthy()
	default:
		return false
	}
}

var (
	encryptedProtocols = strings.Fields("https wss ldaps amqps mqtts rediss smtps imaps ftps sftp grpcs ssl tls starttls sasl_ssl")
	clearProtocols     = strings.Fields("http ws ldap amqp mqtt redis smtp imap ftp grpc tcp udp plain plaintext none")
)

func namesEncryptedProtocol(v *value.Value) bool {
	return slices.Contains(encryptedProtocols, strings.ToLower(v.Str()))
}

// checksTurnedOff has the marks of all that may be such switches among the overrides.
func (t *Trace) checksTurnedOff() value.Marks {
	return value.NewMap(t.plan.ExtraVars).AllMarks().Where(func(mark value.Mark) bool { return t.turnsNamedCheckOff(mark.Origin, true) })
}

// inNamedChecks records such a switch at the first work that it changes, unless a place has shown as much.
func (l *landings) inNamedChecks(difference Difference) {
	switches := l.checksTurnedOff().Where(func(mark value.Mark) bool {
		return !slices.ContainsFunc(l.order, func(known *gatheredLanding) bool {
			return known.Name == mark.Origin.Name && known.Changes && slices.Contains(known.Effects, landing.TurnsCheckOff)
		})
	})
	if len(switches) == 0 {
		return
	}
	changed, firstAt := changedWork(difference.OfChoosers), map[*value.Origin]*playbook.Task{}
	blame := func(site vars.Site, reading *vars.Reading, marks value.Marks) {
		if site.Task == nil {
			return
		}
		// What a set_fact or the like does shows only in the tasks after it.
		if steers := site.Task.Plugin().Is(catalogue.Steers); !changed[site.Task] && (!steers || len(changed) == 0) && !difference.CutShort {
			return
		}
		like := Landing{LandingKind: LandingKind{Meaning: Condition, Via: "choice", Changes: true}, Subject: quoteTask(site.Task)}
		like.Effects = []landing.Effect{landing.TurnsCheckOff}
		for _, own := range switches {
			turnsOff := func(mark value.Mark) bool {
				return mark.Origin == own.Origin && l.turnsNamedCheckOff(mark.Origin, isChoice(mark) && !mark.Switch)
			}
			if first := firstAt[own.Origin]; (first == nil || first == site.Task) && slices.ContainsFunc(marks, turnsOff) {
				firstAt[own.Origin] = site.Task
				l.add(spot{site: site, reading: reading}, own.Origin, like, site.Hosts())
			}
		}
	}
	for step := range l.plan.Described() {
		for _, reading := range slices.Concat(step.Args, step.Omitted, step.Keywords, step.Templates) {
			blame(step.Site, reading, reading.Value.AllMarks())
		}
	}
	for _, made := range l.plan.Decisions {
		blame(made.Site, made.Guard.Reading, made.Guard.Marks)
	}
}

// changedWork has the tasks that ask something else of a host, and all that enclose them.
func changedWork(changes []*plan.Change) map[*playbook.Task]bool {
	tasks := map[*playbook.Task]bool{}
	for _, change := range changes {
		for _, step := range []*plan.Step{change.Before, change.After} {
			if step != nil && step.Task != nil && !step.Plugin().Is(catalogue.Bookkeeping) {
				for _, task := range append(step.Enclosing(), step.Task) {
					tasks[task] = true
				}
			}
		}
	}
	return tasks
}
