package value

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"unique"
)

// markSet gathers marks in the order in which it first meets them.
type markSet struct {
	marks Marks
	// slots is a hash table of places in marks, counted from 1. It is built only once a scan would cost more than it does.
	// With a file of overrides, sets of hundreds are joined all the time, and a map for each costs several times as much.
	slots []int32
	// scanned counts the marks that were looked at to find others.
	scanned int
}

var markSeed = maphash.MakeSeed()

// add returns the place of the mark in the set.
func (s *markSet) add(mark Mark) int {
	const scansForEachMark, fewMarks = 6, 48
	if s.scanned <= scansForEachMark*max(len(s.marks), fewMarks) && s.slots == nil {
		s.scanned += len(s.marks)
		if at := slices.Index(s.marks, mark); at >= 0 {
			return at
		}
		s.marks = append(s.marks, mark)
		return len(s.marks) - 1
	}
	if len(s.slots) <= 2*len(s.marks) {
		s.slots = make([]int32, 4<<bits.Len(uint(len(s.marks))))
		for i, known := range s.marks {
			*s.slot(known) = int32(i + 1)
		}
	}
	slot := s.slot(mark)
	if *slot == 0 {
		s.marks = append(s.marks, mark)
		*slot = int32(len(s.marks))
	}
	return int(*slot - 1)
}

// slot is the one that has the mark, or else the empty one that would.
func (s *markSet) slot(mark Mark) *int32 {
	key := struct {
		*Origin
		unique.Handle[sighting]
	}{mark.Origin, mark.seen}
	for i := maphash.Comparable(markSeed, key); ; i++ {
		if slot := &s.slots[i&uint64(len(s.slots)-1)]; *slot == 0 || s.marks[*slot-1] == mark {
			return slot
		}
	}
}

func (s *markSet) addAll(marks Marks) {
	if len(s.marks) == 0 {
		s.marks = slices.Clip(marks)
		return
	}
	if len(marks) == 0 || len(marks) <= len(s.marks) && &marks[0] == &s.marks[0] {
		return
	}
	// Values that were made from one another have long runs of the same marks.
	next := 0
	for _, mark := range marks {
		if next < len(s.marks) && s.marks[next] == mark {
			next++
		} else if at := s.add(mark); at < len(s.marks)-1 {
			next = at + 1
		}
	}
}

func (s *markSet) addUnder(v *Value) {
	v = v.Forced()
	if s.addAll(v.Marks); v.Kind == List {
		for _, item := range v.Items {
			s.addUnder(item)
		}
	}
	for _, entry := range v.Entries() {
		s.addUnder(entry.Key)
		s.addUnder(entry.Value)
	}
}

// Union returns the marks that are in either set.
func (m Marks) Union(other Marks) Marks {
	if len(other) == 0 {
		return m
	}
	union := markSet{marks: slices.Clip(m)}
	union.addAll(other)
	return union.marks
}

// HasAll reports whether other adds no mark.
func (m Marks) HasAll(other Marks) bool { return len(m.Union(other)) == len(m) }

// As returns the marks with every flow of text changed to via. Choices stay choices.
func (m Marks) As(via Via) Marks {
	first := slices.IndexFunc(m, func(mark Mark) bool { return mark.Via != via && mark.Via != Choice })
	if first < 0 {
		return m
	}
	changed := markSet{marks: append(make(Marks, 0, len(m)), m[:first]...)}
	for _, mark := range m[first:] {
		if mark.Via != Choice {
			mark.Via = via
		}
		if via == Choice || via != Text && mark.IsSighting() {
			mark.seen = unique.Handle[sighting]{}
		}
		changed.add(mark)
	}
	return changed.marks
}

// AllMarks returns the marks of v and of everything under it.
func (v *Value) AllMarks() Marks {
	if v = v.Forced(); v.Kind != List && v.Kind != Map {
		return v.Marks
	}
	var all markSet
	all.addUnder(v)
	return all.marks
}

// sameFlowing reports whether two sets have the same Flowing marks, in the same order.
func sameFlowing(a, b Marks) bool {
	for {
		for len(a) > 0 && a[0].Via == Choice {
			a = a[1:]
		}
		for len(b) > 0 && b[0].Via == Choice {
			b = b[1:]
		}
		if len(a) == 0 || len(b) == 0 || a[0] != b[0] {
			return len(a)+len(b) == 0
		}
		a, b = a[1:], b[1:]
	}
}
