package report

import "github.com/vargate/vargate/gate"

var signStyles = map[byte]style{'+': plainGreen, '-': plainRed}

func (s *screen) changeLine(indent string, line changeLine) {
	if line.sign == ' ' {
		s.wrapped(indent, indent+"  ", line.text)
		return
	}
	s.wrapped(indent, indent+"    ", s.paint(signStyles[line.sign], string(line.sign)+" "+line.text))
}

func (s *screen) changes(all *gate.Changes) {
	blocks, leftOut := blocksOf(all)
	for _, block := range blocks {
		s.line(s.paint(bold, hostList(block.hosts)))
		var last *shownChange
		for _, change := range block.changes {
			if last == nil || last.Task != change.Task || last.Kind != change.Kind {
				s.placed("  "+signs[change.Kind]+" "+taskTitle(change.Task), place(change.File, change.Line))
			}
			for _, line := range change.lines {
				s.changeLine("      ", line)
			}
			last = change
		}
		for _, handler := range handlersOf(block) {
			s.placed("  ? "+cut(handler.Note, nameWidth)+" (handler, may follow)", place(handler.File, handler.Line))
		}
		s.line("")
	}
	if leftOut != "" {
		s.wrapped("", "", leftOut)
		s.line("")
	}
	if len(all.NotCompared) > 0 {
		s.line(s.paint(yellow, "not compared") + ", so more may change:")
		shown, rest := first(all.NotCompared, shownSteps)
		for _, step := range shown {
			s.wrapped("  ", "    ", joined(": ", place(step.File, step.Line), cut(step.Note, messageWidth)))
		}
		s.labelled("  ", "", 0, andMore(rest))
		s.line("")
	}
}

func (s *screen) refDiff(result *gate.Result) {
	if lines := membershipLines(result.Memberships); len(lines) > 0 {
		s.line(s.paint(bold, "groups"))
		for _, line := range lines {
			s.changeLine("  ", line)
		}
		s.line("")
	}
	variables, rest := first(result.Variables, shownVariables)
	for _, change := range variables {
		s.wrapped(s.paint(bold, cut(change.Name, nameWidth))+" ", "    ", "on "+hostList(result.HostSets[change.HostSet]))
		lines, places := variableLines(change)
		for _, line := range lines {
			s.changeLine("  ", line)
		}
		s.labelled("  ", "at", len("why  "), s.paint(faint, movedPlace(places)))
		s.labelled("  ", "why", len("why  "), cut(change.Why, valueWidth))
	}
	if rest > 0 {
		s.line("Not shown: " + count(rest, "more variable") + ". The JSON report has them all.")
	}
	if len(variables) > 0 {
		s.line("")
	}
}
