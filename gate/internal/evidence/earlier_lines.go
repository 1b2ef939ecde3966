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
		all.lines.add(one.value)
	}
	return all.lines
}

// versionsAt is linesAt, or else each text that the other plan may have, where only the overrides settle which it is.
func (other *otherPlan) versionsAt(q *question) (versions []lineSet) {
	was := other.answersTo(q).inOrder
	if len(was) != 1 || len(was[0].value.Alternatives()) == 1 || len(q.actual.Alternatives()) > 1 {
		return []lineSet{other.linesAt(q)}
	}
	for _, one := range was[0].value.Alternatives() {
		lines := lineSet{}
		lines.add(one)
		versions = append(versions, lines)
	}
	return versions
}

func (known lineSet) add(v *value.Value) {
	eachScalar(v, "", func(scalar *value.Value, _ string, _ bool) {
		for line := range strings.Lines(spelling(scalar)) {
			known[strings.TrimSpace(line)] = true
		}
	})
	delete(known, "")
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
