package scaffold

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/discover/pipeline"
	"github.com/vargate/vargate/gate/internal/evidence"
)

// Judge checks a command with no config. Each of secrets is an extra var without a value.
type Judge func(dir string, args, secrets []string) (Judgement, error)

// Judgement is what a check shows of a command's keys.
type Judgement struct {
	Findings []Finding
	Landings []evidence.Landing
	// Replaced has the repo's own values of each key, where they are text and no secret.
	Replaced map[string][]string
}

// Finding is a rule's objection to a variable.
type Finding struct{ Rule, Variable string }

// mostTrials bounds the checks of one draft. What is left untried is not vetted.
const mostTrials = 60

// clearedByVetting has the rules that values or a pattern would switch off for a key.
var clearedByVetting = []string{
	"connection-override", "indirect-connection", "target-override", "path-escape", "protection-override", "argument-injection", "unresolved",
	"source-override", "privilege-override", "unvetted-text",
}

// trier runs the gate on the commands, to learn which keys are secrets and which may be vetted to no other effect.
type trier struct {
	judge Judge
	keys  map[string]*key
	// judged has the outcome of each check so far.
	judged map[string]bool
}

func (d *Draft) try(judge Judge) {
	t := trier{judge, map[string]*key{}, map[string]bool{}}
	for _, k := range d.keys {
		t.keys[k.name] = k
		if names.Class(k.name) == names.Connection {
			k.rule = "connection-override"
		}
	}
	for i := range d.commands {
		command := &d.commands[i]
		vars := slices.DeleteFunc(slices.Clone(command.Vars), func(v pipeline.Var) bool { return t.keys[v.Name] == nil })
		if len(vars) > 0 && !t.tryCommand(command, vars) {
			for _, v := range vars {
				t.keys[v.Name].untried = true
			}
		}
	}
}

func (t trier) tryCommand(command *pipeline.Invocation, vars []pipeline.Var) bool {
	candidates, rounds := map[string][]*value.Value{}, 1
	for _, v := range vars {
		if _, trials := t.keys[v.Name].vetting(); trials != nil {
			candidates[v.Name] = value.NewStrings(trials).Items
		} else {
			candidates[v.Name] = append(candidates[v.Name], v.Values...)
		}
		rounds = max(rounds, len(candidates[v.Name]))
	}
	for _, target := range command.Targets {
		for round := range rounds {
			if !t.tryRound(command.Dir, target, candidates, round, true) && !t.tryRound(command.Dir, target, candidates, round, false) {
				return false
			}
		}
	}
	return len(command.Targets) > 0
}

// tryRound gives each key one of its candidates. A key with none gets a made-up word, or else is left out.
func (t trier) tryRound(dir string, target []string, candidates map[string][]*value.Value, round int, makeUp bool) bool {
	extra := map[string]json.RawMessage{}
	var secrets []string
	for name, values := range candidates {
		switch {
		case t.keys[name].secret:
			secrets = append(secrets, name)
		case len(values) > 0:
			extra[name] = values[round%len(values)].JSON(true)
		case makeUp && versionName().MatchString(name):
			extra[name] = json.RawMessage(`"987.654.321"`)
		case makeUp:
			extra[name] = json.RawMessage(`"example"`)
		}
	}
	slices.Sort(secrets)
	encoded, err := json.Marshal(extra)
	return err == nil && t.check(dir, append(slices.Clip(target), "-e", string(encoded)), secrets)
}

func (t trier) check(dir string, args, secrets []string) bool {
	id := strings.Join(slices.Concat([]string{dir}, args, secrets), "\x00")
	if ok, done := t.judged[id]; done || len(t.judged) >= mostTrials {
		return ok
	}
	judged, err := t.judge(dir, args, secrets)
	for _, landed := range judged.Landings {
		if k := t.keys[landed.Name]; k != nil && landed.Via == "text" {
			k.landings, k.replaced = append(k.landings, landed), judged.Replaced[landed.Name]
		}
	}
	for _, finding := range judged.Findings {
		switch k := t.keys[finding.Variable]; {
		case k == nil:
		case finding.Rule == "plaintext-secret":
			k.secret = true
		case k.rule == "" && slices.Contains(clearedByVetting, finding.Rule):
			k.rule = finding.Rule
		}
	}
	t.judged[id] = err == nil
	return err == nil
}
