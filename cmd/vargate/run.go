package main

import (
	"github.com/spf13/cobra"

	"github.com/vargate/vargate/gate"
)

func init() { commands = append(commands, (*app).runCommand) }

func (a *app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [flags] -- [ansible-playbook] ARGS",
		Short: "Judge a command, then run exactly what was judged",
		Long: `Judge a command as check does, print the report, and on allow start ansible-playbook with the extra vars
that were judged. They reach Ansible through a private pipe, never its arguments or a file on disk.

Exit status: 1 deny, 2 could not decide. Once the playbook has started, the status is its own.`,
		Example: `  vargate run -- -i inventory.ini site.yml -e app_version=2.4.1

  # Run only what was approved, with a password from the environment
  vargate run --expect "$DIGEST" --field app_version=VERSION --secret-env db_password=DB_PASSWORD -- -i inventory.ini site.yml`,
		Args: onlyAfterDash,
		RunE: a.run,
	}
	a.judgeFlags(cmd)
	a.reportFlags(cmd)
	return cmd
}

func (a *app) run(cmd *cobra.Command, args []string) error {
	options, err := a.judgedOptions(cmd, args)
	if err != nil {
		return err
	}
	result, err := gate.Check(cmd.Context(), options)
	if err != nil {
		return err
	}
	if err := a.reportResult(result, options); err != nil || result.Blocks() {
		return err
	}
	a.memory.stop()
	if a.status, err = result.Run(cmd.Context(), a.stdin, a.stdout, a.stderr); err == nil {
		a.recordExit(result)
	}
	return err
}
