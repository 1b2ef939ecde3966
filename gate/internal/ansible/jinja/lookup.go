package jinja

import (
	"errors"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/jinja/builtin"
	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// stepsPerLookup is the price of a lookup or an include, which may read a file.
const stepsPerLookup = 50

// PureLookup answers the lookups that need no file and no variable with their list of results.
// It is false for any other plugin. Past a limit, the result is an Unknown, and the template that made the call ends.
// A call that no template made is answered for the given release, and adds to used.
func PureLookup(call LookupCall, of *release.Release, used *Usage) (*value.Value, bool) {
	if call.Plugin.Kind != value.String || !builtin.PureLookup(call.Plugin.Text) {
		return nil, false
	}
	r := call.caller
	if r == nil {
		r = &renderer{Run: builtin.Run{Release: of}}
		defer used.add(r)
	}
	results, err := r.pureLookup(call)
	if err != nil {
		r.lookupError = err
		given := value.NewList(value.NewList(call.Terms...), value.NewMap(call.Options))
		return value.GiveUp(value.Cap.Because("a lookup that is "+err.Error()), given), true
	}
	return results, true
}

func (r *renderer) pureLookup(call LookupCall) (results *value.Value, err error) {
	defer builtin.Catch(&err)
	return r.Apply(r.Lookup(call.Plugin.Text, call.Terms, call.Options), builtin.Finished), nil
}

func (r *renderer) lookup(args builtin.Args, wantList bool, line int) *value.Value {
	if len(args.Positional) == 0 {
		return value.NewInvalid("a lookup has no name", r.Marks(args.All()...))
	}
	r.Step(stepsPerLookup)
	given := r.withoutOwnObjects(value.NewList(value.NewList(args.Positional...), value.NewMap(args.Named.Clone())))
	terms, options := given.Items[0].Items, given.Items[1].Map
	call := LookupCall{Plugin: terms[0], Terms: terms[1:], Options: options, Line: line, Locals: r.locals(), caller: r}
	results := r.env.Lookup(call)
	if passed, ok := errors.AsType[*source.LimitError](r.lookupError); ok {
		builtin.Exceed(passed.Limit)
	}
	if wantList {
		return results
	}
	asked := options.Get("wantlist")
	if asked == nil {
		return r.Apply(results, r.joinResults)
	}
	return r.Filter("ternary", asked, builtin.Args{Positional: []*value.Value{results, r.Apply(results, r.joinResults)}})
}

// joinResults is what lookup makes of a list: its only element, or its strings joined by commas.
func (r *renderer) joinResults(results *value.Value) *value.Value {
	if results.Kind != value.List || len(results.Items) == 0 {
		return results
	}
	if len(results.Items) == 1 {
		return r.Mark(results.Items[0], results.Marks)
	}
	if slices.ContainsFunc(results.Items, func(item *value.Value) bool { return item.Known() && item.Kind != value.String }) {
		return results
	}
	return r.Filter("join", results, builtin.Args{Positional: []*value.Value{value.NewString(",")}})
}
