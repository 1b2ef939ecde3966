package gate_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/testrepo"
)

var (
	oraclePlays = flag.Int("oracle.plays", 60, "how many random plays the soundness oracle runs with Ansible")
	oracleSeed  = flag.Uint64("oracle.seed", 1, "the seed of its first play")
)

const (
	marker = "xmarkerx"
	// playsPerRun share one start of Ansible, and one gathering of facts.
	playsPerRun = 20
)

// Wherever real Ansible carries the marker, the plan must show the override, or a gap that may hide it.
func TestOracle(t *testing.T) {
	if _, err := exec.LookPath("ansible-playbook"); err != nil {
		t.Skip("ansible-playbook is not on PATH, so plans are not compared with real runs")
	}
	var tally oracleTally
	t.Run("plays", func(t *testing.T) {
		for first := 0; first < *oraclePlays; first += playsPerRun {
			seed := *oracleSeed + uint64(first)
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				compareWithAnsible(t, seed, min(playsPerRun, *oraclePlays-first), &tally)
			})
		}
	})
	arrived := tally.arrived.Load()
	t.Logf("%d plays, the marker arrived in %d, and only a gap showed it in %d", *oraclePlays, arrived, tally.byGap.Load())
	if arrived < int64(*oraclePlays)*3/4 {
		t.Error("too few plays carry the marker to show anything")
	}
}

type oracleTally struct{ arrived, byGap atomic.Int64 }

func compareWithAnsible(t *testing.T, seed uint64, count int, tally *oracleTally) {
	dir := t.TempDir()
	var plays []*randomPlay
	args := []string{"-i", "hosts.ini", "-e", "v=" + marker}
	for i := range count {
		plays = append(plays, newRandomPlay(seed+uint64(i), "debug: {msg: %s}"))
		testrepo.Write(t, dir, plays[i].archive())
		args = append(args, plays[i].playbook())
	}
	output := runAnsible(t, dir, args)
	for _, play := range plays {
		arrivals := arrivalsIn(output, play.sink)
		if len(arrivals) == 0 {
			continue
		}
		tally.arrived.Add(1)
		p, err := gate.PlanOfCheck(t.Context(), play.command(dir, marker))
		if err != nil {
			t.Errorf("%v in\n%s", err, play.archive())
			continue
		}
		missed := slices.DeleteFunc(arrivals, func(host string) bool { return showsOverride(p, play.sink, host) })
		if len(missed) > 0 && slices.ContainsFunc(p.Gaps, func(gap value.Gap) bool { return gap.HidesTasks }) {
			tally.byGap.Add(1)
		} else if len(missed) > 0 {
			t.Errorf("by %s the marker reaches %v, and the plan does not show it:\n%s", play.hops, missed, play.archive())
		}
	}
}

func runAnsible(t *testing.T, dir string, args []string) string {
	ansible := exec.CommandContext(t.Context(), "ansible-playbook", append([]string{"--connection", "local"}, args...)...)
	ansible.Dir, ansible.Env = dir, []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "LC_ALL=C.UTF-8", "ANSIBLE_GATHERING=smart", "ANSIBLE_PIPELINING=1",
		"ANSIBLE_PYTHON_INTERPRETER=auto_silent", "ORACLE_WORD=" + systemName(),
	}
	output, err := ansible.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output[max(0, len(output)-3000):])
	}
	return string(output)
}

var hostLine = regexp.MustCompile(`^(?:ok|changed): \[(\w+)`)

// arrivalsIn names the hosts whose message at the sink holds the marker.
func arrivalsIn(output, sink string) (hosts []string) {
	host := ""
	for line := range strings.Lines(output) {
		if match := hostLine.FindStringSubmatch(line); match != nil {
			host = match[1]
		}
		if strings.Contains(line, `"msg": "`+sink+" ") && strings.Contains(strings.ToLower(line), marker) && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

func showsOverride(p *plan.Plan, sink, host string) bool {
	id, _ := p.Inventory.Find(host)
	return slices.ContainsFunc(p.Steps, func(step *plan.Step) bool {
		return step.Task.Name == sink && step.Hosts().Has(id) && slices.Contains(step.Marks().Overrides().Names(), "v")
	})
}

func TestThePrunedWalkFindsWhatTheFullOneDoes(t *testing.T) {
	denied := 0
	const plays = 300
	for seed := range uint64(plays) {
		dir, play := t.TempDir(), newRandomPlay(seed, "shell: %s")
		testrepo.Write(t, dir, play.archive())
		options := play.command(dir, "a; b")
		full, err := gate.CheckInFull(t.Context(), options)
		if err != nil {
			t.Fatalf("%v in\n%s", err, play.archive())
		}
		if pruned := mustCheck(t, options); !reflect.DeepEqual(pruned.Findings, full.Findings) {
			t.Errorf("pruned %+v\nfull %+v\n%s", pruned.Findings, full.Findings, play.archive())
		}
		if full.Verdict == gate.Deny {
			denied++
		}
	}
	if denied < plays*9/10 {
		t.Errorf("only %d of %d plays are denied", denied, plays)
	}
}
