package main

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/report"
)

var (
	allFormats   = []report.Format{report.Text, report.JSON, report.SARIF, report.JUnit, report.Markdown, report.Digest}
	plainFormats = []report.Format{report.Text, report.JSON}
)

// reports says where a command's reports go.
type reports struct {
	format report.Format
	files  []reportFile
	// printed says that stdout already holds a report, and a second would spoil it.
	printed bool
}

type reportFile struct {
	format report.Format
	name   string
}

func (a *app) formatFlag(cmd *cobra.Command, formats []report.Format) {
	a.reports.format = report.Text
	choice[report.Format]{&a.reports.format, formats}.addTo(cmd, "format", "`FORMAT` of standard output: %s")
}

// reportFlags adds --format and --output, for a command that ends in a gate.Result.
func (a *app) reportFlags(cmd *cobra.Command) {
	a.formatFlag(cmd, allFormats)
	cmd.Flags().Func("output", "write a further report, as `FORMAT=FILE`; may be repeated", func(pair string) error {
		var file reportFile
		formats := choice[report.Format]{&file.format, allFormats}
		format, name, _ := strings.Cut(pair, "=")
		file.name = name
		if name == "" || formats.Set(format) != nil {
			return wantError("FORMAT=FILE, where FORMAT is " + formats.list())
		}
		a.reports.files = append(a.reports.files, file)
		return nil
	})
}

// printer writes to standard output.
func (a *app) printer() report.Printer {
	a.progress.stop()
	return report.Printer{Out: a.stdout, Format: a.reports.format, Color: wantsColor(a.stdout, a.env), Width: terminalWidth(a.stdout, a.env), Version: version()}
}

// reportResult writes every report that was asked for, and sets the exit status.
func (a *app) reportResult(result *gate.Result, options gate.Options) error {
	printer := a.printer()
	var err error
	if printer.Catalog, err = a.catalog(result, options); err != nil {
		return err
	}
	write := func(p report.Printer) error { return p.Result(result) }
	if err := a.writeFiles(printer, write); err != nil {
		return err
	}
	if result.Blocks() {
		a.status = exitDeny
	}
	a.reports.printed = true
	return write(printer)
}

// recordExit writes the JSON reports again, now that they hold the playbook's status. That status stands, whatever becomes of them.
func (a *app) recordExit(result *gate.Result) {
	a.reports.files = slices.DeleteFunc(a.reports.files, func(file reportFile) bool { return file.format != report.JSON })
	if err := a.writeFiles(report.Printer{}, func(p report.Printer) error { return p.Result(result) }); err != nil {
		_ = report.Printer{Out: a.stderr}.Failure(err)
	}
}

// catalog loads the rules' documentation if a report will use it.
func (a *app) catalog(result *gate.Result, options gate.Options) ([]gate.Rule, error) {
	isSARIF := func(file reportFile) bool { return file.format == report.SARIF }
	if len(result.Findings) == 0 || a.reports.format != report.SARIF && !slices.ContainsFunc(a.reports.files, isSARIF) {
		return nil, nil
	}
	return gate.Rules(options)
}

// reportFailure tells the person on standard error, and every program that awaits a report in its own format.
func (a *app) reportFailure(cause error) {
	write := func(p report.Printer) error { return p.Failure(cause) }
	printer := a.printer()
	// The status is 2 whatever becomes of these.
	_ = a.writeFiles(printer, write)
	if printer.Format != report.Text && !a.reports.printed {
		_ = write(printer)
	}
	_ = write(report.Printer{Out: a.stderr, Color: wantsColor(a.stderr, a.env)})
}

func (a *app) writeFiles(printer report.Printer, write func(report.Printer) error) error {
	var failures []error
	for _, file := range a.reports.files {
		var content bytes.Buffer
		printer.Out, printer.Format, printer.Color, printer.Width = &content, file.format, false, 0
		err := write(printer)
		if err == nil {
			err = os.MkdirAll(filepath.Dir(a.path(file.name)), 0o777)
		}
		if err == nil {
			err = os.WriteFile(a.path(file.name), content.Bytes(), 0o666)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}
