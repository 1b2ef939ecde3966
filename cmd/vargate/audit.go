package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vargate/vargate/gate"
)

// shownStale is how many stale entries of a baseline are named.
const shownStale = 5

func init() { commands = append(commands, (*app).auditCommand) }

func (a *app) auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit [flags] [-- ARGS]",
		Short: "Judge the repo itself",
		Long: `Judge the repo for the precedence and trust mistakes that Ansible never mentions.

With no arguments it finds the playbooks and inventories by itself, and judges each inventory apart.
After -- it takes the arguments of ansible-playbook, and searches only for what they do not name.

Exit status: 0 allow, 1 deny, 2 could not decide. It is the same in every format.`,
		Example: `  vargate audit
  vargate audit -- -i inventories/production site.yml

  # Accept what an old repo has today, and fail only on what is new
  vargate audit --write-baseline .vargate-baseline.json
  vargate audit --baseline .vargate-baseline.json`,
		Args: onlyAfterDash,
		RunE: a.audit,
	}
	a.verdictFlags(cmd)
	a.reportFlags(cmd)
	cmd.Flags().String("baseline", "", "leave out the findings that `FILE` holds")
	cmd.Flags().String("write-baseline", "", "write today's findings to `FILE`, and take it as the baseline")
	return cmd
}

func (a *app) audit(cmd *cobra.Command, args []string) error {
	if err := refuseEmpty(cmd, "baseline", "write-baseline"); err != nil {
		return err
	}
	baseline, written := cmd.Flag("baseline").Value.String(), cmd.Flag("write-baseline").Value.String()
	if baseline != "" && written != "" {
		return usageError(cmd, "give --baseline or --write-baseline, not both")
	}
	if written != "" && a.options.PolicyRef != "" {
		return usageError(cmd, "--write-baseline accepts the work tree's findings, which --policy-ref is there to prevent")
	}
	options, err := a.proposedOptions(cmd, args)
	if err != nil {
		return err
	}
	result, err := gate.Audit(cmd.Context(), options)
	switch {
	case err != nil:
	case written != "":
		err = a.writeBaseline(result, written)
	case baseline != "":
		err = a.applyBaseline(result, baseline)
	}
	if err != nil {
		return err
	}
	return a.reportResult(result, options)
}

func (a *app) writeBaseline(result *gate.Result, name string) error {
	content, err := result.Baseline()
	if err == nil {
		err = os.WriteFile(a.path(name), content, 0o666)
	}
	if err != nil {
		return fmt.Errorf("--write-baseline: %w", err)
	}
	_, err = result.ApplyBaseline(content)
	return err
}

func (a *app) applyBaseline(result *gate.Result, name string) error {
	content, err := gate.ReadBaseline(a.baseOptions(), name)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("--baseline: there is no %s. Write it with --write-baseline", name)
	}
	if err != nil {
		return fmt.Errorf("--baseline: %w", err)
	}
	stale, err := result.ApplyBaseline(content)
	if err != nil {
		return fmt.Errorf("--baseline %s: %w", name, err)
	}
	a.mentionStale(stale, name)
	return nil
}

func (a *app) mentionStale(stale []gate.BaselineEntry, name string) {
	if len(stale) == 0 {
		return
	}
	a.progress.stop()
	fmt.Fprintf(a.stderr, "vargate: entries of %s that match no finding any more: %d. Drop them with --write-baseline.\n", name, len(stale))
	for _, entry := range stale[:min(len(stale), shownStale)] {
		// A workflow command of the old form is obeyed anywhere in a line, so the file's text is kept free of #.
		fmt.Fprintln(a.stderr, strings.ReplaceAll(fmt.Sprintf("  %q in %q, variable %q", entry.Rule, entry.File, entry.Variable), "#", `\x23`))
	}
}
