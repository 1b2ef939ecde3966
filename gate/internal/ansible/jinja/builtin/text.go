package builtin

import (
	"slices"
	"sort"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// builder puts text together, and remembers which stretch has which marks.
type builder struct {
	run   *Run
	text  strings.Builder
	parts []value.Part
	// open holds the marks of the text written since start, which is not in parts yet.
	open    value.Marks
	start   int
	missing *Value
}

func (r *Run) builder() *builder { return &builder{run: r} }

func (b *builder) write(text string, marks value.Marks) {
	if text == "" && len(marks) == 0 {
		return
	}
	b.run.tick(1 + len(marks) + len(text)/bytesPerTick)
	if b.text.Len()+len(text) > source.TemplateOutput.Max {
		Exceed(source.TemplateOutput)
	}
	if !slices.Equal(marks, b.open) {
		b.flush()
		b.open = marks
	}
	b.text.WriteString(text)
}

func (b *builder) plain(text string) { b.write(text, nil) }

func (b *builder) flush() {
	if b.text.Len() > b.start || len(b.open) > 0 {
		b.run.Step(1)
		b.parts = append(b.parts, value.Part{Text: b.text.String()[b.start:], Marks: b.open})
	}
	b.start, b.open = b.text.Len(), nil
}

func (b *builder) hole(cause *Value, marks value.Marks) {
	b.flush()
	b.run.Step(1)
	b.parts = append(b.parts, value.Part{Hole: true, Marks: marks})
	b.missing = gravest(b.missing, cause)
}

// add writes text, which may have holes.
func (b *builder) add(v *Value) { b.addChanged(v, func(text string) string { return text }, intact) }

// addChanged writes text with change applied to each known stretch, and through to each hole.
func (b *builder) addChanged(v *Value, change func(string) string, through passage) {
	for _, part := range v.TextParts() {
		if part.Hole {
			b.hole(v, through(part.Marks))
		} else {
			b.write(change(part.Text), part.Marks)
		}
	}
}

func (b *builder) value() *Value {
	b.run.allocate(1)
	if len(b.parts) == 0 {
		return &Value{Kind: value.String, Text: b.text.String(), Marks: b.open}
	}
	b.flush()
	built := value.NewString(b.text.String())
	if b.missing != nil {
		built = like(b.missing, nil)
	}
	built.Parts = b.parts
	seen := map[value.Mark]bool{}
	for _, part := range b.parts {
		for _, mark := range part.Marks {
			if !seen[mark] {
				seen[mark], built.Marks = true, append(built.Marks, mark)
			}
		}
	}
	return built
}

// traced is text that can be cut anywhere with the right marks on each piece. A hole takes up one byte of it.
type traced struct {
	run   *Run
	whole *Value
	text  string
	parts []value.Part
	ends  []int
}

func (r *Run) trace(v *Value) *traced {
	t := &traced{run: r, whole: v, text: v.Str(), parts: v.TextParts()}
	if v.Kind == value.Unknown {
		t.text = v.Spelt("?")
	}
	end := 0
	for _, part := range t.parts {
		if end += len(part.Text); part.Hole {
			end++
		}
		t.ends = append(t.ends, end)
	}
	if end != len(t.text) {
		t.parts, t.ends = []value.Part{{Text: t.text, Marks: v.AllMarks()}}, []int{len(t.text)}
	}
	return t
}

func (t *traced) partAt(at int) int { return sort.SearchInts(t.ends, at+1) }

func (t *traced) isHole(at int) bool { return t.parts[t.partAt(at)].Hole }

func (t *traced) copyTo(b *builder, from, to int) {
	for i := t.partAt(from); from < to; i++ {
		end := min(t.ends[i], to)
		if t.parts[i].Hole {
			b.hole(t.whole, edited(t.parts[i].Marks))
		} else {
			b.write(t.text[from:end], t.parts[i].Marks)
		}
		from = end
	}
}

func (t *traced) cut(from, to int) *Value {
	b := t.run.builder()
	t.copyTo(b, from, to)
	return b.value()
}

// span is a stretch of text, in bytes.
type span struct{ from, to int }

func (t *traced) cutAll(spans []span) *Value {
	items := make([]*Value, len(spans))
	for i, s := range spans {
		items[i] = t.cut(s.from, s.to)
	}
	return value.NewList(items...)
}

// piecewise changes text stretch by stretch. If that differs from changing it whole, all of the result is marked.
func (r *Run) piecewise(v *Value, change func(string) string, through passage) *Value {
	b := r.builder()
	b.addChanged(v, change, through)
	changed := b.value()
	if len(v.Parts) > 1 && v.Known() {
		if whole := change(v.Text); whole != changed.Text {
			return value.NewString(whole).With(v.Marks)
		}
	}
	return changed
}

// Str is Python's str. What is not known stays as it is, or leaves a hole in the text of its list or map.
func (r *Run) Str(v *Value) *Value { return r.str(v, true) }

// Written is v as {{ }} writes it among other text: none is nothing, and a tuple is a list.
func (r *Run) Written(v *Value) *Value {
	return r.Apply(v, func(one *Value) *Value {
		if one.Kind == value.Null {
			return &Value{Kind: value.String, Marks: one.Marks}
		}
		return r.str(one, false)
	})
}

func (r *Run) str(v *Value, tuples bool) *Value {
	return r.Apply(v, func(one *Value) *Value {
		switch one = r.Force(one); {
		case one.Kind == value.List || one.Kind == value.Map:
			b := r.builder()
			b.repr(one, tuples)
			return r.shapedBy(b.value(), one.AllMarks())
		case one.Kind == value.String || !one.Known():
			return one
		default:
			return &Value{Kind: value.String, Text: one.Str(), Marks: one.Marks}
		}
	})
}

func (b *builder) repr(v *Value, tuples bool) {
	switch {
	case v.Kind == value.List:
		open, end := "[", "]"
		if v.Tuple && tuples {
			if open, end = "(", ")"; len(v.Items) == 1 {
				end = ",)"
			}
		}
		b.enclose(open, end, len(v.Items), func(i int) { b.repr(v.Items[i], tuples) })
	case v.Kind == value.Map:
		b.enclose("{", "}", v.Map.Len(), func(i int) {
			b.repr(v.Entries()[i].Key, tuples)
			b.plain(": ")
			b.repr(v.Entries()[i].Value, tuples)
		})
	case !v.Known():
		b.hole(v, edited(v.Marks))
	case v.Kind == value.String:
		b.quotedText(v, v.Repr())
	default:
		b.run.Step(1)
		b.write(v.Repr(), v.Marks)
	}
}

func (b *builder) enclose(open, end string, count int, item func(int)) {
	b.plain(open)
	for i := range count {
		if i > 0 {
			b.plain(", ")
		}
		item(i)
	}
	b.plain(end)
}

// quotedText writes the spelling of a string between quotes. If escapes have changed it, all of it is marked.
func (b *builder) quotedText(v *Value, spelling string) {
	last := len(spelling) - 1
	b.run.tick(last)
	b.plain(spelling[:1])
	if spelling[1:last] == v.Text {
		b.add(v)
	} else {
		b.write(spelling[1:last], v.Marks)
	}
	b.plain(spelling[last:])
}

// Concat is value.Concat within the limits.
func (r *Run) Concat(pieces ...*Value) *Value {
	texts := make([]*Value, len(pieces))
	size, copies, marks := 0, 1, 0
	for i, piece := range pieces {
		text := r.Str(piece)
		if HasAlternatives(text) && copies*len(text.Items) > source.Alternatives.Max {
			text = value.GiveUp(value.PastCap(source.Alternatives), text)
		}
		copies *= len(text.Alternatives())
		size += r.Weigh(text)
		marks += len(text.Marks)
		texts[i] = text
	}
	if marks > 0 {
		marks = len(value.NewList(texts...).AllMarks())
	}
	r.reserve(1, size)
	r.tick(copies * (size/bytesPerTick + len(texts)*(8+marks/4)))
	return value.Concat(texts...)
}

func (b *builder) repeat(text *Value, times int) {
	if times <= 0 || text.Text == "" {
		return
	}
	b.run.reserve(times, len(text.Text))
	if len(text.Parts) <= 1 {
		b.write(strings.Repeat(text.Text, times), text.Marks)
		return
	}
	for range times {
		b.add(text)
	}
}
