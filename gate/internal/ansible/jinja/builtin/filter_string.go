package builtin

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/phrase"
)

const digitCharacters = "0123456789"

func stringFilters() map[string]*routine {
	text := define(handles, "", func(c *call) *Value { return c.text() })
	return map[string]*routine{
		"string": text, "safe": text,
		"lower":      recase(strings.ToLower),
		"upper":      recase(upper),
		"capitalize": recase(capitalize),
		"title":      recase(titleWords),
		"trim":       trimming(true, true),
		"replace":    define(cuts, "?old new ?count", replace),
		"split":      define(cuts, "?sep ?maxsplit", split),
		"quote":      define(outlines, "", quote).passing(quoted),
		"join":       define(handles, "d ?attribute", joinFilter).passing(intact),
		"format":     define(handles, "* **", formatFilter),
		"wordcount":  define(judges, "", wordcount),
	}
}

func recase(change func(string) string) *routine {
	return define(outlines, "", func(c *call) *Value {
		// Only a change that treats each letter alike can be made around a hole.
		if change("aa") != change("a")+change("a") || change("AA") != change("A")+change("A") {
			c.known(c.in)
		}
		c.tick(len(c.in.Text))
		return c.piecewise(c.text(), change, intact)
	}).passing(intact)
}

func upper(text string) string { return strings.ToUpper(strings.ReplaceAll(text, "ß", "SS")) }

func capitalize(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToTitle(text[:size]) + strings.ToLower(text[size:])
}

// titleAfter raises the letters at the start and after each boundary, and lowers the rest.
func titleAfter(text string, boundary func(rune) bool) string {
	first := true
	return strings.Map(func(r rune) rune {
		changed := unicode.ToLower(r)
		if first {
			changed = unicode.ToTitle(r)
		}
		first = boundary(r)
		return changed
	}, text)
}

func titleWords(text string) string {
	return titleAfter(text, func(r rune) bool { return phrase.IsSpace(r) || strings.ContainsRune("-({[<", r) })
}

func isWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) }

func trimming(left, right bool) *routine {
	return define(outlines, "?chars", func(c *call) *Value {
		text, unwanted := c.text(), phrase.IsSpace
		if c.given("chars") != nil {
			chars := c.textArg("chars", "").Text
			c.tick(len(c.known(text).Text) * (1 + len(chars)/64))
			unwanted = func(r rune) bool { return strings.ContainsRune(chars, r) }
		}
		parts := slices.Clone(text.TextParts())
		for i := 0; left && i < len(parts) && !parts[i].Hole; i++ {
			if parts[i].Text = strings.TrimLeftFunc(parts[i].Text, unwanted); parts[i].Text != "" {
				break
			}
		}
		for i := len(parts) - 1; right && i >= 0 && !parts[i].Hole; i-- {
			if parts[i].Text = strings.TrimRightFunc(parts[i].Text, unwanted); parts[i].Text != "" {
				break
			}
		}
		b := c.builder()
		b.add(&Value{Kind: text.Kind, Text: text.Text, Bool: text.Bool, Parts: parts})
		return b.value()
	})
}

// occurrences finds up to limit places of needle, or all if limit is negative. An empty one is between all characters.
func (c *call) occurrences(text, needle string, limit int) (found []span) {
	for from := 0; from <= len(text) && len(found) != limit; {
		c.Step(1)
		i := strings.Index(text[from:], needle)
		if i < 0 {
			break
		}
		found = append(found, span{from + i, from + i + len(needle)})
		if from += i + len(needle); needle == "" {
			_, size := utf8.DecodeRuneInString(text[from:])
			from += max(size, 1)
		}
	}
	return found
}

// between returns the stretches around the separators.
func between(separators []span, size int) []span {
	gaps, from := make([]span, 0, len(separators)+1), 0
	for _, separator := range separators {
		gaps, from = append(gaps, span{from, separator.from}), separator.to
	}
	return append(gaps, span{from, size})
}

func replace(c *call) *Value {
	text, replacement, b := c.trace(c.text()), c.Str(c.required("new")), c.builder()
	found := c.occurrences(text.text, c.Str(c.required("old")).Text, c.intArg("count", -1))
	for i, gap := range between(found, len(text.text)) {
		if i > 0 {
			b.add(replacement)
		}
		text.copyTo(b, gap.from, gap.to)
	}
	return keepWhole(b.value(), c.in)
}

// keepWhole marks all of an edit of text that came whole from its origins: they decided where each edit went.
func keepWhole(edit, original *Value) *Value {
	if original.Parts != nil || original.Kind == value.List || original.Kind == value.Map {
		return edit
	}
	return edit.With(original.Marks)
}

