package vars

import (
	"regexp"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// lookup answers what needs no run: lookups of variables, and of the repo's own files. The rest are unknown.
func (s *Scope) lookup(call jinja.LookupCall) *value.Value {
	call.Terms = s.withNestedTemplates(call.Terms)
	result := s.resultOf(call)
	// What only a run can find under one name looks like what it finds under another.
	if names := value.UnsettledBy(value.Lookup, call.Terms...).Union(value.UnsettledWithin(call.Terms...)); len(names) > 0 {
		if missing := result.Missing(); missing != nil && (missing.Cause == value.Lookup || missing.Cause == value.NoSuchFile) {
			return result.With(names)
		}
	}
	return result
}

func (s *Scope) resultOf(call jinja.LookupCall) *value.Value {
	s.recordLookup(call)
	if slices.ContainsFunc(call.Terms, holdsTable) || holdsTable(value.NewMap(call.Options)) || holdsTable(value.NewMap(call.Locals)) {
		s.readsUntracked()
	}
	var used jinja.Usage
	if result, ok := jinja.PureLookup(call, s.Run.Release, &used); ok {
		s.noteUsage(used)
		return result
	}
	plugin := catalogue.BaseName(call.Plugin.Text)
	if call.Plugin.Kind != value.String || len(call.Plugin.Marks.Flowing()) > 0 {
		plugin = "that a template names"
	}
	unknown := func(marks value.Marks) *value.Value {
		return value.NewUnknown(value.Lookup.Because("the lookup "+plugin), marks)
	}
	if answer := s.answerLookup(plugin, call); answer != nil {
		return answer
	}
	known, marks := catalogue.Lookup(plugin), marksOf(call)
	if known.ReadsGivenFile() {
		s.readsUntracked()
		s.noteOpened(call, known)
	}
	switch {
	case known.Is(catalogue.ReadsVariables):
		return unknown(marks.As(value.Choice).Union(s.anyVariable(unknown(nil)).AllMarks()))
	case known.Is(catalogue.Secret):
		return unknown(marks.As(value.Choice).Union(s.fetchedMark("the lookup "+plugin, marks)))
	case known.Is(catalogue.ByName):
		return unknown(marks.As(value.Choice).Union(value.NewMap(call.Options).AllMarks()))
	}
	return unknown(marks)
}

// answerLookup is nil where the repo does not settle the result.
func (s *Scope) answerLookup(plugin string, call jinja.LookupCall) *value.Value {
	switch plugin {
	case "vars":
		return eachTerm(call, func(name *value.Value) *value.Value { return s.lookupVariable(name, call.Options.Get("default")) })
	case "file", "template":
		return eachTerm(call, func(name *value.Value) *value.Value { return s.lookupFile(plugin, name, call) })
	case "first_found":
		return s.firstFound(call)
	case "varnames":
		return s.variableNames(call)
	case "ini", "csvfile":
		return s.keyedLookup(plugin, call)
	case "fileglob":
		return s.fileGlob(call)
	case "inventory_hostnames":
		return s.hostsOfPattern(call)
	}
	return nil
}

func (s *Scope) hostsOfPattern(call jinja.LookupCall) *value.Value {
	if s.readsUntracked(); len(call.Terms) != 1 || call.Terms[0].Kind != value.String {
		return nil
	}
	hosts, err := s.Run.Inventory.Select(call.Terms[0].Text)
	if err != nil {
		return nil
	}
	s.notePattern(call.Terms[0].Text)
	return s.Run.hostNames(hosts).With(marksOf(call).As(value.Choice))
}

func marksOf(call jinja.LookupCall) value.Marks {
	return value.NewList(call.Plugin, value.NewList(call.Terms...), value.NewMap(call.Options)).AllMarks()
}

func (s *Scope) recordLookup(call jinja.LookupCall) {
	terms := call.Terms
	if file := call.Options.Get("file"); file != nil && catalogue.Lookup(call.Plugin.Text).Is(catalogue.OpensFiles) {
		terms = append(slices.Clip(terms), file)
	}
	name, options := call.Plugin, call.Options
	if len(name.Marks)+len(value.NewList(terms...).AllMarks()) == 0 && !value.NewMap(options).HoldsOverride() {
		return
	}
	s.recordEachTime(func(s *Scope) {
		if !s.records() || s.stack.current == nil {
			return
		}
		s.Run.Lookups = append(s.Run.Lookups, Lookup{Occurrence{s.Site, s.stack.current}, name, terms, options})
		if plugin := catalogue.Lookup(name.Text); plugin.Is(catalogue.OpensFiles) {
			for _, term := range terms {
				if plugin.Is(catalogue.ByName) {
					term = inlineFile(term)
				}
				s.Leaves(s.termReading(term), s.SearchDirs("files"))
			}
		}
	})
}

// withNestedTemplates renders a term that is written with braces of its own, as in lookup('pipe', 'ls {{ dir }}').
func (s *Scope) withNestedTemplates(terms []*value.Value) []*value.Value {
	caller := s.stack.current
	if caller == nil || caller.Template == nil {
		return terms
	}
	return value.NewList(terms...).Rewrite(func(term *value.Value) *value.Value {
		isWritten := func(lookup jinja.LookupUse) bool { return slices.Contains(lookup.Nested, term.Text) }
		if jinja.IsTemplate(term) && len(term.Marks.Flowing()) == 0 && slices.ContainsFunc(caller.Template.Lookups(), isWritten) {
			return s.render(s.Run.Project.ValueTemplate(term.Text), caller.Pos)
		}
		return term
	}).Items
}

// LoopLookup evaluates a with_ keyword.
func (s *Scope) LoopLookup(loop *playbook.Loop) *Reading {
	reading := &Reading{Name: "with_" + loop.Lookup, Written: loop.Terms, Pos: loop.Terms.Pos}
	s.within(reading, func() *value.Value {
		return s.expand(reading.Name, loop.Terms).Apply(func(terms *value.Value) *value.Value {
			call := jinja.LookupCall{Plugin: value.NewString(loop.Lookup), Terms: playbook.AsList(terms), Line: int(loop.Terms.Pos.Line)}
			found := s.lookup(call)
			if !found.Known() && catalogue.BaseName(loop.Lookup) == "fileglob" && s.Task.Plugin().Is(catalogue.NamesFile) {
				found = s.globOutlines(call.Terms, found)
			}
			if terms.Kind != value.List {
				return found
			}
			return found.With(terms.Marks)
		})
	})
	return s.withFallbacks(reading, func(view *Scope) *Reading { return view.LoopLookup(loop) })
}

// noteNamed counts the overrides that the varnames lookup would list as read.
func (s *Scope) noteNamed(call jinja.LookupCall) {
	for _, term := range call.Terms {
		for _, entry := range s.Run.ExtraVars.Entries() {
			if matched, _ := regexp.MatchString(term.Text, entry.Key.Text); matched && term.Kind == value.String {
				s.Run.References.NoteRead(entry.Key.Text)
			}
		}
	}
}

func eachTerm(call jinja.LookupCall, find func(*value.Value) *value.Value) *value.Value {
	results := make([]*value.Value, len(call.Terms))
	for i, term := range call.Terms {
		results[i] = term.Apply(find)
	}
	return value.NewList(results...)
}

func (s *Scope) lookupVariable(name, fallback *value.Value) *value.Value {
	return variables{s}.Get(name).Apply(func(found *value.Value) *value.Value {
		if found.Kind == value.Undefined && fallback != nil {
			return fallback.With(name.Marks.As(value.Choice))
		}
		return found
	})
}

// termReading presents one term of a lookup as made by the template that calls it.
func (s *Scope) termReading(term *value.Value) *Reading {
	reading := Reading{Name: "lookup"}
	if s.stack.current != nil {
		reading = *s.stack.current
	}
	reading.Value = term
	return &reading
}
