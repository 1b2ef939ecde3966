package gate_test

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/internal/testrepo"
)

var (
	factPlays = flag.Int("facts.plays", 200, "how many random playbooks are planned with their facts known and unknown")
	factSeed  = flag.Uint64("facts.seed", 1, "the seed of the first")
)

var overrideName = regexp.MustCompile(`\bv\d+\b`)

// Wherever an override is sure to arrive for some facts, a check that does not know the facts must show it.
func TestUnknownFactsAllowForEveryRun(t *testing.T) {
	arrived := 0
	for seed := *factSeed; seed < *factSeed+uint64(*factPlays); seed++ {
		archive := randomPlaybook(seed)
		count, missed, err := missedArrivals(t, archive)
		if arrived += count; err != nil || missed != nil {
			t.Errorf("seed %d: %v; check misses %q of\n%s", seed, err, missed, archive)
		}
	}
	if arrived < *factPlays {
		t.Errorf("an override arrived only %d times in %d playbooks", arrived, *factPlays)
	}
}

func missedArrivals(t *testing.T, archive string) (arrived int, missed []string, err error) {
	with := func(facts string) gate.Options {
		options := command(testrepo.LayOut(t, strings.ReplaceAll(archive, "FACT", facts)))
		options.AnsibleVersion = "2.20"
		for _, name := range overrideName.FindAllString(archive, -1) {
			options.Box += " " + name + "=" + name + ";"
		}
		return options
	}
	actual, err := gate.ExactPlan(with("given"))
	if err != nil {
		return 0, nil, err
	}
	expected, err := gate.PlanOfCheck(t.Context(), with("ansible_local"))
	if err != nil || hidesTasks(expected) {
		return 0, nil, err
	}
	for step := range actual.Described() {
		if step.Task == nil || !strings.HasPrefix(step.Task.Name, "SINK") || !step.Sure() {
			continue
		}
		message := step.Arg("msg")
		if !message.Value.Known() || mayDiffer(message) {
			continue
		}
		for _, name := range message.Value.Marks.Overrides().Names() {
			for _, host := range actual.Inventory.Names(step.Hosts()) {
				if arrived++; !showsOverride(expected, name, step.Task.Name, host) {
					missed = append(missed, name+" in "+step.Task.Name+" on "+host)
				}
			}
		}
	}
	return arrived, missed, nil
}
