package value

import (
	"math"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/source"
)

// Part is a stretch of text with the marks that cover it. A hole is text that is not known.
type Part struct {
	Text  string
	Hole  bool
	Marks Marks
}

// NewUnknown returns a value that only a run can tell. marks must have every origin that it might hold.
func NewUnknown(reason Reason, marks Marks) *Value {
	return &Value{Kind: Unknown, Cause: reason.Cause, Text: reason.Words, Marks: marks}
}

// GiveUp returns a value that may be anything made from held, and so keeps all their origins.
func GiveUp(reason Reason, held ...*Value) *Value {
	return NewUnknown(reason, NewList(held...).AllMarks())
}

// NewUndefined returns the value of a name that nothing defines.
func NewUndefined(name string) *Value { return &Value{Kind: Undefined, Text: name} }

// NewInvalid returns the value of an expression that Ansible would fail on. The reason never quotes a value.
func NewInvalid(reason string, marks Marks) *Value {
	return &Value{Kind: Invalid, Text: reason, Marks: marks}
}

// Either returns a value that is one of alternatives, as decided by whatever has the marks decidedBy.
// Where the alternatives are all the same, nothing is left to decide.
func Either(reason Reason, decidedBy Marks, alternatives ...*Value) *Value {
	either := Value{Kind: Unknown, Cause: reason.Cause, Text: reason.Words}
	var surplus []*Value
	for _, alternative := range alternatives {
		for _, one := range alternative.Alternatives() {
			switch i := slices.IndexFunc(either.Items, func(kept *Value) bool { return Interchangeable(kept, one) }); {
			case i >= 0:
				either.Items[i] = either.Items[i].pickedAsWellAs(one)
			case either.absorbs(one):
			case len(either.Items) < source.Alternatives.Max-1:
				either.Items = append(either.Items, one)
			default:
				surplus = append(surplus, either.makeRoomFor(one))
			}
		}
	}
	if len(surplus) > 0 {
		surplus = append(surplus, either.takeOutGathered()...)
	}
	if len(surplus) == 1 {
		either.Items = append(either.Items, surplus[0])
	} else if len(surplus) > 1 {
		either.Items = append(either.Items, fold(surplus))
	}
	if len(either.Items) == 1 && either.Items[0].Kind != Unknown {
		return either.Items[0]
	}
	marks := markSet{marks: slices.Clip(decidedBy.As(Choice))}
	for _, alternative := range alternatives {
		marks.addUnder(alternative)
	}
	either.Marks = marks.marks
	return new(either)
}

// makeRoomFor returns the alternative to give up on. Those that hold an override's text are the last to go.
func (v *Value) makeRoomFor(one *Value) *Value {
	isPlain := func(alternative *Value) bool { return !alternative.HoldsOverride() }
	if isPlain(one) {
		return one
	}
	if i := slices.IndexFunc(v.Items, isPlain); i >= 0 {
		one, v.Items[i] = v.Items[i], one
	}
	return one
}

// fold gives up telling alternatives apart. It keeps the repo's own text that they all start and end with.
func fold(alternatives []*Value) *Value {
	folded := GiveUp(PastCap(source.Alternatives), alternatives...)
	var head, tail string
	shortest := math.MaxInt
	for i, one := range alternatives {
		if one.Kind != String && one.Parts == nil {
			return folded
		}
		parts := one.TextParts()
		if len(parts) == 0 {
			return folded
		}
		first, last := ownText(parts[0]), ownText(parts[len(parts)-1])
		if i == 0 {
			head, tail = first, last
		}
		for !strings.HasPrefix(first, head) {
			head = head[:len(head)-1]
		}
		for !strings.HasSuffix(last, tail) {
			tail = tail[1:]
		}
		if len(parts) == 1 {
			shortest = min(shortest, len(first))
		}
	}
	tail = tail[len(tail)-min(len(tail), shortest-len(head)):]
	if head+tail == "" {
		return folded
	}
	return concatPlain([]*Value{NewString(strings.ToValidUTF8(head, "")), folded, NewString(strings.ToValidUTF8(tail, ""))})
}

func ownText(part Part) string {
	if len(part.Marks.Flowing()) > 0 {
		return ""
	}
	return part.Text
}

// Interchangeable is Same for values that also hold the text of the same origins.
func Interchangeable(a, b *Value) bool {
	return a == b || Same(a, b) && (flowsAlike(a, b) || sameFlowing(a.AllMarks(), b.AllMarks())) && SameInside(a, b)
}

// flowsAlike is the usual way for that to be so, which shows without gathering marks: each part has the same ones.
func flowsAlike(a, b *Value) bool {
	return a == b || sameFlowing(a.Marks, b.Marks) && (a.Kind != List || slices.EqualFunc(a.Items, b.Items, flowsAlike)) &&
		slices.EqualFunc(a.Entries(), b.Entries(), func(x, y Entry) bool { return flowsAlike(x.Key, y.Key) && flowsAlike(x.Value, y.Value) })
}

// SameInside reports whether two values that are the Same also agree on the order of keys, and on what each Unknown in them is made of.
func SameInside(a, b *Value) bool {
	switch {
	case a == b:
		return true
	case a.Kind != Unknown:
	case !sameFlowing(a.Marks, b.Marks), a.Object != b.Object && (a.Object == nil || b.Object == nil || !isSameContent(a.Object, b.Object)):
		return false
	}
	return slices.EqualFunc(a.Items, b.Items, SameInside) &&
		slices.EqualFunc(a.Entries(), b.Entries(), func(x, y Entry) bool { return Same(x.Key, y.Key) && SameInside(x.Value, y.Value) })
}

