package main

import (
	"github.com/spf13/cobra"

	"github.com/vargate/vargate/gate"
)

func init() { commands = append(commands, (*app).diffCommand) }

func (a *app) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff [flags] REF [-- ARGS]",
		Short: "Show what the work tree changes, against a git ref",
		Long: `Show the tasks, files, variables and groups that differ from those at a git ref, host by host. Nothing is checked out,
and no host is contacted. With no arguments after --, it finds the playbooks and inventories as audit does.
Exit status: 0 unless a policy denies, then 1; 2 could not decide.`,
		Example: `  vargate diff HEAD
  vargate diff origin/main --format markdown -- -i inventory.ini site.yml`,
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash != 1 && (dash >= 0 || len(args) != 1) {
				return usageError(cmd, "give one git ref, such as HEAD or origin/main, and put the arguments of ansible-playbook after --")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := a.proposedOptions(cmd, args)
			if err != nil {
				return err
			}
			result, err := gate.Diff(cmd.Context(), options, args[0])
			if err != nil {
				return err
			}
			return a.reportResult(result, options)
		},
	}
	a.verdictFlags(cmd)
	a.reportFlags(cmd)
	return cmd
}
