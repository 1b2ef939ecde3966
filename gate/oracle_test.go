package gate_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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
	"github.com/vargate/vargate/gate/internal/vars"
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

// Wherever real Ansible carries the marker, the plan of a check must show the override, or a gap that may hide it.
// What plan and explain say is sure, of a value or of who reaches a task, must be so.
func TestOracle(t *testing.T) {
	for version, program := range map[string]string{"2.20": "ansible-playbook", "2.16": os.Getenv("VARGATE_ANSIBLE_2_16") + "/ansible-playbook"} {
		t.Run(version, func(t *testing.T) {
			program, err := exec.LookPath(program)
			if err != nil {
				t.Skip("this ansible-playbook is not on PATH, or for 2.16 in VARGATE_ANSIBLE_2_16, so plans are not compared with its runs")
			}
			o := &oracle{version: version, program: program}
			t.Run("plays", func(t *testing.T) {
				for first := 0; first < *oraclePlays; first += playsPerRun {
					seed := *oracleSeed + uint64(first)
					t.Run(fmt.Sprint(seed), func(t *testing.T) {
						t.Parallel()
						o.compare(t, seed, min(playsPerRun, *oraclePlays-first))
					})
				}
			})
			t.Logf("%d plays, %d agreed; the marker arrived in %d, and only a gap showed it in %d; %d values were known",
				*oraclePlays, o.agreed.Load(), o.arrived.Load(), o.byGap.Load(), o.known.Load())
			if o.arrived.Load() < int64(*oraclePlays)*2/3 || o.known.Load() < int64(*oraclePlays)/4 {
				t.Error("too few plays carry the marker, or have a known value, to show anything")
			}
		})
	}
}

type oracle struct {
	version, program              string
	agreed, arrived, byGap, known atomic.Int64
}

func (o *oracle) compare(t *testing.T, seed uint64, count int) {
	dir := t.TempDir()
	var plays []*randomPlay
	args := []string{"-i", "hosts.ini", "-e", "v=" + marker}
	for i := range count {
		plays = append(plays, newRandomPlay(seed+uint64(i), "debug: {msg: %s}", o.version))
		testrepo.Write(t, dir, plays[i].archive())
		args = append(args, plays[i].playbook())
	}
	output := runAnsible(t, o.program, dir, args)
	for _, play := range plays {
		options, printed := play.command(dir, marker), messagesIn(output, play.sink)
		options.AnsibleVersion = o.version
		if faults := slices.Concat(o.blindSpots(t, options, play.sink, printed), o.wrongSteps(options, play.sink, printed), wrongAnswers(t, options, play.sink, printed)); len(faults) > 0 {
			t.Errorf("by %q: %s\nAnsible printed %q for\n%s", play.hops, strings.Join(faults, "; "), printed, play.archive())
		} else {
			o.agreed.Add(1)
		}
	}
}

func (o *oracle) blindSpots(t *testing.T, options gate.Options, sink string, printed map[string][]string) (faults []string) {
	p, err := gate.PlanOfCheck(t.Context(), options)
	if err != nil {
		return []string{err.Error()}
	}
	arrived := false
	for host, messages := range printed {
		if strings.Contains(strings.ToLower(strings.Join(messages, " ")), marker) {
			if arrived = true; !showsOverride(p, "v", sink, host) {
				faults = append(faults, "check misses the override on "+host)
			}
		}
	}
	if arrived {
		o.arrived.Add(1)
	}
	if len(faults) > 0 && hidesTasks(p) {
		o.byGap.Add(1)
		return nil
	}
	return faults
}

func hidesTasks(p *plan.Plan) bool {
	return slices.ContainsFunc(p.Gaps, func(gap value.Gap) bool { return gap.HidesTasks })
}

// mayDiffer is true of a value that plan shows with a doubt.
func mayDiffer(message *vars.Reading) bool {
	return message.InDoubt() || message.Value.HangsOnSetOrder()
}

func (o *oracle) wrongSteps(options gate.Options, sink string, printed map[string][]string) (faults []string) {
	p, err := gate.ExactPlan(options)
	if err != nil {
		return []string{err.Error()}
	}
	planned, known := map[string][]*vars.Reading{}, false
	for step := range p.Described() {
		if step.Task == nil || step.Task.Name != sink {
			continue
		}
		for _, host := range p.Inventory.Names(step.Hosts()) {
			message := step.Arg("msg")
			isKnown := message.Value.Known() && !mayDiffer(message)
			planned[host], known = append(planned[host], message), known || isKnown
			if step.Sure() && (len(printed[host]) == 0 || isKnown && !slices.Contains(printed[host], message.Value.Str())) {
				faults = append(faults, fmt.Sprintf("plan is sure of %s on %s", message.Value, host))
			}
		}
	}
	for host, messages := range printed {
		for _, text := range messages {
			fits := func(message *vars.Reading) bool {
				return message.Value.Kind == value.Unknown || mayDiffer(message) || message.Value.Str() == text
			}
			if !slices.ContainsFunc(planned[host], fits) && !hidesTasks(p) {
				faults = append(faults, fmt.Sprintf("plan lacks %q on %s", text, host))
			}
		}
	}
	if known {
		o.known.Add(1)
	}
	return faults
}

