// Package references links each name to the names that its definitions refer to, without evaluating any.
// It shows what an override cannot reach, so that a walk need not evaluate it.
package references

import (
	"maps"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/source"
)

// Dependence is what something may depend on, by any definition of any name that it refers to.
// It errs on the side of more, and serves only to skip evaluations that could show nothing.
type Dependence struct {
	// overrides has one bit for each extra var. Beyond 64, some share a bit.
	overrides uint64
	// Host is any fact or registered result. Claim is a fact that is more than the host's platform.
	Host, Claim bool
	// Lookup is one that takes more than constants, or that renders a template.
	// Runs is one that may start a shell.
	Lookup, Runs bool
	// Files says that it may open, or look for, a file of the repo that only evaluation can name.
	Files bool
	// NamedFile says that a lookup opens one that is named outright.
	NamedFile bool
	// Secret is one that its name, its encryption or its lookup shows.
	Secret bool
	// Indirect says that it reads variables in a way that names do not show, as hostvars does.
	Indirect bool
}

// OnOverride reports whether any override may reach it.
func (d Dependence) OnOverride() bool { return d.overrides != 0 || d.Indirect }

// NamesOverride leaves aside what only may reach it by a way that names do not show.
func (d Dependence) NamesOverride() bool { return d.overrides != 0 }

// Or is the dependence on either.
func (d Dependence) Or(other Dependence) Dependence {
	return Dependence{
		d.overrides | other.overrides, d.Host || other.Host, d.Claim || other.Claim, d.Lookup || other.Lookup,
		d.Runs || other.Runs, d.Files || other.Files, d.NamedFile || other.NamedFile, d.Secret || other.Secret, d.Indirect || other.Indirect,
	}
}

// Use is one reference to a variable.
type Use struct {
	*jinja.Reference
	Pos source.Pos
	// Holder is the variable whose definition makes the reference, if it is one.
	Holder string
	// InCollection says that Holder is a list or a map somewhere, so the reference may make only a part of it.
	InCollection bool
}

// edge is a Use as the graph keeps it.
type edge struct {
	reference *jinja.Reference
	pos       source.Pos
	holder    *node
}

// unwritten stands for the reference of a link that no template spells.
var unwritten = &jinja.Reference{}

// node is a variable, or else a task or template file.
type node struct {
	Dependence
	name string
	// keywords are those of the task, block or play that it stands for.
	keywords *value.Mapping
	// wanted says that something in the run refers to it. Until then its definitions wait unparsed.
	wanted bool
	// fetches says that it calls a lookup which gives a secret, or may.
	fetches              bool
	isFact, isCollection bool
	// searched is the latest of the graph's searches that came to it.
	searched int32
	waiting  []*value.Value
	uses     []edge
	reads    []*node
	// factKeys are those that it takes from ansible_facts.
	factKeys []FactUse
}

// Graph links names to the names that their definitions refer to, as the walk comes upon them.
type Graph struct {
	project   *playbook.Project
	variables map[string]*node
	tasks     map[*playbook.Task]*node
	keywords  map[*value.Mapping]*node
	files     map[file]*node
	defined   map[*value.Mapping]bool
	seen      map[definition]bool
	bits      map[string]uint64
	read      map[string]bool
	marked    map[Marking]*Marked
	tables    []*value.Mapping
	// connection has the defined names that Ansible itself may read.
	connection []string
	// unnamed stands for the definitions whose names only a run can tell.
	unnamed  []unnamed
	searches int32
}

// New returns a graph that knows only the extra vars, and further names that count as those do.
func New(project *playbook.Project, extraVars *value.Mapping, watched []string) *Graph {
	g := &Graph{
		project: project, variables: map[string]*node{}, seen: map[definition]bool{}, defined: map[*value.Mapping]bool{},
		bits: map[string]uint64{}, read: map[string]bool{}, marked: map[Marking]*Marked{},
	}
	for i, name := range watched {
		g.bits[name] = 1 << (63 - i%64)
		g.variable(name).overrides = g.bits[name]
	}
	for i, entry := range extraVars.Entries() {
		name := entry.Key.Text
		g.bits[name] = 1 << (i % 64)
		n := g.variable(name)
		n.overrides, n.waiting, n.Secret = g.bits[name], []*value.Value{entry.Value}, n.Secret || entry.Value.AllMarks().Secret()
	}
	return g
}

func (g *Graph) variable(name string) *node {
	n := g.variables[name]
	if n == nil {
		n = &node{name: name, Dependence: Dependence{Host: names.IsModuleFact(name)}}
		g.variables[name] = n
		for _, u := range g.unnamed {
			u.lendTo(n)
		}
		switch class := names.Class(name); class {
		case "connection", "login-password", "plugin", "ansible":
			g.connection = append(g.connection, name)
		case "fact":
			n.isFact = true
			n.Host, n.Claim = true, name != "ansible_facts" && names.FactClass(name) != "platform"
		}
	}
	return n
}

// NoteRead records that an evaluation read name, whatever the references show.
func (g *Graph) NoteRead(name string) {
	if g.bits[name] != 0 {
		g.read[name] = true
	}
}

// DefineAll takes in a mapping of variables.
func (g *Graph) DefineAll(vars *value.Mapping) {
	if g.defined[vars] {
		return
	}
	g.defined[vars] = true
	g.tables = append(g.tables, vars)
	for _, entry := range vars.Entries() {
		g.Define(entry.Key.Text, entry.Value)
	}
}

func mayRefer(written *value.Value) bool {
	return written.Kind == value.List || written.Kind == value.Map || jinja.IsTemplate(written) || isEncrypted(written)
}

