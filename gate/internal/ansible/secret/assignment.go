package secret

import (
	"strings"

	"github.com/vargate/vargate/gate/internal/lazy"
)

// assignments finds password=x, "password": "x" and --password x inside a longer text.
func assignments(text string, eager bool) []stretch {
	// A short value may itself hold an assignment. Reading long ones again would take quadratic time.
	const longestReread = 256
	if !strings.ContainsAny(text, "=:") && !strings.Contains(text, "--") {
		return nil
	}
	var found []stretch
	for at := 0; at < len(text); {
		start := at
		for at < len(text) && isNameByte(text[at]) {
			at++
		}
		if at == start || at < len(text) && strings.IndexByte("\\\"' \t=:", text[at]) < 0 {
			at++
			continue
		}
		valueAt, needs := assignmentAt(text, start, at, eager)
		if needs == ordinary {
			continue
		}
		toLineEnd := eager && startsLine(text, start) && strings.HasSuffix(text[:valueAt], ": ")
		from, to := assignedValue(text, valueAt, toLineEnd, eager)
		assigned := text[from:to]
		isSecret := fits(needs, written(assigned)) && !isAgeValue(assigned) && !isSopsValue(assigned)
		if isSecret {
			found = append(found, stretch{from, to, "holds a password or token among its text"})
		}
		if isSecret || to-from > longestReread {
			at = to
		}
	}
	return found
}

// assignmentAt says where the value starts if text[start:end] is a name that is given one, and how strong that name is.
func assignmentAt(text string, start, end int, eager bool) (valueAt int, needs strength) {
	name := text[start:end]
	rest := strings.TrimLeft(text[end:], `\"'`)
	quoted := len(rest) < len(text)-end
	rest = strings.TrimLeft(rest, " \t")
	limit := plain
	switch {
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "://"):
		return 0, ordinary
	case strings.HasPrefix(rest, "= ") && text[len(text)-len(rest)-1] != ' ':
		// In "password= user=x" the password is empty.
		return 0, ordinary
	case strings.HasPrefix(rest, "="), strings.HasPrefix(rest, ":") && (quoted || eager && strings.HasPrefix(rest, ": ")):
		rest = strings.TrimLeft(rest[1:], " \t")
	case strings.HasPrefix(rest, ": "):
		// This may be prose, as in "reset password: done" or "rotate token: INC-42".
		rest, limit = strings.TrimLeft(rest[1:], " \t"), weak
		if startsLine(text, start) {
			limit = likely
		}
	case strings.HasPrefix(name, "--") && strings.HasPrefix(text[end:], " ") && !strings.HasPrefix(rest, "-"):
		if strengthOf(name) == switched {
			return 0, ordinary
		}
	default:
		return 0, ordinary
	}
	return len(text) - len(rest), min(limit, strengthOf(name))
}

// assignedValue returns the bounds of the value that starts at the offset, without its quotes.
func assignedValue(text string, at int, toLineEnd, eager bool) (from, to int) {
	stops := " \t\r\n;&,\"'"
	if eager {
		stops = " \t\r\n"
	}
	if strings.HasPrefix(text[at:], `\"`) {
		at++
	}
	switch {
	case at == len(text):
		return at, at
	case text[at] == '"' || text[at] == '\'':
		stops, at = text[at:at+1]+"\n", at+1
	case isYAMLIndicator(text[at:]):
		return at, at
	case toLineEnd:
		stops = "\r\n"
	}
	for to = at; to < len(text) && strings.IndexByte(stops, text[to]) < 0; to++ {
		switch {
		case eager && strings.HasPrefix(text[to:], `\"`):
			to++
		case strings.HasPrefix(text[to:], "{{"):
			length := strings.Index(text[to:], "}}")
			if length < 0 {
				return at, len(text)
			}
			to += length + 1
		case eager && text[to] == '<':
			to += max(0, len(reportedHole().FindString(text[to:]))-1)
		}
	}
	return at, to
}

// reportedHole is how a report spells text that is not known. It has blanks in it.
var reportedHole = lazy.Regexp(`^<(?:unknown|undefined): [^<>\n]*>`)

// isYAMLIndicator reports whether the value is on the lines that follow.
func isYAMLIndicator(text string) bool {
	const indicators wordList = " | |- |+ > >- >+ !vault "
	word := text[:min(len(text), len("!vault "))]
	if end := strings.IndexAny(word, " \r\n"); end >= 0 {
		word = word[:end]
	}
	return indicators.has(word)
}

func startsLine(text string, at int) bool {
	before := strings.TrimRight(text[:at], " \t-")
	return before == "" || strings.HasSuffix(before, "\n")
}

func isNameByte(c byte) bool {
	return isASCIILetter(c) || '0' <= c && c <= '9' || c == '_' || c == '-' || c == '.'
}
