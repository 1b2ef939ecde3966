package jinja

import (
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja/builtin"
	"github.com/vargate/vargate/gate/internal/ansible/jinja/syntax"
	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// renderer is the state of one evaluation.
type renderer struct {
	builtin.Run
	env Env
	// fetched holds the variables that were read from env.
	fetched map[string]*value.Value
	scope   *scope
	out     *output
	// height is the depth of Go's stack, in nodes.
	height int
	store
	inheritance
	running []activation
	// guessed has the templates under way that a name which is not known may stand for.
	guessed []*Template
	// choices are the marks of every known condition that steered a statement.
	choices value.Marks
	// doubt is set once something happened whose effect on the result cannot be placed.
	doubt *value.Value
	// lookupError is the limit that a PureLookup passed.
	lookupError error
}

// Usage is what evaluations have drawn on.
type Usage struct {
	Steps int
	// Release says that the result may hang on the version of Ansible.
	Release bool
}

func (u *Usage) add(r *renderer) { *u = Usage{u.Steps + r.Steps(), u.Release || r.AskedRelease} }

// RenderCounting evaluates the template to a value of its own type, and adds to used.
// The error is only ever a *source.LimitError: other failures are values of Kind Invalid or Undefined.
func (t *Template) RenderCounting(env Env, of *release.Release, used *Usage) (result *value.Value, err error) {
	defer builtin.Catch(&err)
	r := &renderer{env: env, scope: &scope{}}
	r.Release = of
	defer used.add(r)
	r.watchChanges(t)
	r.Files, _ = env.(builtin.Files)
	if logic, ok := t.condition.(*syntax.Binary); ok && (logic.Op == "and" || logic.Op == "or") {
		// Only the truth of a condition counts, so "unknown or true" is settled.
		return r.finish(r.truth(logic)), nil
	}
	if t.condition != nil {
		return r.finish(r.eval(t.condition)), nil
	}
	return r.finish(r.restoreNewlines(r.capture(func() { r.template(t) }), t.tree)), nil
}

func (r *renderer) finish(result *value.Value) *value.Value {
	result = r.current(result)
	if r.madeObjects {
		result = r.withoutOwnObjects(result)
	}
	if r.taintUntracked(result); r.doubt != nil {
		everything := r.Union(r.doubt.Marks, r.Marks(result))
		result = r.Either(r.doubt.Reason(), nil, result, value.NewUnknown(r.doubt.Reason(), everything))
	}
	return r.Chosen(r.Apply(result, builtin.Finished), r.choices)
}

// taint notes marks that may have reached any part of the result.
func (r *renderer) taint(reason value.Reason, marks value.Marks) {
	if r.doubt == nil {
		r.doubt = value.NewUnknown(reason, nil)
	}
	r.doubt.Marks = r.Union(r.doubt.Marks, marks)
}

func (r *renderer) steeredBy(marks value.Marks) {
	r.choices = r.Union(r.choices, marks.As(value.Choice))
}

// restoreNewlines makes text end with as many newlines as its template did.
func (r *renderer) restoreNewlines(result *value.Value, tree *syntax.Tree) *value.Value {
	if tree.TrailingNewlines == 0 {
		return result
	}
	return r.Apply(result, func(one *value.Value) *value.Value {
		text := one.Text
		if one.Kind != value.String {
			if len(one.Parts) == 0 {
				return one
			}
			text = one.Parts[len(one.Parts)-1].Text
		}
		missing := tree.TrailingNewlines - (len(text) - len(strings.TrimRight(text, "\n")))
		if missing <= 0 {
			return one
		}
		return withVerbatim(r.Concat(one, value.NewString(strings.Repeat("\n", missing))), one.Verbatim)
	})
}
