package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/report"
)

func init() { commands = append(commands, (*app).actionCommand) }

func (a *app) actionCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "action",
		Short:  "Be the step of action.yml, with its inputs in INPUT_* variables",
		Hidden: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// A mask is the secret itself, in a command that only the runner hides.
			if a.env["GITHUB_ACTIONS"] != "true" {
				return errors.New("this command is for GitHub's runner. Use check or run")
			}
			step := actionStep{app: a, github: report.NewGitHub(a.stdout, a.env)}
			a.fail = step.fail
			return step.run(cmd.Context())
		},
	}
}

// actionStep is one use of the Action.
type actionStep struct {
	*app
	github report.GitHub
}

func (s actionStep) run(ctx context.Context) error {
	folder, err := os.MkdirTemp(s.env["RUNNER_TEMP"], "vargate-")
	if err != nil {
		return err
	}
	sarif, record := filepath.Join(folder, "vargate.sarif"), filepath.Join(folder, "report.json")
	s.reports.files = []reportFile{{report.SARIF, sarif}, {report.JSON, record}}
	inputs := newActionInputs(s.env)
	err = errors.Join(s.github.Mask(inputs.ageKey()), s.github.Output("sarif-file", sarif), s.github.Output("report-file", record))
	if err != nil {
		return err
	}
	options, command, err := inputs.read(s.dir)
	if err != nil {
		return err
	}
	result, err := judgeAs(ctx, command, inputs, options)
	if err != nil {
		return err
	}
	if err := s.publish(result, options); err != nil {
		return err
	}
	switch {
	case result.Blocks():
		s.status = exitDeny
		return nil
	case command == "diff":
		return nil
	case command == "run":
		s.memory.stop()
		// Ansible's output may repeat the box.
		return s.github.Paused(func() (err error) {
			if s.status, err = result.Run(ctx, s.stdin, s.stdout, s.stdout); err == nil {
				s.recordExit(result)
			}
			return err
		})
	}
	return s.offerArguments(result, filepath.Join(folder, "vars.json"))
}

func judgeAs(ctx context.Context, command string, inputs actionInputs, options gate.Options) (*gate.Result, error) {
	if command != "diff" {
		return gate.Check(ctx, options)
	}
	ref, err := inputs.ref()
	if err != nil {
		return nil, err
	}
	if options.Box != "" || options.Expect != "" || len(options.Fields)+len(options.OptionFields)+len(options.Waive) > 0 {
		return nil, errors.New("the command diff judges no form, waiver or approval; use check for those")
	}
	return gate.Diff(ctx, options, ref)
}

func (s actionStep) publish(result *gate.Result, options gate.Options) error {
	if err := s.github.Mask(result.Secrets()...); err != nil {
		return err
	}
	catalog, err := s.catalog(result, options)
	if err != nil {
		return err
	}
	printer := report.Printer{Version: version(), Catalog: catalog}
	if err := s.writeFiles(printer, func(p report.Printer) error { return p.Result(result) }); err != nil {
		return err
	}
	return s.github.Result(result)
}

// offerArguments sets the outputs that a later step hands to Ansible. It does not fail where a secret rules them out,
// since a check before an approval needs none. An empty vars-file then says that none of them is set.
func (s actionStep) offerArguments(result *gate.Result, path string) error {
	content, varsErr := result.VarsFile()
	selection, err := result.Selection()
	if err = errors.Join(varsErr, err); err != nil {
		fmt.Fprintln(s.stdout, "The vars-file output is empty. To deploy these overrides, use this action with \"command: run\".")
		return report.Printer{Out: s.stdout}.Failure(err)
	}
	if err := writeVarsFile(path, content); err != nil {
		return err
	}
	for name, text := range selection {
		if err := s.github.Output(name, text); err != nil {
			return err
		}
	}
	return s.github.Output("vars-file", path)
}

func (s actionStep) fail(cause error) {
	_ = s.writeFiles(report.Printer{Version: version()}, func(p report.Printer) error { return p.Failure(cause) })
	if err := s.github.Failure(cause); err != nil {
		_ = report.Printer{Out: s.stderr}.Failure(errors.Join(cause, err))
	}
}
