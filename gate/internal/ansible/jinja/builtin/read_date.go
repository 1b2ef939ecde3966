package builtin

import (
	"regexp"
	"strings"
	"time"
	"unicode"
)

// dateField is one directive of a format: the text that it takes, and the layout by which Go reads that text.
type dateField struct{ pattern, layout string }

var dateFields = map[rune]dateField{
	'Y': {`\d{4}`, "2006"}, 'y': {`\d\d`, "06"}, 'm': {`1[0-2]|0?[1-9]`, "1"}, 'd': {`3[01]|[12]\d|0?[1-9]`, "2"},
	'H': {`2[0-3]|[01]?\d`, "15"}, 'I': {`1[0-2]|0?[1-9]`, "3"}, 'M': {`[0-5]?\d`, "4"}, 'S': {`6[01]|[0-5]?\d`, "5"},
	'b': {`[A-Za-z]{3}`, "Jan"}, 'B': {`[A-Za-z]{3,9}`, "January"}, 'a': {`[A-Za-z]{3}`, "Mon"}, 'A': {`[A-Za-z]{6,9}`, "Monday"},
	'p': {`[AP]M`, "PM"}, 'f': {`\d{1,6}`, ""}, 'z': {`Z|[-+](?:[01]\d|2[0-3]):?[0-5]\d`, "Z0700"},
	// Python takes these on every machine, and makes nothing of them.
	'Z': {`UTC|GMT`, ""},
}

// readDate is Python's strptime. It gives up on text that does not fit, since Python takes a little more than this does.
func (c *call) readDate(text, format string) date {
	pattern, letters := c.datePattern(format)
	match := c.compile(`\A` + pattern).FindStringSubmatch(text)
	has := func(some string) bool { return strings.ContainsAny(string(letters), some) }
	if match == nil || len(match[0]) < len(text) || !has("Yy") || has("p") != has("I") || has("H") && has("I") {
		c.giveUp()
	}
	var layout, fields, fraction string
	for i, letter := range letters {
		if letter == 'f' {
			fraction = match[i+1]
		} else if own := dateFields[letter].layout; own != "" {
			layout, fields = layout+own+"|", fields+strings.ReplaceAll(match[i+1], ":", "")+"|"
		}
	}
	moment, err := time.Parse(layout, fields)
	if err != nil || moment.Year() == 0 {
		c.giveUp()
	}
	belowSecond, _ := time.ParseDuration("0." + fraction + "s")
	return date{moment.Add(belowSecond), true, has("z")}
}

func (c *call) datePattern(format string) (pattern string, letters []rune) {
	c.Step(len(format))
	var out strings.Builder
	var previous rune
	for _, r := range format {
		switch field, known := dateFields[r]; {
		case previous == '%' && (!known || strings.ContainsRune(string(letters), r)):
			c.giveUp()
		case previous == '%':
			out.WriteString("(" + field.pattern + ")")
			letters = append(letters, r)
		case unicode.IsSpace(r) && !unicode.IsSpace(previous):
			out.WriteString(`\s+`)
		case r != '%' && !unicode.IsSpace(r):
			out.WriteString(regexp.QuoteMeta(string(r)))
		}
		previous = r
	}
	if previous == '%' {
		c.giveUp()
	}
	return out.String(), letters
}
