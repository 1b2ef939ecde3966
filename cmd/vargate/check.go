package main

import (
	"github.com/spf13/cobra"

	"github.com/vargate/vargate/gate"
)

func init() { commands = append(commands, (*app).checkCommand) }

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [flags] -- [ansible-playbook] ARGS",
		Short: "Judge a command",
		Long: `Judge an ansible-playbook command: show what each extra var changes on which hosts, and allow or deny it.

Exit status: 0 allow, 1 deny, 2 could not decide. It is the same in every format.`,
		Example: `  vargate check -- -i inventory.ini site.yml -e app_version=2.4.1

  # Judge a form field, then hand Ansible what was judged
  vargate check --field app_version=VERSION --vars-file vars.json -- -i inventory.ini site.yml &&
    ansible-playbook -i inventory.ini site.yml -e @vars.json

  # Several reports from one run
  vargate check --output sarif=vargate.sarif --output markdown=approval.md -- -i inventory.ini site.yml`,
		Args: onlyAfterDash,
		RunE: a.check,
	}
	a.judgeFlags(cmd)
	a.reportFlags(cmd)
	cmd.Flags().StringVar(&a.varsFile, "vars-file", "", "on allow, write the judged extra vars to `FILE` for -e @FILE; otherwise remove it")
	return cmd
}

func (a *app) check(cmd *cobra.Command, args []string) error {
	// An earlier allow must not outlive this run, even if it is killed.
	if err := a.removeVarsFile(); err != nil {
		return err
	}
	options, err := a.judgedOptions(cmd, args)
	if err != nil {
		return err
	}
	result, err := gate.Check(cmd.Context(), options)
	if err != nil {
		return err
	}
	if a.varsFile != "" && !result.Blocks() {
		content, err := result.VarsFile()
		if err == nil {
			err = writeVarsFile(a.path(a.varsFile), content)
		}
		if err != nil {
			return err
		}
	}
	return a.reportResult(result, options)
}
