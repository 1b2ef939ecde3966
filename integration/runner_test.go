package integration

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

// step is a step of a workflow or of a composite action.
type step struct {
	ID, Uses, Run, Shell string
	With, Env            map[string]string
}

type actionFile struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []step }
}

func loadYAML[T any](path ...string) (document T) {
	check(yaml.Unmarshal([]byte(readFile(path...)), &document))
	return document
}

// job does what GitHub's runner does with one job: it fills in expressions, logs each step's
// inputs, gives it the GITHUB_* files, obeys the commands in its output, and applies masks.
type job struct {
	t                          *testing.T
	workspace, temp, actionDir string
	server, path               string
	ansible                    fakeAnsible
	// context has the value of each ${{ expression }}.
	context map[string]string

	// event has the variables in which the runner describes the event.
	event map[string]string

	log, summary string
	// commands has the workflow commands that were obeyed, other than masks and pauses.
	commands []string
	masks    []string
	// outputs has all that the last step set.
	outputs map[string]string
}

// newJob has a checkout of the shop, a dispatch event with this box, and a release to download.
func newJob(t *testing.T, box string) *job {
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("the Action needs curl")
	}
	// The archive only forwards to the binary, so that each job need not unpack its own.
	archive := packRelease(fmt.Sprintf("#!/bin/sh\nexec '%s' \"$@\"\n", installed(t)))
	j := &job{
		t: t, workspace: newShop(t), temp: t.TempDir(), ansible: newFakeAnsible(t),
		server:  serveRelease(t, archive, strings.Repeat("0", 64)+"  another.tar.gz\n"+checksumLine(archive)),
		context: map[string]string{},
	}
	j.layAction("v1.2.3", checkout)
	j.path = j.ansible.dir + ":" + os.Getenv("PATH")
	j.dispatch(map[string]any{"overrides": box})
	return j
}

// dispatch makes the event a filled-in form.
func (j *job) dispatch(inputs map[string]any) *job {
	j.event = map[string]string{"GITHUB_EVENT_NAME": "workflow_dispatch", "GITHUB_ACTOR": "deploy-bot", "GITHUB_REF": "refs/heads/main"}
	event := map[string]any{"inputs": inputs, "workflow": ".github/workflows/deploy.yml"}
	writeFile(filepath.Join(j.temp, "event.json"), string(must(json.Marshal(event))))
	return j
}

// layAction puts an action's source where the runner unpacks that ref.
func (j *job) layAction(ref, source string) {
	j.actionDir = filepath.Join(j.t.TempDir(), "_actions/vargate/vargate", ref)
	check(os.MkdirAll(filepath.Dir(j.actionDir), 0o755))
	check(os.Symlink(source, j.actionDir))
}

// asPullRequest commits the workspace as main, and then a change to it, given as names and contents.
func (j *job) asPullRequest(files ...string) {
	j.context["github.base_ref"] = "main"
	commitAll(j.t, j.workspace)
	git(j.t, j.workspace, "update-ref", "refs/remotes/origin/main", "HEAD")
	for file := range slices.Chunk(files, 2) {
		writeFile(filepath.Join(j.workspace, file[0]), file[1])
	}
	commitAll(j.t, j.workspace)
	j.event = map[string]string{"GITHUB_EVENT_NAME": "pull_request", "GITHUB_SHA": "HEAD"}
}

func (j *job) addSecret(name, value string) {
	j.context["secrets."+name] = value
	j.masks = append(j.masks, value)
}

var expression = regexp.MustCompile(`\$\{\{ *(.*?) *\}\}`)

func (j *job) fill(texts, context map[string]string) map[string]string {
	filled := map[string]string{}
	for key, text := range texts {
		filled[key] = expression.ReplaceAllStringFunc(text, func(match string) string {
			name := expression.FindStringSubmatch(match)[1]
			value, known := context[name]
			if !known && !strings.HasPrefix(name, "steps.") {
				j.t.Fatalf("no value for %s", match)
			}
			return value
		})
	}
	return filled
}

// useAction runs the steps of the real action.yml.
func (j *job) useAction(with, env map[string]string) (outputs map[string]string, status int) {
	action := loadYAML[actionFile](checkout, "action.yml")
	context := maps.Clone(j.context)
	for name, input := range action.Inputs {
		context["inputs."+name] = input.Default
	}
	for name, value := range with {
		if _, declared := action.Inputs[name]; !declared {
			j.t.Fatalf("action.yml has no input %s", name)
		}
		context["inputs."+name] = value
	}
	for _, s := range action.Runs.Steps {
		if status == 0 {
			status = j.runScript(s, context, env)
		}
	}
	outputs = map[string]string{}
	for name, output := range action.Outputs {
		outputs[name] = output.Value
	}
	return j.fill(outputs, context), status
}

