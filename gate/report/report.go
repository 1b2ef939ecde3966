// Package report writes what package gate found, for people and for other programs.
// Text that came from a proposal or a repo stays text in every format.
package report

import (
	"io"

	"github.com/vargate/vargate/gate"
)

// Format is a kind of report.
type Format string

// The formats. Results and errors have them all; the rest have Text and JSON.
const (
	Text     Format = "text"
	JSON     Format = "json"
	SARIF    Format = "sarif"
	JUnit    Format = "junit"
	Markdown Format = "markdown"
	// Digest is that one line. It is empty where there is no digest, or the run may not go on.
	Digest Format = "digest"
)

// Printer writes reports in one format.
type Printer struct {
	Out io.Writer
	// Format is Text if it is empty.
	Format Format
	// Color turns on terminal colours in Text.
	Color bool
	// Width is that of the terminal, at which Text breaks its lines. At 0 it breaks none.
	Width int
	// Version and Catalog describe vargate and its rules in SARIF. Both are optional.
	Version string
	Catalog []gate.Rule
}

// Result writes a judgement.
func (p Printer) Result(result *gate.Result) error {
	switch p.Format {
	case JSON:
		return p.Value(withEmptyLists(result))
	case SARIF:
		return p.Value(p.sarifResult(result))
	case JUnit:
		return writeJUnit(p.Out, junitResult(result))
	case Markdown:
		return p.write(markdownResult(result))
	case Digest:
		if result.Blocks() || result.Digest == "" {
			return nil
		}
		return p.write(result.Digest + "\n")
	}
	return p.text(func(s *screen) { s.result(result) })
}

// Failure writes why there is no verdict.
func (p Printer) Failure(cause error) error {
	switch p.Format {
	case JSON:
		return p.Value(jsonFailure{Verdict: "error", Error: cause.Error()})
	case SARIF:
		return p.Value(p.sarifFailure(cause))
	case JUnit:
		return writeJUnit(p.Out, junitFailure(cause))
	case Markdown:
		return p.write(markdownFailure(cause))
	case Digest:
		return nil
	}
	return p.text(func(s *screen) { s.failure(cause) })
}

// Explanation writes which definitions win.
func (p Printer) Explanation(explanation *gate.Explanation) error {
	if p.Format == JSON {
		return streamExplanation(p.Out, explanation)
	}
	return p.text(func(s *screen) { s.explanation(explanation) })
}

func (p Printer) text(draw func(*screen)) error {
	s := screen{color: p.Color, width: p.Width}
	draw(&s)
	return p.write(s.String())
}

func (p Printer) write(text string) error {
	_, err := io.WriteString(p.Out, text)
	return err
}
