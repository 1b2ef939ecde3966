package resolve

import (
	"errors"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// renderFile renders a template file, with locals above every other variable.
func (s *Scope) renderFile(path string, locals *value.Mapping) *Reading {
	template := s.Run.Project.TemplateFile(path)
	reading := &Reading{Name: "template", Written: value.NewString(template.Text), Pos: source.Pos{File: template.File}}
	inner := s
	if locals.Len() > 0 {
		inner = s.withLocals(locals, Binding{})
	}
	inner.within(reading, func() *value.Value { return value.Concat(inner.render(template, reading.Pos)) })
	if template.File.Decrypted {
		reading.Value = reading.Value.With(secretMark(template.File.Name, reading.Pos))
	}
	return reading
}

// withLocals returns a view that has more variables on top.
func (s *Scope) withLocals(locals *value.Mapping, like Binding) *Scope {
	inner := s.view()
	inner.loop = &layer{value.NewMapping(locals.Len()), like}
	if s.loop != nil {
		inner.loop = &layer{s.loop.vars.Clone(), s.loop.like}
	}
	for _, entry := range locals.Entries() {
		inner.loop.vars.Set(entry.Key, freeze(entry.Value))
	}
	return inner
}

// includeDirs is where a template's own includes are looked for.
func (s *Scope) includeDirs() []string {
	dirs := s.SearchDirs("templates")
	if current := s.stack.current; current != nil && current.Pos.Line == 0 && current.Pos.File != nil {
		dirs = append(dirs, filepath.Dir(current.Pos.File.Path))
	}
	return dirs
}

// placed gives a limit that a template passed the template's own place.
func placed(err error, pos source.Pos) error {
	if limit, ok := errors.AsType[*source.LimitError](err); ok && limit.Pos.File == nil {
		return limit.Limit.Exceeded(pos)
	}
	return err
}

// Identifiers returns the words of a text that could be names.
func Identifiers(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
