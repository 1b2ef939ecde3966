package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vargate/vargate/gate"
)

func init() { commands = append(commands, (*app).explainCommand) }

func (a *app) explainCommand() *cobra.Command {
	var query gate.Query
	cmd := &cobra.Command{
		Use:   "explain [flags] [VAR...] -- ARGS",
		Short: "Show which definition wins on each host, and what it beat",
		Long: `Show the value that each host receives, where it is defined, and the definitions that it beat.
Without VAR, every variable. Without a playbook, the inventory alone. Nothing is run, so a value
that only a run could tell is given as unknown.`,
		Example: `  vargate explain app_env -- -i inventory.ini site.yml
  vargate explain --host web01.example.com --task 'Write the config' -- -i inventory.ini site.yml
  vargate explain --raw --format json -- -i inventory.ini`,
		Args: variableNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := a.proposedOptions(cmd, args)
			if err != nil {
				return err
			}
			query.Names, _ = splitAtDash(cmd, args)
			explanation, err := gate.Explain(cmd.Context(), options, query)
			if err != nil {
				return err
			}
			addUndefined(explanation, query.Names)
			return a.printer().Explanation(explanation)
		},
	}
	a.proposalFlags(cmd)
	a.ansibleVersionFlag(cmd)
	a.snapshotFlag(cmd)
	a.formatFlag(cmd, plainFormats)
	cmd.Flags().StringVar(&query.Host, "host", "", "explain this `HOST` alone")
	cmd.Flags().StringVar(&query.Task, "task", "", "stand at the task with this `NAME` (default: the start of the host's first play)")
	cmd.Flags().BoolVar(&query.Raw, "raw", false, "leave values untemplated")
	showSecretsFlag(cmd, &query.ShowSecrets)
	return cmd
}

// addUndefined makes the text report answer for every name that was asked about.
func addUndefined(explanation *gate.Explanation, names []string) {
	for _, name := range names {
		if !slices.ContainsFunc(explanation.Variables, func(v gate.Variable) bool { return v.Name == name }) {
			explanation.Variables = append(explanation.Variables, gate.Variable{Name: name})
		}
	}
}

// variableNames catches a playbook or a key=value that was meant for Ansible, before a report repeats it.
func variableNames(cmd *cobra.Command, args []string) error {
	names, _ := splitAtDash(cmd, args)
	for _, name := range names {
		if strings.ContainsAny(name, "=/{") || strings.HasSuffix(name, ".yml") || strings.HasSuffix(name, ".yaml") {
			return usageError(cmd, "only names of variables go before --, and the arguments of ansible-playbook after it")
		}
	}
	return nil
}
