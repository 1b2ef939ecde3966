package report

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// style is the parameter of a terminal's colour sequence.
type style string

const (
	bold       style = "1"
	faint      style = "2"
	red        style = "1;31"
	green      style = "1;32"
	yellow     style = "1;33"
	plainRed   style = "31"
	plainGreen style = "32"
)

// screen lays out a text report. What it is given has already been made visible.
type screen struct {
	strings.Builder
	color bool
	// width is that of the terminal. At 0, as in a log, no line is broken.
	width int
}

func (s *screen) paint(style style, text string) string {
	if !s.color || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

func (s *screen) line(text string) {
	// GitHub's runner obeys a line that starts with two colons, even after blanks.
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, ":", `\u003a`, 1)
	}
	s.WriteString(strings.TrimRight(text, " "))
	s.WriteByte('\n')
}

var colorCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*m") })

func widthOf(text string) int { return utf8.RuneCountInString(colorCodes().ReplaceAllString(text, "")) }

func (s *screen) fits(text string) bool { return s.width == 0 || widthOf(text) <= s.width }

// wrapped writes text after lead, and goes on after indent where the terminal is too narrow.
func (s *screen) wrapped(lead, indent, text string) {
	if s.fits(lead + text) {
		s.line(lead + text)
		return
	}
	current := lead
	for i, word := range strings.SplitAfter(text, " ") {
		if i > 0 && word != " " && !s.fits(current+strings.TrimSuffix(word, " ")) {
			s.line(current)
			current = indent
		}
		current += word
	}
	s.line(current)
}

// placed writes text with its place after it, or under it where that does not fit.
func (s *screen) placed(text, place string) {
	if line := joined("   ", text, s.paint(faint, place)); s.fits(line) {
		s.line(line)
		return
	}
	s.line(text)
	s.labelled("      ", "", 0, s.paint(faint, place))
}

// labelled writes lines under one another, with the label beside the first.
func (s *screen) labelled(indent, label string, width int, lines ...string) {
	for _, text := range lines {
		if text != "" {
			s.wrapped(indent+s.paint(faint, label)+strings.Repeat(" ", width-len(label)), indent+strings.Repeat(" ", width+2), text)
			label = ""
		}
	}
}

// columns lines up rows of cells. Only a row's last cell may be painted.
func columns(rows [][]string) []string {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row[:len(row)-1] {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		for i, cell := range row[:len(row)-1] {
			if widths[i] > 0 {
				lines[n] += cell + strings.Repeat(" ", widths[i]-utf8.RuneCountInString(cell)+3)
			}
		}
		lines[n] += row[len(row)-1]
	}
	return lines
}

func (s *screen) table(indent string, rows [][]string) {
	for _, line := range columns(rows) {
		s.line(indent + line)
	}
}
