package vars

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// RenderFile renders a template file, with locals above every other variable.
func (s *Scope) RenderFile(path string, locals *value.Mapping) *Reading {
	template := s.Run.Project.TemplateFile(path)
	pos := source.Pos{File: template.File}
	inner := s
	if locals.Len() > 0 {
		inner = s.WithLocals(Freeze(value.NewMap(locals)).Map)
	}
	s.stack.files++
	reading := inner.fill(template.Written, &Reading{Name: "template", Written: template.Written, Pos: pos, isPart: true}, func() *value.Value {
		return value.Concat(inner.render(template, pos))
	})
	s.stack.files--
	reading = s.withFallbacks(reading, func(view *Scope) *Reading { return view.RenderFile(path, locals) })
	if template.File.Decrypted {
		return reading.Holding(reading.Value.With(s.Run.sharedMark(value.Origin{Name: template.File.Name, Pos: reading.Pos})))
	}
	return reading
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

// Include finds what a template includes, imports or extends.
func (e environment) Include(name *value.Value) (found []*jinja.Template, unread *value.Value) {
	reading, dirs := e.termReading(name), e.includeDirs()
	paths, sure := e.Locate(reading, dirs, e.Run.Project.AnyFile)
	defer func() {
		if unread != nil || !sure || len(name.Marks) > 0 {
			e.readsUntracked()
		}
		e.noteInput(func(then *Scope) bool {
			return slices.Equal(then.Run.Project.Locate(name, then.includeDirs(), then.Run.Project.AnyFile), paths)
		})
	}()
	if !sure && (playbook.IsOpenEnded(name) || len(paths) == 0) {
		unread = e.Run.UnnamedTemplate(reading)
	}
	for _, path := range paths {
		if !e.Run.Workspace().Contains(path) {
			unread = e.Run.unreadTemplate(reading.Pos, value.OutsideRepo.Because("a template outside the repo is not read"))
		} else if template := e.Run.Project.TemplateFile(path); template.Err != nil {
			unread = e.unreadableTemplate(template, source.Pos{File: template.File})
		} else {
			found = append(found, template.Template)
		}
	}
	return found, unread
}

// unreadableTemplate stands for a template that does not load. Ansible would most likely fail on it;
// in case it does not, every variable that the text mentions is taken to pass through.
func (s *Scope) unreadableTemplate(template *playbook.Template, pos source.Pos) *value.Value {
	if errors.Is(template.Err, secret.ErrNoKey) {
		s.Run.UnreadableTemplateFile(template)
		return value.GiveUp(s.Run.SealedFile(template.File.Path))
	}
	var marks value.Marks
	for _, word := range jinja.Identifiers(template.Text) {
		if s.Run.References.OfVariable(word).OnOverride() {
			marks = marks.Union(s.Read(word).Value.AllMarks())
			continue
		}
		for _, name := range s.Run.References.Behind(word) {
			s.noteDefinitionsRead(name)
		}
	}
	if template.File != nil {
		s.Run.UnreadableTemplateFile(template)
	} else {
		s.Run.Gap(pos, value.InTemplate, value.Unparsable.Because("a template is not valid Jinja"), false)
	}
	return value.NewInvalid("the template is not valid Jinja", marks)
}

// UnreadableTemplateFile reports a template file that does not load.
func (r *Run) UnreadableTemplateFile(template *playbook.Template) {
	pos := source.Pos{File: template.File}
	switch {
	case source.IsLimit(template.Err):
		r.Fail(placed(template.Err, pos))
	case errors.Is(template.Err, secret.ErrNoKey):
		r.Gap(pos, value.InVault, NoVaultKey(template.File), true)
	case template.Err != nil:
		looksUp := slices.ContainsFunc(jinja.Identifiers(template.Text), jinja.IsLookup)
		r.Gap(pos, value.InTemplate, value.Unparsable.Because(template.File.Name+" cannot be read as a template"), looksUp)
	}
}
