package policy

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// allowList is one allow section. The common one has no playbook.
type allowList struct {
	playbook *glob
	pos      source.Pos
	entries  map[string]entry
}

// scope is the lists that apply to one playbook of a run, the common ones first.
type scope struct {
	playbook string
	lists    []allowList
}

// scopes has one scope for each playbook of a run.
type scopes []scope

func (c *Config) scopesOf(playbooks []string) scopes {
	if len(playbooks) == 0 {
		playbooks = []string{""}
	}
	all := make(scopes, len(playbooks))
	for i, name := range playbooks {
		target := c.file(c.workspace.Real(c.workspace.Join(c.workspace.Root, name))).Name
		var common, own []allowList
		for _, list := range c.lists {
			if list.playbook == nil {
				common = append(common, list)
			} else if name != "" && (list.playbook.matches(name) || list.playbook.matches(target)) {
				own = append(own, list)
			}
		}
		all[i] = scope{name, append(common, own...)}
	}
	return all
}

func (s scope) entry(name string) (merged entry, listed bool) {
	for _, list := range s.lists {
		if e, ok := list.entries[name]; ok {
			merged, listed = merged.under(e), true
		}
	}
	return merged, listed
}

func (all scopes) present() bool {
	return slices.ContainsFunc(all, func(s scope) bool { return len(s.lists) > 0 })
}

// fit compares a value with its entries. An extra var reaches every playbook of the run, so any list
// may name it, but it must fit all that do, and it is vetted only if every playbook's list vets it.
func (all scopes) fit(name string, v *value.Value) (listed bool, misfit string, vetted bool) {
	vetted = true
	for _, s := range all {
		e, ok := s.entry(name)
		listed, misfit, vetted = listed || ok, cmp.Or(misfit, e.misfit(v)), vetted && e.vets()
	}
	return listed, misfit, vetted && misfit == ""
}

func (all scopes) required() []string {
	var names []string
	for _, s := range all {
		for _, list := range s.lists {
			for name := range list.entries {
				if e, _ := s.entry(name); e.isRequired() {
					names = append(names, name)
				}
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// checkPlaybookNames refuses a section that names no file and was plainly meant for a playbook of this run.
func (c *Config) checkPlaybookNames(playbooks []string) error {
	for _, list := range c.lists {
		if list.playbook == nil || strings.ContainsAny(list.playbook.text, `*?[\`) || c.workspace.Exists(c.workspace.Join(c.globBase(), list.playbook.text)) {
			continue
		}
		for _, name := range playbooks {
			if !list.playbook.matches(name) && levenshtein.ComputeDistance(filepath.Base(name), filepath.Base(list.playbook.text)) <= 1 {
				return source.Errorf(list.pos, "there is no playbook %s; did you mean %s?", list.playbook.text, c.globFor(name))
			}
		}
	}
	return nil
}
