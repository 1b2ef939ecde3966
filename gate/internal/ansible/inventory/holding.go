package inventory

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/parallel"
	"github.com/vargate/vargate/gate/internal/source"
)

// Entry is one file or folder directly under a group_vars or host_vars folder.
type Entry struct {
	// Name is the group or host that it is for.
	Name  string
	Group bool
	// Path is absolute.
	Path string
	// Shadowed says that Ansible reads another entry for the name, and never this one.
	Shadowed bool
}

// Entries has what the group_vars and host_vars folders hold, needed or not, without hidden files,
// backups and documents.
func (v *Vars) Entries() []Entry {
	var entries []Entry
	seen := map[string]bool{}
	for _, f := range slices.Concat(v.inv.folders, v.playbook) {
		if !seen[f.groups.dir] {
			seen[f.groups.dir] = true
			entries = slices.Concat(entries, f.groups.describe(true), f.hosts.describe(false))
		}
	}
	return entries
}

func (s *shelf) describe(ofGroups bool) []Entry {
	// Load reports a folder that cannot be listed.
	_ = s.list()
	var entries []Entry
	for i, entry := range s.entries {
		if name, ok := s.ownerOf(entry); ok {
			first, _, found := s.find(name)
			entries = append(entries, Entry{Name: name, Group: ofGroups, Path: s.dir + "/" + entry.Name, Shadowed: found && first != i})
		}
	}
	return entries
}

func (v *Vars) holdingOfGroup(group *Group) holding {
	inSources, bySources := groupsInSources, groupsBySources
	if group.id == allGroup {
		inSources, bySources = allInSources, allBySources
	}
	return v.hold(group.Name, group.vars, inSources, bySources, int(group.id) >= v.inv.groupsAtStart)
}

func (v *Vars) holdingOfHost(id HostID) holding {
	h := &v.inv.hosts[id]
	if id == v.inv.standIn {
		return v.holdingOfStandIn()
	}
	own := v.hold(h.name, h.vars, hostInSources, hostBySources, int(id) >= v.inv.hostsAtStart)
	if h.unlisted {
		// The implicit localhost takes whichever of its names the run uses first.
		for _, name := range localNames[1:] {
			v.addAsMaybe(&own, v.hold(name, nil, hostInSources, hostBySources, true))
		}
	}
	return own
}

// hold gathers what the sources define for a name, and what each folder holds for it.
// The layer after bySources is the playbook folder's. late says that no source has the name.
func (v *Vars) hold(name string, defined []*value.Definition, inSources, bySources layer, late bool) holding {
	var h holding
	if rank := v.inv.ranks[inSources]; rank > 0 {
		for _, definition := range defined {
			h.occurrences = append(h.occurrences, occurrence{definition: definition, rank: rank})
		}
	}
	if v.inv.noVarsFiles || v.inv.varsFilesAtStart && late {
		return h
	}
	for i, f := range v.inv.folders {
		v.addFiles(&h, name, f, uint16(i), bySources)
	}
	if v.inv.varsFilesAtStart {
		// The files then count as part of what the sources define, and the playbook's are never read.
		for i := range h.occurrences {
			h.occurrences[i].rank, h.occurrences[i].folder = v.inv.ranks[inSources], 0
		}
		return h
	}
	for i, f := range v.playbook {
		v.addFiles(&h, name, f, uint16(i), bySources+1)
	}
	return h
}

func (v *Vars) addFiles(h *holding, name string, f *folder, index uint16, l layer) {
	rank, s := v.inv.ranks[l], f.groups
	if l > hostInSources {
		s = f.hosts
	}
	if rank == 0 || h.err != nil {
		return
	}
	var b *bundle
	if b, h.err = s.open(name, layerLevels[l]); b == nil || h.err != nil {
		return
	}
	h.occurrences = slices.Grow(h.occurrences, len(b.definitions))
	for i := range b.definitions {
		h.occurrences = append(h.occurrences, occurrence{definition: &b.definitions[i], rank: rank, folder: index})
	}
	for _, file := range b.sealed {
		h.sealed = append(h.sealed, SealedFile{file, layerLevels[l]})
	}
}

func (v *Vars) addAsMaybe(h *holding, other holding) {
	for _, o := range other.occurrences {
		o.definition = v.inv.asMaybe(o.definition)
		h.occurrences = append(h.occurrences, o)
	}
	h.sealed = append(h.sealed, other.sealed...)
	h.err = cmp.Or(h.err, other.err)
}

// holdingOfStandIn gathers the variables of every group but all, and of every host, listed or not.
func (v *Vars) holdingOfStandIn() holding {
	groups, hosts := v.everyOwner()
	parts := make([]holding, len(groups)+len(hosts))
	parallel.Each(len(parts), func(i int) {
		if i < len(groups) {
			parts[i] = v.hold(groups[i].Name, groups[i].vars, groupsInSources, groupsBySources, false)
		} else {
			parts[i] = v.hold(hosts[i-len(groups)].name, hosts[i-len(groups)].vars, hostInSources, hostBySources, false)
		}
	})
	all := v.hold(standInName, v.inv.hosts[v.inv.standIn].vars, hostInSources, hostBySources, false)
	for _, part := range parts {
		// A stray file such as README is far likelier than a group or host of that name.
		if fault, ok := errors.AsType[*source.Error](part.err); ok && fault.Pos.File != nil &&
			!slices.Contains(v.inv.yamlExtensions, extension(fault.Pos.File.Path)) {
			part.err = nil
		}
		v.addAsMaybe(&all, part)
	}
	return all
}

// everyOwner gives the groups but all, in order of precedence, and the hosts. It adds those that only a file names.
func (v *Vars) everyOwner() (groups []*Group, hosts []host) {
	groupNames, hostNames := map[string]bool{}, map[string]bool{}
	for _, entry := range v.Entries() {
		if _, listed := v.inv.hostIDs[entry.Name]; !entry.Group && !listed {
			hostNames[entry.Name] = true
		} else if entry.Group && v.inv.Group(entry.Name) == nil {
			groupNames[entry.Name] = true
		}
	}
	groups = slices.Clone(v.inv.groups[1:])
	for name := range groupNames {
		groups = append(groups, &Group{Name: name, Depth: 1, Priority: 1})
	}
	slices.SortFunc(groups, byPrecedence)
	hosts = slices.DeleteFunc(slices.Clone(v.inv.hosts), func(h host) bool { return h.unlisted })
	for _, name := range slices.Sorted(maps.Keys(hostNames)) {
		hosts = append(hosts, host{name: name})
	}
	return groups, hosts
}