func wrongAnswers(t *testing.T, options gate.Options, sink string, printed map[string][]string) (faults []string) {
	// A long run of markers can look like a secret.
	explanation, err := gate.Explain(t.Context(), options, gate.Query{Names: []string{"shown"}, Task: sink, ShowSecrets: true})
	if err != nil && len(printed) == 0 && strings.Contains(err.Error(), "no task named") {
		// No host comes to the include that holds it.
		return nil
	} else if err != nil {
		return []string{"explain: " + err.Error()}
	}
	sure := slices.DeleteFunc(slices.Clone(explanation.Hosts), func(host string) bool {
		return slices.ContainsFunc(explanation.Unsure, func(some gate.Unsure) bool { return slices.Contains(some.Hosts, host) })
	})
	for _, host := range []string{"w1", "w2", "w3"} {
		if reached := len(printed[host]) > 0; reached && !slices.Contains(explanation.Hosts, host) && len(explanation.Unresolved) == 0 || !reached && slices.Contains(sure, host) {
			faults = append(faults, "explain is wrong on whether "+host+" reaches the task")
		}
	}
	for _, variable := range explanation.Variables {
		for _, answer := range variable.Answers {
			var text string
			for _, host := range answer.Hosts {
				if json.Unmarshal(answer.Value, &text) == nil && len(printed[host]) > 0 && !slices.Contains(printed[host], text) {
					faults = append(faults, fmt.Sprintf("explain gives %q on %s", text, host))
				}
			}
		}
	}
	return faults
}

func runAnsible(t *testing.T, program, dir string, args []string) string {
	ansible := exec.CommandContext(t.Context(), program, append([]string{"--connection", "local"}, args...)...)
	ansible.Dir, ansible.Env = dir, []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "LC_ALL=C.UTF-8", "ANSIBLE_GATHERING=smart", "ANSIBLE_PIPELINING=1",
		"ANSIBLE_PYTHON_INTERPRETER=" + filepath.Dir(program) + "/python3", "ORACLE_WORD=" + systemName(),
	}
	output, err := ansible.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output[max(0, bytes.LastIndex(output, []byte("\nTASK ["))):])
	}
	return string(output)
}

var hostLine = regexp.MustCompile(`^(?:ok|changed): \[(\w+)`)

// messagesIn has what each host printed at the sink.
func messagesIn(output, sink string) map[string][]string {
	messages, host := map[string][]string{}, ""
	for line := range strings.Lines(output) {
		if match := hostLine.FindStringSubmatch(line); match != nil {
			host = match[1]
		}
		var text string
		if quoted, is := strings.CutPrefix(line, `    "msg": `); is && json.Unmarshal([]byte(quoted), &text) == nil && strings.HasPrefix(text, sink+" ") {
			messages[host] = append(messages[host], text)
		}
	}
	return messages
}

func showsOverride(p *plan.Plan, name, sink, host string) bool {
	id, _ := p.Inventory.Find(host)
	return slices.ContainsFunc(p.Steps, func(step *plan.Step) bool {
		return step.Task.Name == sink && step.Hosts().Has(id) && slices.Contains(step.Marks().Overrides().Names(), name)
	})
}

func TestThePrunedWalkFindsWhatTheFullOneDoes(t *testing.T) {
	denied := 0
	const plays = 300
	for seed := range uint64(plays) {
		dir, play := t.TempDir(), newRandomPlay(seed, "shell: %s", "2.20")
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
	if denied < plays*3/4 {
		t.Errorf("only %d of %d plays are denied", denied, plays)
	}
}

func TestChangesAreThoseBetweenTwoFullPlans(t *testing.T) {
	spell := func(changes []*plan.Change) (all []string) {
		for _, change := range changes {
			// An unknown value counts as changed if anything that was read for it has, though a default may have left that out.
			if change.Unknown && len(slices.Concat(change.Before.Marks(), change.After.Marks()).From(value.FromOverride)) == 0 {
				continue
			}
			all = append(all, fmt.Sprint(change.Step().Task.Pos, " ", change.Kind(), " on ", slices.Sorted(slices.Values(change.Hosts.Names))))
		}
		return all
	}
	changed := 0
	const plays = 500
	for seed := range uint64(plays) {
		dir, play := t.TempDir(), newRandomPlay(seed, "shell: %s", "2.20")
		testrepo.Write(t, dir, play.archive())
		shown, inFull, err := gate.ChangesBothWays(t.Context(), play.command(dir, "word"))
		if err != nil || !slices.Equal(spell(shown), spell(inFull)) {
			t.Errorf("seed %d: %v\nshown %q\nin full %q", seed, err, spell(shown), spell(inFull))
		}
		changed += min(len(shown), 1)
	}
	if changed < plays*3/4 {
		t.Errorf("only %d of %d plays have changes", changed, plays)
	}
}
