package builtin

import (
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/phrase"
)

func layoutFilters() map[string]*routine {
	return map[string]*routine{
		"indent":   define(outlines, "width ?first ?blank", indent),
		"center":   define(cuts, "?width fillchar", justify),
		"truncate": define(cuts, "?length ?killwords end ?leeway", truncateFilter),
		"comment":  define(cuts, "?style decoration beginning end prefix postfix ?prefix_count ?postfix_count newline", comment),
	}
}

// indentation reads a parameter that is a count of spaces, or the text itself.
func (c *call) indentation(given *Value) *Value {
	if given.Kind == value.String {
		return given
	}
	b := c.builder()
	b.repeat(value.NewString(" "), c.integer(given))
	return b.value()
}

func indent(c *call) *Value {
	margin := value.NewString("    ")
	if width := c.given("width"); width != nil {
		margin = c.indentation(width)
	}
	whole := c.in
	if whole.Kind != value.Unknown || len(margin.Marks) > 0 {
		whole = c.self()
	}
	text, b, blank := c.trace(c.Concat(whole, value.NewString("\n"))), c.builder(), c.flag("blank", false)
	for i, line := range c.lines(text.text, false) {
		if i > 0 {
			b.plain("\n")
		}
		// A line that starts with a hole may be empty, so its margin is part of that hole.
		if i == 0 && c.flag("first", false) || i > 0 && (blank || line.to > line.from && !text.isHole(line.from)) {
			b.add(margin)
		}
		text.copyTo(b, line.from, line.to)
	}
	return keepWhole(b.value(), c.in)
}

func truncateFilter(c *call) *Value {
	text, spans := c.trace(c.self()), c.characters(c.in.Text)
	length, end := c.intArg("length", 255), c.textArg("end", "...")
	room, leeway := length-len(c.characters(end.Text)), c.intArg("leeway", 5)
	if room < 0 || leeway < 0 {
		c.fail("has no room for its ending")
	}
	if len(spans) <= length+leeway {
		return c.in
	}
	kept := spans[room].from
	if space := strings.LastIndexByte(text.text[:kept], ' '); space >= 0 && !c.flag("killwords", false) {
		kept = space
	}
	return c.Concat(text.cut(0, kept), end)
}

// commentStyles gives each style's beginning, decoration and end.
var commentStyles = map[string][3]string{
	"plain": {"", "# ", ""}, "erlang": {"", "% ", ""}, "c": {"", "// ", ""}, "cblock": {"/*", " * ", " */"}, "xml": {"<!--", " - ", "-->"},
}

func comment(c *call) *Value {
	style, ok := commentStyles[c.textArg("style", "plain").Text]
	if !ok {
		c.fail("has a style that it does not know")
	}
	if c.given("newline") != nil {
		c.giveUp()
	}
	decoration, newline, b := c.textArg("decoration", style[1]), value.NewString("\n"), c.builder()
	bare := c.trace(decoration).cut(0, len(strings.TrimRightFunc(decoration.Text, phrase.IsSpace)))
	border := func(name string) *Value {
		if c.given(name) == nil {
			return bare
		}
		return c.textArg(name, "")
	}
	if beginning := c.textArg("beginning", style[0]); beginning.Text != "" {
		b.add(c.Concat(beginning, newline))
	}
	if prefix := border("prefix"); prefix.Text == "\n" {
		b.repeat(prefix, c.intArg("prefix_count", 1))
	} else if prefix.Text != "" {
		b.repeat(c.Concat(prefix, newline), c.intArg("prefix_count", 1))
	}
	c.decorate(b, decoration, bare)
	b.repeat(c.Concat(newline, border("postfix")), c.intArg("postfix_count", 1))
	if end := c.textArg("end", style[2]); end.Text != "" {
		b.add(c.Concat(newline, end))
	}
	return b.value()
}

func (c *call) decorate(b *builder, decoration, bare *Value) {
	text := c.trace(c.self())
	for _, line := range between(c.occurrences(text.text, "\n", -1), len(text.text)) {
		if line.from == line.to && line.to < len(text.text) {
			b.add(bare)
		} else {
			b.add(decoration)
		}
		text.copyTo(b, line.from, min(line.to+1, len(text.text)))
	}
}
