// Package inventory reads hosts and groups as Ansible does, selects hosts by pattern, and stacks their
// variables from level 3 to level 10. It never runs an inventory script or plugin.
//
// Slices that it returns are shared, and must not be changed.
package inventory

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/source"
)

// HostID numbers hosts densely, in the order of their first mention.
type HostID = int32

type groupID = int32

const (
	noHost      HostID = -1
	standInName        = "(unlisted hosts)"
)

// The groups that every inventory has.
const (
	allGroup groupID = iota
	ungroupedGroup
)

// localNames are the names by which Ansible knows the control node.
var localNames = []string{"localhost", "127.0.0.1", "::1"}

// Inventory is immutable, and safe for concurrent use.
type Inventory struct {
	*shared
	hosts    []host
	hostIDs  map[string]HostID
	groups   []*Group
	groupIDs map[string]groupID
	classes  []class

	localhost, standIn HostID

	rosters    lazy.Table[groupID, *roster]
	selections lazy.Table[string, selection]
	views      lazy.Table[viewKey, *Vars]
}

// shared is what an inventory has in common with those that With makes from it.
type shared struct {
	*config
	sources  []string
	paths    []string
	folders  []*folder
	unread   []value.Gap
	comments []*value.Definition
	snapshot *snapshot
	// foldersSoFar are those of the files that have been read, which may lie deeper than their source.
	foldersSoFar []*folder
	// hostsAtStart and groupsAtStart count those of the sources. The rest were added since.
	hostsAtStart, groupsAtStart int

	folderByPath lazy.Table[string, *folder]
	twinFolders  lazy.Table[*folder, *folder]
	maybeTwins   lazy.Table[*value.Definition, *value.Definition]
}

type host struct {
	name string
	pos  source.Pos
	vars []*value.Definition
	// memberships has the groups that list the host itself. One may repeat.
	memberships []membership
	class       int32
	saved       savedAs
	// unlisted is set for the implicit localhost and the stand-in.
	unlisted bool
}

type membership struct {
	group groupID
	maybe bool
}

// Group is a set of hosts. Pos is its first mention.
type Group struct {
	Name            string
	Depth, Priority int
	Pos             source.Pos

	id       groupID
	vars     []*value.Definition
	hosts    []HostID
	children []link
	parents  []groupID
	// unsureParents are those of its parents that a run may not give it.
	unsureParents []groupID
}

type link struct {
	child groupID
	pos   source.Pos
}

// Sources names the sources as reports do.
func (inv *Inventory) Sources() []string { return inv.sources }

// SourcePaths names the sources as Ansible does: each by its whole path, or as the list of hosts that it is.
func (inv *Inventory) SourcePaths() []string { return inv.paths }

// Size is above every HostID.
func (inv *Inventory) Size() int { return len(inv.hosts) }

// Name is the host's inventory_hostname.
func (inv *Inventory) Name(id HostID) string { return inv.hosts[id].name }

// Pos is the host's first mention. Its file is the host's inventory_file.
func (inv *Inventory) Pos(id HostID) source.Pos { return inv.hosts[id].pos }

// Listed is false for the implicit localhost and the stand-in.
func (inv *Inventory) Listed(id HostID) bool { return !inv.hosts[id].unlisted }

// Find returns a host by name. Where they are not listed, localhost, 127.0.0.1 and ::1 all give Localhost.
func (inv *Inventory) Find(name string) (HostID, bool) {
	if id, ok := inv.hostIDs[name]; ok {
		return id, true
	}
	if slices.Contains(localNames, name) {
		return inv.localhost, true
	}
	return noHost, false
}

// Localhost is the first host that is listed under a name of the control node, else the implicit one.
func (inv *Inventory) Localhost() HostID { return inv.localhost }

// StandIn is the one host that stands for those of every unread source.
func (inv *Inventory) StandIn() (HostID, bool) { return inv.standIn, inv.standIn != noHost }

// Unread has a gap for each dynamic or sealed source.
func (inv *Inventory) Unread() []value.Gap { return inv.unread }

// Comments has the values under an INI :vars header that took a trailing comment for their own text.
func (inv *Inventory) Comments() []*value.Definition { return inv.comments }

// Groups has every group, in the order of first mention.
func (inv *Inventory) Groups() []*Group { return inv.groups }

// Group returns a group by name, or nil.
func (inv *Inventory) Group(name string) *Group {
	if id, ok := inv.groupIDs[name]; ok {
		return inv.groups[id]
	}
	return nil
}

// GroupsOf has the host's groups in order of precedence, "all" first. Hosts with the same groups share
// the slice. The implicit localhost and the stand-in have "all" alone.
func (inv *Inventory) GroupsOf(id HostID) []*Group { return inv.classOf(id).groups }

func (inv *Inventory) classOf(id HostID) *class { return &inv.classes[inv.hosts[id].class] }

// asMaybe returns the one twin of a definition that may not apply.
func (s *shared) asMaybe(definition *value.Definition) *value.Definition {
	return s.maybeTwins.Get(definition, func() *value.Definition {
		twin := *definition
		twin.Maybe = true
		return &twin
	})
}
