package vars

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/literal"
	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// This file has what Ansible before 2.19 does to a template's result. There every result is text first,
// and some text is then read as a Python literal.

var soleVariable = lazy.Regexp(`^\{\{\s*(\w+)\s*\}\}\n?$`)

// isOlder is true before 2.19. Ask only where the answer changes a result.
func (s *Scope) isOlder() bool {
	s.noteReleaseAsked()
	return s.Run.Release.Before(release.NewTemplating)
}

// typed gives the result of a template, which has the text, the type that the release would.
func (s *Scope) typed(text string, result *value.Value) *value.Value {
	if result.Verbatim && strings.HasSuffix(text, "\n") {
		// The newline makes ordinary text of it, for whatever reads it next.
		plain := *result
		plain.Verbatim = false
		return &plain
	}
	if result.Kind == value.String && !s.Run.nativeTypes && !mayBeLiteral(result.Text) {
		return result
	}
	if sole := soleVariable().FindStringSubmatch(text); sole != nil && result.Kind != value.Date {
		// A number, a boolean or a null that is written as such is handed on as it is.
		if written := s.Read(sole[1]).Written; written != nil && written.Kind < value.String && result.Kind != value.String {
			return result
		}
	}
	if older := s.asBefore(result, strings.HasSuffix(text, "\n")); older != result && s.isOlder() {
		return older
	}
	return result
}

// Received is a variable as a task's module gets it from {{ NAME }}.
func (s *Scope) Received(name string) *Reading {
	view := s.View()
	view.inModule = true
	reading := view.Read(name)
	if !reading.Value.Known() {
		return reading
	}
	return reading.Holding(view.typed("{{ "+name+" }}", reading.Value))
}

// fromTemplateLookup is a rendered file as the template lookup gives it.
func (s *Scope) fromTemplateLookup(text *value.Value, options *value.Mapping) *value.Value {
	if convert := options.Get("convert_data"); s.Run.nativeTypes || convert != nil && FlagOf(convert) == No {
		verbatim := *text
		verbatim.Verbatim = true
		return &verbatim
	}
	return s.typed("", text)
}

// fromOtherHost is a variable as hostvars gives it. Before 2.19 one that needs an undefined name is left as it is written.
func (s *Scope) fromOtherHost(reading *Reading) *value.Value {
	found := reading.Value
	if !s.hostOnly || found.Kind != value.Undefined || reading.Written == nil || !jinja.IsTemplate(reading.Written) || reading.InDoubt() ||
		len(found.Marks.From(value.FromFact)) > 0 || !s.isOlder() {
		return found
	}
	return Freeze(reading.Written).With(found.Marks.As(value.Choice))
}

// asBefore returns result itself where the releases agree. newline says that the template ends with one.
func (s *Scope) asBefore(result *value.Value, newline bool) *value.Value {
	native := s.Run.nativeTypes
	switch {
	case result.Verbatim:
	case len(result.Alternatives()) > 1:
		if slices.ContainsFunc(result.Items, func(one *value.Value) bool { return s.asBefore(one, newline) != one }) {
			return result.Apply(func(one *value.Value) *value.Value { return s.asBefore(one, newline) })
		}
	case result.Kind == value.Unknown:
		return withEscapesDecoded(result)
	case result.Kind == value.String:
		return s.asLiteral(result, newline)
	case !native && holdsDate(result):
		// Python does not read a date back as a literal, so the whole stays text.
		if text := value.Concat(result); !newline {
			return text
		}
		return value.Concat(result, value.NewString("\n"))
	case native, result.Kind == value.Bool, result.Kind == value.List && !result.Tuple, result.Kind >= value.Map:
	default:
		text := value.NewString("").With(result.AllMarks())
		if result.Kind != value.Null {
			text = value.Concat(result)
		}
		if newline {
			return value.Concat(text, value.NewString("\n"))
		}
		return text
	}
	return result
}

func holdsDate(v *value.Value) bool {
	return (v.Kind == value.List || v.Kind == value.Map) && v.Any(func(part *value.Value) bool { return part.Kind == value.Date }) && v.Missing() == nil
}

func mayBeLiteral(text string) bool {
	return text != "" && (text[0] == '[' || text[0] == '{' || slices.Contains([]string{"True", "False"}, strings.TrimRight(text, "\n")))
}

func (s *Scope) asLiteral(text *value.Value, newline bool) *value.Value {
	native, content := s.Run.nativeTypes, text.Text
	if newline {
		content = strings.TrimSuffix(content, "\n")
	}
	if native && strings.TrimLeft(content, " \t") != content || !native && (!mayBeLiteral(content) || content[0] != '[' && content[0] != '{' && content != strings.TrimSpace(content)) {
		return text
	}
	parsed, err := literal.Parse(content, text.Pos, !native)
	switch {
	case err != nil:
		return withEscapesDecoded(value.GiveUp(value.NotModelled.Because("text that Ansible before 2.19 reads as a set or the like"), text))
	case parsed == nil || parsed.Kind == value.String:
		return text
	}
	parsed.Walk(func(part *value.Value) { part.Unsafe = text.Unsafe && part.Kind == value.String })
	return withMarksOf(parsed, text)
}

