package report

import (
	"crypto/rand"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/sethvargo/go-githubactions"

	"github.com/vargate/vargate/gate"
)

// annotationsPerLevel is how many errors, how many warnings and how many notices the runner keeps of a step.
const annotationsPerLevel = 10

// GitHub reports to the GitHub Actions runner: its log, annotations, job summary and step outputs.
type GitHub struct {
	action *githubactions.Action
	log    io.Writer
}

// NewGitHub reports through the step's standard output and the GITHUB_* files that env names.
func NewGitHub(log io.Writer, env map[string]string) GitHub {
	getenv := func(name string) string { return env[name] }
	return GitHub{action: githubactions.New(githubactions.WithWriter(log), githubactions.WithGetenv(getenv)), log: log}
}

// Mask has the runner hide secrets in all later output of the job. It writes them to the log, so only a runner may read that.
func (g GitHub) Mask(secrets ...string) error {
	return attempt(func() {
		for _, secret := range secrets {
			if strings.TrimSpace(secret) != "" {
				g.action.AddMask(secret)
			}
		}
	})
}

// Result logs a judgement, annotates its findings, adds it to the summary, and sets the outputs verdict and digest.
func (g GitHub) Result(result *gate.Result) error {
	if err := g.Paused(func() error { return Printer{Out: g.log}.Result(result) }); err != nil {
		return err
	}
	err := attempt(func() {
		g.annotate(result)
		g.action.AddStepSummary(markdownResult(result))
	})
	if err != nil {
		return err
	}
	if err := g.Output("digest", result.Digest); err != nil {
		return err
	}
	return g.Output("verdict", result.Verdict)
}

// Failure reports why there is no verdict.
func (g GitHub) Failure(cause error) error {
	err := attempt(func() {
		message := strings.Join(visibleLines(cause.Error()), "\n")
		g.action.WithFieldsMap(map[string]string{"title": "vargate could not decide"}).Errorf("%s", message)
		g.action.AddStepSummary(markdownFailure(cause))
	})
	if err != nil {
		return err
	}
	return g.Output("verdict", "error")
}

// Output sets an output of the step. The value must be one line: a second one could set other outputs.
func (g GitHub) Output(name, value string) error {
	if strings.ContainsAny(value, "\r\n") {
		return fmt.Errorf("the output %s would have several lines", name)
	}
	return attempt(func() { g.action.SetOutput(name, value) })
}

// Paused calls write while the runner obeys no workflow command.
func (g GitHub) Paused(write func() error) error {
	token := rand.Text()
	err := attempt(func() { g.action.IssueCommand(&githubactions.Command{Name: "stop-commands", Message: token}) })
	if err != nil {
		return err
	}
	// The newline ends any line that write left open, which would swallow the token.
	defer fmt.Fprintf(g.log, "\n::%s::\n", token)
	return write()
}

// annotateChanges puts a notice at each of the riskiest tasks that a pull request changes.
func (g GitHub) annotateChanges(result *gate.Result) {
	changes := merged(result.Changes)
	slices.SortStableFunc(changes, byRisk)
	noted := map[gate.Task]bool{}
	for _, change := range changes {
		if noted[change.Task] || len(noted) == annotationsPerLevel || !inRepo(change.File) {
			continue
		}
		noted[change.Task] = true
		lines := []string{taskTitle(change.Task) + " " + change.Kind + " on " + hostList(change.hosts)}
		for _, line := range change.lines {
			lines = append(lines, string(line.sign)+" "+line.text)
		}
		g.action.IssueCommand(&githubactions.Command{Name: "notice", Message: strings.Join(lines, "\n"), Properties: githubactions.CommandProperties{
			"title": "vargate: a task " + change.Kind, "file": visible(change.File), "line": strconv.Itoa(max(change.Line, 1)),
		}})
	}
}

func (g GitHub) annotate(result *gate.Result) {
	if result.RefDiff != nil {
		g.annotateChanges(result)
	}
	issued := map[string]int{}
	for _, finding := range result.Findings {
		level := "warning"
		if finding.Severity == gate.Deny && result.Blocks() {
			level = "error"
		}
		if issued[level]++; issued[level] > annotationsPerLevel {
			continue
		}
		at := anchor(result, finding)
		g.action.IssueCommand(&githubactions.Command{Name: level, Message: standalone(finding), Properties: githubactions.CommandProperties{
			"title": "vargate: " + cut(finding.Rule, nameWidth), "file": visible(at.File), "line": strconv.Itoa(at.Line),
		}})
	}
}

// attempt returns the failed write that go-githubactions panics with.
func attempt(write func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("cannot report to the runner: %v", cause)
		}
	}()
	write()
	return nil
}
