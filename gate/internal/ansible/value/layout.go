package value

import "slices"

// layout rides on an Unknown that was made from maps, or from lists of maps, and says under which keys an override's text is.
// Without it, every entry of `settings | combine(unknown)` would hold the text of every override in settings.
// Lists count for nothing in it: an element of the Unknown has the same layout.
type layout struct {
	// entries has an Unknown for each key with such text under it.
	entries *Mapping
	// confined are the marks of the text that is nowhere else.
	confined Marks
}

func (l *layout) Get(key *Value) *Value { return l.entries.Lookup(key) }
func (l *layout) Whole() *Value         { return NewMap(l.entries) }

// layoutDepth is how many levels of keys are told apart.
const layoutDepth = 4

func (v *Value) layout() *layout {
	found, _ := v.Object.(*layout)
	return found
}

// HasLayout reports whether v is an Unknown in which some override's text is under certain keys only.
func (v *Value) HasLayout() bool { return v.layout() != nil }

// MadeOf returns an Unknown that has its override text from parts, where each stretch has stayed under the keys that it had there.
func (v *Value) MadeOf(parts ...*Value) *Value {
	if v.Kind != Unknown || len(v.Items) > 0 || !v.HoldsOverride() || !v.Marks.HasAll(NewList(parts...).AllMarks().Overrides()) {
		return v
	}
	return v.laidOut(parts, nil, layoutDepth)
}

func (v *Value) laidOut(parts []*Value, loose Marks, depth int) *Value {
	found := sorter{byKey: NewMapping(0)}
	found.loose.addAll(loose)
	for _, part := range parts {
		found.add(part)
	}
	loose = found.loose.marks
	confined := NewMap(found.byKey).AllMarks().Overrides().Where(func(mark Mark) bool { return !slices.Contains(loose, mark) })
	if len(confined) == 0 || depth == 0 {
		return v
	}
	entries := NewMapping(found.byKey.Len())
	for _, entry := range found.byKey.Entries() {
		entries.Set(entry.Key, NewUnknown(v.Reason(), entry.Value.AllMarks().Overrides()).laidOut(entry.Value.Items, loose, depth-1))
	}
	laid := *v
	laid.Object = &layout{entries, confined}
	return &laid
}

// sorter tells the override text that is under a key from the rest.
type sorter struct {
	// byKey has a list of what was found under each key.
	byKey *Mapping
	loose markSet
}

func (s *sorter) add(v *Value) {
	switch known := v.layout(); {
	case known != nil:
		s.loose.addAll(v.Marks.Overrides().Where(func(mark Mark) bool { return !slices.Contains(known.confined, mark) }))
		s.addEntries(known.entries)
	case v.Kind == Map:
		s.loose.addAll(v.Marks.Overrides())
		s.addEntries(v.Map)
	case v.Kind == List:
		s.loose.addAll(v.Marks.Overrides())
		fallthrough
	case v.Kind == Unknown && len(v.Items) > 0:
		for _, item := range v.Items {
			s.add(item)
		}
	default:
		s.loose.addAll(v.AllMarks().Overrides())
	}
}

func (s *sorter) addEntries(entries *Mapping) {
	for _, entry := range entries.Entries() {
		switch s.loose.addAll(entry.Key.AllMarks().Overrides()); {
		case !entry.Value.HoldsOverride():
		case entry.Key.Kind != String:
			// A number may as well be a place in a list.
			s.loose.addAll(entry.Value.AllMarks().Overrides())
		case s.byKey.Get(entry.Key.Text) == nil:
			s.byKey.Put(entry.Key.Text, NewList(entry.Value))
		default:
			held := s.byKey.Get(entry.Key.Text)
			held.Items = append(held.Items, entry.Value)
		}
	}
}

// Under is what an Unknown with a layout may have under a key. An override whose text is elsewhere only counts as a choice there.
func (v *Value) Under(key string) *Value {
	known := v.layout()
	entry := NewUnknown(v.Reason(), nil)
	if held := known.entries.Get(key); held != nil {
		entry.Marks, entry.Object = held.Marks, held.Object
	}
	elsewhere := func(mark Mark) bool {
		return slices.Contains(known.confined, mark) && !slices.Contains(entry.Marks, mark)
	}
	entry.Marks = v.Marks.Where(func(mark Mark) bool { return !elsewhere(mark) }).Union(v.Marks.Where(elsewhere).As(Choice))
	return entry
}

// AllUnder returns an Unknown in which the value of each entry of v is under one key instead, as dict2items has it.
func (v *Value) AllUnder(key string) *Value {
	known, moved := v.layout(), NewUnknown(v.Reason(), v.Marks)
	if known == nil {
		return GiveUp(v.Reason(), v)
	}
	values, holder := NewList(), NewMapping(1)
	for _, entry := range known.entries.Entries() {
		values.Items = append(values.Items, entry.Value)
	}
	holder.Put(key, values)
	return moved.laidOut([]*Value{NewMap(holder)}, v.Marks.Where(func(mark Mark) bool { return !slices.Contains(known.confined, mark) }), layoutDepth)
}
