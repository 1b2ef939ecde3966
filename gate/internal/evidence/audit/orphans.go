package audit

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/discover"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/spelling"
	"github.com/vargate/vargate/gate/internal/vars"
)

// maxComparisons bounds the search for near names, which would otherwise be quadratic in the fleet.
const maxComparisons = 1_000_000

// findOrphans looks for entries of group_vars and host_vars that no inventory which shares their folder has a use for.
func (a *Auditor) findOrphans() {
	used := a.FilesRead()
	comparisons := 0
	for _, v := range a.views {
		for _, entry := range v.Entries() {
			path := a.Real(entry.Path)
			if !entry.Shadowed && (mayHave(v.Fleet, entry) || a.isClaimed(entry)) || used[path] {
				continue
			}
			used[path] = true
			orphan := evidence.Orphan{Place: a.placeOfEntry(path), Name: entry.Name, Kind: "host", Hidden: entry.Shadowed}
			orphan.Note(a.isSample(entry), "sample")
			orphan.Note(a.isInScenario(entry), "molecule-scenario")
			orphan.Note(a.named().MayLoad(path), "picked-by-variable")
			orphan.Note(!entry.Shadowed && a.named().IsTarget(entry.Name, v.Fleet.Serves), "named-elsewhere")
			if entry.Group {
				orphan.Kind = "group"
			}
			if comparisons += v.Fleet.Size(); comparisons < maxComparisons || entry.Group {
				orphan.Nearest = nearest(v.Fleet, entry)
			}
			if orphan.File != "" {
				a.found.Orphans = append(a.found.Orphans, orphan)
			}
		}
	}
}

func mayHave(f *discover.Fleet, entry inventory.Entry) bool {
	return !f.IsComplete() || holds(f.Inventory, entry)
}

func holds(hosts *inventory.Inventory, entry inventory.Entry) bool {
	if entry.Group {
		return hosts.Group(entry.Name) != nil
	}
	_, listed := hosts.Find(entry.Name)
	return listed || vars.IsLoopback(entry.Name)
}

// isClaimed reports whether another inventory reads the entry's folder and has its name, or a task makes that name.
func (a *Auditor) isClaimed(entry inventory.Entry) bool {
	dir := a.Workspace.Real(filepath.Dir(filepath.Dir(entry.Path)))
	reads := func(f *discover.Fleet) bool {
		isBeside := func(path string) bool {
			return a.Workspace.Real(path) == dir || a.Workspace.Real(filepath.Dir(path)) == dir
		}
		return slices.ContainsFunc(f.Paths, isBeside) || slices.ContainsFunc(a.playDirsOf(f), func(playDir string) bool { return a.Workspace.Real(playDir) == dir })
	}
	return slices.ContainsFunc(a.Fleets, func(f *discover.Fleet) bool { return mayHave(f, entry) && reads(f) }) ||
		slices.ContainsFunc(a.Runs, func(r *discover.Run) bool { return holds(a.outlines[r].inventory, entry) && reads(r.Fleet) })
}

// playDirsOf gives an inventory that the command leaves aside the folders of the one that it names.
func (a *Auditor) playDirsOf(f *discover.Fleet) []string {
	if !f.Aside {
		return f.Dirs
	}
	return slices.DeleteFunc(slices.Clone(a.Fleets[0].Dirs), func(dir string) bool { return !repo.Within(f.Serves, dir) })
}

func (a *Auditor) isSample(entry inventory.Entry) bool {
	ending := filepath.Ext(entry.Path)
	return !a.Workspace.IsDir(entry.Path) && discover.HasWord(ending, discover.SampleWords) || discover.HasWord(entry.Name, []string{"readme"}) || a.IsFixture(entry.Path) ||
		entry.Group && discover.HasWord(filepath.Ext(entry.Name), discover.SampleWords)
}

// isInScenario is true of an entry that Molecule applies to the machines that it makes.
func (a *Auditor) isInScenario(entry inventory.Entry) bool {
	return a.Workspace.IsFile(filepath.Dir(filepath.Dir(entry.Path)) + "/molecule.yml")
}

// placeOfEntry is the entry itself, or the first file in it. An empty folder, or one from elsewhere, has no place.
func (a *Auditor) placeOfEntry(path string) source.Place {
	if a.Own[path] && filepath.Base(path)[0] != '.' {
		return source.Place{File: a.Workspace.File(path).Name, Line: 1}
	}
	for inner, entry := range a.Workspace.Tree(path, repo.Anywhere) {
		if a.Own[inner] && entry.Name[0] != '.' {
			return source.Place{File: a.Workspace.File(inner).Name, Line: 1}
		}
	}
	return source.Place{}
}

// nearest also tries the name without its ending, for web.ini, and as the first label of a host's name.
func nearest(f *discover.Fleet, entry inventory.Entry) string {
	var known []string
	if entry.Group {
		for _, group := range f.Groups() {
			known = append(known, group.Name)
		}
	} else {
		for _, host := range f.Hosts() {
			known = append(known, f.Name(host))
		}
	}
	for _, name := range known {
		if strings.HasPrefix(name, entry.Name+".") || strings.HasPrefix(entry.Name, name+".") {
			return name
		}
	}
	// Names that differ only in their numbers are those of different machines.
	letters := func(name string) string { return strings.Join(strings.FieldsFunc(name, unicode.IsDigit), "") }
	if near := spelling.Nearest(entry.Name, known); letters(near) != letters(entry.Name) || numbers(near) == numbers(entry.Name) {
		return near
	}
	return ""
}

// numbers leaves out leading zeros, by which web1 and web01 may well be one machine.
func numbers(name string) (all string) {
	for number := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsDigit(r) }) {
		all += strings.TrimLeft(number, "0") + " "
	}
	return all
}
