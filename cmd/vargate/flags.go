package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vargate/vargate/gate"
)

// wantError is what a flag takes, as a phrase. It never holds what the flag was given.
type wantError string

func (w wantError) Error() string { return "want " + string(w) }

// single is a flag that may not be repeated. Were the last use to win, the text of the others would go unjudged.
type single struct {
	target *string
	given  bool
}

func (s *single) String() string { return *s.target }
func (s *single) Type() string   { return "string" }

func (s *single) Set(text string) error {
	if s.given {
		return wantError("one value, and may not be repeated. For further fields of a form, use --field")
	}
	*s.target, s.given = text, true
	return nil
}

// choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	target *T
	words  []T
}

func (c choice[T]) String() string { return string(*c.target) }
func (c choice[T]) Type() string   { return "string" }

func (c choice[T]) Set(word string) error {
	if !slices.Contains(c.words, T(word)) {
		return wantError(c.list())
	}
	*c.target = T(word)
	return nil
}

func (c choice[T]) names() []string {
	names := make([]string, len(c.words))
	for i, word := range c.words {
		names[i] = string(word)
	}
	return names
}

func (c choice[T]) list() string {
	names := c.names()
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

func (c choice[T]) addTo(cmd *cobra.Command, name, usage string) {
	cmd.Flags().Var(c, name, fmt.Sprintf(usage, c.list()))
	// This fails only for a flag that is missing or already has its completions.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.names(), cobra.ShellCompDirectiveNoFileComp))
}

func modeChoice(target *string) choice[string] {
	return choice[string]{target, []string{"enforce", gate.Warn}}
}

// proposalFlags adds what a proposal holds besides the command.
func (a *app) proposalFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(&single{target: &a.options.Box}, "propose", "the box: untrusted `TEXT` from a form field, holding extra vars")
	flags.Var(&single{target: new(string)}, "propose-env", "read the box from the environment variable `NAME`")
	flags.StringArray("field", nil, "an untrusted form field that fills one variable, as `VAR=ENVNAME`; may be repeated")
	flags.StringArray("option-field", nil, "an untrusted form field that fills limit, tags or skip-tags, as `NAME=ENVNAME`; may be repeated")
	flags.StringArrayVar(&a.options.SecretEnv, "secret-env", nil, "an extra var from the environment, as `VAR=ENVNAME`; a dry run gives VAR alone")
	flags.StringVar(&a.options.IdentityFile, "identity", "", "`FILE` with the age key (or set VARGATE_AGE_IDENTITY to the key)")
}

func (a *app) snapshotFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.options.InventorySnapshot, "inventory-snapshot", "", "`FILE` saved from ansible-inventory --list, for a dynamic inventory")
}

func (a *app) ansibleVersionFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.options.AnsibleVersion, "ansible-version", "", "the version of ansible-core that will run it, as `X.Y`")
}

// policyFlags adds where the config and custom policies come from.
func (a *app) policyFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&a.options.Config, "config", "", "config `FILE` (default .vargate.yml)")
	flags.StringArrayVar(&a.options.PolicyDirs, "policy", nil, "`DIR` of custom Rego policies; may be repeated")
	flags.StringVar(&a.options.PolicyRef, "policy-ref", "", "take config, policies and a baseline from this git `REF`, not the work tree")
}

// verdictFlags adds what every command that judges takes.
func (a *app) verdictFlags(cmd *cobra.Command) {
	a.policyFlags(cmd)
	a.snapshotFlag(cmd)
	a.ansibleVersionFlag(cmd)
	modeChoice(&a.options.Mode).addTo(cmd, "mode", "`MODE` is %s; warn reports denials and goes on")
	cmd.Flags().Func("context", "`KEY=VALUE` for custom policies; may be repeated", func(pair string) error {
		return addPair(a.options.Context, pair)
	})
}

// judgeFlags adds all that decides the verdict on a command.
func (a *app) judgeFlags(cmd *cobra.Command) {
	a.proposalFlags(cmd)
	a.verdictFlags(cmd)
	cmd.Flags().StringVar(&a.options.Expect, "expect", "", "deny unless the run has this `DIGEST`, as approved; or give the JSON report that has it")
	cmd.Flags().StringArrayVar(&a.options.Waive, "waive", nil, "make the denials of `RULE[:VARIABLE]` warnings, if the config lists it as waivable")
	cmd.Flags().StringVar(&a.options.Reason, "reason", "", "the `TEXT` that says why, for --waive")
}

func addPair(pairs map[string]string, pair string) error {
	key, value, found := strings.Cut(pair, "=")
	if !found || key == "" {
		return wantError("KEY=VALUE")
	}
	pairs[key] = value
	return nil
}

// baseOptions are the options that the flags give, in the folder that -C names.
func (a *app) baseOptions() gate.Options {
	options := a.options
	options.Dir = a.workDir()
	return options
}

// proposedOptions adds the command after --, the fields and the box to baseOptions.
func (a *app) proposedOptions(cmd *cobra.Command, args []string) (gate.Options, error) {
	options := a.baseOptions()
	_, options.Args = splitAtDash(cmd, args)
	if cmd.Flags().Lookup("propose-env") == nil {
		return options, nil
	}
	var err error
	if options.Fields, err = a.fieldsOf(cmd, "field"); err != nil {
		return options, err
	}
	if options.OptionFields, err = a.fieldsOf(cmd, "option-field"); err != nil {
		return options, err
	}
	if !cmd.Flags().Changed("propose-env") {
		return options, nil
	}
	if cmd.Flags().Changed("propose") {
		return options, usageError(cmd, "give --propose or --propose-env, not both")
	}
	if options.Box, err = a.typedText(cmd.Flag("propose-env").Value.String()); err != nil {
		return options, fmt.Errorf("--propose-env: %w", err)
	}
	return options, nil
}

// judgedOptions is proposedOptions for a command that needs a playbook.
func (a *app) judgedOptions(cmd *cobra.Command, args []string) (gate.Options, error) {
	if len(args) == 0 {
		return gate.Options{}, usageError(cmd, "give the arguments of ansible-playbook after --")
	}
	return a.proposedOptions(cmd, args)
}
