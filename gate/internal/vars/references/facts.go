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

// FactsOf returns the facts that a task, or the keywords around it, may read through any chain of variables.
func (g *Graph) FactsOf(task *playbook.Task, around []*value.Mapping) (found []FactUse) {
	nodes := []*node{g.ofTask(task)}
	for _, keywords := range around {
		nodes = append(nodes, g.ofKeywords(keywords))
	}
	seen := map[*node]bool{}
	for i := 0; i < len(nodes); i++ {
		found = append(found, nodes[i].factKeys...)
		for _, next := range nodes[i].reads {
			switch {
			case !next.Host || next.name == "ansible_facts" || seen[next]:
			case names.FactClass(next.name) != "":
				seen[next], found = true, append(found, FactUse{next.name, true})
			default:
				seen[next], nodes = true, append(nodes, next)
			}
		}
	}
	return found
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
