package report

import (
	"cmp"
	"strings"

	"github.com/vargate/vargate/gate"
)

// Rules lists rules, one a line.
func (p Printer) Rules(rules []gate.Rule) error {
	if p.Format == JSON {
		return p.Value(list(rules))
	}
	var rows [][]string
	for _, rule := range rules {
		title := visible(rule.Title)
		if rule.Custom {
			title = joined(" ", title, "(custom)")
		}
		rows = append(rows, []string{visible(rule.ID), visible(rule.Severity), visible(strings.Join(rule.Commands, ", ")), title})
	}
	return p.text(func(s *screen) { s.table("", rows) })
}

// Rule writes one rule's documentation.
func (p Printer) Rule(rule gate.Rule) error {
	if p.Format == JSON {
		return p.Value(rule)
	}
	return p.text(func(s *screen) {
		s.line(joined("  ", visible(rule.Severity), s.paint(bold, visible(rule.ID)), visible(rule.Title)))
		s.line("")
		for _, line := range visibleLines(strings.ReplaceAll(cmp.Or(rule.Documentation, rule.Description), "\t", "    ")) {
			s.line(line)
		}
	})
}

// PolicyTests writes the tests that did not pass, and a count of each outcome.
func (p Printer) PolicyTests(tests []gate.PolicyTest) error {
	if p.Format == JSON {
		return p.Value(list(tests))
	}
	return p.text(func(s *screen) {
		var passed, failed, skipped int
		for _, test := range tests {
			about := visible(test.Name) + "   " + s.paint(faint, place(test.File, test.Line))
			switch {
			case test.Skipped:
				skipped++
				s.line(s.paint(yellow, "skip") + "  " + about)
			case test.Passed:
				passed++
			default:
				failed++
				s.line(s.paint(red, "fail") + "  " + about)
				s.labelled("      ", "", 0, visibleLines(test.Message)...)
			}
		}
		s.line(number(passed) + " passed, " + number(failed) + " failed, " + number(skipped) + " skipped")
	})
}
