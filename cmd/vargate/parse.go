package main

import (
	"github.com/spf13/cobra"

	"github.com/vargate/vargate/gate"
)

func init() { commands = append(commands, (*app).parseCommand) }

func (a *app) parseCommand() *cobra.Command {
	var showSecrets bool
	cmd := &cobra.Command{
		Use:   "parse [flags] -- ARGS",
		Short: "Print the merged extra vars as Ansible reads them",
		Long:  "Print the merged extra vars as JSON, as Ansible reads them. Nothing is judged. --format json puts errors in JSON too.",
		Example: `  vargate parse -- site.yml -e 'replicas=3 debug=false' -e @release.yml
  vargate parse --propose 'app_version: 1.10'`,
		Args: onlyAfterDash,
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := a.proposedOptions(cmd, args)
			if err != nil {
				return err
			}
			vars, err := gate.Parse(options, showSecrets)
			if err != nil {
				return err
			}
			return a.printer().Value(vars)
		},
	}
	a.proposalFlags(cmd)
	a.ansibleVersionFlag(cmd)
	a.formatFlag(cmd, plainFormats)
	showSecretsFlag(cmd, &showSecrets)
	return cmd
}

func showSecretsFlag(cmd *cobra.Command, target *bool) {
	cmd.Flags().BoolVar(target, "show-secrets", false, "print secrets in clear")
}
