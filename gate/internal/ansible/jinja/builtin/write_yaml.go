package builtin

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// yamlWriter writes as Ansible's to_yaml does, line for line. It gives up on the rare text that needs double quotes.
// What is not known leaves a hole, which takes in any brackets around it, since it moves the lines within them.
type yamlWriter struct {
	*call
	out           *builder
	step, width   int
	sorted        bool
	flow, noFlows bool
	column        int
	// onMargin says that the line holds only indentation and dashes so far; spaced, that a word may follow at once.
	onMargin, spaced bool
}

// place is where a node stands.
type place struct {
	// margin is the column of its continuation lines, and -1 at the top.
	margin             int
	inFlow, key, value bool
}

func (c *call) toYAML(step int, noFlows bool) *Value {
	w := &yamlWriter{call: c, out: c.builder(), noFlows: noFlows, onMargin: true, spaced: true}
	w.step, w.width, w.sorted = c.intArg("indent", step), c.intArg("width", 80), c.flag("sort_keys", true)
	if w.step < 2 || w.step > 9 || w.width <= 2*w.step {
		c.giveUp()
	}
	if style := c.arg("default_flow_style"); style != nil {
		w.flow, w.noFlows = style.Truthy(), style.Kind != value.Null && !style.Truthy()
	}
	if c.flag("explicit_start", false) {
		w.word("---", nil)
	}
	data := c.Force(c.in)
	if holdsUndefined(data) && c.olderTemplating() {
		c.giveUp()
	}
	w.node(data, place{margin: -1})
	w.out.plain("\n")
	return c.shapedBy(w.out.value(), data.AllMarks()).Respelt()
}

func (w *yamlWriter) put(text string, marks value.Marks) {
	w.out.write(text, marks)
	w.column += utf8.RuneCountInString(text)
	w.onMargin, w.spaced = false, false
}

func (w *yamlWriter) word(text string, marks value.Marks) {
	if !w.spaced {
		w.put(" ", nil)
	}
	w.put(text, marks)
}

func (w *yamlWriter) lineAt(margin int) {
	if !w.onMargin || w.column > margin || w.column == margin && !w.spaced {
		w.out.plain("\n")
		w.column = 0
	}
	w.put(strings.Repeat(" ", margin-w.column), nil)
	w.onMargin, w.spaced = true, true
}

func (w *yamlWriter) deeper(at place) int { return max(at.margin, 0) + w.step }

func isCollection(v *Value) bool { return v.Kind == value.List || v.Kind == value.Map }

func (w *yamlWriter) node(v *Value, at place) {
	w.Step(2)
	if !v.Known() {
		w.hole(v)
		return
	}
	if !isCollection(v) {
		w.scalar(v, at)
		return
	}
	entries := w.sortedEntries(v, w.sorted)
	for _, item := range v.Items {
		entries = append(entries, value.Entry{Value: item})
	}
	nested := false
	for _, entry := range entries {
		nested = nested || isCollection(entry.Value)
	}
	if at.inFlow || w.flow || len(entries) == 0 || !nested && !w.noFlows {
		if !at.inFlow && v.Missing() != nil {
			w.hole(v)
		} else {
			w.flowCollection(v.Kind, entries, w.deeper(at))
		}
		return
	}
	margin := w.deeper(at)
	if at.margin < 0 || at.value && v.Kind == value.List {
		margin = max(at.margin, 0)
	}
	for _, entry := range entries {
		if w.lineAt(margin); entry.Key == nil {
			w.put("-", nil)
			w.onMargin = true
		}
		w.entry(entry, place{margin: margin})
	}
}

func (w *yamlWriter) hole(v *Value) {
	w.word("", nil)
	w.out.hole(v.Missing(), edited(w.Union(w.Marks(v), v.Sightings())))
}

func (w *yamlWriter) flowCollection(kind value.Kind, entries []value.Entry, margin int) {
	brackets := "[]"
	if kind == value.Map {
		brackets = "{}"
	}
	w.word(brackets[:1], nil)
	w.spaced = true
	for i, entry := range entries {
		if i > 0 {
			w.put(",", nil)
		}
		if w.column > w.width {
			w.lineAt(margin)
		}
		w.entry(entry, place{margin: margin, inFlow: true})
	}
	w.put(brackets[1:], nil)
}

func (w *yamlWriter) entry(entry value.Entry, at place) {
	if key := entry.Key; key != nil {
		if isCollection(key) || len(key.Text) > 120 || strings.Contains(key.Text, "\n") {
			w.giveUp()
		}
		w.scalar(key, place{inFlow: at.inFlow, key: true})
		w.put(":", nil)
		at.value = true
	}
	w.node(entry.Value, at)
}

func (w *yamlWriter) scalar(v *Value, at place) {
	switch spelling := strings.ToLower(w.known(v).Str()); {
	case v.Kind == value.Null:
		w.word("null", v.Marks)
	case v.Kind == value.Date, v.Kind == value.Float && strings.ContainsAny(spelling, "en"):
		w.giveUp()
	case v.Kind != value.String:
		w.word(spelling, v.Marks)
	case strings.Contains(v.Text, " \n") || strings.Contains(v.Text, "\n ") ||
		strings.ContainsFunc(v.Text, func(r rune) bool { return r != '\n' && (!unicode.IsPrint(r) || r > 0xffff) }):
		w.giveUp()
	case w.canBePlain(v.Text, at):
		w.word("", nil)
		w.folded(v, at)
	default:
		w.word("'", nil)
		w.folded(w.piecewise(v, func(text string) string { return strings.ReplaceAll(text, "'", "''") }, edited), at)
		w.put("'", nil)
	}
}

func (w *yamlWriter) canBePlain(text string, at place) bool {
	padded := " " + text + " "
	for _, indicator := range []string{": ", " #", "\n"} {
		if strings.Contains(padded, indicator) {
			return false
		}
	}
	for _, start := range []string{" - ", " ? ", " ---", " ...", "  "} {
		if strings.HasPrefix(padded, start) {
			return false
		}
	}
	if strings.ContainsAny(text[:1], ",[]{}&*!|>'\"%@`") || strings.HasSuffix(text, " ") || at.inFlow && strings.ContainsAny(text, ",?[]{}:") {
		return false
	}
	if len(text) > 5 && !strings.ContainsAny(text[:1], digitCharacters+"+-.") {
		return true
	}
	read := w.parse("- " + text)
	return text != "=" && text != "<<" && read != nil && len(read.Items) == 1 && read.Items[0].Kind == value.String
}

// folded writes text, and breaks the line at a lone space once it is past the width.
func (w *yamlWriter) folded(v *Value, at place) {
	text := w.trace(v)
	last := len(text.text) - 1
	for _, s := range w.characters(text.text) {
		i := s.from
		if i > 0 && text.text[i-1] == '\n' && text.text[i] != '\n' {
			w.lineAt(w.deeper(at))
		}
		switch {
		case text.text[i] == '\n':
			if i == 0 || text.text[i-1] != '\n' {
				w.out.plain("\n")
			}
			text.copyTo(w.out, i, s.to)
			w.column, w.onMargin, w.spaced = 0, true, true
		case text.text[i] == ' ' && w.column > w.width && !at.key && i > 0 && i < last && text.text[i-1] != ' ' && text.text[i+1] != ' ':
			w.lineAt(w.deeper(at))
		default:
			text.copyTo(w.out, i, s.to)
			w.column, w.onMargin, w.spaced = w.column+1, false, false
		}
	}
	if strings.HasSuffix(text.text, "\n") {
		w.lineAt(w.deeper(at))
	}
}
