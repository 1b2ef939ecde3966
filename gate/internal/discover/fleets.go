package discover

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/repo"
)

// Fleet is one inventory: the sources that are given to Ansible together.
type Fleet struct {
	*inventory.Inventory
	Home *Home
	// Paths are the sources, made absolute.
	Paths []string
	// Serves is the folder whose playbooks use it.
	Serves string
	// Aside says that the command names other inventories. It only shows whom a variables file is for.
	Aside bool
	// Pooled counts its sources, if they were put together only because they share a folder.
	Pooled int
	// Dirs are the folders of the plays that were walked with it.
	Dirs []string
}

// AsideFolders hold samples and fixtures, whose inventories are not those of the playbooks outside them.
var AsideFolders = []string{"doc", "docs", "example", "examples", "test", "tests", "molecule"}

func (a *Repo) findFleets() {
	given := a.Command.Values("--inventory")
	if len(given) == 0 && len(a.Command.Playbooks) > 0 {
		given = a.existing(a.homeOf(a.Workspace.Dir).configured)
	}
	if len(given) > 0 {
		if a.Fatal = a.addFleet(a.homeOf(a.Workspace.Dir), given, "/"); a.Fatal != nil {
			return
		}
	}
	named := len(a.Fleets)
	a.findNamedFleets(named > 0)
	for _, g := range a.guessInventories() {
		a.addGuess(g, named > 0)
	}
	for _, f := range a.Fleets[named:] {
		f.Aside = named > 0
	}
}

// findNamedFleets adds the inventories that an ansible.cfg or a pipeline's command names.
func (a *Repo) findNamedFleets(aside bool) {
	add := func(h *Home, sources []string, serves string) {
		if len(sources) == 0 {
			return
		}
		if err := a.addFleet(h, sources, serves); err != nil && !aside {
			a.Reject(a.Workspace.File(sources[0]), err)
		}
	}
	for _, p := range a.Playbooks {
		add(p.Home, a.existing(p.Home.configured), p.Home.Docs.Workspace.Dir)
	}
	// An environment may have a config of its own, in a folder with no playbook.
	for _, path := range a.files {
		if filepath.Base(path) == "ansible.cfg" && len(a.Command.Playbooks) == 0 && !a.IsFixture(path) && !PassesThrough(a.Workspace.Dir, path, "roles") {
			h := a.homeOf(filepath.Dir(path))
			add(h, a.existing(h.configured), a.servedBy(path))
		}
	}
	for _, invocation := range a.Invocations {
		for _, args := range append([][]string{invocation.Args}, invocation.Targets...) {
			if _, sources := a.targetsOf(invocation, args); len(sources) > 0 {
				add(a.homeOf(filepath.Dir(sources[0])), sources, a.servedBy(sources[0]))
			}
		}
	}
}

func (a *Repo) addGuess(g guess, aside bool) {
	first, dir := g.sources[0], filepath.Dir(g.sources[0])
	holdsIt := func(f *Fleet) bool {
		return slices.ContainsFunc(f.Paths, func(path string) bool { return repo.Within(path, first) })
	}
	if slices.ContainsFunc(a.Fleets, holdsIt) {
		return
	}
	serves := a.servedBy(first)
	if PassesThrough(serves, first, AsideFolders...) {
		return
	}
	known := len(a.Fleets)
	err := a.addFleet(a.homeOf(dir), g.sources, serves)
	if len(a.Fleets) > known {
		a.Fleets[known].Pooled = len(g.sources)
	}
	if err != nil && a.isInventoryFolder(dir) && a.addFleet(a.homeOf(dir), []string{dir}, serves) == nil {
		// The file needs the groups of those beside it, so they are no inventories of their own.
		whole := a.Fleets[len(a.Fleets)-1]
		entries, _ := a.Workspace.List(dir)
		whole.Pooled = len(entries)
		a.Fleets = slices.DeleteFunc(a.Fleets, func(f *Fleet) bool { return f != whole && f.Serves != "/" && repo.Within(dir, f.Paths[0]) })
	} else if err != nil && g.sure && !aside {
		// Where a repo layers its inventories, a file that fails alone may be a layer too.
		layered := slices.ContainsFunc(a.Fleets, func(f *Fleet) bool { return len(f.Paths) > 1 && f.Pooled == 0 })
		a.fault(a.Workspace.File(first), err, !layered)
	}
}

func (a *Repo) addFleet(h *Home, sources []string, serves string) error {
	f := &Fleet{Home: h, Serves: serves}
	for _, given := range sources {
		f.Paths = append(f.Paths, a.Workspace.Abs(given))
	}
	if slices.ContainsFunc(a.Fleets, func(known *Fleet) bool { return slices.Equal(known.Paths, f.Paths) && known.Home == h }) {
		return nil
	}
	var err error
	if f.Inventory, err = inventory.Load(h.Docs, inventory.Options{Sources: sources, Snapshot: a.Snapshot, Release: a.Release}); err == nil {
		a.Fleets = append(a.Fleets, f)
	}
	return err
}

// servedBy is the nearest folder above an inventory that holds a playbook at any depth.
func (a *Repo) servedBy(path string) string {
	for _, dir := range a.upFrom(filepath.Dir(path)) {
		if dir == a.Workspace.Dir || slices.ContainsFunc(a.Playbooks, func(p *Playbook) bool { return repo.Within(dir, p.File.Path) }) {
			return dir
		}
	}
	return a.Workspace.Root
}

// fleetsFor returns the inventories of the nearest folder above a playbook that has any, or else an empty one.
func (a *Repo) fleetsFor(p *Playbook) []*Fleet {
	for _, dir := range append(a.upFrom(p.dir()), "/") {
		served := slices.DeleteFunc(a.JudgedFleets(), func(f *Fleet) bool { return f.Serves != dir || len(f.Paths) == 0 })
		if len(served) > 0 {
			return served
		}
		// Molecule runs a scenario on the machines that it makes, unless the command names an inventory.
		if a.Own[dir+"/molecule.yml"] && !a.Command.Has("--inventory") {
			break
		}
	}
	if err := a.addFleet(p.Home, nil, ""); err != nil {
		a.Reject(p.File, err)
	}
	return slices.DeleteFunc(slices.Clone(a.Fleets), func(f *Fleet) bool { return f.Home != p.Home || len(f.Paths) > 0 })
}

// JudgedFleets leaves out those that are aside.
func (a *Repo) JudgedFleets() []*Fleet {
	return slices.DeleteFunc(slices.Clone(a.Fleets), func(f *Fleet) bool { return f.Aside })
}

// Hosts are all that it lists.
func (f *Fleet) Hosts() []inventory.HostID { return f.Members("all") }

// IsComplete says that the sources list every group and host that there is.
func (f *Fleet) IsComplete() bool {
	isHostList := func(name string) bool { return strings.Contains(name, ",") }
	return len(f.Paths) > 0 && len(f.Unread()) == 0 && len(f.Hosts())+len(f.Groups()) > 2 && !slices.ContainsFunc(f.Sources(), isHostList)
}

// views returns the variables as each folder of plays sees them. Folders that have none of their own see the same.
func (f *Fleet) views() []*inventory.Vars {
	var views []*inventory.Vars
	hasBare := false
	for _, dir := range f.Dirs {
		bare := !f.Home.Docs.Workspace.IsDir(dir+"/group_vars") && !f.Home.Docs.Workspace.IsDir(dir+"/host_vars")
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
func (a *Repo) existing(paths []string) []string {
	if slices.ContainsFunc(paths, func(path string) bool { return !a.Workspace.Exists(path) }) {
		return nil
	}
	return paths
}
