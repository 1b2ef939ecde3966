package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/policy"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

const enforce = "enforce"

// judging is the config and the policies that judge a command.
type judging struct {
	config     *policy.Config
	engine     *policy.Engine
	protective evidence.Protective
	// releases has the one that was named, or else one of each family of templating, the newer first.
	releases []*release.Release
}

// prepareJudging loads the config, and starts compiling the policies while the repo is read.
func prepareJudging(ctx context.Context, workspace *repo.Workspace, options Options, command string) (*judging, error) {
	if !slices.Contains([]string{"", enforce, Warn}, options.Mode) {
		return nil, fmt.Errorf("the mode must be %s or %s", enforce, Warn)
	}
	config, err := policy.LoadConfig(workspace, options.policySource())
	if err != nil {
		return nil, err
	}
	named, err := namedRelease(options, config)
	if err != nil {
		return nil, err
	}
	j := &judging{config, policy.Prepare(ctx, config, command), evidence.NewProtective(config.Protective.Roles, config.Protective.Tags), []*release.Release{named}}
	if named == nil {
		newer, older := release.Both()
		j.releases = []*release.Release{newer, older}
	}
	return j, nil
}

func newInput(command string, options Options) *evidence.Input {
	return &evidence.Input{Command: command, Today: time.Now().UTC().Format(time.DateOnly), Context: policy.Context(options.Env, options.Context)}
}

func (j *judging) judge(ctx context.Context, input *evidence.Input, options Options) (*Result, error) {
	findings, err := j.engine.Judge(ctx, input)
	if err != nil {
		return nil, err
	}
	result := &Result{
		Mode: cmp.Or(options.Mode, j.config.Mode, enforce), Playbooks: input.Run.Playbooks, Hosts: input.Run.Hosts, Overrides: []Override{},
	}
	result.setFindings(publicFindings(findings))
	return result, nil
}

func publicFindings(findings []policy.Finding) []Finding {
	public := make([]Finding, len(findings))
	for i, f := range findings {
		public[i] = Finding{
			Rule: f.Rule, Severity: f.Severity, Variable: f.Variable, Message: f.Message, Why: f.Why, Fix: f.Fix,
			Config: f.Config, Exception: f.Exception, Waiver: f.Waiver, File: f.File, Line: f.Line, Path: publicSteps(f.Path),
		}
	}
	return public
}

func publicSteps(steps []source.Step) []Step {
	public := make([]Step, len(steps))
	for i, step := range steps {
		public[i] = Step{File: step.File, Line: step.Line, Note: step.Note}
	}
	return public
}
