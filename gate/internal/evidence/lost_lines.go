package evidence

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/source"
)

// typedText stands in a line for text that an override brings in.
const typedText = "\x00"

// saying is a line of a text, or a scalar of a list or map, that is not blank and no comment.
type saying struct {
	// words has one blank for whatever blanks, quotes, commas and brackets lie between them.
	words string
	line  landing.Stretch
}

func (s saying) name() string {
	if end := strings.IndexAny(s.words, " =:"); end > 0 {
		return s.words[:end]
	}
	return s.words
}

// lostFrom has what was said and no longer is, or no longer surely is. Lines that are lost together are one run.
// isTyped picks the parts of now that an override brings in.
func lostFrom(was, now *value.Value, isTyped func(value.Marks) bool) [][]saying {
	possible, sure := acrossVersions(versionsOf(was, nil))
	versions := versionsOf(now, isTyped)
	left, _ := acrossVersions(versions)
	lost := lostAmong(possible, left)
	for i := 0; len(lost) == 0 && len(versions) > 1 && i < len(versions); i++ {
		lost = lostAmong(sure, versions[i])
	}
	return lost
}

// versionsOf has the sayings of each thing that v may be.
func versionsOf(v *value.Value, isTyped func(value.Marks) bool) (versions [][]saying) {
	for _, one := range v.Forced().Alternatives() {
		var all []saying
		eachScalar(one, "", func(scalar *value.Value, key string, isKey bool) {
			text, end := knownText(scalar, isTyped), 0
			for line := range strings.Lines(text) {
				end += len(line)
				if words := strings.Join(strings.FieldsFunc(line, separatesItems), " "); words != "" && !isKey && !isComment(line) {
					all = append(all, saying{strings.TrimSpace(key + " " + words), landing.Stretch{Text: text, Start: end - len(line), End: end}})
				}
			}
		})
		versions = append(versions, all)
	}
	return versions
}

// acrossVersions has what any of them says, and what all do. A line counts as often as it stands in one.
func acrossVersions(versions [][]saying) (possible, sure []saying) {
	type repeat struct {
		words string
		count int
	}
	holders := map[repeat]int{}
	for _, version := range versions {
		counts := map[string]int{}
		for _, one := range version {
			counts[one.words]++
			key := repeat{one.words, counts[one.words]}
			if holders[key]++; holders[key] == 1 {
				possible = append(possible, one)
			}
			if holders[key] == len(versions) {
				sure = append(sure, one)
			}
		}
	}
	return possible, sure
}

func knownText(scalar *value.Value, isTyped func(value.Marks) bool) string {
	var text strings.Builder
	for _, part := range scalar.TextParts() {
		switch {
		case isTyped != nil && isTyped(part.Marks):
			text.WriteString(typedText)
		case part.Hole:
			text.WriteByte(' ')
		default:
			text.WriteString(part.Text)
		}
	}
	return text.String()
}

func separatesItems(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;"'()[]{}`, r) }

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, ";") || strings.HasPrefix(line, "//")
}

// lostAmong does not count a line that has only gained numbers, as a list of ports may, or a typed value.
func lostAmong(was, now []saying) (runs [][]saying) {
	spare := map[string]int{}
	for _, one := range now {
		spare[one.words]++
	}
	var lacking []int
	for i, one := range was {
		if spare[one.words] == 0 {
			lacking = append(lacking, i)
		} else {
			spare[one.words]--
		}
	}
	var added []string
	for _, one := range now {
		if spare[one.words] > 0 {
			added = append(added, one.words)
			spare[one.words]--
		}
	}
	last, tries := -1, source.LinePairs.Max
	for _, i := range lacking {
		searched := added[:min(len(added), tries)]
		at := slices.IndexFunc(searched, func(line string) bool { return carriesOn(line, was[i].words) })
		if at >= 0 {
			// Lines mostly keep their order, so the next is found at once.
			copy(added[1:], added[:at])
			added, tries = added[1:], tries-at
			continue
		}
		tries -= len(searched)
		if runs == nil || last != i-1 {
			runs = append(runs, nil)
		}
		runs[len(runs)-1], last = append(runs[len(runs)-1], was[i]), i
	}
	return runs
}

func carriesOn(line, earlier string) bool {
	if start, _, hasTyped := strings.Cut(line, typedText); hasTyped {
		end := line[strings.LastIndex(line, typedText)+len(typedText):]
		if strings.HasPrefix(earlier, strings.TrimSpace(start)) && strings.HasSuffix(earlier, strings.TrimSpace(end)) {
			return true
		}
	}
	rest := strings.Fields(earlier)
	for word := range strings.FieldsSeq(line) {
		if len(rest) > 0 && rest[0] == word {
			rest = rest[1:]
		} else if strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsDigit(r) && r != ':' && r != '-' }) {
			return false
		}
	}
	return len(rest) == 0
}
