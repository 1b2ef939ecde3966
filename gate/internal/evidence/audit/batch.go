package audit

import (
	"reflect"

	"github.com/vargate/vargate/gate/internal/evidence"
)

// batchSize is how many findings of one kind Rego judges at a time, far below what its time limit allows.
const batchSize = 250

// Batches divides an audit's input. Most repos need one batch; each finding is in exactly one.
func Batches(s *evidence.Input) []*evidence.Input {
	whole := reflect.ValueOf(s.Audit)
	longest := len(s.Flows)
	for _, list := range whole.Fields() {
		longest = max(longest, list.Len())
	}
	var inputs []*evidence.Input
	for start := 0; start == 0 || start < longest; start += batchSize {
		input := *s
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
