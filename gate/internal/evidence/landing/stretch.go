package landing

import (
	"strconv"
	"strings"
	"unicode"
)

// Unknown is the word to write for the repo's own text that only a run can tell.
const Unknown = "unknown"

// Stretch is a text, of which the bytes from Start to End are supplied.
type Stretch struct {
	Text       string
	Start, End int
}

func joined(before, supplied, after string) Stretch {
	return Stretch{before + supplied + after, len(before), len(before) + len(supplied)}
}

func (s Stretch) supplied() string { return s.Text[s.Start:s.End] }
func (s Stretch) before() string   { return s.Text[:s.Start] }
func (s Stretch) after() string    { return s.Text[s.End:] }
func (s Stretch) isWhole() bool    { return s.Start == 0 && s.End == len(s.Text) }

func (s Stretch) cut(start, end int) Stretch {
	return Stretch{s.Text[start:end], s.Start - start, s.End - start}
}

// within narrows the text to what lies between the repo's nearest separators.
func (s Stretch) within(separators string) Stretch {
	end := len(s.Text)
	if i := strings.IndexAny(s.after(), separators); i >= 0 {
		end = s.End + i
	}
	return s.cut(strings.LastIndexAny(s.before(), separators)+1, end)
}

// Line narrows the text to the line that the supplied text is on.
func (s Stretch) Line() Stretch { return s.within("\r\n") }

// unfolded joins the lines that the repo ends with a backslash, if the supplied text comes after one.
func (s Stretch) unfolded() Stretch {
	if earlier := s.Text[:s.Start-s.Line().Start]; !strings.HasSuffix(strings.TrimRight(earlier, "\r\n"), `\`) {
		return s
	}
	return joined(unfold.Replace(s.before()), s.supplied(), unfold.Replace(s.after()))
}

var unfold = strings.NewReplacer("\\\n", " ", "\\\r\n", " ")

const wordSeparators = " \t\r\n\"'`,;()[]{}<>|"

// word is the address, path or name that the supplied text is part of, without quotes of its own.
func (s Stretch) word() Stretch {
	if text := s.supplied(); len(text) > 1 && strings.IndexByte(`"'`, text[0]) >= 0 && text[len(text)-1] == text[0] {
		s.Start, s.End = s.Start+1, s.End-1
	}
	return s.within(wordSeparators)
}

// value drops each leading name= from a word.
func (s Stretch) value() Stretch {
	if name, _, found := strings.Cut(s.before(), "="); found && !strings.ContainsAny(name, "/?") {
		return s.cut(len(name)+1, len(s.Text)).value()
	}
	return s
}

// IsPlain is described at Plain.
func IsPlain(text string) bool {
	if digits, negative := strings.CutPrefix(text, "-"); negative {
		return isNumber(digits)
	}
	for i, r := range text {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && (i == 0 || !strings.ContainsRune(".+-", r)) {
			return false
		}
	}
	return true
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && strings.Trim(text, "0123456789.") == ""
}

// isPlainPath is plain words with one slash between each two, as a branch is.
func isPlainPath(text string) bool {
	for word := range strings.SplitSeq(text, "/") {
		if word == "" || !IsPlain(word) {
			return false
		}
	}
	return true
}

func isOneLine(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' })
}

// IsSwitch reports whether text is one of the words that Ansible takes for a boolean.
func IsSwitch(text string) bool { return isOn(text) || isOff(text) }

func isOn(text string) bool  { return isOneOf(strings.ToLower(text), "true yes on y t") }
func isOff(text string) bool { return isOneOf(strings.ToLower(text), "false no off n f") }

// IsRefusal is true of the words for off, and for none.
func IsRefusal(text string) bool {
	return isOff(text) || isOneOf(strings.ToLower(text), "none never disable disabled")
}

// IsLax is true of a word that, in place of a way to check or to protect, says that there is none or that it may be left out.
func IsLax(text string) bool {
	text = strings.ToLower(text)
	return !isOff(text) && IsRefusal(text) || strings.HasPrefix(text, "allowall") ||
		isOneOf(text, "alwaysallow noauth insecure optional permissive plaintext prefer trust unconfined")
}

// maySetCheck is true of a word that could turn a check on or off.
func maySetCheck(text string) bool {
	return IsSwitch(text) || text == "0" || text == "1" || IsLax(text)
}

func isOneOf(word, words string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(" "+words+" ", " "+word+" ")
}
