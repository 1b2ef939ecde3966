package main

import (
	"github.com/spf13/cobra"

	"github.com/vargate/vargate/gate"
)

func init() { commands = append(commands, (*app).planCommand) }

func (a *app) planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan [flags] -- [ansible-playbook] ARGS",
		Short: "Show every step that a run would take, on which hosts",
		Long: `Show each task that may run, with its arguments and the file that it would write. No host is contacted,
so what only a run could tell stands between angle brackets. Secrets are hidden. Nothing is judged.`,
		Example: `  vargate plan -- -i inventory.ini site.yml -e app_version=2.4.1
  vargate plan --format json -- -i inventory.ini site.yml --limit web01.example.com`,
		Args: onlyAfterDash,
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := a.judgedOptions(cmd, args)
			if err != nil {
				return err
			}
			plan, err := gate.Plan(cmd.Context(), options)
			if err != nil {
				return err
			}
			return a.printer().Plan(plan)
		},
	}
	a.proposalFlags(cmd)
	a.ansibleVersionFlag(cmd)
	a.snapshotFlag(cmd)
	a.formatFlag(cmd, plainFormats)
	return cmd
}
