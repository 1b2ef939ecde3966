package references

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// Reaches reports whether the override name may be among what d depends on.
func (g *Graph) Reaches(name string, d Dependence) bool { return d.overrides&g.bits[name] != 0 }

// OfVariable is the dependence of one variable. Asking makes its references count as uses.
func (g *Graph) OfVariable(name string) Dependence { return g.want(name).Dependence }

// ConnectionVariables are the names seen so far that Ansible or its plugins may read.
func (g *Graph) ConnectionVariables() []string { return g.connection }

// Uses returns the references to name that the run can reach.
func (g *Graph) Uses(name string) []Use {
	var uses []Use
	if n := g.variables[name]; n != nil {
		uses = make([]Use, len(n.uses))
		for i, use := range n.uses {
			uses[i] = Use{use.reference, use.pos, use.holder.name, use.holder.isCollection}
		}
	}
	return uses
}

// IsReferredTo reports whether name has any Uses.
func (g *Graph) IsReferredTo(name string) bool {
	n := g.variables[name]
	return n != nil && len(n.uses) > 0
}

// IsRead reports whether anything in the run refers to the override name, or was seen to read it.
func (g *Graph) IsRead(name string) bool { return g.IsReferredTo(name) || g.read[name] }

// Readers returns the variables whose definitions lead to name, nearest first.
func (g *Graph) Readers(name string) (readers []string) {
	found := []*node{g.variable(name)}
	seen := map[*node]bool{found[0]: true}
	for i := 0; i < len(found); i++ {
		for _, use := range found[i].uses {
			if holder := use.holder; holder.name != "" && !seen[holder] {
				seen[holder], found, readers = true, append(found, holder), append(readers, holder.name)
			}
		}
	}
	return readers
}

// ReadBy returns the tasks, blocks and plays that may read a variable, through any chain of others, each by its
// Keywords. throughHostVars says that something may read it from hostvars, where no play's variables count.
func (g *Graph) ReadBy(name string) (readers []*value.Mapping, throughHostVars bool) {
	return g.readBy(g.variables[name])
}

// FileReadBy is ReadBy for a template, or a file that a lookup names outright. known is false of any other file.
func (g *Graph) FileReadBy(path string) (readers []*value.Mapping, known bool) {
	for _, n := range []*node{g.files[file{path, "template"}], g.files[file{path, "text"}]} {
		more, _ := g.readBy(n)
		readers, known = append(readers, more...), known || n != nil
	}
	return readers, known
}

func (g *Graph) readBy(first *node) (readers []*value.Mapping, throughHostVars bool) {
	if first == nil {
		return nil, false
	}
	hostVars := g.variables["hostvars"]
	found, seen := []*node{first}, map[*node]bool{first: true}
	for i := 0; i < len(found); i++ {
		for _, use := range found[i].uses {
			throughHostVars = throughHostVars || use.reference.Name != "" && slices.Contains(use.holder.reads, hostVars)
			if !seen[use.holder] {
				seen[use.holder] = true
				found = append(found, use.holder)
			}
		}
	}
	for _, n := range found {
		if n.keywords != nil {
			readers = append(readers, n.keywords)
		}
	}
	return readers, throughHostVars
}

// Tables are the mappings of variables that were defined so far.
func (g *Graph) Tables() []*value.Mapping { return g.tables }

// Names returns every name that was seen to be defined or referred to, apart from overrides that nothing refers to.
func (g *Graph) Names() []string {
	var known []string
	for name, n := range g.variables {
		if g.bits[name] == 0 || len(n.uses) > 0 {
			known = append(known, name)
		}
	}
	for _, table := range g.tables {
		for _, entry := range table.Entries() {
			known = append(known, entry.Key.Text)
		}
	}
	return known
}

// Behind returns name, and every variable that its definitions refer to through any chain of others.
func (g *Graph) Behind(name string) []string {
	nodes, names := []*node{g.variable(name)}, []string{name}
	for i := 0; i < len(nodes); i++ {
		for _, next := range nodes[i].reads {
			if !slices.Contains(nodes, next) {
				nodes, names = append(nodes, next), append(names, next.name)
			}
		}
	}
	return names
}

// SecretsBehind returns the variables that a linked template file mentions, and that may hold a secret.
// fetches says that it may also get one by a lookup.
func (g *Graph) SecretsBehind(path string) (names []string, fetches bool) {
	files := []*node{g.files[file{path, "template"}]}
	for i := 0; i < len(files); i++ {
		fetches = fetches || files[i].fetches
		for _, next := range files[i].reads {
			if next.name == "" && !slices.Contains(files, next) {
				files = append(files, next)
			} else if next.name != "" && next.Secret && !slices.Contains(names, next.name) {
				names = append(names, next.name)
			}
		}
	}
	return names, fetches
}
