package jinja

import (
	"maps"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/jinja/builtin"
	"github.com/vargate/vargate/gate/internal/ansible/jinja/syntax"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// inheritance is the state of a chain of extends.
type inheritance struct {
	// blocks holds the versions of each block, from the youngest template's to the oldest's.
	blocks map[string][]*syntax.Block
	// parent names the template that the running one extends, and kept is what that one wrote before saying so.
	parent *value.Value
	kept   []*value.Value
}

// template runs a whole template in the present scope.
func (r *renderer) template(t *Template) {
	outer := r.inheritance
	r.inheritance = inheritance{}
	r.extend(t)
	r.inheritance = outer
}

func (r *renderer) extend(t *Template) {
	r.watchChanges(t)
	for _, block := range t.outlined().blocks {
		if r.Step(1); r.blocks == nil {
			r.blocks = map[string][]*syntax.Block{}
		}
		r.blocks[block.Name] = append(r.blocks[block.Name], block)
	}
	if t.condition != nil {
		r.write(r.eval(t.condition))
		return
	}
	r.run(t.tree.Body)
	if parent := r.parent; parent != nil {
		r.parent, r.out.pieces = nil, r.kept
		r.write(r.load(parent, false, func(next *Template) *value.Value { return r.capture(func() { r.extend(next) }) }))
	}
}

func (r *renderer) block(n *syntax.Block) {
	if r.parent == nil {
		r.write(r.blockVersion(append(r.blocks[n.Name], n)))
	}
}

func (r *renderer) blockVersion(versions []*syntax.Block) (written *value.Value) {
	r.Enter()
	defer r.Leave()
	inner := r.newScope(r.scope)
	if len(versions) > 1 {
		r.bind(inner, "super", r.function(func(builtin.Args, int) *value.Value { return r.blockVersion(versions[1:]) }))
	}
	r.within(inner, func() { written = r.capture(func() { r.run(versions[0].Body) }) })
	return written
}

// load hands use the first template that exists of those that names gives. If there is none, optional gives null.
func (r *renderer) load(names *value.Value, optional bool, use func(*Template) *value.Value) *value.Value {
	r.Enter()
	defer r.Leave()
	return r.eachWay(names, func(one *value.Value) *value.Value {
		r.steeredBy(r.Marks(one))
		candidates := []*value.Value{one}
		if one.Kind == value.List {
			candidates = one.Items
		}
		var ways []func() *value.Value
		var undecided *value.Value
		settled := false
		for _, name := range candidates {
			r.Step(stepsPerLookup)
			found, unread := r.env.Include(name)
			for _, t := range found {
				if name.Known() || !slices.Contains(r.guessed, t) {
					ways = append(ways, func() *value.Value { return r.loaded(t, name, use) })
				}
			}
			if unread != nil {
				ways = append(ways, func() *value.Value { return r.unread(unread, name) })
			}
			if !name.Known() {
				undecided = name
			} else if settled = len(found) > 0 || unread != nil; settled {
				break
			}
		}
		if !settled && (optional || len(ways) == 0) {
			ways = append(ways, func() *value.Value { return r.absent(one, optional) })
		}
		if undecided == nil {
			return ways[0]()
		}
		return r.branches(value.NewUnknown(undecided.Reason(), r.Marks(one)), len(ways), func(way int) *value.Value { return ways[way]() })
	})
}

// loaded uses one template. One that was only guessed at is not guessed at again from within itself.
func (r *renderer) loaded(t *Template, name *value.Value, use func(*Template) *value.Value) *value.Value {
	if !name.Known() {
		r.guessed = append(r.guessed, t)
		defer func() { r.guessed = r.guessed[:len(r.guessed)-1] }()
	}
	return use(t)
}

func (r *renderer) absent(name *value.Value, optional bool) *value.Value {
	if optional {
		return value.NewNull()
	}
	return r.unread(value.NewUnknown(value.NoSuchFile.Because("a template that is not found"), nil), name)
}

// unread stands for a template that cannot be read, which may write any variable of this one and any block.
func (r *renderer) unread(content, name *value.Value) *value.Value {
	seen := []*value.Value{content, value.NewMap(r.locals())}
	blocks := r.blocks
	r.blocks = nil
	for _, name := range slices.Sorted(maps.Keys(blocks)) {
		seen = append(seen, r.blockVersion(blocks[name][:1]))
	}
	r.blocks = blocks
	return r.Chosen(value.NewUnknown(content.Reason(), r.Marks(seen...)), r.Marks(name))
}

func (r *renderer) include(n *syntax.Include) *value.Value {
	return r.load(r.eval(n.Template), n.IgnoreMissing, func(t *Template) (written *value.Value) {
		r.within(r.newScope(r.scope), func() { written = r.capture(func() { r.template(t) }) })
		return written
	})
}

func (r *renderer) importNames(n *syntax.Import) {
	r.madeObjects = true
	module := r.load(r.eval(n.Template), false, func(t *Template) *value.Value {
		top := r.newScope(r.scope)
		r.within(top, func() { r.capture(func() { r.template(t) }) })
		return value.NewObject(&namespace{r, &scope{cells: top.cells, born: top.born, closed: true}})
	})
	if n.Alias != "" {
		r.bind(r.scope, n.Alias, module)
	}
	for _, imported := range n.Names {
		r.bind(r.scope, imported.Alias, r.Index(module, value.NewString(imported.Name)))
	}
}
