package gate_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/internal/testrepo"
)

var diffPlays = flag.Int("diff.plays", 60, "how many random plays are edited and compared")

// A file that only one version has makes a diff work out everything.
func TestADiffOfWhatAnEditReachesIsTheWholeDiff(t *testing.T) {
	edits := [][2]string{{`"{{ `, `"e{{ `}, {"word", "other"}, {"'w", "'x"}, {"when: ", "tags: never, ignore_errors: "}, {"set_fact", "debug"}, {"{{", "{{ 1 }}{{"}}
	changed := 0
	for seed := range uint64(*diffPlays) {
		dir, play := t.TempDir(), newRandomPlay(seed, "shell: %s", "2.20")
		before := play.archive() + "-- group_vars/all.yml --\nv: word\n"
		testrepo.Write(t, dir, before)
		commitAll(t, dir)
		after := before
		for after == before {
			lines, edit := strings.Split(before, "\n"), edits[play.IntN(len(edits))]
			at := play.IntN(len(lines))
			lines[at] = strings.Replace(lines[at], edit[0], edit[1], 1)
			after = strings.Join(lines, "\n")
		}
		testrepo.Write(t, dir, after)
		options := gate.Options{Dir: dir, Env: map[string]string{"PATH": os.Getenv("PATH")}, Args: []string{"-i", "hosts.ini", play.playbook()}}
		reached, err := gate.Diff(t.Context(), options, "HEAD")
		testrepo.Write(t, dir, "-- new.txt --\n")
		whole, wholeErr := gate.Diff(t.Context(), options, "HEAD")
		if (err == nil) != (wholeErr == nil) || err == nil && !slices.Equal(knownChanges(reached, whole), knownChanges(whole, whole)) {
			t.Errorf("by %q:\n%s %v\n%s %v\n%s", play.hops, asJSON(reached), err, asJSON(whole), wholeErr, diff.Diff("", []byte(before), "", []byte(after)))
		} else if err == nil && len(whole.Changes.Changes) > 0 {
			changed++
		}
	}
	if changed < *diffPlays/3 {
		t.Errorf("only %d edits change a task", changed)
	}
}

// knownChanges leaves out a change that only a run can tell, and that whole lacks: following an edit shows more of those.
func knownChanges(result, whole *gate.Result) (all []string) {
	for _, change := range result.Changes.Changes {
		inWhole := slices.ContainsFunc(whole.Changes.Changes, func(other gate.Change) bool { return other.Task == change.Task })
		for _, host := range result.HostSets[change.HostSet] {
			if inWhole || !change.Unknown {
				all = append(all, fmt.Sprint(change.Kind, change.Task, host))
			}
		}
	}
	for _, variable := range result.Variables {
		all = append(all, fmt.Sprint(variable.Name, result.HostSets[variable.HostSet]))
	}
	return append(slices.Compact(slices.Sorted(slices.Values(all))), rulesOf(result))
}
