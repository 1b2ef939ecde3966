package inventory

import (
	"fmt"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/repo"
)

// Tiebreak is what puts one definition above another where their levels do not.
type Tiebreak uint8

// The tiebreaks.
const (
	// ByLevel: there is no tie to break.
	ByLevel Tiebreak = iota
	BySetting
	BySource
	ByDepth
	ByPriority
	ByName
	ByFile
	ByLine
)

// Tiebreak says what put upper above lower in a stack.
func (inv *Inventory) Tiebreak(upper, lower *value.Definition) Tiebreak {
	inInventory := func(d *value.Definition) bool {
		return value.InventoryGroupVars <= d.Level && d.Level <= value.PlaybookHostVarsFile
	}
	switch {
	case !inInventory(upper) || !inInventory(lower) || upper.Level > lower.Level:
		return ByLevel
	case upper.Level < lower.Level:
		return BySetting
	case upper.Pos.File == nil || lower.Pos.File == nil:
		return ByLevel
	}
	inSources := upper.Level.InSource()
	switch {
	case !inSources && inv.folderOf(upper) != inv.folderOf(lower):
		return BySource
	case upper.Owner != lower.Owner:
		return inv.groupTiebreak(upper, lower)
	case upper.Pos.File.Path == lower.Pos.File.Path:
		return ByLine
	case inSources:
		return BySource
	}
	return ByFile
}

func (inv *Inventory) folderOf(d *value.Definition) int {
	return slices.IndexFunc(inv.folders, func(f *folder) bool {
		return repo.Within(f.groups.dir, d.Pos.File.Path) || repo.Within(f.hosts.dir, d.Pos.File.Path)
	})
}

func (inv *Inventory) groupTiebreak(upper, lower *value.Definition) Tiebreak {
	switch above, below := inv.Group(upper.Owner), inv.Group(lower.Owner); {
	case upper.Level >= value.InventoryHostVars || above == nil || below == nil:
		// These meet only on the stand-in, in no real order.
		return ByLevel
	case above.Depth < below.Depth:
		return BySetting
	case above.Depth > below.Depth:
		return ByDepth
	case above.Priority != below.Priority:
		return ByPriority
	}
	return ByName
}

// Why words the tiebreak, as a clause about upper. It is "" where levels decide.
func (inv *Inventory) Why(upper, lower *value.Definition) string {
	switch inv.Tiebreak(upper, lower) {
	case BySetting:
		return "the precedence setting reorders them"
	case BySource:
		return "a later inventory source wins"
	case ByDepth:
		return fmt.Sprintf("group %s is nested deeper than %s", upper.Owner, lower.Owner)
	case ByPriority:
		return fmt.Sprintf("group %s has a higher %s than %s (%d over %d)",
			upper.Owner, priorityName, lower.Owner, inv.Group(upper.Owner).Priority, inv.Group(lower.Owner).Priority)
	case ByName:
		return fmt.Sprintf("sibling groups go by name, and %s sorts after %s", upper.Owner, lower.Owner)
	case ByFile:
		return "files go by name, and the later wins"
	case ByLine:
		return "the later definition in the file wins"
	default:
		return ""
	}
}