func (j *job) runScript(s step, context, outerEnv map[string]string) int {
	if strings.Contains(s.Run, "${{") {
		j.t.Fatalf("an expression is pasted into a script: %s", s.Run)
	}
	files := j.t.TempDir()
	for name, content := range map[string]string{"script": s.Run, "output": "", "summary": "", "path": ""} {
		writeFile(filepath.Join(files, name), content)
	}
	env := append(baseEnv(), "GITHUB_ACTIONS=true", "PATH="+j.path, "RUNNER_TEMP="+j.temp, "GITHUB_WORKSPACE="+j.workspace,
		"GITHUB_ACTION_PATH="+j.actionDir, "GITHUB_SERVER_URL="+j.server, "GITHUB_EVENT_PATH="+j.temp+"/event.json",
		"GITHUB_OUTPUT="+files+"/output", "GITHUB_STEP_SUMMARY="+files+"/summary", "GITHUB_PATH="+files+"/path")
	for _, variables := range []map[string]string{j.event, outerEnv, j.fill(s.Env, context)} {
		for name, value := range variables {
			env = append(env, name+"="+value)
			j.record(name + ": " + value)
		}
	}
	output, status := run(j.t, j.workspace, env, "bash", "--noprofile", "--norc", "-eo", "pipefail", files+"/script")
	j.obey(output)
	j.summary += readFile(files, "summary")
	for dir := range strings.Lines(readFile(files, "path")) {
		j.path = strings.TrimSpace(dir) + ":" + j.path
	}
	j.outputs = parseOutputs(readFile(files, "output"))
	for name, value := range j.outputs {
		context["steps."+s.ID+".outputs."+name] = value
	}
	return status
}

func (j *job) record(line string) {
	for _, mask := range j.masks {
		line = strings.ReplaceAll(line, mask, "***")
	}
	j.log += line + "\n"
}

func (j *job) obey(output string) {
	resume := ""
	for _, line := range strings.FieldsFunc(output, func(r rune) bool { return r == '\n' || r == '\r' }) {
		command := strings.TrimSpace(line)
		secret, isMask := strings.CutPrefix(command, "::add-mask::")
		token, isPause := strings.CutPrefix(command, "::stop-commands::")
		switch {
		case resume != "":
			if command == resume {
				resume = ""
			}
		case isMask:
			j.masks = append(j.masks, secret)
		case isPause:
			resume = "::" + token + "::"
		case strings.HasPrefix(command, "::") || strings.Contains(command, "##["):
			j.commands = append(j.commands, command)
		}
		j.record(line)
	}
	if resume != "" {
		j.t.Error("the step left commands paused")
	}
}

func parseOutputs(text string) map[string]string {
	outputs := map[string]string{}
	for text != "" {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if name, delimiter, found := strings.Cut(line, "<<"); found {
			outputs[name], text, _ = strings.Cut(text, "\n"+delimiter+"\n")
		} else if name, value, found := strings.Cut(line, "="); found {
			outputs[name] = value
		}
	}
	return outputs
}

// runWorkflowJob runs a job of examples/workflows as far as its first failure. Other actions than this one are left out.
func (j *job) runWorkflowJob(file, name string) (outputs map[string]string, status int) {
	definition := loadYAML[struct {
		Jobs map[string]struct {
			Outputs map[string]string
			Steps   []step
		}
	}](checkout, "examples", "workflows", file).Jobs[name]
	if len(definition.Steps) == 0 {
		j.t.Fatalf("%s has no job %s", file, name)
	}
	for _, s := range definition.Steps {
		switch {
		case status != 0:
		case s.Run != "":
			status = j.runScript(s, j.context, nil)
		case strings.HasPrefix(s.Uses, "vargate/vargate@"):
			outputs, status = j.useAction(j.fill(s.With, j.context), j.fill(s.Env, j.context))
			for name, value := range outputs {
				j.context["steps."+s.ID+".outputs."+name] = value
			}
		}
	}
	outputs = j.fill(definition.Outputs, j.context)
	// The runner drops a job's output that holds a mask.
	maps.DeleteFunc(outputs, func(_, value string) bool {
		return slices.ContainsFunc(j.masks, func(mask string) bool { return strings.Contains(value, mask) })
	})
	return outputs, status
}

func (j *job) wantStatus(got, want int) {
	j.t.Helper()
	if got != want {
		j.t.Fatalf("exit %d, want %d\n%s", got, want, j.log)
	}
}
