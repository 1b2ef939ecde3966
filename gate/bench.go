package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/flow"
	"github.com/vargate/vargate/gate/internal/policy"
	"github.com/vargate/vargate/gate/internal/source"
)

const enforce = "enforce"

// bench is the config and the policies that judge a command.
type bench struct {
	config *policy.Config
	engine *policy.Engine
}

// convene loads the config, and starts compiling the policies while the repo is read.
func convene(ctx context.Context, workspace *source.Workspace, options Options, command string) (*bench, error) {
	if !slices.Contains([]string{"", enforce, Warn}, options.Mode) {
		return nil, fmt.Errorf("the mode must be %s or %s", enforce, Warn)
	}
	config, err := policy.LoadConfig(workspace, policy.Source{Config: options.Config, PolicyDirs: options.PolicyDirs, Ref: options.PolicyRef})
	if err != nil {
		return nil, err
	}
	return &bench{config, policy.Prepare(ctx, config, command)}, nil
}

func (b *bench) protective() flow.Protective {
	return flow.Protective{Roles: b.config.Protective.Roles, Tags: b.config.Protective.Tags}
}

func newInput(command string, options Options) *facts.Input {
	return &facts.Input{Command: command, Today: time.Now().UTC().Format(time.DateOnly), Context: policy.Context(options.Env, options.Context)}
}

func (b *bench) judge(ctx context.Context, input *facts.Input, options Options) (*Result, error) {
	findings, err := b.engine.Judge(ctx, input)
	if err != nil {
		return nil, err
	}
	result := &Result{
		Verdict: Allow, Mode: cmp.Or(options.Mode, b.config.Mode, enforce), Playbooks: input.Run.Playbooks, Hosts: input.Run.Hosts,
		Overrides: []Override{}, Findings: make([]Finding, len(findings)),
	}
	for i, f := range findings {
		result.Findings[i] = Finding{
			Rule: f.Rule, Severity: f.Severity, Variable: f.Variable, Message: f.Message, Why: f.Why, Fix: f.Fix,
			Config: f.Config, Exception: f.Exception, File: f.File, Line: f.Line, Path: publicSteps(f.Path),
		}
		if f.Severity == Deny {
			result.Verdict = Deny
		}
	}
	return result, nil
}

func publicSteps(steps []facts.Step) []Step {
	public := make([]Step, len(steps))
	for i, step := range steps {
		public[i] = Step{File: step.File, Line: step.Line, Note: step.Note}
	}
	return public
}
