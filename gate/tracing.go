package gate

import (
	"reflect"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/flow"
	"github.com/vargate/vargate/gate/internal/proposal"
)

// tracing is the run as it would go, and as it would if a pipeline handed Ansible the box's raw text.
type tracing struct {
	*flow.Trace
	// second is nil unless that text sets further names.
	second *flow.Trace
}

func (r *reading) trace(options Options, protective flow.Protective) (*tracing, error) {
	resolver, err := r.resolver(options)
	if err != nil {
		return nil, err
	}
	t := &tracing{}
	request := flow.Request{Resolver: resolver, Walk: r.walk(), Protective: protective}
	if t.Trace, err = flow.Follow(request); err != nil {
		return nil, err
	}
	further := request.Walk.ExtraVars.Clone()
	for _, override := range r.proposal.Overrides {
		if override.SecondReading {
			further.Set(value.NewString(override.Name).At(override.Pos), contained(override.Value, proposal.FromBox))
		}
	}
	if further.Len() > request.Walk.ExtraVars.Len() {
		request.Walk.ExtraVars, request.Walk.Lenient = further, true
		t.second, err = flow.Follow(request)
	}
	return t, err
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
