package value

import (
	"slices"
	"strings"
	"unique"

	"github.com/vargate/vargate/gate/internal/source"
)

// OriginKind says who supplied a value.
type OriginKind uint8

// The suppliers that the gate follows.
const (
	// FromOverride is one scalar, key or container of an extra var.
	FromOverride OriginKind = iota
	// FromFact is a fact that a host reports.
	FromFact
	// FromResult is the registered output of a task on a host.
	FromResult
	// FromSecret is a secret that the repo holds or looks up.
	FromSecret
	// FromUnvetted is a template of an override that could read anything. What it gives is hidden like a secret.
	FromUnvetted
	// FromSetOrder is the order of a Python set. It only ever chooses.
	FromSetOrder
)

// Origin is the start of a flow. Origins are compared by address.
type Origin struct {
	Kind OriginKind
	// Name is the variable, or the fact with its ansible_ prefix.
	Name string
	// Path leads from the variable to this part of it, as in "[0].passwd".
	Path string
	// Scalar is the text that an override supplies here. It is nil for a list, a map or a sealed value.
	Scalar *Value
	// Secret hides every value that this origin's text flows into. It may be set after the flow is traced.
	Secret bool
	// Vaulted says that the repo keeps the secret encrypted.
	Vaulted bool
	// Ciphertext is that of a vault value which stays shut. It still shows whether the secret has changed.
	Ciphertext string
	// NamedBy are the marks of the name that a secret is fetched by.
	NamedBy Marks
	// Local says that the fact is the control node's own.
	Local bool
	Pos   source.Pos
}

func (o *Origin) isContainerAt(pos source.Pos) bool {
	return o.Kind == FromOverride && o.Scalar == nil && o.Pos == pos && pos != source.Pos{}
}

// Via says how an origin shaped a value.
type Via uint8

// The ways that an origin shapes a value.
const (
	// Text: the origin's own text is in the value, perhaps transformed.
	Text Via = iota
	// Quoted: text that is not known, passed through the quote filter.
	Quoted
	// Inert: text that is not known, passed through a filter whose result has no shell syntax, such as int or hash.
	Inert
	// Choice: the origin only chose among other values.
	Choice
)

// Mark ties a value to one origin.
type Mark struct {
	Origin *Origin
	Via    Via
	// Found is set on a Choice where the override's text was a key of a map that the repo wrote.
	Found bool
	// Switch is set on a Choice where the override's text was converted to a boolean or compared with one, as any word can be.
	Switch bool
	// Tested is set on a Choice where the override was only asked whether it is empty or zero, or for a key that it lacks.
	Tested bool
	// Unsettled is set on a Choice where an override went into an operation that was not worked out, and says why it was not.
	// Two such results look alike, whatever the override does to them.
	Unsettled Cause
	// seen is set once an override's text has gained punctuation, as by b64decode, and by Sightings.
	seen unique.Handle[sighting]
}

// Marks is a small immutable set.
type Marks []Mark

// MarkOf returns the marks of text that comes straight from origin.
func MarkOf(origin *Origin) Marks { return Marks{{Origin: origin}} }

// Where returns the marks that keep accepts.
func (m Marks) Where(keep func(Mark) bool) Marks {
	first := slices.IndexFunc(m, func(mark Mark) bool { return !keep(mark) })
	if first < 0 {
		return slices.Clip(m)
	}
	var kept Marks
	if first > 0 {
		kept = m[:first:first]
	}
	for _, mark := range m[first+1:] {
		if keep(mark) {
			kept = append(kept, mark)
		}
	}
	return kept
}

// Flowing returns the marks whose origin's text is in the value.
func (m Marks) Flowing() Marks { return m.Where(func(mark Mark) bool { return mark.Via != Choice }) }

// OnlyChose reports whether none of the marks has the text of another's origin.
func (m Marks) OnlyChose(other Mark) bool {
	return !slices.ContainsFunc(m, func(mark Mark) bool { return mark.Origin == other.Origin && mark.Via != Choice })
}

// From returns the marks of one kind of origin.
func (m Marks) From(kind OriginKind) Marks {
	return m.Where(func(mark Mark) bool { return mark.Origin.Kind == kind })
}

// Secret reports whether a secret's text is in the value.
func (m Marks) Secret() bool {
	return slices.ContainsFunc(m, func(mark Mark) bool { return mark.Origin.Secret && mark.Via != Choice })
}

