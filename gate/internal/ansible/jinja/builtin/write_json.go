package builtin

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// jsonWriter writes as Python's json module does. What is not known leaves a hole.
type jsonWriter struct {
	*call
	out *builder
	// margin is nil for one line.
	margin, comma, colon *Value
	sorted, ascii        bool
}

func (c *call) toJSON(indent *Value, sorted bool) *Value {
	w := jsonWriter{call: c, out: c.builder(), comma: value.NewString(", "), colon: value.NewString(": ")}
	w.sorted, w.ascii = c.flag("sort_keys", sorted), c.flag("ensure_ascii", true)
	if c.arg("indent") != nil {
		indent = c.given("indent")
	}
	if indent != nil {
		w.margin, w.comma = c.indentation(indent), value.NewString(",")
	}
	if separators := c.given("separators"); separators != nil {
		if len(separators.Items) != 2 {
			c.fail("needs two separators")
		}
		w.comma, w.colon = c.ofKind(separators.Items[0], value.String), c.ofKind(separators.Items[1], value.String)
	}
	data := c.Force(c.in)
	w.write(data, 0)
	return c.shapedBy(w.out.value(), data.AllMarks())
}

func htmlSafeJSON(c *call) *Value {
	escape := strings.NewReplacer("<", `\u003c`, ">", `\u003e`, "&", `\u0026`, "'", `\u0027`)
	return c.piecewise(c.toJSON(nil, true), escape.Replace, edited).Respelt()
}

func (w jsonWriter) write(v *Value, depth int) {
	w.tick(ticksPerStep / 2)
	switch isText := v.Kind == value.String || v.Kind == value.Unknown && v.Parts != nil; {
	case v.Kind == value.List:
		w.enclose("[]", len(v.Items), depth, func(i int) { w.write(v.Items[i], depth+1) })
	case v.Kind == value.Map:
		entries := w.sortedEntries(v, w.sorted)
		w.enclose("{}", len(entries), depth, func(i int) {
			key := entries[i].Key
			if key.Kind != value.String {
				key = value.NewString(key.KeyText()).With(key.AllMarks())
			}
			w.write(key, depth)
			w.out.add(w.colon)
			w.write(entries[i].Value, depth+1)
		})
	case !v.Known() && !isText:
		w.out.hole(v, edited(v.Marks))
	case isText || v.Kind == value.Date:
		w.out.plain(`"`)
		if v.Kind == value.Date {
			w.out.write(v.Text, v.Marks)
		} else {
			w.out.addChanged(v, w.escape, edited)
		}
		w.out.plain(`"`)
	case v.Kind == value.Float:
		w.out.write(strings.Replace(strings.Replace(v.Repr(), "inf", "Infinity", 1), "nan", "NaN", 1), v.Marks)
	case v.Kind == value.Null:
		w.out.write("null", v.Marks)
	default:
		w.out.write(strings.ToLower(v.Repr()), v.Marks)
	}
}

func (w jsonWriter) enclose(brackets string, count, depth int, item func(int)) {
	newline := func(depth int) {
		if w.margin != nil && count > 0 {
			w.out.plain("\n")
			w.out.repeat(w.margin, depth)
		}
	}
	w.out.plain(brackets[:1])
	for i := range count {
		if i > 0 {
			w.out.add(w.comma)
		}
		newline(depth + 1)
		item(i)
	}
	newline(depth)
	w.out.plain(brackets[1:])
}

func (w jsonWriter) escape(text string) string {
	var out strings.Builder
	w.tick(len(text) / 2)
	for _, r := range text {
		switch short := strings.IndexRune("\"\\\n\r\t\b\f", r); {
		case short >= 0:
			out.WriteByte('\\')
			out.WriteByte(`"\nrtbf`[short])
		case r < ' ' || r > '~' && w.ascii:
			w.tick(8)
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
