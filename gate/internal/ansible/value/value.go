// Package value holds Ansible's data: what it is, where it was written, and what it came from.
package value

import (
	"math/big"

	"github.com/vargate/vargate/gate/internal/source"
)

// Kind is the type of a Value.
type Kind uint8

// The kinds. The last three are the absence of a plain answer; see Known.
const (
	Null Kind = iota
	Bool
	Int
	Float
	String
	// Date is a YAML date or timestamp. Text holds its ISO form.
	Date
	List
	Map
	// Encrypted is a vault value that has not been opened. Text holds the vault text.
	Encrypted
	// Object is a mapping whose entries are worked out on demand, such as hostvars.
	Object
	// Unknown is something that only a run can tell.
	Unknown
	// Undefined needs a name that nothing defines.
	Undefined
	// Invalid is an expression that Ansible would fail on.
	Invalid
)

var kindNames = [...]string{
	"null", "boolean", "integer", "float", "string", "date", "list", "map",
	"encrypted", "map", "unknown", "undefined", "invalid",
}

func (k Kind) String() string { return kindNames[k] }

// Value is immutable once it is shared. Printing or encoding one never shows a secret.
type Value struct {
	Kind Kind
	// Cause is set on an Unknown; see Reason.
	Cause Cause
	// Unsafe marks a string that Ansible never templates.
	Unsafe bool
	// Verbatim marks a string that Ansible before 2.19 never reads as a Python literal.
	Verbatim bool
	// Tuple marks a list that Python would print in round brackets.
	Tuple bool
	// Unordered marks a list whose elements are sure, and their order not; see InAnyOrder.
	Unordered bool
	Bool      bool
	Int       int64
	// Big holds an integer that does not fit in Int.
	Big   *big.Int
	Float float64
	// Text is a string's content, a number's spelling in its file, or the words of the reason that a value is not known.
	Text string
	// Items are a list's elements, or the alternatives of an Unknown.
	Items  []*Value
	Map    *Mapping
	Object Lazy
	// Marks covers the whole of a scalar or of a value that is not known. On a list or map it holds only
	// what applies to every element; see AllMarks.
	Marks Marks
	// Parts, where set, says which stretch of text has which marks, and outlines text that is not known.
	Parts []Part
	Pos   source.Pos
}

// Lazy is the behaviour of an Object.
type Lazy interface {
	// Get returns one entry, or an Undefined.
	Get(key *Value) *Value
	// Whole returns the object as a Map or an Unknown.
	Whole() *Value
}

// NewNull returns null.
func NewNull() *Value { return &Value{} }

// NewBool returns a boolean.
func NewBool(b bool) *Value { return &Value{Kind: Bool, Bool: b} }

// NewInt returns an integer.
func NewInt(n int64) *Value { return &Value{Kind: Int, Int: n} }

// NewBigInt returns an integer of any size.
func NewBigInt(n *big.Int) *Value {
	if n.IsInt64() {
		return NewInt(n.Int64())
	}
	return &Value{Kind: Int, Big: n}
}

// NewFloat returns a float.
func NewFloat(f float64) *Value { return &Value{Kind: Float, Float: f} }

// NewString returns a string.
func NewString(text string) *Value { return &Value{Kind: String, Text: text} }

// NewList returns a list that keeps items.
func NewList(items ...*Value) *Value { return &Value{Kind: List, Items: items} }

// NewStrings returns a list of strings.
func NewStrings(texts []string) *Value {
	items := make([]*Value, len(texts))
	for i, text := range texts {
		items[i] = NewString(text)
	}
	return NewList(items...)
}

// NewMap returns a map that keeps mapping.
func NewMap(mapping *Mapping) *Value { return &Value{Kind: Map, Map: mapping} }

// NewObject returns a mapping that is worked out on demand.
func NewObject(object Lazy) *Value { return &Value{Kind: Object, Object: object} }

// Known reports whether the value itself is plain data. A list or map may still hold one that is not; see Missing.
func (v *Value) Known() bool { return v.Kind < Encrypted }

// Forced returns an Object as plain data, and anything else as it is.
func (v *Value) Forced() *Value {
	if v.Kind != Object {
		return v
	}
	return v.Object.Whole().With(v.Marks)
}

// At returns a copy placed at pos.
func (v *Value) At(pos source.Pos) *Value {
	placed := *v
	placed.Pos = pos
	return &placed
}

// Get returns a map's entry under a string key. It is nil if there is none, or if v is nil or no map.
func (v *Value) Get(key string) *Value {
	if v == nil || v.Kind != Map {
		return nil
	}
	return v.Map.Get(key)
}

// Entries returns a map's entries in order, and none if v is nil or no map.
func (v *Value) Entries() []Entry {
	if v == nil || v.Kind != Map {
		return nil
	}
	return v.Map.Entries()
}

// Truthy is Python's truth of a known value.
func (v *Value) Truthy() bool {
	switch v.Kind {
	case Null:
		return false
	case Bool:
		return v.Bool
	case Int:
		return v.Int != 0 || v.Big != nil
	case Float:
		return v.Float != 0
	case String:
		return v.Text != ""
	case List:
		return len(v.Items) > 0
	case Map:
		return v.Map.Len() > 0
	default:
		return true
	}
}

// Walk calls visit on v and on every key and element under it.
func (v *Value) Walk(visit func(*Value)) {
	visit(v)
	switch v.Kind {
	case List:
		for _, item := range v.Items {
			item.Walk(visit)
		}
	case Map:
		for _, entry := range v.Map.Entries() {
			entry.Key.Walk(visit)
			entry.Value.Walk(visit)
		}
	default:
	}
}

// Rewrite returns v with each scalar element replaced by change's result. Keys stay, and so does
// every list or map in which nothing changed.
func (v *Value) Rewrite(change func(*Value) *Value) *Value {
	switch v.Kind {
	case List:
		var items []*Value
		for i, item := range v.Items {
			if changed := item.Rewrite(change); changed != item {
				if items == nil {
					items = append(items, v.Items...)
				}
				items[i] = changed
			}
		}
		if items == nil {
			return v
		}
		list := *v
		list.Items = items
		return &list
	case Map:
		var mapping *Mapping
		for i, entry := range v.Map.Entries() {
			if changed := entry.Value.Rewrite(change); changed != entry.Value {
				if mapping == nil {
					mapping = v.Map.Clone()
				}
				mapping.entries[i].Value = changed
			}
		}
		if mapping == nil {
			return v
		}
		table := *v
		table.Map = mapping
		return &table
	default:
		return change(v)
	}
}

// Any reports whether v, or a key or element under it, passes the test.
func (v *Value) Any(test func(*Value) bool) (found bool) {
	v.Walk(func(part *Value) { found = found || test(part) })
	return found
}
