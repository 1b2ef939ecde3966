package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vargate/vargate/gate"
)

func init() { commands = append(commands, (*app).initCommand) }

func (a *app) initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [flags] [-- [ansible-playbook] ARGS]",
		Short: "Write .vargate.yml from the commands already in use",
		Long: `Write a first .vargate.yml with the extra vars in use and their types. With no command, it reads those in the
repo's GitHub workflows, Jenkinsfiles, GitLab CI files, scripts, Makefiles and justfiles, and runs none of them.

The file holds no secret and clears no denial: a line that would is written as a comment, for you to decide.
A config that sets anything is never replaced. Where a form is pasted into a command, it prints the step to use instead.`,
		Example: `  vargate init
  vargate init -- -i inventory.ini site.yml -e 'app_version=2.4.1 workers=4'`,
		Args: onlyAfterDash,
		RunE: a.writeConfig,
	}
	a.ansibleVersionFlag(cmd)
	return cmd
}

func (a *app) writeConfig(cmd *cobra.Command, args []string) error {
	options := a.baseOptions()
	options.Args = args
	result, err := gate.Init(cmd.Context(), options)
	a.progress.stop()
	if err != nil {
		return err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n\nNext:\n", initSummary(result))
	for i, step := range result.NextSteps {
		fmt.Fprintf(&out, "%d. %s\n", i+1, strings.ReplaceAll(step, "\n", "\n     "))
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), out.String())
	return err
}

func initSummary(result *gate.InitResult) string {
	counted := func(count int, noun string) string {
		if count == 1 {
			return "1 " + noun
		}
		return fmt.Sprintf("%d %ss", count, noun)
	}
	const starter = " is a starter: it lists no key, and denies none."
	switch {
	case result.Commands == 0:
		return "Found no ansible-playbook command that runs from this folder.\n" + result.File + starter +
			"\nTo start from a command of your own, run: vargate init -- ARGS"
	case result.Keys == 0:
		return "Found no extra var by name in " + counted(result.Commands, "command") + ".\n" + result.File + starter
	}
	return fmt.Sprintf("Wrote %s with %s from %s.", result.File, counted(result.Keys, "key"), counted(result.Commands, "command"))
}
