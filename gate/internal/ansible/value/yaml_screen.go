package value

import (
	"bytes"
	"errors"

	"github.com/vargate/vargate/gate/internal/source"
)

const byteOrderMark = "\ufeff"

// screen refuses, before yaml.v3 spends time and memory on it, text with too many values.
// It also finds characters that YAML forbids, for which yaml.v3 gives no line.
func screen(file *source.File, data []byte) error {
	pos := source.Pos{File: file, Line: 1}
	for line := range bytes.Lines(data) {
		switch {
		case bytes.HasPrefix(line, []byte(byteOrderMark)):
			return source.Errorf(pos, "the line starts with a stray byte order mark: remove it")
		case bytes.IndexByte(line, 0) >= 0:
			return source.Errorf(pos, "the line holds a NUL byte, as UTF-16 text does: save it as UTF-8")
		case hasForbidden(line):
			return source.Errorf(pos, "the line holds a control character, which YAML forbids: remove it")
		}
		pos.Line++
	}
	return screenSize(file, data)
}

func screenSize(file *source.File, data []byte) error {
	// yaml.v3 compares each directive with every other.
	const mostDirectives = 1000
	if bytes.Count(data, []byte("%TAG "))+bytes.Count(data, []byte("%TAG\t")) > mostDirectives {
		return source.Errorf(source.Pos{File: file}, "past the limit of %d %%TAG directives", mostDirectives)
	}
	// No byte stands for more than two values.
	if 2*len(data) <= source.DocumentSize.Max || countIndicators(data) <= source.DocumentSize.Max {
		return nil
	}
	// Endless brackets pass two limits, and the start of the text shows whether nesting is the first.
	const start = 64 << 10
	_, err := (&builder{file: file}).decode(data[:start])
	if limit, ok := errors.AsType[*source.LimitError](err); ok {
		return limit
	}
	return source.DocumentSize.Exceeded(source.Pos{File: file})
}

func hasForbidden(line []byte) bool {
	for _, c := range line {
		if c < ' ' && c != '\n' || c > '~' {
			return bytes.ContainsFunc(line, isForbidden)
		}
	}
	return false
}

func isForbidden(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || 0x7f <= r && r < 0xa0 && r != 0x85 || r == 0xfffe || r == 0xffff
}

// countIndicators estimates the values in a text from the marks that introduce one. Marks inside
// strings count too, since only a parse could tell them apart. So do comments, which yaml.v3 keeps.
func countIndicators(data []byte) int {
	count, flowSeen := 0, false
	for i, c := range data {
		beforeSpace := i+1 == len(data) || data[i+1] <= ' ' || data[i+1] > '~'
		switch {
		case c == '[' || c == '{':
			count, flowSeen = count+1, true
		case c == '-' && beforeSpace, c == ',' && flowSeen, c == '#' && i > 0 && (data[i-1] == ' ' || data[i-1] == '\t'):
			count++
		case (c == ':' || c == '?') && beforeSpace:
			count += 2
		case flowSeen && (c == '?' || c == ':' && (data[i-1] == '"' || data[i-1] == '\'' || data[i-1] == ' ')):
			count++
		}
	}
	return count
}
