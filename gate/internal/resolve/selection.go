package resolve

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

type selectionKey struct {
	inventory *inventory.Inventory
	pattern   string
	host      inventory.HostID
}

type loadKey struct {
	vars  *inventory.Vars
	hosts *HostSet
}

// Single is the set of one host. Sets are shared so that what they remember is too.
func (r *Run) Single(host inventory.HostID) *HostSet {
	key := selectionKey{host: host}
	if r.selections[key] == nil && host != noHost {
		r.selections[key] = NewHostSet(host)
	}
	return r.selections[key]
}

// Patterns returns each pattern that a hosts keyword may come to, with the overrides' marks in place.
func Patterns(hosts *value.Value) []*value.Value {
	var patterns []*value.Value
	for _, one := range hosts.Alternatives() {
		if one.Kind == value.List {
			var pieces []*value.Value
			for _, item := range one.Items {
				for _, term := range Patterns(item) {
					pieces = append(pieces, term, value.NewString(","))
				}
			}
			one = value.Concat(pieces[:max(0, len(pieces)-1)]...)
		}
		patterns = append(patterns, one.Alternatives()...)
	}
	return patterns
}

// Select returns the hosts of a pattern that are within --limit.
func (r *Run) Select(pattern string) (*HostSet, error) {
	key := selectionKey{inventory: r.inventory, pattern: pattern}
	if set, ok := r.selections[key]; ok {
		return set, nil
	}
	selected, err := r.inventory.Select(pattern)
	if err != nil {
		return nil, err
	}
	set := NewHostSet(selected...)
	if limit := r.Command.Value("--limit"); limit != "" {
		allowed, err := r.inventory.Limit(limit)
		if err != nil {
			return nil, err
		}
		set = set.Within(NewHostSet(allowed...))
	}
	r.selections[key] = set
	return set, nil
}

// selectHosts returns the play's scope over its hosts, or nil if it has none.
func (s *Scope) selectHosts() *Scope {
	p, run := s.play, s.Run
	reading := s.Evaluate("hosts", p.Hosts)
	var guards []*Guard
	var texts []string
	for _, pattern := range Patterns(reading.Value) {
		if pattern.Known() {
			texts = append(texts, pattern.Str())
		} else {
			texts = append(texts, "all")
		}
	}
	if reading.Value.Missing() != nil {
		s.needsValue(reading)
		run.gap(reading.Pos, "hosts", "the play's hosts are chosen at run time, so every host that fits is taken", false)
		guards = s.decide(Grouping, Maybe, reading)
	}
	for _, text := range texts {
		s.joinGroups(text)
		set, err := run.Select(text)
		if err != nil && !source.IsLimit(err) && len(reading.Value.AllMarks()) > 0 {
			err = source.Errorf(reading.Pos, "with its overrides, the hosts pattern is not valid")
		}
		if run.fail(err) {
			return nil
		}
		ordered, _ := run.inventory.Select(text)
		if p.hosts, p.order = Union(p.hosts, set), ordered; len(ordered) != p.hosts.Len() {
			p.order = slices.DeleteFunc(slices.Clone(ordered), func(host inventory.HostID) bool { return !p.hosts.Has(host) })
		}
	}
	s.arrangeHosts()
	if hook := run.Hooks.Targets; hook != nil && run.err == nil {
		hook(s, reading, p.hosts)
	}
	if p.hosts == nil {
		return nil
	}
	if s = s.On(p.hosts).guarded(guards...); run.err != nil {
		return nil
	}
	return s
}

// arrangeHosts applies the order keyword.
func (s *Scope) arrangeHosts() {
	written, p, hosts := s.play.Keywords.Get("order"), s.play, s.Run.inventory
	if written == nil {
		return
	}
	order := s.Evaluate("order", written).Value
	p.order, p.shuffled = slices.Clone(p.order), order.Text == "shuffle" || !order.Known()
	if strings.HasSuffix(order.Text, "sorted") {
		slices.SortFunc(p.order, func(a, b inventory.HostID) int { return strings.Compare(hosts.Name(a), hosts.Name(b)) })
	}
	if strings.HasPrefix(order.Text, "reverse_") {
		slices.Reverse(p.order)
	}
}

func (p *playState) inventoryVars() *inventory.Vars { return p.Run.inventory.Vars(p.Dir) }

// load reads the inventory files of hosts.
func (p *playState) load(hosts *HostSet) {
	run, vars := p.Run, p.inventoryVars()
	if key := (loadKey{vars, hosts}); !run.loaded[key] {
		run.loaded[key] = true
		if run.fail(vars.Load(hosts.IDs())) {
			return
		}
		for definition := range vars.Definitions() {
			run.graph.defineOnce(definition.Name, definition.Value)
		}
	}
	if !slices.ContainsFunc(p.sealed, func(sealed sealedFor) bool { return sealed.hosts.Within(hosts) == hosts }) {
		p.noteSealed(hosts)
	}
}

// loadOther reads the files of a host that the play does not select. Whoever asks for one tends to ask for all.
func (p *playState) loadOther(host inventory.HostID) {
	if host == noHost || p.hosts.Has(host) {
		return
	}
	key := selectionKey{inventory: p.Run.inventory, host: noHost}
	everyone, tried := p.Run.selections[key]
	if !tried {
		everyone = NewHostSet(append(slices.Clone(p.Run.inventory.Members("all")), p.Run.inventory.Localhost())...)
		if p.inventoryVars().Load(everyone.IDs()) != nil {
			everyone = nil
		}
		p.Run.selections[key] = everyone
	}
	if !everyone.Has(host) {
		everyone = p.Run.Single(host)
	}
	if !p.Run.loaded[loadKey{p.inventoryVars(), everyone}] {
		p.load(everyone)
	}
}
