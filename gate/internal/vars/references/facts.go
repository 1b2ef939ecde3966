package references

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/names"
)

// FactUse is a fact that something may read.
type FactUse struct {
	// Name has the prefix. It is "" for one that no reference names.
	Name string
	// Injected says that it is read as a variable of its own, and not from ansible_facts.
	Injected bool
}

// FactsOf returns the facts that something may read, through any chain of variables. Beyond 64, some share a bit, and so come together.
func (g *Graph) FactsOf(d Dependence) (found []FactUse) {
	for i, use := range g.facts {
		if d.facts&(1<<(i%64)) != 0 {
			found = append(found, use)
		}
	}
	return found
}

func (g *Graph) ofFact(use FactUse) Dependence {
	i := slices.Index(g.facts, use)
	if i < 0 {
		i, g.facts = len(g.facts), append(g.facts, use)
	}
	return Dependence{facts: 1 << (i % 64)}
}

// ofFactKey is the dependence of a reference to ansible_facts.
func (g *Graph) ofFactKey(path []string) Dependence {
	if len(path) == 0 {
		return g.ofFact(FactUse{})
	}
	return g.ofFact(FactUse{Name: names.Prefixed(path[0])})
}
