package value

import (
	"slices"
	"unique"
)

// markSet gathers marks in the order in which it first meets them.
type markSet struct {
	marks Marks
	// index is built only once a scan would cost more than it does.
	index map[Mark]bool
	// scanned counts the marks that were looked at to find others.
	scanned int
}

func (s *markSet) add(mark Mark) {
	const scansForEachMark = 24
	if s.index == nil && s.scanned > scansForEachMark*max(len(s.marks), scansForEachMark) {
		s.index = make(map[Mark]bool, 2*len(s.marks))
		for _, known := range s.marks {
			s.index[known] = true
		}
	}
	if s.index != nil {
		if !s.index[mark] {
			s.index[mark], s.marks = true, append(s.marks, mark)
		}
	} else if s.scanned += len(s.marks); !slices.Contains(s.marks, mark) {
		s.marks = append(s.marks, mark)
	}
}

func (s *markSet) addAll(marks Marks) {
	if len(s.marks) == 0 {
		s.marks = slices.Clip(marks)
		return
	}
	// Values that were made from one another have long runs of the same marks.
	for at := 0; len(marks) > 0; marks = marks[1:] {
		if at < len(s.marks) && s.marks[at] == marks[0] {
			at++
		} else {
			s.add(marks[0])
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
	if len(other) == 0 || len(m) >= len(other) && &m[0] == &other[0] {
		return m
	}
	union := markSet{marks: slices.Clip(m)}
	union.addAll(other)
	return union.marks
}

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
		if via == Choice {
			mark.became = unique.Handle[string]{}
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
