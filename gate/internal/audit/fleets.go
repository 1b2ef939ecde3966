package audit

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/repo"
)

// fleet is one inventory: the sources that are given to Ansible together.
type fleet struct {
	*inventory.Inventory
	home *home
	// paths are the sources, made absolute.
	paths []string
	// serves is the folder whose playbooks use it.
	serves string
	// aside says that the command names other inventories. It only shows whom a variables file is for.
	aside bool
	// dirs are the folders of the plays that were walked with it.
	dirs []string
}

// asideFolders hold samples and fixtures, whose inventories are not those of the playbooks outside them.
var asideFolders = []string{"doc", "docs", "example", "examples", "test", "tests", "molecule"}

func (a *auditor) findFleets() {
	given := a.Command.Values("--inventory")
	if len(given) == 0 && len(a.Command.Playbooks) > 0 {
		given = a.existing(a.homeOf(a.ws.Dir).configured)
	}
	if len(given) > 0 {
		if a.fatal = a.addFleet(a.homeOf(a.ws.Dir), given, "/"); a.fatal != nil {
			return
		}
	}
	named := len(a.fleets)
	a.findNamedFleets(named > 0)
	for _, g := range a.guessInventories() {
		a.addGuess(g, named > 0)
	}
	for _, f := range a.fleets[named:] {
		f.aside = named > 0
	}
}

// findNamedFleets adds the inventories that an ansible.cfg or a pipeline's command names.
func (a *auditor) findNamedFleets(aside bool) {
	add := func(h *home, sources []string, serves string) {
		if len(sources) == 0 {
			return
		}
		if err := a.addFleet(h, sources, serves); err != nil && !aside {
			a.reject(a.ws.File(sources[0]), err)
		}
	}
	for _, p := range a.playbooks {
		add(p.home, a.existing(p.home.configured), p.home.Docs.Workspace.Dir)
	}
	for _, invocation := range a.invocations {
		for _, args := range append([][]string{invocation.Args}, invocation.Targets...) {
			if _, sources := a.targetsOf(invocation, args); len(sources) > 0 {
				add(a.homeOf(filepath.Dir(sources[0])), sources, a.servedBy(sources[0]))
			}
		}
	}
}

func (a *auditor) addGuess(g guess, aside bool) {
	first, dir := g.sources[0], filepath.Dir(g.sources[0])
	holdsIt := func(f *fleet) bool {
		return slices.ContainsFunc(f.paths, func(path string) bool { return repo.Within(path, first) })
	}
	if slices.ContainsFunc(a.fleets, holdsIt) {
		return
	}
	serves := a.servedBy(first)
	if passesThrough(serves, first, asideFolders...) {
		return
	}
	err := a.addFleet(a.homeOf(dir), g.sources, serves)
	if err != nil && a.isInventoryFolder(dir) && a.addFleet(a.homeOf(dir), []string{dir}, serves) == nil {
		// The file needs the groups of those beside it, so they are no inventories of their own.
		whole := a.fleets[len(a.fleets)-1]
		a.fleets = slices.DeleteFunc(a.fleets, func(f *fleet) bool { return f != whole && f.serves != "/" && repo.Within(dir, f.paths[0]) })
	} else if err != nil && g.sure && !aside {
		a.reject(a.ws.File(first), err)
	}
}

func (a *auditor) addFleet(h *home, sources []string, serves string) error {
	f := &fleet{home: h, serves: serves}
	for _, given := range sources {
		f.paths = append(f.paths, a.ws.Abs(given))
	}
	if slices.ContainsFunc(a.fleets, func(known *fleet) bool { return slices.Equal(known.paths, f.paths) && known.home == h }) {
		return nil
	}
	var err error
	if f.Inventory, err = inventory.Load(h.Docs, inventory.Options{Sources: sources, Snapshot: a.Snapshot}); err == nil {
		a.fleets = append(a.fleets, f)
	}
	return err
}

// servedBy is the nearest folder above an inventory that holds a playbook at any depth.
func (a *auditor) servedBy(path string) string {
	for _, dir := range a.upFrom(filepath.Dir(path)) {
		if dir == a.ws.Dir || slices.ContainsFunc(a.playbooks, func(p *foundPlaybook) bool { return repo.Within(dir, p.file.Path) }) {
			return dir
		}
	}
	return a.ws.Root
}

// fleetsFor returns the inventories of the nearest folder above a playbook that has any, or else an empty one.
func (a *auditor) fleetsFor(p *foundPlaybook) []*fleet {
	for _, dir := range append(a.upFrom(p.dir()), "/") {
		served := slices.DeleteFunc(a.judgedFleets(), func(f *fleet) bool { return f.serves != dir || len(f.paths) == 0 })
		if len(served) > 0 {
			return served
		}
	}
	if err := a.addFleet(p.home, nil, ""); err != nil {
		a.reject(p.file, err)
	}
	return slices.DeleteFunc(slices.Clone(a.fleets), func(f *fleet) bool { return f.home != p.home || len(f.paths) > 0 })
}

func (a *auditor) judgedFleets() []*fleet {
	return slices.DeleteFunc(slices.Clone(a.fleets), func(f *fleet) bool { return f.aside })
}

func (f *fleet) hosts() []inventory.HostID { return f.Members("all") }

// isComplete says that the sources list every group and host that there is.
func (f *fleet) isComplete() bool {
	isHostList := func(name string) bool { return strings.Contains(name, ",") }
	return len(f.paths) > 0 && len(f.Unread()) == 0 && len(f.hosts())+len(f.Groups()) > 2 && !slices.ContainsFunc(f.Sources(), isHostList)
}

// views returns the variables as each folder of plays sees them. Folders that have none of their own see the same.
func (f *fleet) views() []*inventory.Vars {
	var views []*inventory.Vars
	hasBare := false
	for _, dir := range f.dirs {
		bare := !f.home.Docs.Workspace.IsDir(dir+"/group_vars") && !f.home.Docs.Workspace.IsDir(dir+"/host_vars")
		if !bare || !hasBare {
			views = append(views, f.Vars(dir))
		}
		hasBare = hasBare || bare
	}
	if len(views) == 0 {
		return []*inventory.Vars{f.Vars("")}
	}
	return views
}

// existing is nil if any of the paths is missing, as an inventory that is kept out of git is.
func (a *auditor) existing(paths []string) []string {
	if slices.ContainsFunc(paths, func(path string) bool { return !a.ws.Exists(path) }) {
		return nil
	}
	return paths
}
