package value

import (
	"maps"
	"math"
	"slices"
	"strconv"
)

// Entry is one key of a Mapping with its value.
type Entry struct{ Key, Value *Value }

// Mapping keeps its keys in the order of their first mention, and compares them as Python does.
// A nil Mapping reads as empty.
type Mapping struct {
	entries []Entry
	// index is built only once a scan would cost more than it does.
	index map[string]int
	// seen has the keyBit of each key, so that most searches for another end without a look at any.
	seen uint64
}

const scanLimit = 8

// NewMapping returns an empty mapping with room for size entries.
func NewMapping(size int) *Mapping { return &Mapping{entries: make([]Entry, 0, size)} }

// Len counts the entries.
func (m *Mapping) Len() int { return len(m.Entries()) }

// Entries returns the entries in order. The caller must not change them.
func (m *Mapping) Entries() []Entry {
	if m == nil {
		return nil
	}
	return m.entries
}

// Get returns the value under a string key, or nil.
func (m *Mapping) Get(key string) *Value { return m.Entry(key).Value }

// Entry returns the entry under a string key, or the zero Entry.
func (m *Mapping) Entry(key string) Entry {
	if i := m.find(key); i >= 0 {
		return m.entries[i]
	}
	return Entry{}
}

// Lookup returns the value under a key of any type, or nil.
func (m *Mapping) Lookup(key *Value) *Value {
	if (key.Kind == List || key.Kind == Map) && !slices.ContainsFunc(m.Entries(), func(entry Entry) bool { return entry.Key.Kind == key.Kind }) {
		return nil
	}
	return m.Get(identity(key))
}

// KeyLike returns the mapping's own key that equals key, or nil.
func (m *Mapping) KeyLike(key *Value) *Value { return m.Entry(identity(key)).Key }

// Set adds an entry or replaces its value. An equal key of another type keeps its first spelling.
func (m *Mapping) Set(key, value *Value) {
	id := identity(key)
	if i := m.find(id); i >= 0 {
		if key.Kind != String {
			key = m.entries[i].Key
		}
		m.entries[i] = Entry{key, value}
		return
	}
	m.entries, m.seen = append(m.entries, Entry{key, value}), m.seen|keyBit(id)
	if m.index != nil {
		m.index[id] = len(m.entries) - 1
	} else if len(m.entries) > scanLimit {
		m.index = make(map[string]int, cap(m.entries))
		for i, entry := range m.entries {
			m.index[identity(entry.Key)] = i
		}
	}
}

// Put is Set for a string key.
func (m *Mapping) Put(key string, value *Value) { m.Set(NewString(key), value) }

// Clone returns a copy that may be changed.
func (m *Mapping) Clone() *Mapping {
	if m == nil {
		return &Mapping{}
	}
	return &Mapping{entries: slices.Clone(m.entries), index: maps.Clone(m.index), seen: m.seen}
}

func keyBit(id string) uint64 {
	if id == "" {
		return 1
	}
	return 1 << ((uint(len(id))*7 + uint(id[0])*3 + uint(id[len(id)-1])) % 64)
}

func (m *Mapping) find(id string) int {
	if m == nil || m.seen&keyBit(id) == 0 {
		return -1
	}
	if m.index == nil {
		for i, entry := range m.entries {
			if key := entry.Key; key.Kind == String && key.Text == id || key.Kind != String && identity(key) == id {
				return i
			}
		}
		return -1
	}
	if i, ok := m.index[id]; ok {
		return i
	}
	return -1
}

// identity is equal for equal keys. A string is its own; the rest start with a byte that UTF-8 never holds.
func identity(key *Value) string {
	switch {
	case key.Kind == String:
		return key.Text
	case key.Kind == Bool && key.Bool:
		return "\xff1"
	case key.Kind == Bool:
		return "\xff0"
	case key.Kind == Float && key.Float == math.Trunc(key.Float):
		return "\xff" + strconv.FormatFloat(key.Float, 'f', 0, 64)
	}
	return "\xff" + key.Repr()
}

// Merge combines two values as hash_behaviour=merge does: maps at every depth, and anything else replaced.
func Merge(lower, upper *Value) *Value {
	if lower == nil || lower.Kind != Map || upper.Kind != Map {
		return upper
	}
	merged := *upper
	merged.Map = lower.Map.Clone()
	merged.Marks = lower.Marks.Union(upper.Marks)
	for _, entry := range upper.Map.Entries() {
		merged.Map.Set(entry.Key, Merge(lower.Map.Lookup(entry.Key), entry.Value))
	}
	return &merged
}

// Same reports whether two values have the same type and content, whatever their marks.
// Values that are not known are the same if what is known of them is.
func Same(a, b *Value) bool {
	if a == b {
		return true
	}
	if a.Kind != b.Kind {
		return false
	}
	switch a.Kind {
	case List:
		return slices.EqualFunc(a.Items, b.Items, Same)
	case Map:
		return a.Map.Len() == b.Map.Len() && !slices.ContainsFunc(a.Map.Entries(), func(entry Entry) bool {
			other := b.Map.Lookup(entry.Key)
			return other == nil || !Same(entry.Value, other)
		})
	case Object:
		return false
	case String:
		return a.Text == b.Text
	case Unknown, Undefined, Invalid:
		return a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, Same) &&
			slices.EqualFunc(a.Parts, b.Parts, func(p, q Part) bool { return p.Text == q.Text && p.Hole == q.Hole })
	default:
		return a.Str() == b.Str()
	}
}
