package resolve

import (
	"errors"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/jinja"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/value"
)

type syntax uint8

const (
	asValue syntax = iota
	asExpression
	asFile
)

type templateKey struct {
	text   string
	syntax syntax
}

// parsed is a template, or the reason that there is none.
type parsed struct {
	*jinja.Template
	err  error
	text string
	// file is set for a template file.
	file *source.File
}

func (r *Resolver) parse(text string, as syntax) *parsed {
	key := templateKey{text, as}
	template := r.templates[key]
	if template == nil {
		template = &parsed{text: text}
		if as == asExpression {
			template.Template, template.err = jinja.ParseExpression(text)
		} else {
			template.Template, template.err = jinja.Parse(text)
		}
		r.templates[key] = template
	}
	return template
}

func (r *Resolver) parseFile(path string) *parsed {
	key := templateKey{path, asFile}
	template := r.templates[key]
	if template == nil {
		file, data, err := r.Project.Docs.Text(path)
		template = &parsed{err: err, text: string(data), file: file}
		if file == nil {
			template.file = r.workspace().File(path)
		}
		if err == nil {
			template.Template, template.err = jinja.ParseFile(template.text)
		}
		r.templates[key] = template
	}
	return template
}

// renderFile renders a template file, with locals above every other variable.
func (s *Scope) renderFile(path string, locals *value.Mapping) *Reading {
	template := s.Run.parseFile(path)
	reading := &Reading{Name: "template", Written: value.NewString(template.text), Pos: source.Pos{File: template.file}}
	inner := s
	if locals.Len() > 0 {
		inner = s.withLocals(locals, Binding{})
	}
	inner.within(reading, func() *value.Value { return value.Concat(inner.render(template, reading.Pos)) })
	if template.file.Decrypted {
		reading.Value = reading.Value.With(secretMark(template.file.Name, reading.Pos))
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