func isSameContent(a, b Lazy) bool {
	first, _ := a.(*layout)
	second, _ := b.(*layout)
	if first != nil && second != nil && !slices.Equal(first.confined, second.confined) {
		return false
	}
	x, y := a.Whole(), b.Whole()
	return Same(x, y) && flowsAlike(x, y) && SameInside(x, y)
}

// Covers reports whether v may be each thing that other may, and has all its marks.
func (v *Value) Covers(other *Value) bool {
	return !slices.ContainsFunc(other.Alternatives(), func(one *Value) bool {
		return !slices.ContainsFunc(v.Alternatives(), func(own *Value) bool { return Interchangeable(own, one) })
	}) && v.AllMarks().HasAll(other.AllMarks())
}

// Alternatives returns each thing that v may be: those given to Either, or else v itself.
func (v *Value) Alternatives() []*Value {
	if v.Kind == Unknown && len(v.Items) > 0 {
		return v.Items
	}
	return []*Value{v}
}

// Apply calls change on each alternative of v, and keeps what decides among them.
func (v *Value) Apply(change func(*Value) *Value) *Value {
	if v.Kind != Unknown || len(v.Items) == 0 {
		return change(v)
	}
	results := make([]*Value, len(v.Items))
	for i, alternative := range v.Items {
		results[i] = change(alternative)
	}
	return Either(v.Reason(), v.Marks, results...)
}

// Missing returns the gravest part of v that is not known, or nil if v is plain data throughout.
func (v *Value) Missing() *Value {
	if v.Kind <= Date {
		return nil
	}
	var gravest *Value
	v.Walk(func(part *Value) {
		if part.Kind == Object {
			part = part.Forced().Missing()
		}
		if part != nil && !part.Known() && (gravest == nil || part.Kind > gravest.Kind) {
			gravest = part
		}
	})
	return gravest
}

// TextParts returns v as a template would write it, stretch by stretch, with holes for what is not known.
func (v *Value) TextParts() []Part {
	v = v.Forced()
	switch {
	case v.Parts != nil:
		return v.Parts
	case v.Missing() != nil:
		return []Part{{Hole: true, Marks: v.AllMarks()}}
	}
	return []Part{{Text: v.Str(), Marks: v.AllMarks()}}
}

// Concat joins values as text. What is not known leaves a hole, and alternatives multiply while they are few.
func Concat(pieces ...*Value) *Value {
	count := 1
	for i, piece := range pieces {
		if piece.Kind != Unknown || len(piece.Items) == 0 {
			continue
		}
		if count *= len(piece.Items); count > source.Alternatives.Max {
			pieces = slices.Clone(pieces)
			pieces[i] = GiveUp(PastCap(source.Alternatives), piece)
			count /= len(piece.Items)
		}
	}
	if count > 1 {
		pieces = joinPlain(pieces)
	}
	return concatAlternatives(pieces)
}

// joinPlain makes one piece of each run of text without marks, which every alternative would otherwise copy bit by bit.
func joinPlain(pieces []*Value) []*Value {
	var joined []*Value
	for len(pieces) > 0 {
		end := slices.IndexFunc(pieces, func(piece *Value) bool { return piece.Kind != String || len(piece.Marks) > 0 })
		if end < 0 {
			end = len(pieces)
		}
		if end > 1 {
			joined, pieces = append(joined, concatPlain(pieces[:end])), pieces[end:]
		} else {
			joined, pieces = append(joined, pieces[0]), pieces[1:]
		}
	}
	return joined
}

func concatAlternatives(pieces []*Value) *Value {
	for i, piece := range pieces {
		if piece.Kind == Unknown && len(piece.Items) > 0 {
			return piece.Apply(func(alternative *Value) *Value {
				chosen := slices.Clone(pieces)
				chosen[i] = alternative
				return concatAlternatives(chosen)
			})
		}
	}
	return concatPlain(pieces)
}

func concatPlain(pieces []*Value) *Value {
	joined := &Value{Kind: String}
	var text strings.Builder
	var gravest *Value
	var marks markSet
	size := 0
	for _, piece := range pieces {
		if piece.Kind == String {
			size += len(piece.Text)
		}
	}
	text.Grow(size)
	for _, piece := range pieces {
		piece = piece.Forced()
		marks.addUnder(piece)
		if piece.Kind == String {
			text.WriteString(piece.Text)
		} else if missing := piece.Missing(); missing == nil {
			text.WriteString(piece.Str())
		} else if gravest == nil || missing.Kind > gravest.Kind {
			gravest = missing
		}
	}
	joined.Text, joined.Marks = text.String(), marks.marks
	if gravest != nil {
		reason := gravest.Reason()
		joined.Kind, joined.Cause, joined.Text = max(gravest.Kind, Unknown), reason.Cause, reason.Words
	}
	if gravest != nil || len(joined.Marks) > 0 {
		joined.Parts = joinParts(pieces)
	}
	return joined
}

func joinParts(pieces []*Value) []Part {
	count := 0
	for _, piece := range pieces {
		count += max(1, len(piece.Parts))
	}
	parts := make([]Part, 0, count)
	for _, piece := range pieces {
		own := []Part{{Text: piece.Text, Marks: piece.Marks}}
		if piece.Kind != String || piece.Parts != nil {
			own = piece.TextParts()
		}
		for _, part := range own {
			if part.Hole || part.Text != "" || len(part.Marks) > 0 {
				parts = append(parts, part)
			}
		}
	}
	return parts
}
