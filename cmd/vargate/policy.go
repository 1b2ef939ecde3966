package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vargate/vargate/gate"
)

func init() { commands = append(commands, (*app).policyCommand) }

func (a *app) policyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "policy",
		Short: "List, read and test the rules",
		Example: `  vargate policy list
  vargate policy show shell-injection`,
	}
	cmd.AddCommand(a.policyListCommand(), a.policyShowCommand(), a.policyInputCommand(), a.policyTestCommand())
	for _, child := range cmd.Commands() {
		a.formatFlag(child, plainFormats)
	}
	return cmd
}

func (a *app) policyListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list [flags]",
		Short:   "List the built-in and custom rules",
		Example: "  vargate policy list --policy policy/",
		RunE: func(*cobra.Command, []string) error {
			rules, err := gate.Rules(a.baseOptions())
			if err != nil {
				return err
			}
			return a.printer().Rules(rules)
		},
	}
	a.policyFlags(cmd)
	return cmd
}

func (a *app) policyShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "show [flags] RULE",
		Short:   "Print a rule's documentation",
		Example: "  vargate policy show indirect-connection",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usageError(cmd, "name one rule")
			}
			return nil
		},
		ValidArgsFunction: a.completeRule,
		RunE: func(_ *cobra.Command, args []string) error {
			rules, err := gate.Rules(a.baseOptions())
			if err != nil {
				return err
			}
			index := slices.IndexFunc(rules, func(rule gate.Rule) bool { return rule.ID == args[0] })
			if index < 0 {
				return errors.New("no rule has that name\nSee: vargate policy list")
			}
			return a.printer().Rule(rules[index])
		},
	}
	a.policyFlags(cmd)
	return cmd
}

func (a *app) completeRule(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	rules, _ := gate.Rules(a.baseOptions()) // A broken config has no completions.
	var ids []cobra.Completion
	for _, rule := range rules {
		ids = append(ids, rule.ID)
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) policyInputCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "input [flags] -- ARGS",
		Short:   "Print the input that policies would see for a command",
		Example: "  vargate policy input --context ticket=INC-42 -- -i inventory.ini site.yml -e app_version=2.4.1",
		Args:    onlyAfterDash,
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := a.judgedOptions(cmd, args)
			if err != nil {
				return err
			}
			input, err := gate.PolicyInput(cmd.Context(), options)
			if err != nil {
				return err
			}
			return a.printer().Value(input)
		},
	}
	a.judgeFlags(cmd)
	return cmd
}

func (a *app) policyTestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "test [flags]",
		Short:   "Run the Rego tests of the custom policies",
		Long:    "Run the test_ rules of the custom policies.\n\nExit status: 0 all pass, 1 some fail, 2 there are none or they could not run.",
		Example: "  vargate policy test --policy policy/",
		RunE: func(cmd *cobra.Command, _ []string) error {
			tests, err := gate.TestPolicies(cmd.Context(), a.baseOptions())
			if err != nil {
				return err
			}
			if len(tests) == 0 {
				return errors.New("no tests found. Name the folder under policies in .vargate.yml, or with --policy")
			}
			if slices.ContainsFunc(tests, func(test gate.PolicyTest) bool { return !test.Passed && !test.Skipped }) {
				a.status = exitDeny
			}
			return a.printer().PolicyTests(tests)
		},
	}
	a.policyFlags(cmd)
	return cmd
}
