package value

import (
	"slices"
	"strings"
	"unicode"
	"unique"
)

// sighting is an override's text as it was when last seen, and perhaps what stood around it.
type sighting struct {
	before, text, after string
	// isFurther says that its mark only stands beside another, which tells what the value has in it.
	isFurther bool
}

// sightingReach is how many bytes are kept on each side: enough for the key of a list, some lines up.
const sightingReach = 256

// Spelling is the text that an override supplies, as it was when last seen. Text that is not known is judged by it.
func (m Mark) Spelling() (text string, known bool) {
	switch {
	case m.seen != unique.Handle[sighting]{}:
		return m.seen.Value().text, true
	case m.Origin.Scalar != nil:
		return m.Origin.Scalar.Str(), true
	}
	return "", false
}

// Surroundings are what stood around that text. Only a mark from Sightings has any.
func (m Mark) Surroundings() (before, after string) {
	if m.seen == (unique.Handle[sighting]{}) {
		return "", ""
	}
	return m.seen.Value().before, m.seen.Value().after
}

// IsSighting is true of a mark from Sightings or Encoded.
func (m Mark) IsSighting() bool {
	return m.seen != unique.Handle[sighting]{} && m.seen.Value().isFurther
}

// Encoded makes the marks inert, with a further one for each text of an override, since whatever reads that will decode it.
func (m Marks) Encoded() Marks {
	all := markSet{marks: slices.Clip(m.As(Inert))}
	for _, mark := range m.Overrides() {
		if text, known := mark.Spelling(); known && mark.Via == Text {
			before, after := mark.Surroundings()
			mark.seen = unique.Make(sighting{before, text, after, true})
			all.add(mark)
		}
	}
	return all.marks
}

// Became returns the mark of text that was made from the marked text.
func (m Mark) Became(text string) Mark {
	was, known := m.Spelling()
	if known && m.Via == Text && strings.ContainsFunc(text, func(r rune) bool { return isPunctuation(r) && !strings.ContainsRune(was, r) }) {
		m.seen = unique.Make(sighting{text: text})
	}
	return m
}

func isPunctuation(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.+-", r)
}

// Sightings has a further mark for each plain word in v that an override gives or switches, which keeps the key and the text around that word.
// A filter that gives up on v hands them on, since only those say that the word names an account or an image.
func (v *Value) Sightings() Marks {
	var all markSet
	all.addSightings(v, "")
	return all.marks
}

// isSighted leaves out a list or a map that was tested, since it may differ only in other fields.
func isSighted(mark Mark) bool {
	return isOverrideText(mark) || mark.Switch || mark.Tested && mark.Origin.Scalar != nil
}

// addSightings takes lead for the start of each text in v.
func (s *markSet) addSightings(v *Value, lead string) {
	for _, entry := range v.Entries() {
		// A key may take its meaning from the one above it.
		s.addSightings(entry.Value, strings.TrimLeft(lead[strings.LastIndexByte(lead, '\n')+1:], " ")+"\n "+entry.Key.Text+": ")
	}
	for _, item := range v.Items {
		s.addSightings(item, lead)
	}
	if v.Kind == List || v.Kind == Map || v.Kind == Object || !slices.ContainsFunc(v.Marks, isSighted) {
		return
	}
	const hole = "unknown"
	whole, end := lead+v.Spelt(hole), len(lead)
	for _, part := range v.TextParts() {
		start := end
		if end += len(part.Text); part.Hole {
			end += len(hole)
		}
		before, after := whole[max(0, start-sightingReach):start], whole[end:]
		after, _, _ = strings.Cut(after[:min(len(after), sightingReach)], "\n")
		if part.Hole || before == "" && after == "" || strings.ContainsFunc(part.Text, isPunctuation) {
			continue
		}
		for _, mark := range part.Marks.Where(isSighted) {
			mark.seen = unique.Make(sighting{before, part.Text, after, true})
			s.add(mark)
		}
	}
}
