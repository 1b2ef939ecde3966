package gate

import (
	"reflect"
	"slices"

	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/flow"
	"github.com/vargate/vargate/gate/internal/inventory"
	"github.com/vargate/vargate/gate/internal/jinja"
	"github.com/vargate/vargate/gate/internal/project"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/resolve"
	"github.com/vargate/vargate/gate/internal/value"
)

// tracing is the run as it would go, and as it would if a pipeline handed Ansible the box's raw text.
type tracing struct {
	*flow.Trace
	// second is nil unless that text sets further names.
	second *flow.Trace
}

func (r *reading) resolver(options Options) (*resolve.Resolver, error) {
	command := r.proposal.Command
	hosts, err := inventory.Load(r.docs, inventory.Options{Sources: command.Values("--inventory"), Snapshot: options.InventorySnapshot})
	if err != nil {
		return nil, err
	}
	return resolve.New(project.New(r.docs), hosts, command), nil
}

func (r *reading) trace(options Options, protective flow.Protective) (*tracing, error) {
	resolver, err := r.resolver(options)
	if err != nil {
		return nil, err
	}
	t := &tracing{}
	request := flow.Request{Resolver: resolver, Walk: r.walk(isJudgedUnrun), Protective: protective}
	if t.Trace, err = flow.Follow(request); err != nil {
		return nil, err
	}
	further := request.Walk.ExtraVars.Clone()
	for _, override := range r.proposal.Overrides {
		if override.SecondReading {
			further.Set(value.NewString(override.Name).At(override.Pos), unrun(override.Value, override.Name, func(string, *value.Value) bool { return true }))
		}
	}
	if further.Len() > request.Walk.ExtraVars.Len() {
		request.Walk.ExtraVars, request.Walk.Lenient = further, true
		t.second, err = flow.Follow(request)
	}
	return t, err
}

// walk gives the resolver the extra vars, without the templates that withheld picks.
func (r *reading) walk(withheld func(source string, template *value.Value) bool) resolve.Walk {
	walk := resolve.Walk{ExtraVars: value.NewMapping(r.proposal.Vars.Len()), SealedExtraVars: len(r.proposal.Closed) > 0}
	sources := map[string]string{}
	for _, override := range r.proposal.Overrides {
		if !override.SecondReading {
			sources[override.Name] = override.Source
		}
	}
	for _, entry := range r.proposal.Vars.Entries() {
		walk.ExtraVars.Set(entry.Key, unrun(entry.Value, sources[entry.Key.Text], withheld))
	}
	return walk
}

// unrun makes some templates of an override unknown. Running one that is denied anyway could put
// a secret, or a file of the checkout, into the report.
func unrun(v *value.Value, source string, withheld func(string, *value.Value) bool) *value.Value {
	return v.Rewrite(func(leaf *value.Value) *value.Value {
		if leaf.Kind == value.String && !leaf.Unsafe && jinja.Contains(leaf.Text) && withheld(source, leaf) {
			return value.NewUnknown("a template in an override", leaf.Marks.As(value.Inert))
		}
		return leaf
	})
}

func isFromBox(source string, _ *value.Value) bool { return source == proposal.FromBox }

func isJudgedUnrun(source string, template *value.Value) bool {
	parsed, err := jinja.Parse(template.Text)
	return isFromBox(source, template) || err != nil || len(parsed.Features()) > 0
}

// outcome is what became of an override.
func (t *tracing) outcome(override *proposal.Override) (*flow.Outcome, *flow.Trace) {
	trace := t.Trace
	if override.SecondReading && t.second != nil {
		trace = t.second
	}
	if outcome := trace.Overrides[override.Name]; outcome != nil {
		return outcome, trace
	}
	return &flow.Outcome{}, trace
}

// flows are those of either reading.
func (t *tracing) flows() []facts.Flow {
	flows := t.Flows
	if t.second != nil {
		for _, further := range t.second.Flows {
			if !slices.ContainsFunc(flows, func(known facts.Flow) bool { return reflect.DeepEqual(known, further) }) {
				flows = append(flows, further)
			}
		}
	}
	return flows
}