// Define takes in one definition.
func (g *Graph) Define(name string, written *value.Value) {
	if !mayRefer(written) {
		return
	}
	if n := g.variable(name); n.wanted {
		g.linkValue(n, written)
	} else {
		n.waiting = append(n.waiting, written)
	}
}

// Marking is a variable that an override has reached by a way that no definition shows, such as a task or a chosen file.
type Marking struct {
	Name string
	// Pos is where a task sets it, if one does.
	Pos source.Pos
}

// Marked is what a run has done at a Marking.
type Marked struct {
	// By are the overrides.
	By value.Marks
	// Writes counts the times that it was set, host by host.
	Writes int
	// Uncounted says that an override gives a loop around it that only a run can count. The variable then has its marks anyway.
	Uncounted bool
}

// CountWrites adds to the Writes of a marking, if there is one.
func (g *Graph) CountWrites(at Marking, hosts int, uncounted func() bool) {
	if marked := g.marked[at]; marked != nil {
		marked.Writes, marked.Uncounted = marked.Writes+hosts, marked.Uncounted || uncounted()
	}
}

// Mark records that a value of name has marks.
func (g *Graph) Mark(name string, marks value.Marks) { g.MarkAt(name, source.Pos{}, marks) }

// MarkLocal is Mark for a loop's variable. It makes no Marking, since nothing outside the loop can read it.
func (g *Graph) MarkLocal(name string, marks value.Marks) {
	if len(marks) > 0 {
		g.variable(name).raise(g.OfMarks(marks))
	}
}

// MarkAt is Mark for a value that a task sets.
func (g *Graph) MarkAt(name string, pos source.Pos, marks value.Marks) {
	if len(marks) > 0 {
		d := g.OfMarks(marks)
		if g.variable(name).raise(d); d.overrides != 0 {
			g.NoteMarking(Marking{name, pos}, marks.From(value.FromOverride))
		}
	}
}

// NoteMarking records that some overrides have a say in a write, and leaves what the variable depends on as it is.
func (g *Graph) NoteMarking(at Marking, by value.Marks) {
	if len(by) > 0 {
		marked := lazy.At(&g.marked, at)
		marked.By = marked.By.Union(by)
	}
}

// Markings has those so far. The caller must not change them.
func (g *Graph) Markings() map[Marking]*Marked { return g.marked }

// OfMarks is the dependence of a value that has the marks.
func (g *Graph) OfMarks(marks value.Marks) Dependence {
	var d Dependence
	for _, mark := range marks {
		switch origin := mark.Origin; origin.Kind {
		case value.FromOverride:
			d.overrides |= g.bits[origin.Name]
		case value.FromFact, value.FromResult:
			d.Host = true
			d.Claim = d.Claim || origin.Kind == value.FromFact && names.FactClass(origin.Name) != "platform"
		default:
		}
	}
	return d
}

func (g *Graph) want(name string) *node {
	first := g.variable(name)
	if first.wanted {
		return first
	}
	first.wanted = true
	first.raise(Dependence{Secret: secret.Suggests(name) || strings.HasPrefix(name, "vault_")})
	waiting := first.waiting
	first.waiting = nil
	for _, written := range waiting {
		g.linkValue(first, written)
	}
	return first
}

func (n *node) raise(d Dependence) {
	if raised := n.Or(d); raised != n.Dependence {
		n.Dependence = raised
		for _, use := range n.uses {
			use.holder.raise(raised)
		}
	}
}

// refer links n to the variable that a reference names.
func (g *Graph) refer(n *node, reference *jinja.Reference, pos source.Pos) {
	if reference.Name == "ansible_facts" {
		n.noteFactKey(reference.Path)
	}
	n.readThrough(edge{reference, pos, n}, g.want(reference.Name))
}

// read links n to a file, or to keywords, that it rests on.
func (n *node) read(target *node) { n.readThrough(edge{reference: unwritten, holder: n}, target) }

func (n *node) readThrough(use edge, target *node) {
	target.uses = append(target.uses, use)
	n.reads = append(n.reads, target)
	n.raise(target.Dependence)
}

// file is a file as something uses it.
type file struct{ path, as string }

// holder returns the node of a task, play or file, and links it through link the first time.
func holder[K comparable](nodes *map[K]*node, key K, link func(*node)) *node {
	n := (*nodes)[key]
	if n == nil {
		n = &node{wanted: true}
		lazy.Put(nodes, key, n)
		link(n)
	}
	return n
}

// DefineOnce is Define for a definition that the walk may come upon many times.
func (g *Graph) DefineOnce(name string, written *value.Value) {
	if key := (definition{name, written}); mayRefer(written) && !g.seen[key] {
		g.seen[key] = true
		g.Define(name, written)
	}
}

type definition struct {
	name    string
	written *value.Value
}

// unnamed is a definition of some name that matches a pattern.
type unnamed struct {
	*node
	pattern value.Pattern
}

func (u unnamed) lendTo(n *node) {
	if u.pattern.Matches(n.name) {
		n.read(u.node)
	}
}

// DefineUnnamed takes in a definition whose name is known only to match pattern.
func (g *Graph) DefineUnnamed(pattern value.Pattern, written *value.Value, marks value.Marks) {
	i := slices.IndexFunc(g.unnamed, func(u unnamed) bool { return u.pattern == pattern })
	if i < 0 {
		i, g.unnamed = len(g.unnamed), append(g.unnamed, unnamed{&node{wanted: true}, pattern})
		for _, name := range slices.Sorted(maps.Keys(g.variables)) {
			g.unnamed[i].lendTo(g.variables[name])
		}
	}
	g.unnamed[i].raise(g.OfMarks(marks))
	g.linkValue(g.unnamed[i].node, written)
}
