package audit

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/resolve"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/spelling"
)

// sampleWords mark an entry as something to read or copy.
var sampleWords = []string{"example", "sample", "dist", "template", "tmpl", "j", "license", "disabled"}

// maxComparisons bounds the search for near names, which would otherwise be quadratic in the fleet.
const maxComparisons = 1_000_000

// findOrphans looks for entries of group_vars and host_vars that no inventory which shares their folder has a use for.
func (a *auditor) findOrphans() {
	used := a.filesInUse()
	comparisons := 0
	for _, v := range a.inventoryViews() {
		for _, entry := range v.Entries() {
			path := a.real(entry.Path)
			if !entry.Shadowed && (v.fleet.has(entry) || a.isClaimed(entry)) || used[path] || a.isSample(entry) || a.isInScenario(entry) {
				continue
			}
			used[path] = true
			orphan := facts.Orphan{Place: a.placeOfEntry(path), Name: entry.Name, Kind: "host", Hidden: entry.Shadowed}
			if entry.Group {
				orphan.Kind = "group"
			}
			if comparisons += v.fleet.Size(); comparisons < maxComparisons || entry.Group {
				orphan.Nearest = v.fleet.nearest(entry)
			}
			if orphan.File != "" {
				a.found.Orphans = append(a.found.Orphans, orphan)
			}
		}
	}
}

// filesInUse has each file that a run has read, as vars_files may, and the folders above it.
func (a *auditor) filesInUse() map[string]bool {
	used := map[string]bool{}
	for _, h := range a.homes {
		for name := range h.Docs.Workspace.Ledger() {
			for path := a.real(a.ws.Root + "/" + name); !used[path]; path = filepath.Dir(path) {
				used[path] = true
			}
		}
	}
	return used
}

func (f *fleet) has(entry inventory.Entry) bool {
	return !f.isComplete() || holds(f.Inventory, entry)
}

func holds(hosts *inventory.Inventory, entry inventory.Entry) bool {
	if entry.Group {
		return hosts.Group(entry.Name) != nil
	}
	_, listed := hosts.Find(entry.Name)
	return listed || resolve.IsLoopback(entry.Name)
}

// isClaimed reports whether another inventory reads the entry's folder and has its name, or a task makes that name.
func (a *auditor) isClaimed(entry inventory.Entry) bool {
	dir := a.ws.Real(filepath.Dir(filepath.Dir(entry.Path)))
	reads := func(f *fleet) bool {
		isBeside := func(path string) bool { return a.ws.Real(path) == dir || a.ws.Real(filepath.Dir(path)) == dir }
		return slices.ContainsFunc(f.paths, isBeside) || slices.ContainsFunc(a.playDirsOf(f), func(playDir string) bool { return a.ws.Real(playDir) == dir })
	}
	return slices.ContainsFunc(a.fleets, func(f *fleet) bool { return f.has(entry) && reads(f) }) ||
		slices.ContainsFunc(a.runs, func(r *run) bool { return holds(r.Run.Hosts(), entry) && reads(r.fleet) })
}

// playDirsOf gives an inventory that the command leaves aside the folders of the one that it names.
func (a *auditor) playDirsOf(f *fleet) []string {
	if !f.aside {
		return f.dirs
	}
	return slices.DeleteFunc(slices.Clone(a.fleets[0].dirs), func(dir string) bool { return !repo.Within(f.serves, dir) })
}

func (a *auditor) isSample(entry inventory.Entry) bool {
	ending := filepath.Ext(entry.Path)
	return !a.ws.IsDir(entry.Path) && hasWord(ending, sampleWords) || hasWord(entry.Name, []string{"readme"}) ||
		entry.Group && hasWord(filepath.Ext(entry.Name), sampleWords)
}

// isInScenario is true of an entry that Molecule applies to the machines that it makes.
func (a *auditor) isInScenario(entry inventory.Entry) bool {
	return a.ws.IsFile(filepath.Dir(filepath.Dir(entry.Path)) + "/molecule.yml")
}

// placeOfEntry is the entry itself, or the first file in it. An empty folder, or one from elsewhere, has no place.
func (a *auditor) placeOfEntry(path string) source.Place {
	if a.own[path] && filepath.Base(path)[0] != '.' {
		return source.Place{File: a.ws.File(path).Name, Line: 1}
	}
	for inner, entry := range a.ws.Tree(path, repo.Anywhere) {
		if a.own[inner] && entry.Name[0] != '.' {
			return source.Place{File: a.ws.File(inner).Name, Line: 1}
		}
	}
	return source.Place{}
}

// nearest also tries the name without its ending, for web.ini, and as the first label of a host's name.
func (f *fleet) nearest(entry inventory.Entry) string {
	var known []string
	if entry.Group {
		for _, group := range f.Groups() {
			known = append(known, group.Name)
		}
	} else {
		for _, host := range f.hosts() {
			known = append(known, f.Name(host))
		}
	}
	for _, name := range known {
		if strings.HasPrefix(name, entry.Name+".") || strings.HasPrefix(entry.Name, name+".") {
			return name
		}
	}
	return spelling.Nearest(entry.Name, known)
}
