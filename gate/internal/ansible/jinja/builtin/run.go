// Package builtin holds the operators, filters, tests, methods and pure lookups of Ansible's Jinja.
// Each works on values that may not be known, and carries their marks into its result.
package builtin

import (
	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// Value is shorthand for the type that everything here works on.
type Value = value.Value

// Work is counted in ticks, so that what costs less than a step still adds up.
const (
	ticksPerStep = 16
	ticksPerNode = 2
	bytesPerTick = 8
	// stepsPerValue keeps the values that one run can make to about 200 MB.
	stepsPerValue = 2
)

// Run is the budget of one evaluation. Passing a limit panics, and Catch turns that into an error.
type Run struct {
	// Release is the version of Ansible whose filters and tests apply.
	Release *release.Release
	// AskedRelease says that the result may hang on it.
	AskedRelease bool
	// Files may be nil, and file tests are then not known.
	Files Files
	// Merges, if set, is told of equal lists or maps when one comes to stand for them all.
	Merges interface{ Merged(equal []*Value) }
	ticks  int
	depth  int
}

type exceeded struct{ limit source.Limit }

// Exceed ends the run at a limit.
func Exceed(limit source.Limit) { panic(exceeded{limit}) }

// Catch stores the LimitError that ended a run. It must be deferred.
func Catch(err *error) {
	switch thrown := recover().(type) {
	case nil:
	case exceeded:
		*err = thrown.limit.Exceeded(source.Pos{})
	default:
		panic(thrown)
	}
}

func (r *Run) tick(ticks int) {
	if r.ticks += ticks; r.ticks > source.TemplateSteps.Max*ticksPerStep {
		Exceed(source.TemplateSteps)
	}
}

// nearLimit reports whether a good part of the budget is spent.
func (r *Run) nearLimit() bool { return r.ticks > source.ExactSteps.Max*ticksPerStep }

// Step pays for some steps.
func (r *Run) Step(steps int) { r.tick(steps * ticksPerStep) }

// allocate pays for values that are about to be made.
func (r *Run) allocate(count int) {
	r.Step(min(max(count, 0), source.TemplateSteps.Max) * stepsPerValue)
}

// Enter counts one level of recursion, until Leave.
func (r *Run) Enter() {
	if r.depth++; r.depth > source.Nesting.Max {
		Exceed(source.Nesting)
	}
}

// Leave undoes Enter.
func (r *Run) Leave() { r.depth-- }

// reserve pays for count copies of size bytes, before they are made.
func (r *Run) reserve(count, size int) {
	if count > 0 && size > source.TemplateOutput.Max/count {
		Exceed(source.TemplateOutput)
	}
	r.tick(max(count, 0) * max(size, 0) / bytesPerTick)
}

// Weigh pays for a walk over v, and returns the size of its text. Lists can share elements, so a value that
// was cheap to build may be vast to walk: everything is weighed before any other code walks it.
func (r *Run) Weigh(v *Value) int { return r.weigh(v, ticksPerNode, 0) }

func (r *Run) weigh(v *Value, perNode, depth int) int {
	if depth > 2*source.Nesting.Max {
		Exceed(source.Nesting)
	}
	size := len(v.Text)
	r.tick(perNode + size/bytesPerTick + 4*len(v.Marks) + 8*len(v.Parts))
	for _, item := range v.Items {
		size += r.weigh(item, perNode, depth+1)
	}
	for _, entry := range v.Entries() {
		size += r.weigh(entry.Key, perNode, depth+1) + r.weigh(entry.Value, perNode, depth+1)
	}
	for _, part := range v.Parts {
		r.tick(len(part.Marks))
		if v.Kind != value.String {
			size += len(part.Text)
		}
	}
	if size > source.TemplateOutput.Max {
		Exceed(source.TemplateOutput)
	}
	return size
}

// Steps is how many steps the run has taken.
func (r *Run) Steps() int { return r.ticks / ticksPerStep }

// before reports whether the release is older than 2.minor. Ask only where the answer changes a result.
func (r *Run) before(minor int) bool {
	r.AskedRelease = true
	return r.Release.Before(minor)
}

func (r *Run) olderTemplating() bool { return r.before(release.NewTemplating) }
