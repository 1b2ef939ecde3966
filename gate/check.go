package gate

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/policy"
)

// Check judges a command. An error means that there is no verdict.
func Check(ctx context.Context, options Options) (*Result, error) {
	c, err := establish(ctx, options)
	if err != nil {
		return nil, err
	}
	options.progress("Judging")
	result, err := c.judge(ctx, c.input, options)
	if err != nil {
		return nil, err
	}
	result.Digest, result.Command, result.Overrides = c.input.Approval.Digest, c.shownCommand(), c.overrides()
	result.judged = c.reading
	return result, nil
}

// PolicyInput returns what policies are given when they judge the command.
func PolicyInput(ctx context.Context, options Options) (json.RawMessage, error) {
	c, err := establish(ctx, options)
	if err != nil {
		return nil, err
	}
	return policy.Encode(c.input)
}

// check is a command with all that Go establishes about it.
type check struct {
	*reading
	*judging
	*tracing
	input *facts.Input
}

func establish(ctx context.Context, options Options) (*check, error) {
	options.progress("Reading the command")
	c := &check{}
	var err error
	if c.reading, err = read(options); err != nil {
		return nil, err
	}
	if len(c.proposal.Command.Playbooks) == 0 {
		return nil, errors.New("the command names no playbook")
	}
	if c.judging, err = prepareJudging(ctx, c.workspace, options, "check"); err != nil {
		return nil, err
	}
	options.progress("Resolving the run")
	if c.tracing, err = c.trace(options, c.protective()); err != nil {
		return nil, err
	}
	if c.input, err = c.policyInput(options); err != nil {
		return nil, err
	}
	c.input.Approval, err = c.approval(options)
	return c, err
}

// shownCommand is the command without its extra vars, with any secret in an option hidden.
func (c *check) shownCommand() []string {
	return redacted(append([]string{"ansible-playbook"}, c.proposal.Command.Args()...))
}

func redacted(words []string) []string {
	shown := make([]string, len(words))
	for i, word := range words {
		shown[i] = secret.Redact(word)
	}
	return shown
}
