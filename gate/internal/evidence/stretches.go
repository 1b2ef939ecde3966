package evidence

import (
	"encoding/base64"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
)

// supplied is one stretch of a value that an override supplies.
type supplied struct {
	landing.Stretch
	mark value.Mark
	// unsure says that what arrives is not known, so the stretch has what the override gave.
	unsure bool
}

// spelling is a value as text, with a word for each hole.
func spelling(v *value.Value) string {
	var text strings.Builder
	for _, part := range v.TextParts() {
		if text.WriteString(part.Text); part.Hole {
			text.WriteString(landing.Unknown)
		}
	}
	return text.String()
}

// stretchesOf takes a scalar apart. A boolean that an override's own switch decides counts as its text, and with
// anySwitch so does whatever else that switch picks.
func stretchesOf(v *value.Value, anySwitch bool) (all []supplied) {
	whole, end := spelling(v), 0
	for _, part := range v.TextParts() {
		start, marks := end, part.Marks.Overrides()
		if end += len(part.Text); part.Hole {
			end += len(landing.Unknown)
		}
		if len(marks) == 0 && (anySwitch || strings.EqualFold(part.Text, "true") || strings.EqualFold(part.Text, "false")) {
			marks = part.Marks.From(value.FromOverride).Where(func(mark value.Mark) bool {
				return mark.Origin.Scalar != nil && isSwitch(value.Marks{mark})
			})
		}
		for _, mark := range marks {
			one := supplied{Stretch: landing.Stretch{Text: whole, Start: start, End: end}, mark: mark}
			if part.Hole {
				all = append(all, one.holding(asGiven(mark), mark.Via != value.Quoted))
			} else if last := len(all) - 1; last >= 0 && all[last].mark.Origin == mark.Origin && all[last].End == start && all[last].Text == whole {
				// A filter may hand one value on in pieces.
				all[last].End = end
			} else {
				all = append(all, one.narrowed()...)
			}
		}
	}
	return all
}

// holding returns the stretch with other text in its place.
func (s supplied) holding(text string, unsure bool) supplied {
	s.Text, s.End, s.unsure = s.Text[:s.Start]+text+s.Text[s.End:], s.Start+len(text), unsure
	return s
}

func asGiven(mark value.Mark) string {
	text, known := mark.Spelling()
	switch {
	case !known || mark.Via == value.Inert || mark.Via == value.Choice:
		return "0"
	case mark.Via == value.Quoted && !landing.IsPlain(text):
		return "'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'"
	}
	return text
}

// narrowed finds the override in a stretch. A filter marks all that it makes, the repo's own text too,
// so a plain word that is still there as it was given is taken to be all that the override adds.
func (s supplied) narrowed() (all []supplied) {
	scalar, text := s.mark.Origin.Scalar, s.Text[s.Start:s.End]
	if scalar == nil || scalar.Str() == "" || s.mark.Via == value.Choice {
		return []supplied{s}
	}
	given := scalar.Str()
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && strings.Contains(string(decoded), given) {
		// Whatever reads it will decode it.
		return []supplied{s.holding(given, true)}
	}
	if !landing.IsPlain(given) || !strings.Contains(text, given) {
		return []supplied{s}
	}
	for at := 0; strings.Contains(text[at:], given); at += len(given) {
		at += strings.Index(text[at:], given)
		all = append(all, supplied{Stretch: landing.Stretch{Text: s.Text, Start: s.Start + at, End: s.Start + at + len(given)}, mark: s.mark})
	}
	return all
}
