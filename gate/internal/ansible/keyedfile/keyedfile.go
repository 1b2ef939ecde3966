// Package keyedfile finds a key in a file as the lookups ini and csvfile do. It answers only for plainly written files.
package keyedfile

import (
	"encoding/csv"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/phrase"
)

// Outcome says what a search came to.
type Outcome uint8

// The outcomes.
const (
	// Unclear is a file that Ansible fails on, or that uses something which is not followed here.
	Unclear Outcome = iota
	Found
	Absent
)

func isPlain(content string) bool {
	return utf8.ValidString(content) && !strings.ContainsAny(strings.ReplaceAll(content, "\r\n", "\n"), "\r\x00\ufeff")
}

// INI finds a key of a section, or else of the section DEFAULT. The case of a key does not count.
func INI(content, section, key string) (string, Outcome) {
	sections := readSections(content)
	if sections[section] == nil {
		return "", Unclear
	}
	for _, name := range []string{section, "DEFAULT"} {
		if text, found := sections[name][strings.ToLower(key)]; strings.ContainsAny(text, "%\n") {
			// Python fills in %(name)s, and joins continued lines.
			return "", Unclear
		} else if found {
			return text, Found
		}
	}
	return "", Absent
}

// readSections is nil for a file that Python refuses. A value that goes on over further lines gets a newline in their place.
func readSections(content string) map[string]map[string]string {
	if !isPlain(content) {
		return nil
	}
	sections := map[string]map[string]string{}
	var current map[string]string
	lastKey, lastIndent := "", 0
	for raw := range strings.Lines(content) {
		line, indent := phrase.Trim(raw), utf8.RuneCountInString(raw)-utf8.RuneCountInString(strings.TrimLeftFunc(raw, phrase.IsSpace))
		switch separator := strings.IndexAny(line, "=:"); {
		case line == "" || line[0] == '#' || line[0] == ';':
		case lastKey != "" && indent > lastIndent:
			current[lastKey] = "\n"
		case line[0] == '[':
			name, closed := strings.CutSuffix(line[1:], "]")
			if !closed || name == "" || strings.Contains(name, "]") || sections[name] != nil {
				return nil
			}
			current, lastKey = map[string]string{}, ""
			sections[name] = current
		case current == nil || separator < 1:
			return nil
		default:
			lastKey, lastIndent = strings.ToLower(phrase.Trim(line[:separator])), indent
			if _, repeated := current[lastKey]; repeated {
				return nil
			}
			current[lastKey] = phrase.Trim(line[separator+1:])
		}
	}
	return sections
}

// CSV finds a column of the first row that starts with key.
func CSV(content, delimiter, key string, column int) (string, Outcome) {
	if !isPlain(content) || len(delimiter) != 1 {
		return "", Unclear
	}
	reader := csv.NewReader(strings.NewReader(content))
	reader.Comma, reader.FieldsPerRecord = rune(delimiter[0]), -1
	rows, err := reader.ReadAll()
	i := slices.IndexFunc(rows, func(row []string) bool { return row[0] == key })
	switch {
	case err == nil && i < 0:
		return "", Absent
	case err != nil || column < 0 || column >= len(rows[i]) || strings.Contains(rows[i][column], "\n"):
		return "", Unclear
	}
	return rows[i][column], Found
}
