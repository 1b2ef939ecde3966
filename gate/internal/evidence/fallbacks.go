package evidence

import (
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
)

// fallbacks are the addresses and paths that a reading has lost to the overrides, by what each stood under.
// Where the repo does not define an override, as in "host | default('db.example.net')", only these show what it replaces.
type fallbacks map[label][]string

// label is the key of a map that some text is under, and the name before a word in that text.
type label struct{ key, name string }

// locations are the addresses and paths in a value. Each has a label for every time that it occurs.
type locations map[string][]label

func locationsIn(v *value.Value) locations {
	all := locations{}
	eachScalar(v, "", func(scalar *value.Value, key string, _ bool) {
		for name, word := range landing.AddressesAndPaths(spelling(scalar)) {
			all[word] = append(all[word], label{key, name})
		}
	})
	return all
}

// locationsAt has the locations of each value that a host has at a question's place.
func (other *otherPlan) locationsAt(q *question) map[inventory.HostID][]*locations {
	all := other.answersTo(q)
	if all.locations != nil {
		return all.locations
	}
	all.locations = map[inventory.HostID][]*locations{}
	for _, one := range all.inOrder {
		if own := locationsIn(one.value); len(own) > 0 {
			for _, host := range one.allHosts().IDs() {
				all.locations[host] = append(all.locations[host], &own)
			}
		}
	}
	return all.locations
}

// fallbacksAt sets a question's value against what the same hosts have without the overrides.
func (other *otherPlan) fallbacksAt(q *question) fallbacks {
	byHost := other.locationsAt(q)
	if len(byHost) == 0 {
		return nil
	}
	lost, now, seen := fallbacks{}, locationsIn(q.actual), map[*locations]bool{}
	for _, host := range q.step.Hosts().IDs() {
		for _, before := range byHost[host] {
			if !seen[before] {
				seen[before] = true
				lost.addMissing(*before, now)
			}
		}
	}
	return lost
}

func (lost fallbacks) addMissing(before, now locations) {
	for word, labels := range before {
		if len(now[word]) >= len(labels) {
			continue
		}
		for _, under := range labels {
			lost[under] = append(lost[under], word)
		}
	}
}

// displacedBy says what a stretch under a key has taken the place of.
func (lost fallbacks) displacedBy(key string, stretch landing.Stretch) (was replacedKinds) {
	for _, word := range lost[label{key, stretch.Name()}] {
		was.note(stretch.InPlaceOf(word))
	}
	return was
}
