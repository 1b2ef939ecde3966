package builtin

import (
	"math"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// Args are the evaluated arguments of a call.
type Args struct {
	Positional []*Value
	Named      *value.Mapping
}

// All returns the arguments' values.
func (a Args) All() []*Value {
	all := slices.Clip(a.Positional)
	for _, entry := range a.Named.Entries() {
		all = append(all, entry.Value)
	}
	return all
}

// mode says what a routine needs to know before it runs, and who marks its result.
type mode uint8

const (
	// transforms needs plain data. Every mark of the input, and of the arguments that are text, covers its result.
	transforms mode = iota
	// judges needs plain data. Every mark becomes a choice.
	judges
	// cuts needs plain data, and marks its result itself.
	cuts
	// outlines is cuts, but also takes text with holes.
	outlines
	// arranges needs to know only the outside of its input and arguments, and leaves each element its own marks.
	arranges
	// arrangesCheaply is arranges at a cost that does not depend on the input's size.
	arrangesCheaply
	// handles takes anything, an Object too, and does all of the marking.
	handles
)

// routine is a filter, test, method or function.
type routine struct {
	mode mode
	// params are the names. A leading ? marks one whose text never reaches the result; * and ** take the rest.
	params  []string
	through passage
	// kept, if set, gives a value that has an override's text under the same keys as the result does.
	kept func(*call) *Value
	run  func(*call) *Value
}

func define(mode mode, params string, run func(*call) *Value) *routine {
	through := edited
	if mode == judges {
		through = decided
	}
	return &routine{mode: mode, params: strings.Fields(params), through: through, run: run}
}

// passing sets what the routine does to the marks of an input that is not known.
func (t *routine) passing(through passage) *routine {
	t.through = through
	return t
}

// keeping sets kept.
func (t *routine) keeping(kept func(*call) *Value) *routine {
	t.kept = kept
	return t
}

// sameElements is kept for a routine whose result has only elements of its input.
func sameElements(c *call) *Value { return c.in }

func (t *routine) index(name string) int {
	return slices.IndexFunc(t.params, func(param string) bool { return strings.TrimPrefix(param, "?") == name })
}

// call is a routine at work.
type call struct {
	*Run
	routine *routine
	// kind and name are for reasons, as in "the filter join".
	kind, name string
	in         *Value
	// bound is parallel to the routine's params, with nil for those left out.
	bound []*Value
	rest  []*Value
	named *value.Mapping
}

// abandoned carries the result of a call that stops early.
type abandoned struct {
	kind   value.Kind
	reason value.Reason
	cause  *Value
	// decodes says that text which was quoted or inert may be so no more.
	decodes bool
}

func (c *call) title() string { return "the " + c.kind + " " + c.name }

// fail stops a call that Ansible would fail on.
func (c *call) fail(why string) {
	panic(abandoned{kind: value.Invalid, reason: value.Fails.Because(c.title() + " " + why)})
}

// giveUp stops a call that Ansible could answer, and the gate cannot.
func (c *call) giveUp() {
	panic(abandoned{kind: value.Unknown, reason: value.NotModelled.Because(c.title())})
}

// known returns v as plain data, or stops the call.
func (c *call) known(v *Value) *Value {
	v = c.Force(v)
	if missing := v.Missing(); missing != nil {
		panic(abandoned{cause: missing})
	}
	return v
}

// outside returns v if its kind is known, or stops the call.
func (c *call) outside(v *Value) *Value {
	if v = v.Forced(); !v.Known() {
		panic(abandoned{cause: v})
	}
	return v
}

// Opaque is the result of something that the gate cannot run: any text may pass through it.
func (r *Run) Opaque(reason value.Reason, operands ...*Value) *Value {
	marks := decoded(r.Marks(operands...))
	for _, operand := range operands {
		marks = r.Union(marks, operand.Sightings())
	}
	if cause := gravest(operands...); cause != nil && Failed(cause) {
		return like(cause, marks)
	}
	return value.NewUnknown(reason, r.Union(marks, value.UnsettledBy(reason.Cause, operands...)))
}

func (r *Run) invoke(t *routine, kind, name string, input *Value, args Args) *Value {
	r.Step(2)
	operands := append(append(make([]*Value, 0, 1+len(args.Positional)+args.Named.Len()), input), args.All()...)
	if t == nil {
		return r.Opaque(value.NotModelled.Because("the "+kind+" "+name), operands...)
	}
	return r.each(operands, func(chosen []*Value) *Value {
		c := &call{Run: r, routine: t, kind: kind, name: name, in: chosen[0]}
		if !c.bind(args, chosen[1:]) {
			return r.Opaque(value.NotModelled.Because(c.title()+" with these arguments"), chosen...)
		}
		return c.attempt()
	})
}

func (c *call) bind(args Args, values []*Value) bool {
	params := c.routine.params
	c.bound = make([]*Value, len(params))
	slots := slices.IndexFunc(params, func(param string) bool { return param[0] == '*' })
	if slots < 0 {
		slots = len(params)
	}
	given := len(args.Positional)
	if taken := copy(c.bound[:slots], values[:given]); taken < given {
		c.rest = slices.Clone(values[taken:given])
	}
	for i, entry := range args.Named.Entries() {
		if slot := c.routine.index(entry.Key.Text); slot >= 0 && c.bound[slot] == nil && params[slot][0] != '*' {
			c.bound[slot] = values[given+i]
			continue
		}
		if c.named == nil {
			c.named = value.NewMapping(args.Named.Len())
		}
		c.named.Set(entry.Key, values[given+i])
	}
	return (len(c.rest) == 0 || slices.Contains(params, "*")) && (c.named == nil || slices.Contains(params, "**"))
}

func (c *call) attempt() (result *Value) {
	depth := c.depth
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case abandoned:
			c.depth = depth
			result = c.abandon(thrown)
		default:
			panic(thrown)
		}
	}()
	c.prepare()
	return c.finish(c.routine.run(c))
}

