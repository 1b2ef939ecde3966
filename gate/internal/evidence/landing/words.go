package landing

import (
	"iter"
	"strings"
	"unicode"
)

// Name runs from the nearest name on the line up to the word that the supplied text is part of, as "backend = " does. It may be "".
func (s Stretch) Name() (name string, start int) {
	line := s.Line()
	end := max(0, line.Start-line.word().value().Start)
	name = lastName(line.Text[:end])
	return name, s.Start - line.Start + end - len(name)
}

// InPlaceOf is the part of an earlier word that the supplied text stands for: all but the text around it that both have.
// It is "" where they differ in more, and this word is an address or a path, which is judged as such.
func (s Stretch) InPlaceOf(earlier string) string {
	word := s.word().value()
	part, startsAlike := strings.CutPrefix(earlier, word.before())
	part, endsAlike := strings.CutSuffix(part, word.after())
	if (!startsAlike || !endsAlike) && (IsAddress(word.Text) || IsPath(word.Text)) {
		return ""
	}
	return part
}

func lastName(text string) string {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }
	return text[len(strings.TrimRightFunc(strings.TrimRightFunc(text, isGap), func(r rune) bool { return !isGap(r) })):]
}

// AddressesAndPaths yields those of a text, each after its Name.
func AddressesAndPaths(text string) iter.Seq2[string, string] {
	return func(yield func(name, word string) bool) {
		for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\r' || r == '\n' }) {
			end := 0
			for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(wordSeparators, r) }) {
				end += strings.Index(line[end:], word) + len(word)
				word = Stretch{word, len(word), len(word)}.value().Text
				if (NamesMachine(word) || IsPath(word)) && !yield(lastName(line[:end-len(word)]), word) {
					return
				}
			}
		}
	}
}
