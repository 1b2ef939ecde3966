package landing

import (
	"iter"
	"strconv"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/lazy"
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

// Switches yields the options without a value in the supplied text, and the words that are lax or for on and off, each after how it is written with its name.
func (s Stretch) Switches() iter.Seq2[string, Stretch] {
	return func(yield func(string, Stretch) bool) {
		end := s.Start
		for text := range strings.FieldsFuncSeq(s.supplied(), func(r rune) bool { return r == '=' || strings.ContainsRune(wordSeparators, r) }) {
			end += strings.Index(s.Text[end:], text) + len(text)
			word, written := Stretch{s.Text, end - len(text), end}, ""
			if IsOption(text) && !strings.HasPrefix(word.after(), "=") {
				written = text
			} else if maySetCheck(text) {
				_, start := word.Name()
				written = s.Text[start:end]
			}
			if written != "" && !yield(written, word) {
				return
			}
		}
	}
}

// Undone has what the supplied line would be with each word for on or off turned round, and with no value at all.
// Of the text around it, only what may hold its section is kept.
func (s Stretch) Undone() (all []Stretch) {
	s = s.cut(strings.LastIndexByte(s.Text[:max(0, s.Start-keyReach)], '\n')+1, s.End)
	for _, word := range s.Switches() {
		if text := word.supplied(); !IsOption(text) && !IsLax(text) {
			all = append(all, joined(word.before(), strconv.FormatBool(!isOn(text) && text != "1"), word.after()))
		}
	}
	if name := leadingName().FindString(s.supplied()); name != "" && all == nil {
		all = append(all, joined(s.before()+name, "", "\n"))
	}
	return all
}

var leadingName = lazy.Regexp(`^\s*(?:export +)?["']?[\w.-]+["']?(?: *[:=] *| +)`)

// ClearSchemes yields the scheme of each address in the supplied text that goes without TLS, after the name of its host.
func (s Stretch) ClearSchemes() iter.Seq2[string, Stretch] {
	return func(yield func(string, Stretch) bool) {
		for _, at := range clearAddress().FindAllStringSubmatchIndex(s.supplied(), -1) {
			if !yield(s.supplied()[at[2]:at[3]], Stretch{s.Text, s.Start + at[0], s.Start + at[0] + len("http")}) {
				return
			}
		}
	}
}

var clearAddress = lazy.Regexp(`http://([\w.-]+)`)

// IsOption is true of a word that a program takes for an option.
func IsOption(word string) bool { return len(word) > 1 && word[0] == '-' && !isNumber(word[1:]) }
