package evidence

import (
	"iter"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/vars"
)

var (
	// networkKeys lead from an address fact to the network around the host, and not to who it is.
	networkKeys = strings.Fields("interface gateway mtu type alias prefix netmask scope")
	// presenceChecks ask only whether a fact is there.
	presenceChecks = strings.Fields("defined undefined length count")
)

// claimOf says what a host claims by a fact, as the templates under reading use it: "ansible_default_ipv6.gateway is defined"
// asks about the platform, and "ansible_eth0.ipv4.address" about identity.
func claimOf(reading *vars.Reading, origin *value.Origin) string {
	class := factClass(origin.Name)
	if origin.Kind != value.FromFact || origin.Local {
		return names.Platform
	}
	if class != names.Identity && class != names.Platform {
		return class
	}
	mentioned := false
	for path := range pathsUnder(reading, origin) {
		if origin.Name == "ansible_facts" {
			// The template takes all the facts at once, and then picks one by name.
			for _, key := range jinja.Identifiers(strings.Join(path.Keys, " ")) {
				if named := factClass(withPrefix(key)); named != names.Platform {
					return named
				}
			}
		}
		if keys, ok := keysAfter(path, origin.Name); ok {
			isAddress := slices.Contains(keys, "address") || slices.Contains(keys, "macaddress")
			if mentioned = true; !isAboutPlatform(keys, path.Applied) && (class == names.Identity || isAddress) {
				return names.Identity
			}
		}
	}
	if mentioned {
		return names.Platform
	}
	return class
}

func withPrefix(fact string) string { return "ansible_" + strings.TrimPrefix(fact, "ansible_") }

// keysAfter returns what follows a fact in a path, if the path has it.
func keysAfter(path jinja.Path, fact string) ([]string, bool) {
	i := slices.IndexFunc(path.Keys, func(key string) bool { return withPrefix(key) == fact })
	return path.Keys[i+1:], i >= 0
}

func isAboutPlatform(keys, applied []string) bool {
	if len(applied) > 0 && (applied[0] == "default" || applied[0] == "d") {
		applied = applied[1:]
	}
	return len(applied) > 0 && slices.Contains(presenceChecks, applied[0]) ||
		slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(networkKeys, key) })
}

// pathsUnder yields the paths of each template under reading that has origin in its value.
func pathsUnder(reading *vars.Reading, origin *value.Origin) iter.Seq[jinja.Path] {
	return func(yield func(jinja.Path) bool) {
		seen := map[*vars.Reading]bool{}
		var stopsIn func(*vars.Reading) bool
		stopsIn = func(reading *vars.Reading) bool {
			if seen[reading] || !reading.Value.HasMark(func(mark value.Mark) bool { return mark.Origin == origin }) {
				return false
			}
			seen[reading] = true
			return reading.Template != nil && slices.ContainsFunc(reading.Template.Paths(), func(path jinja.Path) bool { return !yield(path) }) ||
				slices.ContainsFunc(reading.Reads, stopsIn)
		}
		stopsIn(reading)
	}
}

// claims records each fact among marks that says more than which platform a managed host is.
func (t *Trace) claims(site vars.Site, marks value.Marks, like arrival) {
	for _, mark := range marks.From(value.FromFact).As(value.Choice) {
		if like.factClass = claimOf(like.reading, mark.Origin); like.factClass != names.Platform {
			t.arrive(site, value.Marks{mark}, like)
		}
	}
}

func hasClaim(reading *vars.Reading, marks value.Marks) bool {
	return slices.ContainsFunc(marks, func(mark value.Mark) bool { return claimOf(reading, mark.Origin) != names.Platform })
}
