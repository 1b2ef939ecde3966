package gate

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/phrase"
)

// mostAlternativesShown is how many things a value may be, and still be listed as one of them.
const mostAlternativesShown = 4

// outlined is a value with every part that only a run can tell put into words, and every secret hidden.
func outlined(v *value.Value) json.RawMessage {
	return v.Forced().Rewrite(func(leaf *value.Value) *value.Value {
		if leaf.Known() && leaf.Kind != value.String {
			return leaf
		}
		return value.NewString(outlinedText(leaf))
	}).JSON(false)
}

// outlinedText is outlined for text. A secret is hidden where it stands, so that the text around it still shows.
func outlinedText(v *value.Value) string { return withChangedSecrets(v, nil) }

// hiddenAndChanged stands for a secret that is not the one which the earlier text had.
const hiddenAndChanged = value.Hidden + " <changed>"

// withChangedSecrets is outlinedText, and says which secrets the earlier text lacks.
func withChangedSecrets(v, earlier *value.Value) string {
	v = v.Forced()
	if alternatives := v.Alternatives(); len(alternatives) > 1 {
		return oneOf(alternatives, v)
	}
	if v.Kind == value.List || v.Kind == value.Map {
		return string(outlined(v))
	}
	var text strings.Builder
	for _, part := range v.TextParts() {
		switch {
		case part.Marks.Secret() && earlier != nil && !slices.ContainsFunc(earlier.TextParts(), func(was value.Part) bool { return isSameSecret(was, part) }):
			if !strings.HasSuffix(text.String(), hiddenAndChanged) {
				text.WriteString(hiddenAndChanged)
			}
		case part.Marks.Secret() && !strings.HasSuffix(text.String(), value.Hidden):
			text.WriteString(value.Hidden)
		case part.Marks.Secret():
		case part.Hole:
			if words := hole(v, part.Marks); !strings.HasSuffix(text.String(), words) {
				text.WriteString(words)
			}
		default:
			text.WriteString(part.Text)
		}
	}
	return secret.Redact(text.String())
}

func isSameSecret(a, b value.Part) bool {
	return a.Marks.Secret() && a.Text == b.Text && a.Marks.Ciphertext() == b.Marks.Ciphertext()
}

// hole names what fills a stretch of v that is not known.
func hole(v *value.Value, marks value.Marks) string {
	from := marks.Where(func(mark value.Mark) bool { return mark.Via != value.Choice && mark.Origin.Kind < value.FromSecret }).Names()
	switch {
	case len(from) > 0:
		return "<unknown: " + phrase.Few(from, 3) + ">"
	case v.Kind == value.Undefined && len(slices.DeleteFunc(slices.Clone(v.Parts), func(part value.Part) bool { return !part.Hole })) > 1:
		return "<undefined>"
	case v.Kind == value.Undefined:
		return "<undefined: " + v.Text + ">"
	}
	return "<unknown: " + v.Reason().Words + ">"
}

func oneOf(alternatives []*value.Value, whole *value.Value) string {
	var texts []string
	for _, one := range alternatives {
		if text := outlinedText(one); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	switch {
	case len(texts) == 1:
		return texts[0]
	case slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.TrimSuffix(text, "\n"), "\n") }):
		return mergedLines(texts)
	case len(texts) <= mostAlternativesShown:
		return "<one of: " + strings.Join(texts, " | ") + ">"
	}
	return "<one of: " + strings.Join(texts[:mostAlternativesShown], " | ") + " | … by " + whole.Reason().Words + ">"
}

// mergedLines has every line of several versions of a file, and says which of them some versions lack.
func mergedLines(versions []string) string {
	var lines []string
	holders := map[string]int{}
	for _, version := range versions {
		next, seen := 0, map[string]bool{}
		for line := range strings.Lines(version) {
			if !seen[line] {
				seen[line] = true
				holders[line]++
			}
			if i := slices.Index(lines[next:], line); i >= 0 {
				next += i + 1
			} else {
				lines, next = slices.Insert(lines, next, line), next+1
			}
		}
	}
	var text strings.Builder
	for i, line := range lines {
		if holders[line] < len(versions) && strings.TrimSpace(line) != "" {
			text.WriteString("<maybe> ")
		}
		if text.WriteString(line); i+1 < len(lines) && !strings.HasSuffix(line, "\n") {
			text.WriteByte('\n')
		}
	}
	return text.String()
}
