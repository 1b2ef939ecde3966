package vars

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/source"
)

var (
	unsettledOrder = value.NotModelled.Because("the order of the names that the lookup varnames finds")
	// unlikeInPython is what Go compiles, and reads otherwise than Python does.
	unlikeInPython = lazy.Regexp(`\{,|\[:|\\[0-9pPQzC]`)
)

// variableNames answers the varnames lookup. It is nil where facts, or something else that only a run can tell, may add a name.
func (s *Scope) variableNames(call jinja.LookupCall) *value.Value {
	s.readsUntracked()
	if s.noteNamed(call); !s.Run.Project.MayList() || s.host == noHost || s.hostOnly || len(s.Run.unnamed) > 0 || s.doubt("", nil).Cause != 0 {
		return nil
	}
	candidates := s.Names()
	if s.loop != nil {
		for _, entry := range s.loop.vars.Entries() {
			candidates = append(candidates, entry.Key.Text)
		}
		candidates = slices.Compact(slices.Sorted(slices.Values(candidates)))
	}
	orders, marks := [][]*value.Value{nil}, value.NewList(call.Terms...).AllMarks().As(value.Choice)
	for _, term := range call.Terms {
		pattern, err := regexp.Compile(term.Text)
		if term.Kind != value.String || err != nil || unlikeInPython().MatchString(term.Text) ||
			strings.Contains(term.Text, "ansible_") || names.AnyOwn(pattern.MatchString) {
			return nil
		}
		var found []listedName
		for _, name := range candidates {
			if !pattern.MatchString(name) {
				continue
			}
			bindings := slices.Collect(s.Bindings(name))
			if len(bindings) == 0 {
				continue
			}
			if !slices.ContainsFunc(bindings, func(b Binding) bool { return !b.Maybe }) {
				return nil
			}
			listed := s.listName(name, bindings)
			found, marks = append(found, listed), marks.Union(listed.name.Marks.As(value.Choice))
		}
		if orders = extendOrders(orders, found); orders == nil {
			return nil
		}
	}
	lists := make([]*value.Value, len(orders))
	for i, order := range orders {
		lists[i] = value.NewList(order...)
	}
	return value.Either(unsettledOrder, marks, lists...).With(marks)
}

// listedName is a name at the place of its lowest definition, which is where Ansible lists it.
type listedName struct {
	name  *value.Value
	level value.Level
	// group is the rank of the group that defines it, where that settles the order.
	group int
	// table is the same for the names that are listed as they are written.
	table string
	pos   source.Pos
}

func (s *Scope) listName(name string, bindings []Binding) listedName {
	lowest := bindings[len(bindings)-1]
	listed := listedName{name: value.NewString(name), level: lowest.Level, table: lowest.Pos.FileName() + "\x00" + lowest.Owner, pos: lowest.Pos}
	for _, binding := range bindings {
		listed.name = listed.name.With(binding.Marks.As(value.Choice))
	}
	switch lowest.Level {
	case value.ExtraVars:
		override := s.Run.ExtraVars.Entry(name)
		listed.name, listed.table = listed.name.With(override.Key.Marks).With(override.Value.AllMarks().As(value.Choice)), name
	case value.SetFact, value.IncludeVars:
		listed.table = name
	case value.InventoryGroupVars, value.InventoryGroupVarsFile, value.PlaybookGroupVarsFile:
		if _, reordered := s.Run.Settings().Get("VARIABLE_PRECEDENCE"); !reordered && len(s.Run.Inventory.Sources()) == 1 {
			listed.group = slices.IndexFunc(s.Run.Inventory.GroupsOf(s.host), func(g *inventory.Group) bool { return g.Name == lowest.Owner })
		}
	default:
	}
	return listed
}

// extendOrders adds the names to each order. Tables of one rank are taken in every order, which a sort then makes one again.
// It is nil where that makes too many.
func extendOrders(orders [][]*value.Value, found []listedName) [][]*value.Value {
	byRank := func(a, b listedName) int { return cmp.Or(cmp.Compare(a.level, b.level), cmp.Compare(a.group, b.group)) }
	slices.SortFunc(found, func(a, b listedName) int {
		return cmp.Or(byRank(a, b), strings.Compare(a.table, b.table), cmp.Compare(a.pos.Line, b.pos.Line), cmp.Compare(a.pos.Column, b.pos.Column))
	})
	var tables [][]*value.Value
	for i, listed := range found {
		if i == 0 || len(tables) == 0 || listed.table != found[i-1].table {
			tables = append(tables, nil)
		}
		tables[len(tables)-1] = append(tables[len(tables)-1], listed.name)
		if i+1 == len(found) || byRank(listed, found[i+1]) != 0 {
			orders, tables = inEveryOrder(orders, tables), nil
		}
	}
	return orders
}

func inEveryOrder(starts, tables [][]*value.Value) (orders [][]*value.Value) {
	if len(tables) == 0 || starts == nil {
		return starts
	}
	for i, table := range tables {
		longer := make([][]*value.Value, len(starts))
		for j, start := range starts {
			longer[j] = slices.Concat(start, table)
		}
		more := inEveryOrder(longer, slices.Delete(slices.Clone(tables), i, i+1))
		if orders = append(orders, more...); more == nil || len(orders) >= source.Alternatives.Max {
			return nil
		}
	}
	return orders
}
