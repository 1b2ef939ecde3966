package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate"
)

const (
	answerLabel = len("value ") + 1
	// shownAnswers is how many answers of one variable are given in full before the rest are summed up.
	shownAnswers = 5
	shownLinks   = 20
)

func (s *screen) explanation(explanation *gate.Explanation) {
	for _, variable := range explanation.Variables {
		width := valueWidth
		if len(explanation.Variables) == 1 && len(variable.Answers) == 1 {
			width = math.MaxInt // Someone who asks for one value wants all of it.
		}
		s.variable(variable, explanation.Hosts, width)
		s.line("")
	}
	unsure, others := first(explanation.Unsure, shownAnswers)
	for _, some := range unsure {
		s.line(s.paint(yellow, "may not reach the task") + ": " + hostList(some.Hosts))
		s.labelled("  ", "depends on", len("depends on  "), some.DependsOn...)
		s.line("")
	}
	if others > 0 {
		s.line("and " + count(others, "other set") + " of hosts that may not")
		s.line("")
	}
	if len(explanation.Unresolved) > 0 {
		s.line(s.paint(yellow, "not read") + ", so a run may differ:")
		shown, rest := first(explanation.Unresolved, shownSteps)
		s.labelled("  ", "", 0, append(stepLines(shown), andMore(rest))...)
		s.line("")
	}
	s.line(count(len(explanation.Variables), "variable") + ", " + count(len(explanation.Hosts), "host"))
}

func (s *screen) variable(variable gate.Variable, hosts []string, width int) {
	s.line(s.paint(bold, cut(variable.Name, nameWidth)))
	shown, rest, restHosts := widest(variable.Answers, shownAnswers, func(a gate.Answer) int { return len(a.Hosts) })
	for _, answer := range shown {
		s.line("  " + hostList(answer.Hosts))
		s.answer(answer, width)
	}
	if len(rest) > 0 {
		s.line(fmt.Sprintf("  and %s on %s (%s)", count(len(rest), "other answer"), count(restHosts, "host"), levelsOf(rest)))
		s.line("    Pick a host with --host, or get them all with --format json.")
	}
	if without := hostsWithout(variable, hosts); len(without) > 0 {
		s.line("  " + hostList(without))
		s.line("    undefined")
	}
	if len(variable.Answers) == 0 {
		s.line("    " + s.paint(faint, "If a role, a task or a later play defines it, stand there with --task."))
	}
	uses, others := first(variable.Uses, shownSteps)
	s.labelled("  ", "used at", len("used at  "), append(stepLines(uses), andMore(others))...)
}

func (s *screen) answer(answer gate.Answer, width int) {
	value := s.paint(green, shownValue(answer.Value, answer.Unknown, width))
	if answer.AnyOrder {
		value += s.paint(faint, "   in any order")
	}
	if answer.AmongReadable {
		value += s.paint(faint, "   unless an encrypted file below sets it")
	}
	s.labelled("    ", "value", answerLabel, value)
	s.labelled("    ", "from", answerLabel, definedAt(answer.Definition))
	if len(answer.Template) > 0 {
		s.labelled("    ", "as", answerLabel, cut(string(answer.Template), valueWidth))
	}
	s.labelled("    ", "reads", answerLabel, s.chain(answer.Chain)...)

	var rows [][]string
	for _, loser := range answer.Outranked {
		where := definedAt(loser)
		if loser.Why != "" {
			where += ": " + cut(loser.Why, valueWidth)
		}
		rows = append(rows, []string{shownValue(loser.Value, loser.Unknown, cellWidth), s.paint(faint, where)})
	}
	s.labelled("    ", "beat", answerLabel, columns(rows)...)
}

func (s *screen) chain(links []gate.Link) []string {
	shown, rest := first(links, shownLinks)
	var rows [][]string
	for _, link := range shown {
		indent := strings.Repeat("  ", max(link.Depth-1, 0))
		reading := indent + cut(link.Name, nameWidth) + " = " + shownValue(link.Value, link.Unknown, cellWidth)
		rows = append(rows, []string{reading, s.paint(faint, definedAt(link.Definition))})
	}
	return append(columns(rows), andMore(rest))
}

func definedAt(definition gate.Definition) string {
	level := definition.LevelName
	if definition.Level > 0 {
		level += fmt.Sprintf(" (level %d)", definition.Level)
	}
	return joined(", ", level, place(definition.File, definition.Line))
}

// levelsOf names the levels that answers come from, the most common first.
func levelsOf(answers []gate.Answer) string {
	counts := map[string]int{}
	for _, answer := range answers {
		counts[answer.LevelName]++
	}
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	return strings.Join(names, ", ")
}

func hostsWithout(variable gate.Variable, hosts []string) []string {
	covered := 0
	for _, answer := range variable.Answers {
		covered += len(answer.Hosts)
	}
	if covered >= len(hosts) {
		return nil
	}
	defined := make(map[string]bool, covered)
	for _, answer := range variable.Answers {
		for _, host := range answer.Hosts {
			defined[host] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(hosts), func(host string) bool { return defined[host] })
}
