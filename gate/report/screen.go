package report

import (
	"strings"
	"unicode/utf8"
)

// style is the parameter of a terminal's colour sequence.
type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
)

// screen lays out a text report. What it is given has already been made visible.
type screen struct {
	strings.Builder
	color bool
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

// labelled writes lines under one another, with the label beside the first.
func (s *screen) labelled(indent, label string, width int, lines ...string) {
	for _, text := range lines {
		if text != "" {
			s.line(indent + s.paint(faint, label) + strings.Repeat(" ", width-len(label)) + text)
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
