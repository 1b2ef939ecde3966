package vars

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// Play is the variables and the hosts of one play.
type Play struct {
	*playbook.Play
	Run   *Run
	Hosts *inventory.HostSet
	// Listed is the hosts as the pattern gives them, and Order as the order keyword then arranges them.
	Listed, Order []inventory.HostID
	Batches       Batches
	Departures    Departures
	// HostsDoubt says why a run may list other hosts as the play's.
	HostsDoubt value.Reason
	// FailedOutput has the marks of what a task that fails into a rescue may have printed.
	FailedOutput value.Marks
	// SharedChanges counts what tasks have changed for other hosts: the inventory, their facts, what they read through hostvars, and the public roles.
	SharedChanges int

	names     *value.Value
	newcomers newcomers
	// gathers says that the play starts by gathering facts.
	gathers bool
	// vars holds the play's vars and its prompts.
	vars []*Layer
	// sharedFiles are the vars_files as seen with no host, and hostFiles as each host sees them, if that differs.
	sharedFiles, hostFiles     store
	fileNaming                 fileNaming
	public                     *publicRoles
	roleNames, dependencyNames []string
	blindSpots                 []blindSpot
	sealed                     []sealedFor
}

// Enter returns a play, and its scope before it has hosts. importers are the entries that led to it, outermost first.
func (r *Run) Enter(written *playbook.Play, importers []*playbook.Play) (*Play, *Scope) {
	p := &Play{Play: written, Run: r, sharedFiles: store{}, public: &publicRoles{}}
	p.vars = above(nil, r.Layer(written.Vars, value.PlayVars, ""))
	for _, outer := range slices.Backward(importers) {
		p.vars = above(p.vars, r.Layer(outer.Vars, value.PlayVars, ""))
	}
	return p, (&Scope{Site: Site{Play: written, Frame: &Frame{}}, Run: r, play: p}).Over(nil)
}

// AnyDelegate is every host that a delegate_to which is not known may name.
func (r *Run) AnyDelegate() *inventory.HostSet {
	key := selectionKey{inventory: r.Inventory, host: noHost - 2}
	if r.selections[key] == nil {
		r.selections[key] = inventory.NewHostSet(append(slices.Clone(r.Inventory.Members("all")), r.Inventory.Localhost())...)
	}
	return r.selections[key]
}

func (p *Play) name() *value.Value {
	return cmp.Or(p.Keywords.Get("name"), p.Play.Hosts)
}

func (p *Play) hostNames() *value.Value {
	if p.names == nil {
		p.names = p.Run.hostNames(p.Listed)
	}
	return p.names
}

// InBatches reports whether some hosts may finish the play's tasks before others start them.
func (p *Play) InBatches() bool {
	return len(p.Batches.List) > 1 || p.Keywords.Get("serial") != nil && p.Batches.Doubt.Cause != 0 || !p.InStep()
}

// InStep reports whether the hosts of a batch take each task together.
func (p *Play) InStep() bool {
	strategy, _ := p.Run.Settings().Get("DEFAULT_STRATEGY")
	if own := p.Keywords.Get("strategy"); own != nil {
		strategy = own.Text
	}
	return strategy == "" || strings.HasSuffix(strategy, "linear") || strategy == "debug"
}

func (p *Play) filesFor(host inventory.HostID) store {
	if host == noHost || p.hostFiles == nil {
		return p.sharedFiles
	}
	return p.hostFiles
}

// AnswerPrompts gives each prompt its default, as a run with no terminal does.
func (s *Scope) AnswerPrompts() {
	for _, prompt := range s.play.Prompts {
		answer := value.NewUnknown(value.Prompt.Because("the answer to a prompt"), nil)
		like := Binding{Definition: value.Definition{Level: value.PlayPrompt}}
		if prompt.Default != nil && !prompt.Hashed {
			s.Run.References.Define(prompt.Name.Text, prompt.Default)
			reading := s.View().Evaluate(prompt.Name.Text, prompt.Default)
			answer, like.Causes = Freeze(value.Concat(reading.Value)), []*Reading{reading}
		}
		vars := value.NewMapping(1)
		vars.Set(prompt.Name, answer)
		s.Run.References.DefineAll(vars)
		s.play.vars = above(s.play.vars, &Layer{vars, like})
	}
}
