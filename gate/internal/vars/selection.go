package vars

import (
	"path/filepath"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

type selectionKey struct {
	inventory *inventory.Inventory
	pattern   string
	host      inventory.HostID
}

type loadKey struct {
	vars  *inventory.Vars
	hosts *inventory.HostSet
}

// Single is the set of one host. Sets are shared so that what they remember is too.
func (r *Run) Single(host inventory.HostID) *inventory.HostSet {
	key := selectionKey{host: host}
	if r.selections[key] == nil && host != noHost {
		r.selections[key] = inventory.NewHostSet(host)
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
func (r *Run) Select(pattern string) (*inventory.HostSet, error) {
	key := selectionKey{inventory: r.Inventory, pattern: pattern}
	if set, ok := r.selections[key]; ok {
		return set, nil
	}
	set, err := r.Inventory.SelectWithin(pattern, r.Command.Value("--limit"))
	if err == nil {
		r.selections[key] = set
	}
	return set, err
}

// varsView is the inventory's variables as the plays of one folder see them.
type varsView struct {
	inventory *inventory.Inventory
	dir       string
	vars      *inventory.Vars
}

func (p *Play) inventoryVars() *inventory.Vars {
	run := p.Run
	if run.view.inventory != run.Inventory || run.view.dir != p.Dir {
		run.view = varsView{run.Inventory, p.Dir, run.Inventory.Vars(p.Dir)}
	}
	return run.view.vars
}

// taskInventoryVars is the play's, unless playbook_vars_root has a task look beside its roles and its own file.
func (s *Scope) taskInventoryVars() *inventory.Vars {
	if s.Run.varsRoot == "top" || s.Task == nil || s.Task.Pos.File == nil || s.hostOnly || s.play.Hosts == nil {
		return s.play.inventoryVars()
	}
	dirs := s.searchPath()
	if dirs = dirs[:slices.Index(dirs, filepath.Dir(s.Task.Pos.File.Path))+1]; s.Run.varsRoot == "bottom" {
		dirs = dirs[:1]
	}
	vars := s.Run.Inventory.Vars(dirs...)
	s.Run.loadInto(vars, s.play.Hosts)
	if s.host != noHost {
		s.Run.Fail(vars.Load([]inventory.HostID{s.host}))
	}
	return vars
}

func (r *Run) loadInto(vars *inventory.Vars, hosts *inventory.HostSet) {
	if key := (loadKey{vars, hosts}); !r.loaded[key] {
		if r.loaded[key] = true; r.Fail(vars.Load(hosts.IDs())) {
			return
		}
		for definition := range vars.ActiveDefinitions() {
			r.References.DefineOnce(definition.Name, definition.Value)
		}
	}
}

// load reads the inventory files of hosts.
func (p *Play) load(hosts *inventory.HostSet) {
	if p.Run.loadInto(p.inventoryVars(), hosts); p.Run.Err == nil && !slices.ContainsFunc(p.sealed, func(sealed sealedFor) bool { return sealed.hosts.Within(hosts) == hosts }) {
		p.noteSealed(hosts)
	}
}

// loadOther reads the files of a host that the play does not select. Whoever asks for one tends to ask for all.
func (p *Play) loadOther(host inventory.HostID) {
	if host != noHost && !p.Hosts.Has(host) && !p.loadEveryone().Has(host) {
		p.loadOnce(p.Run.Single(host))
	}
}

// loadEveryone reads the files of every host, and returns those hosts. If any file is broken, it returns the play's own.
func (p *Play) loadEveryone() *inventory.HostSet {
	key := selectionKey{inventory: p.Run.Inventory, host: noHost}
	everyone, tried := p.Run.selections[key]
	if !tried {
		everyone = p.Run.AnyDelegate()
		if p.inventoryVars().Load(everyone.IDs()) != nil {
			everyone = nil
		}
		p.Run.selections[key] = everyone
	}
	if everyone == nil {
		return p.Hosts
	}
	p.loadOnce(everyone)
	return everyone
}

// everyone is the hosts of the inventory, whether or not the play selects them.
func (p *Play) everyone() *inventory.HostSet {
	key := selectionKey{inventory: p.Run.Inventory, host: noHost - 1}
	if p.Run.selections[key] == nil {
		p.Run.selections[key] = inventory.Union(inventory.NewHostSet(p.Run.Inventory.Members("all")...), p.Hosts)
	}
	return p.Run.selections[key]
}

func (p *Play) loadOnce(hosts *inventory.HostSet) {
	if !p.Run.loaded[loadKey{p.inventoryVars(), hosts}] {
		p.load(hosts)
	}
}
