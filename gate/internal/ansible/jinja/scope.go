package jinja

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// cell is a place that a template can change: a variable, an attribute of a namespace, or a list's or map's content.
type cell struct {
	name string
	// value is nil while a variable is not set.
	value *value.Value
	// owner is the scope of a variable or a namespace, and nil for the content of a list or map.
	owner *scope
	// merged says that the list or map was taken for an equal one from another branch.
	merged bool
}

type scope struct {
	parent *scope
	cells  []*cell
	// born orders a scope against the branches that may undo changes to it.
	born int
	// closed says that a name which is not set here is not sought further: the scope of a namespace.
	closed bool
}

// store holds everything that a template changes, so that a branch which may not run can be undone.
type store struct {
	clock   int
	journal *journal
	// mutates says that the template calls a method such as append. contents then leads from each version of
	// a list or map that was changed to its cell.
	mutates  bool
	contents map[valueID]*cell
	// stored are the marks of all the text that such methods put into lists and maps.
	stored value.Marks
	// branched says that something was run tentatively.
	branched    bool
	madeObjects bool
	// unsureJump is the condition of a break or continue that may have been taken.
	unsureJump *value.Value
}

func (r *renderer) newScope(parent *scope) *scope {
	r.clock++
	return &scope{parent: parent, born: r.clock}
}

// within runs body in inner.
func (r *renderer) within(inner *scope, body func()) {
	outer := r.scope
	r.scope = inner
	body()
	r.scope = outer
}

func (r *renderer) cellIn(s *scope, name string) *cell {
	r.Step(len(s.cells) / 16)
	for _, c := range s.cells {
		if c.name == name {
			return c
		}
	}
	return nil
}

func (r *renderer) bind(s *scope, name string, v *value.Value) {
	c := r.cellIn(s, name)
	if c == nil {
		c = &cell{name: name, owner: s}
		s.cells = append(s.cells, c)
	}
	r.change(c, v)
}

// local returns a variable that the template has set, or nil.
func (r *renderer) local(s *scope, name string) *value.Value {
	for ; s != nil; s = s.parent {
		if c := r.cellIn(s, name); c != nil && c.value != nil {
			return c.value
		}
	}
	return nil
}

func (r *renderer) variable(s *scope, name string) *value.Value {
	if v := r.local(s, name); v != nil {
		return v
	}
	v := r.fetched[name]
	if v == nil {
		if v = r.env.Variable(name); r.mutates {
			v = r.ownCopy(v)
		}
		if r.fetched == nil {
			r.fetched = map[string]*value.Value{}
		}
		r.fetched[name] = v
	}
	return v
}

// locals returns the template's own variables, for a lookup.
func (r *renderer) locals() *value.Mapping {
	locals := value.NewMapping(0)
	for s := r.scope; s != nil; s = s.parent {
		for _, c := range s.cells {
			if r.Step(1); c.value != nil && locals.Get(c.name) == nil {
				locals.Put(c.name, r.current(c.value))
			}
		}
	}
	return locals
}

// journal remembers what the cells that are older than a branch held before it.
type journal struct {
	started int
	cells   []*cell
	before  map[*cell]*value.Value
}

func (r *renderer) change(c *cell, v *value.Value) {
	if r.unsureJump != nil && c.value != nil {
		v = r.Undecided(r.unsureJump, c.value, v)
	}
	if j := r.journal; j != nil && (c.owner == nil || c.owner.born < j.started) {
		if _, noted := j.before[c]; !noted {
			j.cells = append(j.cells, c)
			lazy.Put(&j.before, c, c.value)
		}
	}
	if c.value = v; c.owner == nil {
		c.value = r.version(c, v)
	}
}

// effects is what a branch would have changed.
type effects struct {
	cells []*cell
	after map[*cell]*value.Value
}

// tentatively runs body, then undoes its changes and returns them.
func (r *renderer) tentatively(body func()) effects {
	r.clock++
	r.branched = true
	outer, inner := r.journal, &journal{started: r.clock}
	r.journal = inner
	body()
	for _, c := range inner.cells {
		// What the branch did to the lists under a value must be in it before it is compared with another's.
		if len(r.contents) > 0 {
			c.value = r.newest(c.value, c)
		}
	}
	r.journal = outer
	r.Step(2 + len(inner.cells))
	for _, c := range inner.cells {
		c.value, inner.before[c] = inner.before[c], c.value
	}
	return effects{inner.cells, inner.before}
}

// held is what reading a cell gives now.
func (r *renderer) held(c *cell) *value.Value {
	switch {
	case c.value != nil:
		return c.value
	case c.owner.closed:
		return value.NewUndefined("the attribute " + c.name)
	default:
		return r.variable(c.owner.parent, c.name)
	}
}

// branches runs each of count ways from the same state, and leaves every cell as any of them may have left it.
func (r *renderer) branches(condition *value.Value, count int, way func(int) *value.Value) *value.Value {
	results, outcomes := make([]*value.Value, count), make([]effects, count)
	for i := range count {
		outcomes[i] = r.tentatively(func() { results[i] = r.current(way(i)) })
	}
	for i, outcome := range outcomes {
		for _, c := range outcome.cells {
			if !slices.ContainsFunc(outcomes[:i], func(earlier effects) bool { return earlier.after[c] != nil }) {
				r.merge(c, condition, outcomes)
			}
		}
	}
	return r.Undecided(condition, results...)
}

func (r *renderer) merge(c *cell, condition *value.Value, outcomes []effects) {
	values := make([]*value.Value, len(outcomes))
	for i, outcome := range outcomes {
		if values[i] = outcome.after[c]; values[i] == nil {
			values[i] = r.held(c)
		}
	}
	r.change(c, r.Undecided(condition, values...))
}

// eachWay is Apply for work that may change cells.
func (r *renderer) eachWay(v *value.Value, work func(*value.Value) *value.Value) *value.Value {
	alternatives := v.Alternatives()
	if len(alternatives) == 1 {
		return r.Apply(v, work)
	}
	return r.branches(v, len(alternatives), func(i int) *value.Value { return work(alternatives[i]) })
}
