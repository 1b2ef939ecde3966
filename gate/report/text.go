package report

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/vargate/vargate/gate"
)

const (
	overrideLabel = len("silences ")
	findingLabel  = len("path ") + 1
)

// result puts the verdict first, then denials, overrides, changes and warnings. The digest is last, where pipelines read it.
// Against a git ref the warnings name the riskiest changes, so they come before the rest.
func (s *screen) result(result *gate.Result) {
	color := green
	if result.Blocks() {
		color = red
	} else if result.Verdict == gate.Deny {
		color = yellow
	}
	s.wrapped(s.paint(color, outcome(result)+":")+" ", "  ", tally(result))
	s.line("")
	findings := withoutRepeatedConfig(result.Findings)
	s.findings(findings, gate.Deny)
	for _, override := range result.Overrides {
		s.override(override, result.Hosts)
		s.line("")
	}
	if result.RefDiff != nil {
		s.findings(findings, gate.Warn)
		s.refDiff(result)
	}
	if result.Changes != nil {
		s.changes(result.Changes)
	}
	if result.RefDiff == nil {
		s.findings(findings, gate.Warn)
	}
	for _, line := range recordLines(result.Record) {
		s.wrapped(line.label+": ", "  ", line.text)
	}
	if result.Digest != "" {
		s.line("digest: " + visible(result.Digest))
		return
	}
	text := strings.TrimSuffix(s.String(), "\n")
	s.Reset()
	s.WriteString(text)
}

func (s *screen) findings(findings []gate.Finding, severity string) {
	for _, finding := range findings {
		if finding.Severity == severity {
			s.finding(finding)
			s.line("")
		}
	}
}

func (s *screen) override(override gate.Override, hosts int) {
	heading := s.paint(bold, cut(override.Name, nameWidth)) + " = " + cut(string(override.Value), valueWidth)
	if from := origin(override); from != "" {
		heading += "   " + s.paint(faint, "from "+from)
	}
	s.line(heading)

	effects, others := shownEffects(override)
	var was []string
	for _, effect := range effects {
		if len(effect.Was) == 0 && effect.Unknown == "" && len(effects) > 1 {
			continue
		}
		where := s.paint(faint, cmp.Or(place(effect.File, effect.Line), effect.LevelName))
		if was = append(was, joined("   ", shownValue(effect.Was, effect.Unknown, cellWidth), where)); len(effect.Hosts) != hosts && len(override.Effects) > 1 {
			was = append(was, "  on "+hostList(effect.Hosts))
		}
	}
	s.labelled("  ", "was", overrideLabel, append(was, others)...)
	s.labelled("  ", "passes", overrideLabel, cut(override.Passes, messageWidth))
	s.labelled("  ", "also", overrideLabel, s.derived(override.Derived)...)
	s.labelled("  ", "silences", overrideLabel, firstSteps(override.Silences)...)
	s.labelled("  ", "selects", overrideLabel, firstSteps(override.Selects)...)
}

func (s *screen) derived(all []gate.Derived) []string {
	shown, rest := first(all, shownItems)
	var lines []string
	for _, derived := range shown {
		change := "now " + derivedValue(derived.Now, cellWidth)
		if len(derived.Was) > 0 {
			change = derivedValue(derived.Was, cellWidth) + " -> " + derivedValue(derived.Now, cellWidth)
		}
		lines = append(lines, cut(derived.Name, nameWidth)+": "+change+"   "+s.paint(faint, place(derived.File, derived.Line)))
	}
	return append(lines, andMore(rest))
}

func derivedValue(value json.RawMessage, width int) string {
	if len(value) == 0 {
		return "(not known)"
	}
	return cut(string(value), width)
}

func firstSteps(all []gate.Step) []string {
	shown, rest := first(all, shownItems)
	return append(stepLines(shown), andMore(rest))
}

func stepLines(steps []gate.Step) []string {
	var rows [][]string
	for _, step := range steps {
		row := []string{place(step.File, step.Line), cut(step.Note, valueWidth)}
		if step.File == "" {
			row = row[1:]
		}
		rows = append(rows, row)
	}
	return columns(rows)
}

func andMore(rest int) string {
	if rest == 0 {
		return ""
	}
	return "and " + number(rest) + " more"
}

func (s *screen) finding(finding gate.Finding) {
	color := yellow
	if finding.Severity == gate.Deny {
		color = red
	}
	s.wrapped(s.paint(color, finding.Severity)+"  "+s.paint(bold, cut(finding.Rule, nameWidth))+"  ", "        ", cut(finding.Message, messageWidth))
	s.findingDetails(finding)
}

func (s *screen) findingDetails(finding gate.Finding) {
	s.labelled("  ", "at", findingLabel, place(finding.File, finding.Line))
	s.labelled("  ", "why", findingLabel, cut(finding.Why, messageWidth))
	s.labelled("  ", "path", findingLabel, stepLines(shownPath(finding.Path))...)
	if finding.Exception != "" {
		s.labelled("  ", "note", findingLabel, "An exception makes this a warning: "+cut(finding.Exception, messageWidth))
	}
	if finding.Waiver != "" {
		s.labelled("  ", "note", findingLabel, "A waiver makes this a warning: "+cut(finding.Waiver, messageWidth))
	}
	s.labelled("  ", "fix", findingLabel, cut(finding.Fix, messageWidth))
	for _, line := range configLines(finding) {
		// These are for pasting, so they are never broken.
		s.line(strings.Repeat(" ", findingLabel+4) + line)
	}
}

func (s *screen) failure(cause error) {
	lines := visibleLines(cause.Error())
	s.line(s.paint(red, "vargate:") + " " + lines[0])
	for _, line := range lines[1:] {
		s.line("  " + line)
	}
}