// prepare stops the call unless as much is known as the routine needs.
func (c *call) prepare() {
	mode, need := c.routine.mode, c.known
	if mode == handles {
		return
	}
	if mode >= arranges {
		need = c.outside
	}
	if mode == arranges {
		c.Weigh(c.in)
	}
	if mode < arranges && c.kind == "filter" && isCollection(c.in) && holdsUndefined(c.Force(c.in)) && c.olderTemplating() {
		// Before 2.19 most of these filters write such an element out, and go on.
		c.giveUp()
	}
	if mode != outlines || c.in.Parts == nil {
		c.in = need(c.in)
	}
	for _, operands := range [][]*Value{c.bound, c.rest} {
		for i, operand := range operands {
			if operand != nil {
				c.Weigh(operand)
				operands[i] = need(operand)
			}
		}
	}
	if c.named != nil && mode < arranges {
		c.named = need(value.NewMap(c.named)).Map
	}
}

func holdsUndefined(v *Value) bool {
	return v.Any(func(part *Value) bool { return part.Kind == value.Undefined })
}

func (c *call) finish(result *Value) *Value {
	mode := c.routine.mode
	if mode == handles {
		return result
	}
	if mode != arrangesCheaply {
		c.Weigh(result)
	}
	switch mode {
	case transforms:
		return c.Mark(result, c.Union(c.in.AllMarks(), c.argumentMarks())).Respelt()
	case judges:
		return c.Chosen(result, c.Union(c.in.AllMarks(), c.argumentMarks()))
	case cuts, outlines:
		return c.shapedBy(result, c.Union(c.in.AllMarks(), c.argumentMarks())).Respelt()
	default:
		marks := c.in.Marks
		for _, operand := range slices.Concat(c.bound, c.rest) {
			if operand != nil {
				marks = c.Union(marks, operand.Marks)
			}
		}
		return c.shapedBy(result, marks)
	}
}

