package evidence

import (
	"encoding/base64"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/vars"
)

// supplied is one stretch of a value's spelling that an override supplies.
type supplied struct {
	start, end int
	// text is what is judged in the place of that stretch.
	text string
	mark value.Mark
	// unsure says that what arrives is not known, so text is what the override gave.
	unsure bool
	// decoded is the text that it is in, where the stretch is Base64, and at is its place there.
	decoded string
	at      int
	// isPicked says that the text is the repo's own, or not known. It counts only where it turns a check off, or empties what is removed.
	isPicked bool
	// onlyInPlaceOf says that it counts only where it replaces a setting: it is a lax word, or what picked it was only asked whether it is there.
	onlyInPlaceOf bool
	// removesShared says that it does what landing.RemovesShared stands for.
	removesShared bool
	// displaced is what a template had fallen back on in its place.
	displaced replacedKinds
}

// in sets the text into the whole spelling, with what stood around it before it was lost from sight.
// That may copy a large file, so it waits until the stretch is judged.
func (s supplied) in(whole string) landing.Stretch {
	if before, after := s.mark.Surroundings(); s.unsure && s.mark.IsSighting() {
		start := s.start + len(before)
		return landing.Stretch{Text: whole[:s.start] + before + s.text + after + whole[s.end:], Start: start, End: start + len(s.text)}
	}
	if s.decoded != "" {
		return landing.Stretch{Text: s.decoded, Start: s.at, End: s.at + len(s.text)}
	}
	if whole[s.start:s.end] != s.text {
		whole = whole[:s.start] + s.text + whole[s.end:]
	}
	return landing.Stretch{Text: whole, Start: s.start, End: s.start + len(s.text)}
}

// isAsGiven is true of all of an override's scalar, where that is known to arrive unchanged.
func (s supplied) isAsGiven() bool {
	scalar := s.mark.Origin.Scalar
	return !s.unsure && !s.isPicked && scalar != nil && s.text == scalar.Text
}

// spelling is a value as text, with a word for each hole.
func spelling(v *value.Value) string { return v.Spelt(landing.Unknown) }

// spellings has the spelling of each thing that a reading may be, and of each element of a list. It is empty for nil.
// Where a hole may be an override's text, there is a further one with that text.
func spellings(reading *vars.Reading) (all []string) {
	if reading != nil {
		eachScalar(reading.Value, "", func(scalar *value.Value, _ string, _ bool) {
			whole := spelling(scalar)
			all = append(all, whole)
			for _, one := range stretchesOf(scalar, whole, false) {
				if one.unsure {
					all = append(all, one.in(whole).Text)
				}
			}
		})
	}
	return all
}

// stretchesOf takes apart a scalar whose spelling is whole. A boolean that an override's own switch decides counts as its text,
// and with anySwitch so does whatever else that switch picks.
func stretchesOf(v *value.Value, whole string, anySwitch bool) (all []supplied) {
	end := 0
	for _, part := range v.TextParts() {
		start, marks := end, part.Marks.Overrides()
		if end += len(part.Text); part.Hole {
			end += len(landing.Unknown)
		}
		switch {
		case len(marks) > 0 && part.Hole:
			// Text in one setting does not hide what is picked for another.
			part.Marks = part.Marks.Where(func(mark value.Mark) bool { return mark.Via == value.Choice && mark.IsSighting() })
			all = append(all, pickedIn(part, start, end)...)
		case len(marks) > 0:
		case anySwitch || len(part.Text) > 1 && landing.IsSwitch(part.Text):
			marks = switchesIn(part.Marks)
		}
		if len(marks) == 0 {
			all = append(all, pickedIn(part, start, end)...)
		}
		for _, mark := range marks {
			if part.Hole {
				text := asGiven(mark)
				if anySwitch && (mark.Via == value.Inert || mark.Via == value.Choice) {
					// It may be on as well as off.
					text = landing.Unknown
				}
				all = append(all, supplied{start: start, end: end, text: text, mark: mark, unsure: mark.Via != value.Quoted})
			} else if last := len(all) - 1; last >= 0 && all[last].mark.Origin == mark.Origin && all[last].end == start && all[last].text == whole[all[last].start:start] {
				// A filter may hand one value on in pieces.
				if strings.Trim(all[last].text, " ") == "" && landing.IsPlain(part.Text) && part.Text == asGiven(mark) {
					// The margin of a word that is as it was given is the repo's own.
					all[last].start = start
				}
				all[last].end, all[last].text = end, whole[all[last].start:end]
			} else {
				all = append(all, supplied{start: start, end: end, text: whole[start:end], mark: mark}.narrowed()...)
			}
		}
	}
	return all
}

// switchesIn has one mark for each scalar of an override that acts as a switch, or may.
func switchesIn(marks value.Marks) (switches value.Marks) {
	for _, mark := range marks.From(value.FromOverride).Where(mayBeSwitch) {
		switches = switches.Union(value.Marks{{Origin: mark.Origin, Via: value.Choice}})
	}
	return switches
}

func mayBeSwitch(mark value.Mark) bool {
	return mark.Switch || mark.Origin.Scalar != nil && (mark.Unsettled != 0 && mark.Unsettled != value.Result || isSwitch(value.Marks{mark}))
}

func asGiven(mark value.Mark) string {
	text, known := mark.Spelling()
	switch {
	case !known || mark.Via == value.Inert || mark.Via == value.Choice:
		return "0"
	case mark.Origin.Scalar != nil && mark.Origin.Scalar.Kind == value.Null:
		return ""
	case mark.Via == value.Quoted && !landing.IsPlain(text):
		return "'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'"
	}
	return text
}

// narrowed finds the override in a stretch. A filter marks all that it makes, the repo's own text too,
// so a plain word that is still there as it was given is taken to be all that the override adds.
func (s supplied) narrowed() (all []supplied) {
	scalar, text := s.mark.Origin.Scalar, s.text
	if scalar == nil || scalar.Str() == "" || s.mark.Via == value.Choice {
		return []supplied{s}
	}
	given := scalar.Str()
	if landing.IsPlain(given) && escapedInPattern.Replace(text) == given {
		// The backslashes of regex_escape only keep the word as it is.
		s.text = given
		return []supplied{s}
	}
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && strings.Contains(string(decoded), given) {
		// Whatever reads it will decode it.
		all = []supplied{{start: s.start, end: s.end, text: given, mark: s.mark, unsure: true}}
		for _, at := range placesOfWord(given, string(decoded)) {
			all = append(all, supplied{start: s.start, end: s.end, text: given, mark: s.mark, unsure: true, decoded: string(decoded), at: at})
		}
		return all
	}
	for _, at := range placesOfWord(given, text) {
		all = append(all, supplied{start: s.start + at, end: s.start + at + len(given), text: given, mark: s.mark})
	}
	if all == nil {
		return []supplied{s}
	}
	return all
}

var escapedInPattern = strings.NewReplacer(`\.`, ".", `\+`, "+", `\-`, "-")

// placesOfWord has each place of a word in a text, or none if it is not plain.
func placesOfWord(word, text string) (all []int) {
	if !landing.IsPlain(word) {
		return nil
	}
	for at := 0; strings.Contains(text[at:], word); at += len(word) {
		at += strings.Index(text[at:], word)
		all = append(all, at)
	}
	return all
}
