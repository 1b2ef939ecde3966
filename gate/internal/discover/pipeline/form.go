package pipeline

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/proposal"
)

// FieldKind says how a step can get at a field's text.
type FieldKind int

const (
	// Indirect is a field that the pipeline has to put into the environment itself.
	Indirect FieldKind = iota
	// Dispatch is an input of GitHub's workflow_dispatch, which the event file holds.
	Dispatch
	// Parameter is one of a Jenkins build. It is in the environment, unless it is blank.
	Parameter
	// Variable is one of GitLab's form. It is in the environment.
	Variable
)

// Elided stands in Form.Args for what cannot be spelt.
const Elided = "..."

// Form is a command taken apart into the fields that are pasted into it, and the rest.
type Form struct {
	Fields []FormField
	// Args are the options that are left, each -e with one variable. They may hold secrets.
	Args      []string
	Playbooks []string
	// Unplaced has the free text that fills neither a variable nor an option that a field can fill.
	Unplaced []string
}

// FormField is a field, and what it fills: a Variable, an Option, or with neither the box.
type FormField struct {
	Name             string
	Kind             FieldKind
	Variable, Option string
	// Reshaped says that the pipeline changes the text on the way, or adds to it.
	Reshaped bool
}

// formOf has no fields if none is pasted into the command.
func (s *scanner) formOf(dir string, args []string, j *job) (form Form) {
	command := readLeniently(args)
	for _, option := range command.Options {
		name := strings.TrimPrefix(option.Name, "--")
		switch {
		case slices.Contains(proposal.OptionFieldNames, name) && s.place(&form, FormField{Option: name}, option.Value):
		case option.HasValue:
			form.Args = append(form.Args, option.Name, s.spelt(&form, option.Value))
		default:
			form.Args = append(form.Args, option.Name)
		}
	}
	for _, extra := range command.ExtraVars {
		s.placeExtraVars(&form, dir, s.inlined(dir, extra, j), j)
	}
	named := slices.ContainsFunc(command.Playbooks, proposal.IsPlaybookFile)
	for _, word := range command.Playbooks {
		if proposal.IsPlaybookFile(word) || !named || !s.placeBox(&form, word) {
			form.Playbooks = append(form.Playbooks, s.spelt(&form, word))
		}
	}
	return form
}

func (s *scanner) placeExtraVars(form *Form, dir, extra string, j *job) {
	if strings.HasPrefix(extra, "@") {
		form.Args = append(form.Args, "-e", s.spelt(form, extra))
		return
	}
	overrides, _ := s.overrides(dir, extra, j)
	if len(overrides) == 0 && !s.placeBox(form, extra) {
		form.Args = append(form.Args, "-e", Elided)
	}
	for _, o := range overrides {
		switch text := o.Value.Text; {
		case o.Stray || hasHole(o.Name):
			if !s.placeBox(form, o.Name+text) {
				form.Args = append(form.Args, "-e", Elided)
			}
		case o.Value.Kind == value.String && s.place(form, FormField{Variable: o.Name}, text):
		case o.Value.Kind == value.String && !changesWhenPasted(text) && !isSecret(o):
			form.Args = append(form.Args, "-e", o.Name+"="+s.spelt(form, text))
		default:
			o.Value.Walk(func(part *value.Value) { s.spelt(form, part.Text) })
			form.Args = append(form.Args, "-e", o.Name+"="+Elided)
		}
	}
}

// placeBox takes only free text. A choice among whole arguments is the owner's own.
func (s *scanner) placeBox(form *Form, text string) bool {
	return len(s.gather(text).trails) > 0 && s.place(form, FormField{}, text)
}

// place adds the one field that the text comes from, unless another fills the same thing.
func (s *scanner) place(form *Form, placed FormField, text string) bool {
	h, alone := s.onlyHole(text)
	from, trails := h.field, s.gather(text).trails
	if !alone || from.name == "" {
		if len(trails) != 1 {
			return false
		}
		from, placed.Reshaped = trails[0].field, placed.Variable != "" || placed.Option != ""
	}
	placed.Name, placed.Kind = from.name, from.kind
	i := slices.IndexFunc(form.Fields, func(other FormField) bool { return other.Variable == placed.Variable && other.Option == placed.Option })
	if i < 0 {
		form.Fields = append(form.Fields, placed)
	}
	return i < 0 || form.Fields[i].Name == placed.Name
}

// spelt writes each fixed choice of the text as its pipeline would, and notes the free text in it.
func (s *scanner) spelt(form *Form, text string) string {
	return s.replaceHoles(text, func(_ string, h hole) string {
		for _, t := range h.trails {
			if !slices.Contains(form.Unplaced, t.field.name) {
				form.Unplaced = append(form.Unplaced, t.field.name)
			}
		}
		switch {
		case len(h.trails) > 0 || h.field.kind == Indirect:
			return Elided
		case h.field.kind == Dispatch:
			return "${{ inputs." + h.field.name + " }}"
		}
		return "${" + h.field.name + "}"
	})
}
