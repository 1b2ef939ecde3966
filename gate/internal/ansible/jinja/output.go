package jinja

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/jinja/builtin"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// output collects what a body writes.
type output struct {
	pieces []*value.Value
	size   int
}

func (r *renderer) write(piece *value.Value) {
	if piece.Kind == value.Null {
		// It writes nothing. Where it is an override's own, the place still counts, as in /srv/app/{{ release }}.
		if r.steeredBy(piece.Marks); len(piece.Marks.Overrides()) == 0 {
			return
		}
	}
	if r.out.pieces = append(r.out.pieces, piece); len(r.out.pieces) == 1 {
		// A lone value is handed on as it is, whatever its size.
		return
	}
	if r.out.size += r.Weigh(piece); r.out.size > source.TemplateOutput.Max {
		builtin.Exceed(source.TemplateOutput)
	}
}

var nothing = value.NewNull()

// capture returns what body writes: null for nothing, one value as it is, and several as text.
func (r *renderer) capture(body func()) *value.Value {
	outer, inner := r.out, &output{}
	r.out = inner
	body()
	r.out = outer
	return r.joined(inner.pieces)
}

func (r *renderer) joined(pieces []*value.Value) *value.Value {
	switch len(pieces) {
	case 0:
		return nothing
	case 1:
		return pieces[0]
	}
	if first := slices.IndexFunc(pieces, isSomething); first < 0 {
		return nothing.With(r.Marks(value.NewList(pieces...)))
	} else if lone := pieces[first]; lone.Known() && lone.Kind != value.String && !slices.ContainsFunc(pieces[first+1:], isSomething) {
		return lone
	}
	texts := make([]*value.Value, len(pieces))
	for i, piece := range pieces {
		texts[i] = r.Written(piece)
	}
	text, lone := r.Concat(texts...), mayStandAlone(pieces)
	if len(lone) == 0 {
		return text
	}
	// A value that nothing is written beside keeps its type.
	possible := []*value.Value{r.Apply(text, withoutEmptyOutline)}
	for _, piece := range lone {
		for _, one := range piece.Alternatives() {
			if one.Kind != value.String && (one.Known() || one.Kind == value.Object) {
				possible = append(possible, one)
			}
		}
	}
	if len(possible) == 1 {
		return possible[0]
	}
	return r.Either(pieces[slices.IndexFunc(pieces, mayBeNothing)].Reason(), text.Marks, possible...)
}

func isSomething(piece *value.Value) bool { return piece.Kind != value.Null }

// mayStandAlone returns the pieces beside which all the others may turn out to be nothing.
func mayStandAlone(pieces []*value.Value) []*value.Value {
	var sure []*value.Value
	for i, piece := range pieces {
		switch {
		case mayBeNothing(piece):
		case sure != nil || piece.Kind == value.String:
			return nil
		default:
			sure = pieces[i : i+1]
		}
	}
	if sure == nil {
		return pieces
	}
	return sure
}

func mayBeNothing(piece *value.Value) bool {
	return slices.ContainsFunc(piece.Alternatives(), func(one *value.Value) bool {
		return one.Kind == value.Null || one.Kind == value.Unknown && one.Parts == nil
	})
}

// withoutEmptyOutline no longer takes it for text where only holes were written.
func withoutEmptyOutline(v *value.Value) *value.Value {
	if v.Kind != value.Unknown || slices.ContainsFunc(v.Parts, func(part value.Part) bool { return part.Text != "" }) {
		return v
	}
	return value.NewUnknown(v.Reason(), v.Marks)
}
