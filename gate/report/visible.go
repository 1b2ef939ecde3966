package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// CI runners obey these anywhere in a line of a log.
var logCommands = strings.NewReplacer("##[", `##\u005b`, "##vso[", `##vso\u005b`)

// visible makes text one harmless line, spelling out whatever a terminal or a CI runner would act on.
// The spellings are JSON's, so JSON stays JSON.
func visible(text string) string {
	if strings.IndexFunc(text, unseen) >= 0 {
		var out strings.Builder
		for _, r := range text {
			out.WriteString(spell(r))
		}
		text = out.String()
	}
	if strings.Contains(text, "##") {
		return logCommands.Replace(text)
	}
	return text
}

// visibleLines is visible for text that may have several lines.
func visibleLines(text string) []string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range lines {
		lines[i] = visible(line)
	}
	return lines
}

// unseen covers control characters, bidi and zero-width marks, and bytes that are not UTF-8.
func unseen(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r == utf8.RuneError || !unicode.IsGraphic(r) || unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)
}

func spell(r rune) string {
	switch {
	case !unseen(r):
		return string(r)
	case r == '\n':
		return `\n`
	case r == '\r':
		return `\r`
	case r == '\t':
		return `\t`
	case r > 0xffff:
		high, low := utf16.EncodeRune(r)
		return fmt.Sprintf(`\u%04x\u%04x`, high, low)
	}
	return fmt.Sprintf(`\u%04x`, r)
}

// cut is visible for text of any length: it keeps about limit characters, and says how many it left out.
func cut(text string, limit int) string {
	const slack = 24 // The notice is about this long, so cutting less would gain nothing.
	text = visible(text)
	over := utf8.RuneCountInString(text) - limit
	if over <= slack {
		return text
	}
	end := 0
	for range limit {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	return text[:end] + "… (" + count(over, "more character") + ")"
}
