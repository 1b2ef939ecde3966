package jinja

import (
	"github.com/vargate/vargate/gate/internal/ansible/jinja/builtin"
	"github.com/vargate/vargate/gate/internal/ansible/jinja/syntax"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// callable is an Object that a template can call.
type callable interface {
	call(args builtin.Args, line int) *value.Value
}

// methodical is an Object with methods of its own.
type methodical interface {
	method(name string, args builtin.Args) *value.Value
}

// arguments evaluates a call's arguments. If a * or ** cannot be spread, it also returns a value with its marks.
func (r *renderer) arguments(given syntax.Args) (args builtin.Args, unspread *value.Value) {
	args.Positional = r.evalAll(given.Positional)
	if given.Named != nil || given.DoubleStar != nil {
		args.Named = value.NewMapping(len(given.Named))
	}
	for _, named := range given.Named {
		args.Named.Put(named.Name, r.eval(named.Value))
	}
	var stuck []*value.Value
	if given.Star != nil {
		spread := r.eval(given.Star).Forced()
		items, ok := r.Items(spread)
		if args.Positional = append(args.Positional, items...); !ok {
			stuck = append(stuck, spread)
		}
		r.Step(len(items))
		r.steeredBy(spread.Marks)
	}
	if given.DoubleStar != nil {
		spread := r.eval(given.DoubleStar).Forced()
		for _, entry := range spread.Entries() {
			r.Step(1)
			args.Named.Set(entry.Key, entry.Value)
		}
		if spread.Kind != value.Map {
			stuck = append(stuck, spread)
		}
		r.steeredBy(spread.Marks)
	}
	if stuck != nil {
		unspread = r.Opaque(value.NotModelled.Because("arguments that cannot be spread"), stuck...)
	}
	return args, unspread
}

func (r *renderer) call(n *syntax.Call, caller *value.Value) *value.Value {
	receiver, name := r.callee(n.Callee)
	args, unspread := r.arguments(n.Args)
	if caller != nil {
		args.Named = args.Named.Clone()
		args.Named.Put("caller", caller)
	}
	if unspread != nil {
		// The call still runs, so that a lookup is seen, but its result is not to be trusted.
		args.Positional = append(args.Positional, unspread)
		r.taint(unspread.Reason(), r.Marks(args.All()...))
	}
	if name == nil {
		return r.invoke(receiver, args, n.Line())
	}
	return r.method(receiver, name, args, n.Line())
}

// callee evaluates what is called, and returns the method's name apart if it is one.
func (r *renderer) callee(node syntax.Node) (receiver, method *value.Value) {
	switch n := node.(type) {
	case *syntax.Name:
		if isGlobal(n.Name) && r.local(r.scope, n.Name) == nil {
			return r.global(n.Name), nil
		}
	case *syntax.Index:
		if _, constant := syntax.ConstantString(n.Key); constant {
			return r.eval(n.Of), r.eval(n.Key)
		}
	}
	return r.eval(node), nil
}

func (r *renderer) invoke(callee *value.Value, args builtin.Args, line int) *value.Value {
	return r.eachWay(callee, func(one *value.Value) *value.Value {
		if target, ok := one.Object.(callable); ok {
			return r.Chosen(target.call(args, line), one.Marks)
		}
		if one.Known() {
			return value.NewInvalid("a value of type "+one.Kind.String()+" is called", r.Marks(append(args.All(), one)...))
		}
		if one.Kind == value.Unknown && len(args.All()) > 0 {
			// It may be the append of a list.
			r.taint(one.Reason(), r.Marks(args.All()...))
		}
		return r.Opaque(value.NotModelled.Because("a call of something that is not known"), append(args.All(), one)...)
	})
}

func (r *renderer) method(receiver, name *value.Value, args builtin.Args, line int) *value.Value {
	if _, own := receiver.Object.(*namespace); !own && builtin.Mutator(name.Text) {
		return r.mutate(receiver, name.Text, args)
	}
	return r.eachWay(receiver, func(one *value.Value) *value.Value {
		switch object := one.Object.(type) {
		case *namespace:
			return r.invoke(object.Get(name), args, line)
		case methodical:
			return object.method(name.Text, args)
		}
		if held := one.Get(name.Text); held != nil && held.Kind == value.Object {
			if _, ok := held.Object.(callable); ok {
				return r.invoke(held, args, line)
			}
		}
		return r.Method(one, name.Text, args)
	})
}

// function is a macro or a global.
type function struct {
	run func(args builtin.Args, line int) *value.Value
}

func (r *renderer) function(run func(args builtin.Args, line int) *value.Value) *value.Value {
	r.madeObjects = true
	return value.NewObject(&function{run})
}

func (f *function) call(args builtin.Args, line int) *value.Value { return f.run(args, line) }
func (f *function) Get(*value.Value) *value.Value                 { return f.Whole() }
func (f *function) Whole() *value.Value {
	return value.NewUnknown(value.NotModelled.Because("a function"), nil)
}

func (r *renderer) macro(n *syntax.Macro) *value.Value {
	defined := r.scope
	return r.function(func(args builtin.Args, _ int) (written *value.Value) {
		r.Enter()
		defer r.Leave()
		r.Step(8)
		if unknown := r.endlessRecursion(n, args); unknown != nil {
			return unknown
		}
		r.running = append(r.running, activation{n, r.journal})
		r.within(r.newScope(defined), func() {
			r.bindParameters(n, args)
			written = r.capture(func() { r.run(n.Body) })
		})
		r.running = r.running[:len(r.running)-1]
		return written
	})
}

// activation is a macro that is running, with the innermost undecided branch that it was called in.
type activation struct {
	macro  *syntax.Macro
	branch *journal
}

// endlessRecursion stops a macro that calls itself again and again under conditions that are not known,
// as one that walks a fact would. It returns nil while the call should go ahead.
func (r *renderer) endlessRecursion(n *syntax.Macro, args builtin.Args) *value.Value {
	undecided, branch := 0, r.journal
	for i := len(r.running) - 1; i >= 0; i-- {
		if outer := r.running[i]; outer.macro == n && outer.branch != branch {
			undecided, branch = undecided+1, outer.branch
		}
	}
	if undecided < source.UnsureRecursion.Max {
		return nil
	}
	// Deeper calls may take branches that these did not, so all that the macro names may be in the result.
	return value.NewUnknown(value.PastCap(source.UnsureRecursion), r.Union(r.Marks(args.All()...), r.namedIn(n.Body)))
}

// namedIn returns the marks of every variable that body mentions.
func (r *renderer) namedIn(body []syntax.Node) (marks value.Marks) {
	syntax.Walk(body, func(node syntax.Node) {
		if name, ok := node.(*syntax.Name); ok {
			marks = r.Union(marks, r.Marks(r.name(name.Name)))
		}
	})
	return marks
}

func (r *renderer) bindParameters(n *syntax.Macro, args builtin.Args) {
	named := map[string]bool{"caller": true}
	if caller := args.Named.Get("caller"); caller != nil {
		r.bind(r.scope, "caller", caller)
	}
	for i, param := range n.Params {
		given := args.Named.Get(param.Name)
		switch named[param.Name] = true; {
		case i < len(args.Positional):
			given = args.Positional[i]
		case given != nil:
		case param.Value != nil:
			given = r.eval(param.Value)
		default:
			given = value.NewUndefined(param.Name)
		}
		r.bind(r.scope, param.Name, given)
	}
	others := value.NewMapping(0)
	for _, entry := range args.Named.Entries() {
		if !named[entry.Key.Text] {
			others.Set(entry.Key, entry.Value)
		}
	}
	r.bind(r.scope, "kwargs", value.NewMap(others))
	r.bind(r.scope, "varargs", &value.Value{Kind: value.List, Tuple: true, Items: args.Positional[min(len(n.Params), len(args.Positional)):]})
}
