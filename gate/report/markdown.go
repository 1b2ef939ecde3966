package report

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/vargate/vargate/gate"
)

// sectionSize bounds each of four sections, so that a report fits a GitHub comment's 65,536 characters.
const sectionSize = 13_000

func markdownResult(result *gate.Result) string {
	var page strings.Builder
	fmt.Fprintf(&page, "## vargate: %s\n\n%s\n\n", outcome(result), prose(tally(result)))
	if len(result.Command) > 0 {
		fmt.Fprintf(&page, "- Command, without its extra vars: %s\n", code(cut(commandLine(result.Command), 2*messageWidth)))
	}
	for _, line := range recordLines(result.Record) {
		fmt.Fprintf(&page, "- %s%s: %s\n", strings.ToUpper(line.label[:1]), line.label[1:], code(line.text))
	}
	if result.Digest != "" {
		fmt.Fprintf(&page, "- Digest: %s\n", code(result.Digest))
	}
	findings := withoutRepeatedConfig(result.Findings)
	denials := slices.DeleteFunc(slices.Clone(findings), func(finding gate.Finding) bool { return finding.Severity != gate.Deny })
	page.WriteString(section("Denials", "denial", denials, markdownFinding))
	page.WriteString(section("Overrides", "override", result.Overrides, markdownOverride))
	warnings := slices.DeleteFunc(findings, func(finding gate.Finding) bool { return finding.Severity == gate.Deny })
	if result.RefDiff != nil {
		page.WriteString(section("Warnings", "warning", warnings, markdownFinding) + markdownRefDiff(result))
		warnings = nil
	}
	if result.Changes != nil {
		page.WriteString(markdownChanges(result.Changes))
	}
	page.WriteString(section("Warnings", "warning", warnings, markdownFinding))
	return page.String()
}

func markdownFailure(cause error) string {
	lines, _ := first(strings.Split(cause.Error(), "\n"), shownSteps)
	for i, line := range lines {
		lines[i] = cut(line, messageWidth)
	}
	return "## vargate: no verdict\n\nThe gate could not decide, so nothing may run.\n\n" + fenced("text", "", lines)
}

func section[T any](title, noun string, items []T, render func(T) string) string {
	if len(items) == 0 {
		return ""
	}
	var body strings.Builder
	for i, item := range items {
		text := render(item)
		if body.Len()+len(text) > sectionSize {
			fmt.Fprintf(&body, "\n**Not shown here: %s.** The text and JSON reports have them all.\n", count(len(items)-i, noun))
			break
		}
		body.WriteString(text)
	}
	return "\n### " + title + "\n\n" + body.String()
}

func markdownFinding(finding gate.Finding) string {
	item := "- **" + finding.Severity + "** " + code(cut(finding.Rule, nameWidth)) + ": " + prose(finding.Message) + "\n"
	item += detail("At", code(place(finding.File, finding.Line)))
	item += detail("Why", prose(finding.Why))
	if len(finding.Path) > 0 {
		item += "  - Path:\n"
		for _, step := range shownPath(finding.Path) {
			item += "    1. " + markdownStep(step) + "\n"
		}
	}
	item += detail("Excepted", prose(finding.Exception))
	item += detail("Waived", prose(finding.Waiver))
	item += detail("Fix", prose(finding.Fix))
	if lines := configLines(finding); lines != nil {
		item += fenced("yaml", "    ", lines)
	}
	return item
}

func markdownOverride(override gate.Override) string {
	item := "- " + code(cut(override.Name, nameWidth)) + " = " + code(cut(string(override.Value), messageWidth))
	if from := origin(override); from != "" {
		item += ", from " + prose(from)
	}
	item += "\n" + detail("Passes", prose(override.Passes))
	effects, others := shownEffects(override)
	for _, effect := range effects {
		was := code(shownValue(effect.Was, effect.Unknown, valueWidth))
		where := joined(", ", effect.LevelName, code(place(effect.File, effect.Line)))
		item += detail("Was", joined(": ", joined(" on ", was, prose(hostList(effect.Hosts))), where))
	}
	if others != "" {
		item += "  - " + others + "\n"
	}
	derived, rest := first(override.Derived, shownItems)
	for _, change := range derived {
		name, was := code(cut(change.Name, nameWidth)), code(cut(string(change.Was), valueWidth))
		item += detail("Changes", joined(" from ", name, was)+" to "+code(derivedValue(change.Now, valueWidth)))
	}
	item += detail("Changes", moreOf(rest))
	return item + stepDetails("Silences", override.Silences) + stepDetails("Selects", override.Selects)
}

func stepDetails(label string, all []gate.Step) string {
	shown, rest := first(all, shownItems)
	var lines strings.Builder
	for _, step := range shown {
		lines.WriteString(detail(label, markdownStep(step)))
	}
	return lines.String() + detail(label, moreOf(rest))
}

func moreOf(rest int) string { return strings.TrimPrefix(andMore(rest), "and ") }

func markdownStep(step gate.Step) string {
	return joined(" ", code(place(step.File, step.Line)), code(cut(step.Note, valueWidth)))
}

func detail(label, text string) string {
	if text == "" {
		return ""
	}
	return "  - " + label + ": " + text + "\n"
}

// commandLine quotes the words whose ends would otherwise be unclear.
func commandLine(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		if words[i] = arg; arg == "" || strings.ContainsAny(arg, " \"'") {
			words[i] = strconv.Quote(arg)
		}
	}
	return strings.Join(words, " ")
}

// proseWord is a word, or a phrase in backticks such as a rule's fix may hold.
var proseWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`[^`]+`[.,;:)]*(?: |$)|[^ ]+") })

// prose leaves ordinary words as they are and sets every other as code. Backslashes would not do:
// GitHub finds mentions, links and emoji after it has removed them.
func prose(text string) string {
	words := proseWord().FindAllString(cut(text, messageWidth), -1)
	for i, word := range words {
		words[i] = safeWord(strings.TrimSuffix(word, " "))
	}
	return strings.Join(words, " ")
}

func safeWord(word string) string {
	rest := strings.TrimLeft(word, "(")
	bare := strings.TrimRight(rest, ".,;:)")
	before, after := word[:len(word)-len(rest)], rest[len(bare):]
	switch {
	case len(bare) > 2 && strings.Count(bare, "`") == 2 && bare[0] == '`' && bare[len(bare)-1] == '`':
		return before + code(bare[1:len(bare)-1]) + after
	case plainWord(strings.Trim(bare, `"`)):
		return word
	}
	return before + code(bare) + after
}

func plainWord(word string) bool {
	return !strings.HasPrefix(word, "-") && !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-',", r)
	})
}

// code is a code span that nothing in text can end.
func code(text string) string {
	if text = visible(text); text == "" {
		return ""
	}
	// Renderers stop pairing runs of backticks past some length, so no long run may need a longer fence.
	text = strings.ReplaceAll(text, "```", "``\\u0060")
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

func fenced(language, indent string, lines []string) string {
	fence := fenceFor(strings.Join(lines, "\n"), 3)
	var block screen
	block.line(indent + fence + language)
	for _, line := range lines {
		block.line(indent + line)
	}
	block.line(indent + fence)
	return block.String()
}

// fenceFor is a run of backticks longer than any in text.
func fenceFor(text string, shortest int) string {
	fence := strings.Repeat("`", shortest)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}
