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
func (v *Vars) Definitions() iter.Seq[*value.Definition] { return v.definitions(true) }

// ActiveDefinitions is Definitions, but may leave out a snapshot's plain data: what holds no template and nothing
// encrypted, under a name that does not start with ansible_. For a large snapshot it costs far less.
func (v *Vars) ActiveDefinitions() iter.Seq[*value.Definition] { return v.definitions(false) }

func (v *Vars) definitions(all bool) iter.Seq[*value.Definition] {
	return func(yield func(*value.Definition) bool) {
		for _, name := range v.Names() {
			v.mu.Lock()
			if all {
				v.parse(name)
			}
			var lists [2][]occurrence
			if found := v.names[name]; found != nil {
				lists = [2][]occurrence{found.ofGroups, found.ofHosts}
			}
			v.mu.Unlock()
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
