package inventory

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/phrase"
)

// echoFinder finds the variables of a snapshot that only repeat what the repo's files say. Left in, a
// copy of a group's variable would rank as the host's own, and a copy of a secret would be in clear.
type echoFinder struct {
	*Vars
	// witnesses have the values without the snapshot, as ansible-inventory may have seen them when it was
	// taken: with no playbook folder, with the working folder as one, and with this playbook's.
	witnesses []*Vars
}

func (v *Vars) echoFinder(hosts []HostID) (echoFinder, error) {
	finder := echoFinder{Vars: v}
	if v.inv.snapshot == nil || v.inv.snapshot.exported || v.key.bare {
		return finder, nil
	}
	for _, dir := range slices.Compact([]string{"", v.key.playbookDirs, v.inv.ws.Dir}) {
		witness := v.inv.view(viewKey{playbookDirs: dir, bare: true})
		if err := witness.Load(hosts); err == nil {
			finder.witnesses = append(finder.witnesses, witness)
		} else if dir == v.key.playbookDirs {
			return finder, err
		}
	}
	return finder, nil
}

func (f echoFinder) drop(h *holding) {
	inSnapshot := func(o occurrence) bool { return o.definition.Pos.File == f.inv.snapshot.file }
	inRepo := map[string][]*value.Definition{}
	for _, o := range h.occurrences {
		if !inSnapshot(o) {
			inRepo[o.definition.Name] = append(inRepo[o.definition.Name], o.definition)
		}
	}
	h.occurrences = slices.DeleteFunc(h.occurrences, func(o occurrence) bool {
		return inSnapshot(o) && (f.key.bare || repeats(o.definition, inRepo[o.definition.Name]) || f.witnessed(o.definition))
	})
	for i, o := range h.occurrences {
		if inSnapshot(o) && f.inDoubt(o.definition) {
			h.occurrences[i].definition = f.inv.asMaybe(o.definition)
		}
	}
}

// inDoubt reports whether a value competes with a playbook's group_vars that the snapshot may not have
// seen. It wins if it was the host's and loses if it was a group's, which only --export tells apart.
func (f echoFinder) inDoubt(saved *value.Definition) bool {
	if len(f.witnesses) == 0 || f.key.playbookDirs == f.inv.ws.Dir {
		return false
	}
	topLevel := func(dir string) value.Level {
		stack := f.inv.view(viewKey{playbookDirs: dir, bare: true}).Column(saved.Name).At(f.inv.hostIDs[saved.Owner])
		if stack == nil {
			return 0
		}
		return stack.Definitions[len(stack.Definitions)-1].Level
	}
	// A value that beat the inventory's own group_vars was the host's.
	top := topLevel(f.key.playbookDirs)
	return (top == value.PlaybookGroupVarsAll || top == value.PlaybookGroupVarsFile) && topLevel("") <= value.InventoryGroupVars
}

// repeats reports whether the same owner has the value from the repo too, in a definition that the
// snapshot's is not needed to restore.
func repeats(saved *value.Definition, own []*value.Definition) bool {
	for i, definition := range own {
		if (i == len(own)-1 || definition.Level > saved.Level) && printsAs(definition.Value, saved.Value) {
			return true
		}
	}
	return false
}

func (f echoFinder) witnessed(definition *value.Definition) bool {
	return slices.ContainsFunc(f.witnesses, func(witness *Vars) bool {
		stack := witness.Column(definition.Name).At(f.inv.hostIDs[definition.Owner])
		return stack != nil && printsAs(stack.Value, definition.Value)
	})
}

// printsAs reports whether a value, written as JSON and read back, is the printed one.
func printsAs(v, printed *value.Value) bool {
	switch {
	case v.Kind == value.Date:
		return printed.Kind == value.String && printed.Text == v.Text
	case v.Kind != printed.Kind:
		return false
	case v.Kind == value.Encrypted:
		return phrase.Trim(v.Text) == phrase.Trim(printed.Text)
	case v.Kind == value.List:
		return slices.EqualFunc(v.Items, printed.Items, printsAs)
	case v.Kind == value.Map:
		return v.Map.Len() == printed.Map.Len() && !slices.ContainsFunc(v.Entries(), func(entry value.Entry) bool {
			other := printed.Get(entry.Key.KeyText())
			return other == nil || !printsAs(entry.Value, other)
		})
	}
	return value.Same(v, printed)
}