// withMarksOf gives each part of a literal the marks of the text that it was read from.
// Where marked text may have shaped the literal, every part gets them all.
func withMarksOf(parsed, text *value.Value) *value.Value {
	parts, flowing := text.TextParts(), text.Marks.Flowing()
	shapes := func(part value.Part) bool {
		return len(part.Marks.Flowing()) > 0 && strings.ContainsAny(part.Text, `\'"[]{}(),#`)
	}
	if len(flowing) == 0 || strings.Contains(text.Text, `\`) || slices.ContainsFunc(parts, shapes) {
		return parsed.With(text.Marks).Respelt()
	}
	from := 0
	parsed.Walk(func(part *value.Value) {
		if part.Kind == value.List || part.Kind == value.Map {
			return
		}
		spelt := part.Str()
		at := strings.Index(text.Text[from:], spelt)
		if at < 0 {
			part.Marks = flowing
			return
		}
		stretch := between(parts, from+at, from+at+len(spelt))
		if from += at + len(spelt); part.Kind == value.String && len(stretch.Marks) > 0 {
			part.Parts = stretch.Parts
		}
		part.Marks = stretch.Marks
	})
	if kept := parsed.AllMarks(); len(kept.Union(flowing)) > len(kept) {
		return parsed.With(text.Marks)
	}
	return parsed.With(text.Marks.As(value.Choice))
}

// between is the text of parts from one offset to another.
func between(parts []value.Part, start, end int) *value.Value {
	var pieces []*value.Value
	for _, part := range parts {
		if from, to := max(start, 0), min(end, len(part.Text)); from < to || part.Text == "" && start <= 0 && end >= 0 {
			pieces = append(pieces, value.NewString(part.Text[min(from, len(part.Text)):max(to, 0)]).With(part.Marks))
		}
		start, end = start-len(part.Text), end-len(part.Text)
	}
	return value.Concat(pieces...)
}

// withEscapesDecoded allows for a backslash that an override puts in text which is not known, and may be a literal.
func withEscapesDecoded(text *value.Value) *value.Value {
	escapes := func(mark value.Mark) bool {
		spelling, _ := mark.Spelling()
		return mark.Via == value.Text && strings.Contains(spelling, `\`)
	}
	if !slices.ContainsFunc(text.Marks, escapes) {
		return text
	}
	if start := text.TextParts()[0]; !start.Hole && start.Text != "" && !mayBeLiteral(start.Text) {
		return text
	}
	marks := slices.Clone(text.Marks)
	for i, mark := range marks {
		if spelling, _ := mark.Spelling(); escapes(mark) {
			// An escape can stand for any character.
			marks[i] = mark.Became(spelling + "'\";$`\n")
		}
	}
	return value.NewUnknown(text.Reason(), marks)
}

// whole is a variable that holds something undefined. Before 2.19 all of it is filled in at once, so none of it is defined.
func (s *Scope) whole(v *value.Value) *value.Value {
	if v.Kind != value.List && v.Kind != value.Map || s.stack.current == nil || !s.stack.current.variable || s.stack.current.InDoubt() {
		return v
	}
	if missing := v.Missing(); missing != nil && missing.Kind == value.Undefined && s.isOlder() {
		return missing.With(v.AllMarks())
	}
	return v
}

// Stored is a reading as a loop or set_fact hands it to later templates. Before 2.19 they fill in any Jinja that it still has.
func (s *Scope) Stored(reading *Reading) *value.Value {
	if !reading.Value.Any(jinja.IsTemplate) || reading.isUnsafe(map[*Reading]bool{}) || !s.isOlder() {
		return Freeze(reading.Value)
	}
	return reading.Value.Rewrite(func(leaf *value.Value) *value.Value {
		if !jinja.IsTemplate(leaf) || len(leaf.Marks.Overrides()) == 0 {
			return leaf
		}
		if s.records() {
			s.Run.Reevaluated = append(s.Run.Reevaluated, Occurrence{s.Site, reading.Holding(leaf)})
		}
		return value.GiveUp(value.Untrusted.Because("a template that an override is part of"), leaf)
	})
}

// isUnsafe is true of a reading that rests on a lookup, or on text that is marked as never to be filled in.
func (r *Reading) isUnsafe(seen map[*Reading]bool) bool {
	if seen[r] {
		return false
	}
	seen[r] = true
	return r.Template != nil && len(r.Template.Lookups()) > 0 || strings.HasPrefix(r.Name, "with_") && !r.variable && r.Name != "with_items" ||
		r.Written != nil && r.Written.Any(func(part *value.Value) bool { return part.Unsafe && jinja.Contains(part.Text) }) ||
		slices.ContainsFunc(r.Reads, func(read *Reading) bool { return read.isUnsafe(seen) })
}

// AsFact is Stored for set_fact, which before 2.19 also makes booleans of four words.
func (s *Scope) AsFact(reading *Reading) *value.Value {
	isWord := func(v *value.Value) bool {
		return v.Kind == value.String && slices.ContainsFunc([]string{"true", "false", "yes", "no"}, func(word string) bool { return strings.EqualFold(v.Text, word) })
	}
	stored := s.Stored(reading)
	if !slices.ContainsFunc(stored.Alternatives(), isWord) || s.Run.nativeTypes || !s.isOlder() {
		return stored
	}
	return stored.Apply(func(one *value.Value) *value.Value {
		if !isWord(one) {
			return one
		}
		return value.NewBool(FlagOf(one) == Yes).With(one.Marks)
	})
}
