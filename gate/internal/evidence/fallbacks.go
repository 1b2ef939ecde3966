package evidence

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/source"
)

// fallbacks are the addresses and paths that the run without overrides has at one place, by the name that each stands under.
// Where the repo does not define an override, as in "host | default('db.example.net')", only these show what it replaces.
type fallbacks map[string][]string

// fallbacksAt takes them from a sample of the hosts and turns.
func (other *otherPlan) fallbacksAt(q *question) fallbacks {
	all := other.answersTo(q)
	if all.fallbacks != nil {
		return all.fallbacks
	}
	all.fallbacks = fallbacks{}
	for _, one := range all.inOrder[:min(len(all.inOrder), source.SampledClasses.Max)] {
		eachScalar(one.value, "", func(scalar *value.Value, key string, _ bool) {
			for name, word := range landing.AddressesAndPaths(spelling(scalar)) {
				if name = key + " " + name; len(all.fallbacks[name]) < source.SampledClasses.Max && !slices.Contains(all.fallbacks[name], word) {
					all.fallbacks[name] = append(all.fallbacks[name], word)
				}
			}
		})
	}
	return all.fallbacks
}

// displacedBy says what kinds a stretch has taken the place of: those under its name that the reading no longer has.
func (all fallbacks) displacedBy(at spot, stretch landing.Stretch) (was replacedKinds) {
	words := all[at.key+" "+stretch.Name()]
	if len(words) == 0 {
		return was
	}
	now := strings.Join(spellings(at.reading), "\n")
	for _, word := range words {
		if !strings.Contains(now, word) {
			was.note(stretch.InPlaceOf(word))
		}
	}
	return was
}