func split(c *call) *Value {
	text, limit, fromRight := c.trace(c.self()), c.intArg("maxsplit", -1), c.name == "rsplit"
	if c.given("sep") == nil {
		return text.cutAll(limitWords(c.words(text.text), limit, fromRight, len(text.text)))
	}
	separator := c.textArg("sep", "").Text
	if separator == "" {
		c.fail("has an empty separator")
	}
	if !fromRight {
		return text.cutAll(between(c.occurrences(text.text, separator, limit), len(text.text)))
	}
	var found []span
	for i := strings.LastIndex(text.text, separator); i >= 0 && len(found) != limit; i = strings.LastIndex(text.text[:i], separator) {
		c.Step(1)
		found = append(found, span{i, i + len(separator)})
	}
	slices.Reverse(found)
	return text.cutAll(between(found, len(text.text)))
}

func (c *call) words(text string) (words []span) {
	inWord := false
	for i, r := range text + " " {
		if inWord == phrase.IsSpace(r) {
			if inWord = !inWord; inWord {
				c.Step(1)
				words = append(words, span{from: i})
			} else {
				words[len(words)-1].to = i
			}
		}
	}
	return words
}

func limitWords(words []span, limit int, fromRight bool, size int) []span {
	switch {
	case limit < 0 || len(words) <= limit:
	case fromRight:
		words = words[len(words)-limit-1:]
		words[0].from = 0
	default:
		words = words[:limit+1]
		words[limit].to = size
	}
	return words
}

// lines finds the lines as Python's splitlines does.
func (c *call) lines(text string, keepEnds bool) (lines []span) {
	c.tick(len(text) / 2)
	for from := 0; from < len(text); {
		c.Step(1)
		i := strings.IndexAny(text[from:], "\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029")
		if i < 0 {
			return append(lines, span{from, len(text)})
		}
		end := from + i
		_, size := utf8.DecodeRuneInString(text[end:])
		if strings.HasPrefix(text[end:], "\r\n") {
			size = 2
		}
		line := span{from, end}
		if from = end + size; keepEnds {
			line.to = from
		}
		lines = append(lines, line)
	}
	return lines
}

func quote(c *call) *Value {
	text := c.text()
	if c.in.Kind == value.Null {
		text = value.NewString("").With(c.in.Marks)
	}
	if text.Kind == value.Unknown {
		return c.quoteOutline(text)
	}
	return c.quoteKnown(c.known(text))
}

// quoteOutline quotes each hole, and each stretch between two, by itself. A shell reads the same word from that as from Ansible's quotes.
func (c *call) quoteOutline(text *Value) *Value {
	out, stretch := c.builder(), c.builder()
	flush := func() {
		if known := stretch.value(); known.Text != "" {
			out.add(c.quoteKnown(known))
		}
		stretch = c.builder()
	}
	for _, part := range text.Parts {
		if part.Hole {
			flush()
			out.hole(text, quoted(part.Marks))
		} else {
			stretch.write(part.Text, part.Marks)
		}
	}
	flush()
	return out.value()
}

func (c *call) quoteKnown(text *Value) *Value {
	special := func(r rune) bool { return r >= utf8.RuneSelf || !isWord(r) && !strings.ContainsRune("@%+=:,./-", r) }
	if text.Text != "" && !strings.ContainsFunc(text.Text, special) {
		return text
	}
	if len(text.Parts) <= 1 || strings.Contains(text.Text, "'") {
		return value.NewString("'" + strings.ReplaceAll(text.Text, "'", `'"'"'`) + "'").With(text.Marks)
	}
	return c.Concat(value.NewString("'"), text, value.NewString("'"))
}

func joinFilter(c *call) *Value {
	separator := c.arg("d")
	if separator == nil {
		separator = value.NewString("")
	}
	if c.in.Kind == value.Unknown && c.in.Parts == nil && c.given("attribute") == nil && addsPort(separator) {
		item := like(c.in, c.Marks(c.in).Union(c.in.Sightings()).Union(value.UnsettledBy(c.in.Cause, separator)))
		return c.Either(c.in.Reason(), nil, item, c.join([]*Value{item, item}, separator))
	}
	items := c.items(c.in)
	if attribute := c.given("attribute"); attribute != nil {
		return c.Chosen(c.join(c.attributes(items, attribute), separator), c.Union(c.in.Marks, attribute.Marks))
	}
	return c.shapedBy(c.join(items, separator), c.in.Marks)
}

// addsPort is true of a separator such as ":9092," that an override is behind. One turn of it stands for all,
// which would not hold of a separator that opens a quote or a command for the next.
func addsPort(separator *Value) bool {
	return separator.Kind == value.String && strings.Trim(separator.Text, digitCharacters+":, ") == "" && len(separator.Marks.From(value.FromOverride)) > 0
}

func (c *call) join(items []*Value, separator *Value) *Value {
	c.tick(len(items) * ticksPerNode)
	pieces := make([]*Value, 0, 2*len(items))
	for i, item := range items {
		if i > 0 {
			pieces = append(pieces, separator)
		}
		pieces = append(pieces, item)
	}
	return c.Concat(pieces...)
}

func wordcount(c *call) *Value {
	count := 0
	c.tick(len(c.in.Text))
	for range strings.FieldsFuncSeq(c.text().Text, func(r rune) bool { return !isWord(r) }) {
		count++
	}
	return newInt(count)
}
