package flow

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/resolve"
)

// aboutPlatform matches what follows a fact's name where only its presence, or the network around it, is asked about.
var aboutPlatform = lazy.Regexp(`^[\w.\[\]'"]*?(\b(interface|gateway|mtu|type|alias|prefix|netmask|scope)\b|` +
	`(\s*\|\s*(default|d)\([^()]*\))?(\s+is\s+(not\s+)?(un)?defined|\s*\|\s*(length|count)\b))`)

var aboutAddress = lazy.Regexp(`^[\w.\[\]'"]*\b(mac)?address\b`)

// claimOf says what a host claims by a fact, as the templates under reading use it: "ansible_default_ipv6.gateway is defined"
// asks about the platform, and "ansible_eth0.ipv4.address" about identity.
func claimOf(reading *resolve.Reading, origin *value.Origin) string {
	class := factClass(origin.Name)
	if origin.Kind != value.FromFact || origin.Local {
		return names.Platform
	}
	if class != names.Identity && class != names.Platform {
		return class
	}
	mentioned := false
	for _, text := range templatesWith(reading, origin, map[*resolve.Reading]bool{}) {
		if origin.Name == "ansible_facts" {
			if named := classNamedIn(text); named != names.Platform {
				return named
			}
		}
		for _, after := range strings.Split(text, strings.TrimPrefix(origin.Name, "ansible_"))[1:] {
			if mentioned = true; !aboutPlatform().MatchString(after) && (class == names.Identity || aboutAddress().MatchString(after)) {
				return names.Identity
			}
		}
	}
	if mentioned {
		return names.Platform
	}
	return class
}

// templatesWith returns the source of each template under reading that has origin in its value.
func templatesWith(reading *resolve.Reading, origin *value.Origin, seen map[*resolve.Reading]bool) []string {
	if seen[reading] || !slices.ContainsFunc(reading.Value.AllMarks(), func(mark value.Mark) bool { return mark.Origin == origin }) {
		return nil
	}
	seen[reading] = true
	var texts []string
	if !reading.IsVariable() && reading.Written != nil {
		texts = append(texts, reading.Written.Text)
	}
	for _, read := range reading.Reads {
		texts = append(texts, templatesWith(read, origin, seen)...)
	}
	return texts
}

// classNamedIn is for a template that takes all the facts at once, and then picks one by name.
func classNamedIn(text string) string {
	for _, word := range resolve.Identifiers(text) {
		if class := factClass("ansible_" + strings.TrimPrefix(word, "ansible_")); class != names.Platform {
			return class
		}
	}
	return names.Platform
}

// landClaims records each fact among marks that says more than which platform a managed host is.
func (t *tracer) landClaims(s *resolve.Scope, marks value.Marks, like landing) {
	for _, mark := range marks.From(value.FromFact).As(value.Choice) {
		if like.factClass = claimOf(like.reading, mark.Origin); like.factClass != names.Platform {
			t.land(s, value.Marks{mark}, like)
		}
	}
}

func hasClaim(reading *resolve.Reading, marks value.Marks) bool {
	return slices.ContainsFunc(marks, func(mark value.Mark) bool { return claimOf(reading, mark.Origin) != names.Platform })
}
