package references

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// FactUse is a fact that something may read.
type FactUse struct {
	// Name has the prefix. It is "" for one that no reference names.
	Name string
	// Injected says that it is read as a variable of its own, and not from ansible_facts.
	Injected bool
}

// MayReadFact reports whether a task, or the keywords around it, may read such a fact through any chain of variables.
func (g *Graph) MayReadFact(task *playbook.Task, around []*value.Mapping, isSuch func(FactUse) bool) bool {
	g.searches++
	return g.leadsToFact(g.ofTask(task), isSuch) ||
		slices.ContainsFunc(around, func(keywords *value.Mapping) bool { return g.leadsToFact(g.ofKeywords(keywords), isSuch) })
}

func (g *Graph) leadsToFact(n *node, isSuch func(FactUse) bool) bool {
	return slices.ContainsFunc(n.factKeys, isSuch) || slices.ContainsFunc(n.reads, func(next *node) bool {
		if !next.Host || next.searched == g.searches || next.name == "ansible_facts" {
			return false
		}
		if next.searched = g.searches; next.isFact {
			return isSuch(FactUse{next.name, true})
		}
		return g.leadsToFact(next, isSuch)
	})
}

// noteFactKey records a reference to ansible_facts.
func (n *node) noteFactKey(path []string) {
	var read FactUse
	if len(path) > 0 {
		read.Name = names.Prefixed(path[0])
	}
	if !slices.Contains(n.factKeys, read) {
		n.factKeys = append(n.factKeys, read)
	}
}
