package vars

import (
	"cmp"
	"maps"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/source"
)

// memo is what one scope has worked out.
type memo struct {
	worked
	// tentative holds templates that failed only for needing one that was under way.
	// They are tried again once another is done, which lets a map refer to its own keys.
	tentative map[*value.Value]*Reading
	hostViews map[hostViewKey]*Scope
}

// Evaluate templates a keyword or an argument.
func (s *Scope) Evaluate(name string, written *value.Value) *Reading {
	reading := &Reading{Name: name, Written: written, Pos: written.Pos}
	s.within(reading, func() *value.Value { return s.expand(name, written) })
	return s.withFallbacks(reading, func(view *Scope) *Reading { return view.Evaluate(name, written) })
}

// expand templates every string under written, and opens every vault value.
func (s *Scope) expand(name string, written *value.Value) *value.Value {
	ready := s.Run.prepare(name, written)
	if !ready.dynamic {
		return ready.value
	}
	omits, lacks := false, false
	expanded := ready.value.Rewrite(func(leaf *value.Value) *value.Value {
		switch {
		case leaf.Kind == value.Encrypted:
			return s.Run.decrypt(name, leaf)
		case jinja.IsTemplate(leaf):
			reading := s.renderLeaf(name, leaf)
			s.stack.note(reading)
			omits, lacks = omits || IsOmitted(reading.Value), lacks || reading.Value.Kind == value.Undefined
			return reading.Value
		}
		return leaf
	})
	if budget := source.DocumentSize.Max; !fits(expanded, &budget) {
		s.Run.Fail(source.DocumentSize.Exceeded(written.Pos))
		return value.NewInvalid("too large", nil)
	}
	if omits {
		expanded = withoutOmitted(expanded)
	}
	if lacks {
		return s.whole(expanded)
	}
	return expanded
}

func withoutOmitted(v *value.Value) *value.Value {
	if v.Kind != value.List && v.Kind != value.Map {
		return v
	}
	kept := *v
	kept.Items, kept.Map = nil, value.NewMapping(0)
	for _, item := range v.Items {
		if !IsOmitted(item) {
			kept.Items = append(kept.Items, withoutOmitted(item))
		}
	}
	for _, entry := range v.Entries() {
		if !IsOmitted(entry.Value) {
			kept.Map.Set(entry.Key, withoutOmitted(entry.Value))
		}
	}
	return &kept
}

// fits counts v against budget. Lists that hold one another can be vast and still take no memory.
func fits(v *value.Value, budget *int) bool {
	*budget -= 1 + len(v.Text)/64
	for _, item := range v.Items {
		if !fits(item, budget) {
			return false
		}
	}
	for _, entry := range v.Entries() {
		if !fits(entry.Value, budget) {
			return false
		}
	}
	return *budget >= 0
}

func (s *Scope) renderLeaf(name string, leaf *value.Value) *Reading {
	if known := s.memo.templates[leaf]; known.Reading != nil {
		return s.reuse(known)
	}
	if done := s.sharedTemplate(leaf); done != nil {
		return done
	}
	if tried := s.memo.tentative[leaf]; tried != nil || slices.Contains(s.stack.underWay, leafInScope{leaf, s}) {
		s.stack.cycles++
		s.notePassing()
		return cmp.Or(tried, &Reading{Name: name, Written: leaf, Pos: leaf.Pos, Value: value.NewInvalid(name+" needs its own value", nil)})
	}
	s.stack.underWay = append(s.stack.underWay, leafInScope{leaf, s})
	cycles, before := s.stack.cycles, s.tally()
	reading := s.fill(leaf, &Reading{Name: name, Written: leaf, Pos: leaf.Pos, isPart: true}, func() *value.Value {
		return s.typed(leaf.Text, s.render(s.Run.Project.ValueTemplate(leaf.Text), leaf.Pos)).With(leaf.Marks)
	})
	s.stack.underWay = s.stack.underWay[:len(s.stack.underWay)-1]
	done := s.settle(reading, s.Run.lasting.reader, before)
	if cycles == s.stack.cycles {
		// A variable is kept as a whole, unless it needs itself.
		if done.of == nil || cycles > 0 {
			lazy.Put(&s.shelfFor(done).templates, leaf, done)
		}
		return reading
	}
	if missing := reading.Value.Missing(); missing != nil && missing.Kind == value.Invalid {
		lazy.Put(&s.memo.tentative, leaf, reading)
	} else {
		maps.DeleteFunc(s.memo.tentative, func(_ *value.Value, tried *Reading) bool { return len(tried.Reads) > 0 })
		lazy.Put(&s.memo.templates, leaf, done)
	}
	return reading
}

func (s *Scope) render(template *playbook.Template, pos source.Pos) *value.Value {
	rendered, err := (*value.Value)(nil), template.Err
	if current := s.stack.current; current != nil && current.Template == nil {
		current.Template = template.Template
	}
	if err == nil {
		used, outer := jinja.Usage{}, s.stack.template
		s.stack.template = s.stack.current
		rendered, err = template.RenderCounting(environment{s}, s.Run.Release, &used)
		s.stack.template = outer
		s.noteUsage(used)
	}
	if s.Run.templateSteps > source.RunTemplates.Max {
		s.Run.Fail(source.RunTemplates.Exceeded(pos))
	}
	if err == nil {
		return rendered
	}
	if source.IsLimit(err) {
		s.Run.Fail(placed(err, pos))
	}
	// Each run has its own gap to report.
	s.keepFromRecall()
	return s.unreadableTemplate(template, pos)
}

func (s *Scope) noteUsage(used jinja.Usage) {
	if s.IsCounted() {
		s.Run.templateSteps += used.Steps
	}
	if used.Release {
		s.noteReleaseAsked()
	}
}

// Freeze keeps a finished value from being templated again.
func Freeze(v *value.Value) *value.Value {
	return v.Rewrite(func(leaf *value.Value) *value.Value {
		if !jinja.IsTemplate(leaf) {
			return leaf
		}
		frozen := *leaf
		frozen.Unsafe = true
		return &frozen
	})
}

// environment is a scope as a template sees it.
type environment struct{ *Scope }

func (e environment) Variable(name string) *value.Value { return e.readInput(name).Value }

func (e environment) Lookup(call jinja.LookupCall) *value.Value { return e.lookup(call) }
