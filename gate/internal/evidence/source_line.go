package evidence

import (
	"math"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// lineReach is how many bytes of a long line are kept on each side of an offset.
const lineReach = 500

// lineAt is the line of text that has the byte at offset.
func lineAt(text string, offset int) string {
	start := max(0, offset-lineReach)
	near := text[start:min(len(text), offset+lineReach)]
	return landing.Stretch{Text: near, Start: offset - start, End: offset - start}.Line().Text
}

var (
	jinjaTag  = lazy.Regexp(`\{\{.*?(\}\}|$)|\{%.*?(%\}|$)|\{#.*?(#\}|$)`)
	jinjaName = lazy.Regexp(`\w+`)
)

// likeliestLine finds the line of a template that names a variable and looks most like landed, a line of its output,
// since text keeps no record of the line that wrote it. Failing that, it takes the first that has the name, or the first of all.
func likeliestLine(template, name, landed string) (index, fit int) {
	lines := strings.Split(template, "\n")
	index = max(0, slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, strings.TrimPrefix(name, "ansible_")) }))
	fit = math.MinInt
	for i, line := range lines {
		if landed == "" || !strings.Contains(line, name) {
			continue
		}
		named := jinjaName().FindAllString(strings.Join(jinjaTag().FindAllString(line, -1), ""), -1)
		if own := likeness(line, landed); own > fit && slices.Contains(named, name) {
			index, fit = i, own
		}
	}
	return index, fit
}

// likeness counts the bytes of a template line's own text that landed has, less those that it lacks. Printing anything counts as one.
func likeness(line, landed string) int {
	fit := min(1, strings.Count(line, "{{"))
	for _, literal := range jinjaTag().Split(line, -1) {
		if literal = strings.TrimSpace(literal); strings.Contains(landed, literal) {
			fit += len(literal)
		} else {
			fit -= len(literal)
		}
	}
	return fit
}
