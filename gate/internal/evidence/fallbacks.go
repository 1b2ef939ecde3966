package evidence

import (
	"slices"
	"strings"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/plan"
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

// locationsAt has the locations of each value that a host has at a question's place, once for each turn that has it.
func (other *otherPlan) locationsAt(q *question) map[inventory.HostID][]*locations {
	all := other.answersTo(q)
	if all.locations != nil {
		return all.locations
	}
	all.locations = map[inventory.HostID][]*locations{}
	for _, one := range all.inOrder {
		if own := locationsIn(one.value); len(own) > 0 {
			byTurn := map[int][]*inventory.HostSet{}
			for _, step := range one.steps {
				byTurn[step.Turn] = append(byTurn[step.Turn], step.Hosts())
			}
			for _, hosts := range byTurn {
				for _, host := range inventory.Union(hosts...).IDs() {
					all.locations[host] = append(all.locations[host], &own)
				}
			}
		}
	}
	return all.locations
}

// fallbackFinder sets a plan against those without some overrides.
type fallbackFinder struct {
	own    func() *otherPlan
	others []*otherPlan
	found  map[fallbacksKey]fallbacks
}

type fallbacksKey struct {
	place *answers
	hosts *inventory.HostSet
	// doubted is a step that own leaves out.
	doubted *plan.Step
}

func newFallbackFinder(own *plan.Plan, others ...*otherPlan) *fallbackFinder {
	return &fallbackFinder{sync.OnceValue(func() *otherPlan { return index(own) }), others, map[fallbacksKey]fallbacks{}}
}

// at takes together all the turns that a host has at a question's place, since those of two plans need not pair up.
func (f *fallbackFinder) at(q *question) fallbacks {
	if !slices.ContainsFunc(f.others, func(other *otherPlan) bool { return len(other.locationsAt(q)) > 0 }) {
		return nil
	}
	key, doubted := fallbacksKey{place: f.own().answersTo(q), hosts: q.step.Hosts()}, []*locations{}
	if q.step.Doubted() {
		key.doubted, doubted = q.step, append(doubted, new(locationsIn(q.actual)))
	}
	if f.found[key] != nil {
		return f.found[key]
	}
	lost, own := fallbacks{}, f.own().locationsAt(q)
	for _, other := range f.others {
		var before, now []*locations
		byHost := other.locationsAt(q)
		for _, host := range key.hosts.IDs() {
			if !slices.Equal(byHost[host], before) || !slices.Equal(own[host], now) {
				before, now = byHost[host], own[host]
				lost.addMissing(together(before), together(slices.Concat(now, doubted)))
			}
		}
	}
	f.found[key] = lost
	return lost
}

func together(each []*locations) locations {
	if len(each) == 1 {
		return *each[0]
	}
	all := locations{}
	for _, one := range each {
		for word, labels := range *one {
			all[word] = append(all[word], labels...)
		}
	}
	return all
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

// displacedBy says what a stretch under a key has taken the place of. Where an override is in its name too, that may be any name which is gone.
func (lost fallbacks) displacedBy(key string, stretch landing.Stretch, all []supplied) (was replacedKinds) {
	name, start := stretch.Name()
	isRenamed := slices.ContainsFunc(all, func(one supplied) bool { return one.start < start+len(name) && one.end > start })
	words := slices.Clip(lost[label{key, name}])
	if isRenamed {
		for under, more := range lost {
			if under.key == key && !strings.Contains(stretch.Text, under.name) {
				words = append(words, more...)
			}
		}
	}
	for _, word := range words {
		was.note(stretch.InPlaceOf(word))
	}
	return was
}
