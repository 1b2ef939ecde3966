package inventory

import (
	"iter"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// SourceOf is the path of the source that first names a host, or "" if no file does.
func (inv *Inventory) SourceOf(id HostID) string {
	if file := inv.Pos(id).File; file != nil {
		return file.Path
	}
	return ""
}

// Definitions yields every loaded definition, by name. One that many hosts share may come more than once.
func (v *Vars) Definitions() iter.Seq[*value.Definition] {
	return func(yield func(*value.Definition) bool) {
		for _, name := range v.Names() {
			v.mu.RLock()
			lists := [][]occurrence{v.names[name].ofGroups, v.names[name].ofHosts}
			v.mu.RUnlock()
			for _, list := range lists {
				for _, o := range list {
					if !yield(o.definition) {
						return
					}
				}
			}
		}
	}
}
