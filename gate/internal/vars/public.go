package vars

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// publicLayers are those of the play's public roles on one rung.
type publicLayers struct {
	layers []*Layer
	// places has where in layers each mapping of variables is.
	places map[*value.Mapping][]int
}

func (p *publicLayers) add(l *Layer) {
	lazy.Put(&p.places, l.vars, append(p.places[l.vars], len(p.layers)))
	p.layers = append(p.layers, l)
}

func (p *publicLayers) first(count int) (kept publicLayers) {
	for _, l := range p.layers[:count] {
		kept.add(l)
	}
	return kept
}

// public offers the name from each layer that has it. One that is published again and again counts once.
func (d *descent) public(p *publicLayers) {
	if d.done || len(p.layers) == 0 {
		return
	}
	places := make([]int, 0, 8)
	for _, table := range d.Run.published.defining(d.name) {
		places = append(places, p.places[table]...)
	}
	slices.Sort(places)
	for i, at := range slices.Backward(places) {
		if i == 0 || p.layers[places[i-1]] != p.layers[at] {
			d.layers(p.layers[at])
		}
	}
}

// publishedTables finds a name among the variables of every role that some play has made public.
type publishedTables struct {
	known  map[*value.Mapping]bool
	byName map[string][]*value.Mapping
	// waiting are not in byName yet. Many plays have no host, and read nothing.
	waiting []*value.Mapping
}

func (all *publishedTables) add(table *value.Mapping) {
	if !all.known[table] {
		lazy.Put(&all.known, table, true)
		all.waiting = append(all.waiting, table)
	}
}

func (all *publishedTables) defining(name string) []*value.Mapping {
	for _, table := range all.waiting {
		alone := []*value.Mapping{table}
		for _, entry := range table.Entries() {
			if others := all.byName[entry.Key.Text]; others != nil {
				all.byName[entry.Key.Text] = append(others, table)
			} else {
				lazy.Put(&all.byName, entry.Key.Text, alone)
			}
		}
	}
	all.waiting = nil
	return all.byName[name]
}

// Publish lends a role's variables to the rest of the play, as far as guards let it, and no failure in skippedBy comes first.
func (p *Play) Publish(use *Role, guards []*Guard, skippedBy []*Attempt) {
	guards = slices.Concat(guards, use.ChosenBy)
	publish := func(layers []*Layer, to *publicLayers) {
		for _, l := range layers {
			if l = p.Run.Chosen(l, guards); len(skippedBy) > 0 {
				l = new(*l)
				l.like.skippedBy = skippedBy
			}
			to.add(l)
			if p.Run.published.add(l.vars); p.Run.lasting.around.play == p {
				p.Run.lasting.changeLayers(l)
			}
		}
	}
	p.roleNames = append(p.roleNames, use.FullName())
	p.SharedChanges++
	publish(use.exportedDefaults, &p.public.defaults)
	publish(use.exportedVars, &p.public.vars)
}

// KeepPublicRoles returns a function that takes back the roles published since, as a new batch does.
func (p *Play) KeepPublicRoles() (restore func()) {
	defaults, vars, names := len(p.public.defaults.layers), len(p.public.vars.layers), len(p.roleNames)
	return func() {
		p.public, p.roleNames = &publicRoles{p.public.defaults.first(defaults), p.public.vars.first(vars)}, p.roleNames[:names:names]
		p.Run.lasting.forget()
	}
}

// publicRoles are those whose variables every task of a play sees.
type publicRoles struct{ defaults, vars publicLayers }