// Secrets returns the marks of the secrets whose text is in the value, without what is only hidden like one.
func (m Marks) Secrets() Marks {
	return m.Where(func(mark Mark) bool {
		return mark.Origin.Secret && mark.Via != Choice && mark.Origin.Kind != FromUnvetted
	})
}

// Ciphertext joins that of each origin.
func (m Marks) Ciphertext() (text string) {
	for _, mark := range m {
		if mark.Via != Choice {
			text += mark.Origin.Ciphertext
		}
	}
	return text
}

// With returns v with more marks. Text reaches every key and element of a list or map; a choice stays on top.
func (v *Value) With(marks Marks) *Value {
	if len(marks) == 0 {
		return v
	}
	marked := *v
	flowing := marks.Flowing()
	if v.Kind == List || v.Kind == Map {
		marked.Marks = v.Marks.Union(marks.As(Choice))
	} else {
		marked.Marks = v.Marks.Union(marks)
	}
	if len(flowing) == 0 {
		return &marked
	}
	if v.HasLayout() && slices.ContainsFunc(flowing, isOverrideText) {
		marked.Object = nil
	}
	marked.Items, marked.Parts = slices.Clone(v.Items), slices.Clone(v.Parts)
	for i, item := range v.Items {
		marked.Items[i] = item.With(flowing)
	}
	for i, part := range v.Parts {
		marked.Parts[i].Marks = part.Marks.Union(flowing)
	}
	if v.Kind == Map {
		marked.Map = v.Map.Clone()
		for i, entry := range v.Map.Entries() {
			marked.Map.entries[i] = Entry{entry.Key.With(flowing), entry.Value.With(flowing)}
		}
	}
	return &marked
}

// Respelt returns v with each override's marks brought up to date with the text that they cover. A filter's result goes
// through it, so that whatever gives up on that text later still knows what it held.
func (v *Value) Respelt() *Value {
	return v.Rewrite(func(leaf *Value) *Value {
		if leaf.Kind != String || !slices.ContainsFunc(leaf.Marks, func(mark Mark) bool { return mark.Via == Text && mark.Origin.Scalar != nil }) {
			return leaf
		}
		respelt, parts := *leaf, slices.Clone(leaf.TextParts())
		for i, part := range parts {
			var marks markSet
			for _, mark := range part.Marks {
				marks.add(mark.Became(part.Text))
			}
			parts[i].Marks, respelt.Marks = marks.marks, respelt.Marks.Union(marks.marks)
		}
		if len(respelt.Marks) == len(leaf.Marks) {
			return leaf
		}
		if leaf.Parts != nil {
			respelt.Parts = parts
		} else {
			respelt.Marks = parts[0].Marks
		}
		return &respelt
	})
}

// Supplied is what overrides may put in a hole that has the marks, given that what the gate cannot run passes text through.
// A number stands for text that has been made harmless.
func (m Marks) Supplied() string {
	var text strings.Builder
	found := false
	for _, mark := range m {
		if spelling, known := mark.Spelling(); known && mark.Via == Text && !mark.IsSighting() {
			found = true
			text.WriteString(spelling)
		}
	}
	if !found {
		return "0"
	}
	return text.String()
}

// Overrides returns the marks of the overrides whose text is in the value.
func (m Marks) Overrides() Marks { return m.Where(isOverrideText) }

func isOverrideText(mark Mark) bool { return mark.Origin.Kind == FromOverride && mark.Via != Choice }

// HoldsOverride reports whether the text of an override is in v, or in anything under it.
func (v *Value) HoldsOverride() bool { return v.HasMark(isOverrideText) }

// HasMark reports whether any of AllMarks is such a one, without gathering them.
func (v *Value) HasMark(isSuch func(Mark) bool) bool {
	v = v.Forced()
	return slices.ContainsFunc(v.Marks, isSuch) || v.Kind == List && slices.ContainsFunc(v.Items, func(item *Value) bool { return item.HasMark(isSuch) }) ||
		slices.ContainsFunc(v.Entries(), func(entry Entry) bool { return entry.Key.HasMark(isSuch) || entry.Value.HasMark(isSuch) })
}

// Names returns the name of each origin once, in order.
func (m Marks) Names() []string {
	var names []string
	for _, mark := range m {
		if !slices.Contains(names, mark.Origin.Name) {
			names = append(names, mark.Origin.Name)
		}
	}
	return names
}

// AsSupplied adds each mark as it was before any filter, for text that a program may have made its own again.
func (m Marks) AsSupplied() Marks {
	for _, mark := range m {
		m = m.Union(Marks{{Origin: mark.Origin, Via: mark.Via}})
	}
	return m
}
