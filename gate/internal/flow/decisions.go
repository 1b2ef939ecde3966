package flow

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/names"
	"github.com/vargate/vargate/gate/internal/resolve"
	"github.com/vargate/vargate/gate/internal/value"
)

// claims are the marks of facts that say more than which platform a managed host is.
func claims(marks value.Marks) value.Marks {
	return marks.Where(func(mark value.Mark) bool {
		return mark.Origin.Kind == value.FromFact && !mark.Origin.Local && factClass(mark.Origin.Name) != names.Platform
	})
}

// decidingClaims are the claims on which it hangs whether the task runs.
func decidingClaims(guard *resolve.Guard) value.Marks {
	if guard.Truth == resolve.Yes {
		return nil
	}
	if guard.Kind != resolve.Looping {
		return claims(guard.Marks).Where(func(mark value.Mark) bool {
			return factClass(mark.Origin.Name) != names.Identity || claimsIdentity(guard.Reading, mark.Origin, map[*resolve.Reading]bool{})
		})
	}
	// Looping over a host's addresses adapts the work. A list that the host writes or chooses decides it.
	return claims(guard.Reading.Value.AllMarks()).Where(func(mark value.Mark) bool {
		return mark.Via == value.Choice || factClass(mark.Origin.Name) == names.Written
	}).As(value.Choice)
}

// aboutPlatform matches what follows a fact's name where only its presence, or the network around it, is asked about.
var aboutPlatform = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\w.\[\]'"]*?(\b(interface|gateway|mtu|type|alias|prefix|netmask|scope)\b|` +
		`(\s*\|\s*(default|d)\([^()]*\))?(\s+is\s+(not\s+)?(un)?defined|\s*\|\s*(length|count)\b))`)
})

// claimsIdentity is false where every template that reads an identity fact asks only about the platform,
// as "ansible_default_ipv6.gateway is defined" does.
func claimsIdentity(reading *resolve.Reading, origin *value.Origin, seen map[*resolve.Reading]bool) bool {
	carries := func(read *resolve.Reading) bool {
		return slices.ContainsFunc(read.Value.AllMarks(), func(mark value.Mark) bool { return mark.Origin == origin })
	}
	if seen[reading] || !carries(reading) {
		return false
	}
	seen[reading] = true
	if !reading.IsVariable() && reading.Written != nil {
		mentions := strings.Split(reading.Written.Text, strings.TrimPrefix(origin.Name, "ansible_"))[1:]
		if slices.ContainsFunc(mentions, func(after string) bool { return !aboutPlatform().MatchString(after) }) {
			return true
		}
		if len(mentions) > 0 {
			return slices.ContainsFunc(reading.Reads, func(read *resolve.Reading) bool {
				return read.Name != origin.Name && claimsIdentity(read, origin, seen)
			})
		}
	}
	// A reading that has the fact from none of its reads is the fact itself.
	return !slices.ContainsFunc(reading.Reads, carries) ||
		slices.ContainsFunc(reading.Reads, func(read *resolve.Reading) bool { return claimsIdentity(read, origin, seen) })
}

// factDecisions records each fact that decides whether the task protects a host or hands it a secret.
func (t *tracer) factDecisions(s *resolve.Scope) {
	if isDoubted(s) || resolve.IsBookkeeping(s.Task.Module) {
		return
	}
	guarded := slices.ContainsFunc(s.Guards(), func(guard *resolve.Guard) bool { return len(decidingClaims(guard)) > 0 })
	like := landing{sink: facts.Protection, effect: facts.Decides}
	if guarded {
		like.subject = t.Protective.Work(s)
	}
	if like.subject == "" {
		like.sink, like.subject = facts.SecretDelivery, quoteTask(s.Task)
		if s.RunsOnControlNode() || !t.deliversSecret(s, guarded, like) {
			return
		}
	}
	for _, guard := range s.Guards() {
		like.reading = guard.Reading
		t.land(s, decidingClaims(guard), like)
	}
}

// deliversSecret reports whether the task sends the host a secret. It also records each fact that picks which one.
func (t *tracer) deliversSecret(s *resolve.Scope, guarded bool, like landing) bool {
	delivers := false
	for _, arg := range s.Args() {
		arg.Value.Walk(func(leaf *value.Value) {
			delivers = delivers || leaf.Marks.Secret()
			if picksSecret(leaf) {
				like.reading = arg
				t.land(s, claims(leaf.Marks).Where(func(mark value.Mark) bool { return mark.Via == value.Choice }), like)
			}
		})
	}
	return guarded && (delivers || slices.ContainsFunc(s.Templates(), func(rendered *resolve.Reading) bool { return rendered.Value.Marks.Secret() }))
}

// picksSecret is true of a value that is one secret or another, as keys[ansible_hostname] is.
func picksSecret(v *value.Value) bool {
	secrets := map[*value.Origin]bool{}
	common := map[*value.Origin]int{}
	for _, one := range v.Alternatives() {
		for _, mark := range one.AllMarks().Flowing() {
			if mark.Origin.Secret {
				secrets[mark.Origin] = true
				common[mark.Origin]++
			}
		}
	}
	for origin := range secrets {
		if common[origin] < len(v.Alternatives()) {
			return true
		}
	}
	return false
}
