package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Cobra's own errors quote the argument at fault, which may hold a secret. These take their place.

func usageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%s\nUsage: %s\nSee: %s --help", fmt.Sprintf(format, args...), cmd.UseLine(), cmd.CommandPath())
}

func (a *app) flagError(cmd *cobra.Command, err error) error {
	a.findOutputs(cmd)
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return usageError(cmd, "--%s needs a value", missing.GetFlag().Name)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		if want, ok := errors.AsType[wantError](err); ok {
			return usageError(cmd, "--%s takes %s", invalid.GetFlag().Name, string(want))
		}
		return usageError(cmd, "--%s cannot take that value", invalid.GetFlag().Name)
	}
	message := "unknown flag"
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		message = strings.TrimSpace(message + " " + flagName(unknown))
	}
	if strings.Contains(cmd.Use, " ARGS") {
		message += ". Options for Ansible go after --"
	}
	return usageError(cmd, "%s", message)
}

// flagName spells an unknown flag, unless it does not look like the name of one.
func flagName(unknown *pflag.NotExistError) string {
	name := unknown.GetSpecifiedName()
	switch {
	case len(name) > 24 || strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz-") != "":
		return ""
	case unknown.GetSpecifiedShortnames() != "":
		return "-" + name
	}
	return "--" + name
}

// findOutputs looks past a bad flag for those that say where results go. The error then comes in the form
// that was asked for, and takes the place of what an earlier run allowed.
func (a *app) findOutputs(cmd *cobra.Command) {
	a.reports.files = nil
	flags := cmd.Flags()
	flags.ParseErrorsAllowlist.UnknownFlags = true
	_ = flags.ParseAll(a.args, func(flag *pflag.Flag, value string) error {
		if flag.Name == "format" || flag.Name == "output" || flag.Name == "vars-file" {
			_ = flag.Value.Set(value) // A bad one is passed over: there is an error to report already.
		}
		return nil
	})
}

// quietArguments gives each command that takes no arguments an error that quotes none.
func quietArguments(cmd *cobra.Command) {
	for _, child := range cmd.Commands() {
		quietArguments(child)
	}
	cmd.DisableFlagsInUseLine = true
	switch {
	case cmd.HasSubCommands():
		cmd.Args, cmd.RunE, cmd.Run = cobra.ArbitraryArgs, needsSubcommand, nil
	case cmd.Args == nil || cmd.Parent().Name() == "completion":
		cmd.Args = noArguments
	}
}

func needsSubcommand(cmd *cobra.Command, args []string) error {
	var names []string
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			names = append(names, child.Name())
		}
	}
	problem := "no command"
	if len(args) > 0 {
		problem, cmd.SuggestionsMinimumDistance = "unknown command", 2
		if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
			problem += ", did you mean " + near[0] + "?"
		}
	}
	return fmt.Errorf("%s\nCommands: %s\nSee: %s --help", problem, strings.Join(names, ", "), cmd.CommandPath())
}

func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return usageError(cmd, "%s takes no arguments", cmd.Name())
	}
	return nil
}

// splitAtDash parts vargate's own arguments from Ansible's.
func splitAtDash(cmd *cobra.Command, args []string) (own, ansible []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], slices.Clone(args[dash:])
	}
	return args, nil
}

// onlyAfterDash accepts a command for Ansible, and nothing before it.
func onlyAfterDash(cmd *cobra.Command, args []string) error {
	if own, _ := splitAtDash(cmd, args); len(own) > 0 {
		return usageError(cmd, "put -- before the arguments of ansible-playbook")
	}
	return nil
}
