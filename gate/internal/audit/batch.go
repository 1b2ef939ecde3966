package audit

import (
	"reflect"

	"github.com/vargate/vargate/gate/internal/facts"
)

// batchSize is how many facts of one kind Rego judges at a time, far below what its time limit allows.
const batchSize = 250

// Inputs puts the survey into copies of base. Most repos need one; each fact is in exactly one.
func (s *Survey) Inputs(base facts.Input) []*facts.Input {
	base.Run = s.Run
	whole := reflect.ValueOf(s.Audit)
	longest := len(s.Flows)
	for _, list := range whole.Fields() {
		longest = max(longest, list.Len())
	}
	var inputs []*facts.Input
	for start := 0; start == 0 || start < longest; start += batchSize {
		input := base
		part := func(list reflect.Value) reflect.Value {
			return list.Slice(min(start, list.Len()), min(start+batchSize, list.Len()))
		}
		reflect.ValueOf(&input.Flows).Elem().Set(part(reflect.ValueOf(s.Flows)))
		for i := range whole.NumField() {
			reflect.ValueOf(&input.Audit).Elem().Field(i).Set(part(whole.Field(i)))
		}
		inputs = append(inputs, &input)
	}
	return inputs
}
