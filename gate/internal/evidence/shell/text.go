// Package shell finds what some stretches of a command line do to its structure.
package shell

import (
	"slices"
	"strings"
)

// Text is a command line or a word, in which each byte is the repo's own or supplied from outside.
type Text struct {
	bytes    []byte
	supplied []bool
	// HereOnly leaves out what the line has ssh run on another machine.
	HereOnly bool
}

// longestRun is how much is kept of an unbroken run of the repo's own plain text, such as a list of a thousand peers.
const longestRun = 256

// ownText is text in which nothing is supplied.
func ownText(text string) (own Text) {
	own.Add(text, false)
	return own
}

// Add appends a stretch. The middle of a very long word is left out, since it changes no structure.
func (t *Text) Add(text string, supplied bool) {
	if !supplied && len(text) > longestRun {
		text = abridged(text)
	}
	t.bytes = append(t.bytes, text...)
	t.supplied = append(t.supplied, slices.Repeat([]bool{supplied}, len(text))...)
}

func abridged(text string) string {
	var kept strings.Builder
	for text != "" {
		run := 0
		for run < len(text) && plainBytes[text[run]] {
			run++
		}
		if run > longestRun {
			kept.WriteString(text[:longestRun/2])
			text, run = text[run-longestRun/2:], longestRun/2
		}
		end := min(run+1, len(text))
		kept.WriteString(text[:end])
		text = text[end:]
	}
	return kept.String()
}

var plainBytes = func() (plain [256]bool) {
	for _, b := range []byte("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,:_-") {
		plain[b] = true
	}
	return plain
}()

// Len is the place of the next byte.
func (t *Text) Len() int { return len(t.bytes) }

func (t *Text) String() string { return string(t.bytes) }

func (t *Text) append(other Text) {
	t.bytes = append(t.bytes, other.bytes...)
	t.supplied = append(t.supplied, other.supplied...)
}

func (t *Text) slice(start, end int) Text {
	end = min(end, len(t.bytes))
	start = min(start, end)
	return Text{bytes: t.bytes[start:end:end], supplied: t.supplied[start:end:end]}
}

func (t *Text) suppliedAt(i int) bool { return i >= 0 && i < len(t.supplied) && t.supplied[i] }

func (t *Text) anySupplied() bool { return slices.Contains(t.supplied, true) }

// suppliedText returns the supplied bytes alone.
func (t *Text) suppliedText() string {
	var out strings.Builder
	for i, b := range t.bytes {
		if t.supplied[i] {
			out.WriteByte(b)
		}
	}
	return out.String()
}

// neutral returns the text with a plain word in place of each supplied stretch.
func (t *Text) neutral() string {
	var out strings.Builder
	for i, b := range t.bytes {
		if !t.supplied[i] {
			out.WriteByte(b)
		} else if !t.suppliedAt(i - 1) {
			out.WriteByte('x')
		}
	}
	return out.String()
}

func join(words []word) Text {
	var joined Text
	for i, w := range words {
		if i > 0 {
			joined.Add(" ", false)
		}
		joined.append(w.Text)
	}
	return joined
}
