package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/vargate/vargate/gate"
)

// shownLines is how much of a file the text report of a plan shows.
const shownLines = 20

// Plan writes every step of a run.
func (p Printer) Plan(plan *gate.RunPlan) error {
	if p.Format == JSON {
		return p.Value(plan)
	}
	return p.text(func(s *screen) { s.plan(plan) })
}

func (s *screen) plan(plan *gate.RunPlan) {
	var last gate.PlannedStep
	hosts, unsure := map[string]bool{}, 0
	for i, step := range plan.Steps {
		if i == 0 || step.Play != last.Play {
			s.line(s.paint(bold, "play "+cut(step.Play, nameWidth)))
		}
		if step.Task != last.Task {
			s.line("  " + s.paint(bold, taskTitle(step.Task)) + "   " + s.paint(faint, place(step.File, step.Line)))
		}
		if step.Task != last.Task || step.HostSet != last.HostSet {
			s.line("    on " + hostList(plan.HostSets[step.HostSet]))
		}
		s.step(step)
		for _, host := range plan.HostSets[step.HostSet] {
			hosts[host] = true
		}
		if last = step; !step.Sure {
			unsure++
		}
	}
	if len(plan.Steps) > 0 {
		s.line("")
	}
	for _, gap := range plan.Unresolved {
		s.line(s.paint(yellow, "unresolved") + "  " + cut(gap.Note, messageWidth) + "   " + s.paint(faint, place(gap.File, gap.Line)))
	}
	summary := count(len(plan.Steps), "step") + " on " + count(len(hosts), "host")
	if unsure > 0 {
		summary += "; only a run can tell whether " + number(unsure) + " of them are taken"
	}
	s.line(summary)
}

func taskTitle(task gate.Task) string {
	title := cut(cmp.Or(task.Name, task.Module), nameWidth)
	if task.Handler {
		return title + " (handler)"
	}
	return title
}

func (s *screen) step(step gate.PlannedStep) {
	const indent = "      "
	args := "(no_log)"
	if !step.NoLog {
		args = cut(joined(" ", pairs(pairsOf(step.Args)), pairs(pairsOf(step.Keywords))), messageWidth)
	}
	s.line(indent + joined(" ", s.paint(faint, cut(step.Module, nameWidth)), args))
	for _, condition := range step.If {
		s.line(indent + s.paint(yellow, "?") + " " + cut(condition, valueWidth))
	}
	for _, doubt := range step.Doubts {
		s.line(indent + s.paint(yellow, "~") + " " + cut("may differ: "+doubt, messageWidth))
	}
	if step.Content == nil || !strings.Contains(strings.TrimSpace(*step.Content), "\n") && bytes.Contains(step.Args, []byte(`"content":`)) {
		return
	}
	lines, rest := first(visibleLines(*step.Content), shownLines)
	for _, line := range lines {
		s.line(indent + s.paint(faint, "|") + " " + cut(line, valueWidth))
	}
	if rest > 0 {
		s.line(indent + s.paint(faint, "| … "+count(rest, "more line")))
	}
}

// pair is one key of a JSON object, with its value as JSON.
type pair struct{ key, value string }

// pairsOf takes a JSON object apart, in order.
func pairsOf(object json.RawMessage) (all []pair) {
	if len(object) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(object))
	if _, err := decoder.Token(); err != nil {
		return nil
	}
	for decoder.More() {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			break
		}
		all = append(all, pair{fmt.Sprint(key), string(value)})
	}
	return all
}

// pairs writes key=value words.
func pairs(all []pair) string {
	var words []string
	for _, one := range all {
		words = append(words, cut(one.key, nameWidth)+"="+cut(one.value, valueWidth))
	}
	return strings.Join(words, " ")
}