func (c *call) argumentMarks() (marks value.Marks) {
	for i, operand := range c.bound {
		switch {
		case operand == nil:
		case c.routine.params[i][0] == '?':
			marks = c.Union(marks, decided(c.Marks(operand)))
		default:
			marks = c.Union(marks, c.Marks(operand))
		}
	}
	if len(c.rest) > 0 || c.named != nil {
		marks = c.Union(marks, c.Marks(value.NewList(c.rest...), value.NewMap(c.named)))
	}
	return marks
}

func (c *call) abandon(why abandoned) *Value {
	arguments := edited(c.argumentMarks())
	if c.routine.mode == judges {
		arguments = decided(arguments)
	}
	marks := c.Marks(c.in)
	if c.routine.kept == nil {
		marks = c.Union(marks, c.in.Sightings())
	}
	marks = c.Union(c.routine.through(marks), arguments)
	if why.decodes {
		marks = decoded(marks)
	}
	result := &Value{Kind: why.kind, Cause: why.reason.Cause, Text: why.reason.Words, Marks: marks}
	operands := slices.Concat([]*Value{why.cause, c.in}, c.bound, c.rest)
	if why.cause != nil {
		result = like(gravest(operands...), marks)
	}
	if !Failed(result) {
		result.Marks = c.Union(marks, value.UnsettledBy(result.Cause, operands[1:]...))
		result.Marks = c.Union(result.Marks, value.UnsettledWithin(operands[1:]...).Where(marks.OnlyChose))
	}
	if why.cause != nil && c.routine.kept != nil && len(arguments.Overrides()) == 0 {
		return result.MadeOf(c.Force(c.routine.kept(c)))
	}
	return result
}

// arg returns a parameter's value, or nil if it was left out.
func (c *call) arg(name string) *Value { return c.bound[c.routine.index(name)] }

// given is arg, but none counts as left out.
func (c *call) given(name string) *Value {
	if v := c.arg(name); v != nil && v.Kind != value.Null {
		return v
	}
	return nil
}

func (c *call) required(name string) *Value {
	if c.arg(name) == nil {
		c.fail("needs the argument " + name)
	}
	return c.arg(name)
}

func (c *call) flag(name string, fallback bool) bool {
	if c.arg(name) == nil {
		return fallback
	}
	return c.outside(c.arg(name)).Truthy()
}

func (c *call) intArg(name string, fallback int) int {
	if c.given(name) == nil {
		return fallback
	}
	return c.integer(c.arg(name))
}

// textArg returns a parameter that must be a string, with its marks.
func (c *call) textArg(name, fallback string) *Value {
	if c.given(name) == nil {
		return value.NewString(fallback)
	}
	return c.ofKind(c.arg(name), value.String)
}

func (c *call) ofKind(v *Value, kind value.Kind) *Value {
	if v = c.outside(v); v.Kind != kind {
		c.fail("needs a " + kind.String() + ", and got a value of type " + v.Kind.String())
	}
	return v
}

// integer returns a count or a position. One that is vast is cut down to one that passes every limit.
func (c *call) integer(v *Value) int {
	if v = c.outside(v); v.Kind != value.Int && v.Kind != value.Bool {
		c.fail("needs an integer, and got a value of type " + v.Kind.String())
	}
	if v.Big != nil {
		return v.Big.Sign() * math.MaxInt32
	}
	return int(max(min(smallInt(v), math.MaxInt32), -math.MaxInt32))
}

// text is the input as a string, whatever its type.
func (c *call) text() *Value { return c.Str(c.in) }

// self is the input, which must be a string.
func (c *call) self() *Value { return c.ofKind(c.in, value.String) }

func (c *call) items(v *Value) []*Value {
	items, ok := c.Items(c.outside(v))
	if !ok {
		c.fail("needs a sequence, and got a value of type " + v.Kind.String())
	}
	return items
}

func (r *Run) tuple(items ...*Value) *Value {
	r.allocate(1)
	r.tick(len(items))
	return &Value{Kind: value.List, Tuple: true, Items: items}
}
