package source

import (
	"errors"
	"fmt"
)

// Limit is a stated bound on input. docs/limits.md lists them all.
type Limit struct {
	Name string
	Max  int
	Unit string
}

// The limits, each set well above real use.
var (
	FileSize       = Limit{"file size", 16 << 20, "bytes"}
	SnapshotSize   = Limit{"snapshot size", 2_000_000_000, "bytes"}
	SnapshotEntry  = Limit{"snapshot entry", 32 << 20, "bytes for one host or group"}
	Nesting        = Limit{"nesting", 100, "levels"}
	DocumentSize   = Limit{"document size", 1_000_000, "values, with aliases expanded"}
	HostRange      = Limit{"host range", 250_000, "hosts"}
	IncludeDepth   = Limit{"include depth", 64, "levels"}
	RunSteps       = Limit{"run size", 100_000, "tasks and loop items for one host"}
	VariableDepth  = Limit{"variable depth", 400, "references"}
	TemplateSteps  = Limit{"template steps", 2_000_000, "steps"}
	RunTemplates   = Limit{"template steps in a run", 15_000_000, "steps for one host"}
	TemplateOutput = Limit{"template output", 16 << 20, "bytes"}
	// SecretSearch costs plain text nothing, and fits 250 KB of any text.
	SecretSearch  = Limit{"secret search", 16_000_000, "steps"}
	PipelineSize  = Limit{"pipeline size", 1_000_000, "steps"}
	PipelineDepth = Limit{"pipeline depth", 100, "calls within one another"}
	OptionField   = Limit{"option field", 64 << 10, "bytes"}
	TypedChoices  = Limit{"typed choices", 32, "overrides that each pick or skip some work"}
	PolicyWork    = Limit{"policy work", 10_000_000, "steps"}
	PatternWork   = Limit{"pattern work", 100_000_000, "steps for one name, at worst"}
)

// LimitError says that input went past a Limit. It always ends the command with no verdict.
type LimitError struct {
	Limit Limit
	Pos   Pos
}

// Exceeded is the error for passing the limit at pos.
func (l Limit) Exceeded(pos Pos) error { return &LimitError{Limit: l, Pos: pos} }

func (e *LimitError) Error() string {
	message := fmt.Sprintf("past the %s limit of %d %s", e.Limit.Name, e.Limit.Max, e.Limit.Unit)
	return (&Error{Pos: e.Pos, Message: message}).Error()
}

// IsLimit reports whether err says that input went past a limit.
func IsLimit(err error) bool {
	_, ok := errors.AsType[*LimitError](err)
	return ok
}

// The caps. Past one the gate goes on, but gives up telling some things apart; see value.PastCap.
var (
	Alternatives     = Limit{"alternatives", 24, "values"}
	Combinations     = Limit{"combinations", 96, "ways"}
	ExactSteps       = Limit{"exact template steps", 250_000, "steps"}
	ExactRunSteps    = Limit{"exact template steps in a run", 5_000_000, "steps"}
	UnknownLoopTurns = Limit{"turns of an unknown loop", 4, "turns"}
	UnsureRecursion  = Limit{"unsure recursion", 2, "levels"}
	NestedGuesses    = Limit{"nested guesses", 2, "levels"}
	RegexWork        = Limit{"regex work", 30_000_000, "characters scanned"}
	NameGuesses      = Limit{"variables for one name", 200, "variables"}
	DistantFiles     = Limit{"files in unknown folders", 8, "files"}
	LinePairs        = Limit{"line pairs", 20_000, "pairs"}
	ExactBatches     = Limit{"exact batches", 16, "batches"}
	ExactClasses     = Limit{"exact classes", 16, "classes of hosts"}
	ShownVariables   = Limit{"derived variables", 20, "variables"}
	SampledClasses   = Limit{"sampled classes", 32, "classes of hosts"}
	IgnoreChecks     = Limit{"git-ignore checks", 200, "checks"}
	QueryText        = Limit{"query text", 4096, "bytes"}
	RangeItems       = Limit{"range items", 1_000_000, "items"}
	ShellDepth       = Limit{"shell depth", 8, "shells"}
	ShellUses        = Limit{"shell uses", 1000, "commands"}
	ShellText        = Limit{"shell text", 64 << 10, "bytes"}
)
