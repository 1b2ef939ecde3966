package evidence

import (
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
)

// lineSet has lines without their margins, and none that is blank.
type lineSet map[string]bool

// linesAt has the lines that the other plan has at a question's place. It is nil where that plan lacks the step.
func (other *otherPlan) linesAt(q *question) lineSet {
	all := other.answersTo(q)
	if all.lines != nil || len(other.steps[q.place]) == 0 {
		return all.lines
	}
	all.lines = lineSet{}
	for _, one := range all.inOrder {
		eachScalar(one.value, "", func(scalar *value.Value, _ string, _ bool) {
			for line := range strings.Lines(spelling(scalar)) {
				all.lines[strings.TrimSpace(line)] = true
			}
		})
	}
	delete(all.lines, "")
	return all.lines
}

// aloneNewIn has each line of a text that the set lacks, with no other such line beside it. Blank lines and comments do not count.
func (known lineSet) aloneNewIn(text string) (alone []landing.Stretch) {
	end, together := 0, 0
	for line := range strings.Lines(text) {
		end += len(line)
		switch trimmed := strings.TrimSpace(line); {
		case trimmed == "" || trimmed[0] == '#':
		case known[trimmed]:
			together = 0
		default:
			if together++; together == 1 {
				alone = append(alone, landing.Stretch{Text: text, Start: end - len(line), End: end})
			} else if together == 2 {
				alone = alone[:len(alone)-1]
			}
		}
	}
	return alone
}

// goOnAfter reports whether a line has a name right after that start.
func (known lineSet) goOnAfter(start string) bool {
	for line := range known {
		if rest, found := strings.CutPrefix(line, start); found && rest != "" && landing.IsPlain(rest[:1]) {
			return true
		}
	}
	return false
}

func (known lineSet) mention(text string) bool {
	for line := range known {
		if strings.Contains(line, text) {
			return true
		}
	}
	return false
}
