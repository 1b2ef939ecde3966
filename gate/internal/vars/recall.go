package vars

import (
	"reflect"
	"slices"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// This file spares a run from filling in the same template with the same values again, task after task.
// A template is kept with all that it read. Where each of those reads gives the same again, so does the template.

// input repeats one read of a template, and reports whether it gives the same.
type input func(*Scope) bool

// filling is a template as it is filled in, and as it is kept afterwards.
type filling struct {
	scope   *Scope
	reading *Reading
	// probe is the reading under which its inputs are read again.
	probe  *Reading
	inputs []input
	// records repeat what it has entered in the run's Record.
	records []func(*Scope)
	// release is set if it holds for no other.
	release *release.Release
	// checking says that its inputs are being read again, and revised that reading is a copy which that has made.
	checking, revised bool
	// volatile says that it has read something that no input stands for.
	volatile bool
}

// recalled is what the runs of one resolver share. Their origins are the same, so that their values can be.
type recalled struct {
	facts         map[factKey]*value.Value
	resultOrigins map[resultKey]*value.Origin
	secretMarks   map[secretKey]value.Marks
	watchMarks    map[watchKey]value.Marks
	fillings      map[*value.Value]*latest[filling]
	readings      map[string]*latest[Reading]
	// afterWalk is held while a table of a run that has ended is worked out.
	afterWalk sync.Mutex
}

// ForgetResults frees the memory of what only a further walk would recall.
func (r *Resolver) ForgetResults() { r.fillings, r.readings = nil, nil }

// latest has the latest of something for any host, and for each host that differed from that.
type latest[T any] struct {
	ofAny  *T
	byHost map[inventory.HostID]*T
}

func (l *latest[T]) of(host inventory.HostID) [2]*T { return [2]*T{l.ofAny, l.byHost[host]} }

func (l *latest[T]) keep(host inventory.HostID, now *T) {
	if l.ofAny != nil && host != noHost {
		lazy.Put(&l.byHost, host, now)
	}
	l.ofAny = now
}

// fill works out a template, or takes an earlier result that still holds. key stands for the template at its place.
func (s *Scope) fill(key *value.Value, like *Reading, work func() *value.Value) *Reading {
	outer, kept := s.stack.filling, lazy.At(&s.Run.fillings, key)
	defer func() { s.stack.filling = outer }()
	earlier := kept.of(s.host)
	for i, one := range earlier {
		if one != nil && one.reading.Name == like.Name && (i == 0 || earlier[0] != one) && s.stillHolds(one) {
			s.recordAgain(one)
			return one.reading
		}
	}
	reading := new(*like)
	now, cycles := &filling{scope: s, reading: reading}, s.stack.cycles
	s.stack.filling = now
	s.within(reading, work)
	if now.volatile && outer != nil {
		// To ask whether it still holds would fill it in, and so would whatever follows from the answer.
		outer.volatile = true
	}
	if reading.hasTable = holdsTable(reading.Value); cycles != s.stack.cycles || s.Run.Err != nil {
		return reading
	}
	for _, one := range earlier {
		if one != nil && isSameReading(one.reading, reading) {
			now.reading = one.reading
		}
	}
	now.scope, now.volatile = nil, now.volatile || reading.hasTable
	kept.keep(s.host, now)
	return now.reading
}

func (s *Scope) stillHolds(earlier *filling) (holds bool) {
	if earlier.volatile || earlier.checking || earlier.release != nil && earlier.release != s.Run.Release {
		return false
	}
	outer, cycles := s.stack.template, s.stack.cycles
	s.stack.filling, s.stack.template = nil, earlier.reading
	if earlier.probe == nil {
		earlier.probe = &Reading{Name: earlier.reading.Name, Pos: earlier.reading.Pos, probe: true}
	}
	earlier.checking, earlier.revised = true, false
	s.within(earlier.probe, func() *value.Value {
		// In their own order they read no more than the template would, and so part no hosts without need.
		holds = !slices.ContainsFunc(earlier.inputs, func(same input) bool { return !same(s) })
		return nil
	})
	s.stack.template, earlier.checking = outer, false
	return holds && cycles == s.stack.cycles
}

func (s *Scope) recordAgain(earlier *filling) {
	if len(earlier.records) > 0 {
		s.notePassing()
	}
	s.Run.HangsOnRelease = s.Run.HangsOnRelease || earlier.release != nil
	outer := s.stack.current
	s.stack.current = earlier.reading
	for _, record := range earlier.records {
		record(s)
	}
	s.stack.current = outer
}

// earlierLike returns a reading of a variable that is just like this one, so that a pointer tells. With none, it keeps this one.
func (s *Scope) earlierLike(reading *Reading) *Reading {
	kept := lazy.At(&s.Run.readings, reading.Name)
	for _, earlier := range kept.of(s.host) {
		if earlier != nil && isSameReading(earlier, reading) {
			// With the newer copies of its values, the next comparison need not look inside them.
			earlier.Written, earlier.Value = reading.Written, reading.Value
			return earlier
		}
	}
	if reading.hasTable = holdsTable(reading.Value); !reading.hasTable {
		kept.keep(s.host, reading)
	}
	return reading
}

func isSameReading(a, b *Reading) bool {
	return a.Name == b.Name && a.Pos == b.Pos && slices.Equal(a.Reads, b.Reads) && givesTheSame(a, b) && (a.Winner == nil) == (b.Winner == nil) &&
		(a.Winner == nil || a.Winner.Level == b.Winner.Level && a.Winner.Owner == b.Winner.Owner && a.Winner.Maybe == b.Winner.Maybe && slices.Equal(a.Winner.Marks, b.Winner.Marks))
}

// givesTheSame compares all that a template can tell of two readings.
func givesTheSame(a, b *Reading) bool {
	return a.Doubt == b.Doubt && a.Unsteady == b.Unsteady && isIdentical(a.Value, b.Value) && isIdentical(a.Written, b.Written)
}

// isIdentical is equality in all that the gate keeps of a value. No two tables are identical.
func isIdentical(a, b *value.Value) bool { return isIdenticalBy(a, b, nil) }

func isIdenticalBy(a, b *value.Value, alike func(a, b table) bool) bool {
	switch {
	case a == nil || b == nil || a == b && a.Kind != value.Object:
		return a == b
	case a.Kind == value.Object:
		first, isTable := a.Object.(table)
		second, _ := b.Object.(table)
		return slices.Equal(a.Marks, b.Marks) && (isSameResult(a.Object, b.Object) || isTable && second != nil && alike != nil && alike(first, second))
	}
	same := func(x, y *value.Value) bool { return isIdenticalBy(x, y, alike) }
	return a.Kind == b.Kind && a.Text == b.Text && a.Bool == b.Bool && a.Int == b.Int && a.Big == b.Big && a.Float == b.Float &&
		a.Cause == b.Cause && a.Unsafe == b.Unsafe && a.Verbatim == b.Verbatim && a.Tuple == b.Tuple && a.Unordered == b.Unordered && a.Pos == b.Pos &&
		slices.Equal(a.Marks, b.Marks) && slices.EqualFunc(a.Items, b.Items, same) &&
		slices.EqualFunc(a.Parts, b.Parts, func(x, y value.Part) bool {
			return x.Text == y.Text && x.Hole == y.Hole && slices.Equal(x.Marks, y.Marks)
		}) &&
		slices.EqualFunc(a.Entries(), b.Entries(), func(x, y value.Entry) bool { return same(x.Key, y.Key) && same(x.Value, y.Value) }) &&
		(a.Object == b.Object || value.SameInside(a, b))
}

func isSameResult(a, b value.Lazy) bool {
	first, _ := a.(*result)
	second, _ := b.(*result)
	return first != nil && second != nil && (first == second || first.reason == second.reason && slices.Equal(first.marks, second.marks) &&
		isIdentical(value.NewMap(first.known), value.NewMap(second.known)))
}

// readsUntracked is told of a read that may give something else at any time.
func (s *Scope) readsUntracked() {
	s.notePassing()
	s.keepFromRecall()
}

func (s *Scope) keepFromRecall() {
	if now := s.stack.filling; now != nil {
		now.volatile = true
	}
}

// noteReleaseAsked keeps the template under way from being recalled for another release.
func (s *Scope) noteReleaseAsked() {
	s.Run.HangsOnRelease = true
	if now := s.stack.filling; now != nil {
		now.release = s.Run.Release
	}
}

// recordEachTime enters something in the run's Record, now and wherever the template under way is recalled.
func (s *Scope) recordEachTime(record func(*Scope)) {
	s.notePassing()
	if record(s); s.stack.filling != nil {
		s.stack.filling.records = append(s.stack.filling.records, record)
	}
}

// noteInput adds a read, made in this view, to those of the template under way.
func (s *Scope) noteInput(same input) {
	now := s.stack.filling
	if now == nil || now.volatile {
		return
	}
	switch host := s.host; {
	case s.Class == now.scope.Class && s.hostOnly == now.scope.hostOnly:
		now.inputs = append(now.inputs, same)
	case !s.hostOnly:
		now.volatile = true
	case s.Class == now.scope.Class:
		now.inputs = append(now.inputs, func(then *Scope) bool { return same(then.ownView()) })
	default:
		now.inputs = append(now.inputs, func(then *Scope) bool { return same(then.hostView(host)) })
	}
}

// noteReadingAsInput lets a template hold where a reading gives the same value, though for other reasons.
func (s *Scope) noteReadingAsInput(reading *Reading, read func(*Scope) *Reading) {
	f := s.stack.filling
	s.noteInput(func(then *Scope) bool {
		again := read(then)
		if again != reading && givesTheSame(reading, again) {
			f.restOnAnother(reading, again)
			reading = again
		}
		return again == reading
	})
}

func (f *filling) restOnAnother(was, now *Reading) {
	if !f.revised {
		f.reading, f.revised = new(*f.reading), true
		f.reading.Reads = slices.Clone(f.reading.Reads)
	}
	if !slices.Contains(f.reading.Reads, was) {
		f.reading.restOn(now)
	}
	for i, read := range f.reading.Reads {
		if read == was {
			f.reading.Reads[i] = now
		}
	}
}

// readInput is Read for a template.
func (s *Scope) readInput(name string) *Reading {
	reading := s.Read(name)
	if !reading.hasTable {
		s.noteReadingAsInput(reading, func(then *Scope) *Reading { return then.Read(name) })
		return reading
	}
	// Each scope has tables of its own. What is read from one is an input too.
	s.noteInput(func(then *Scope) bool {
		again := then.Read(name)
		return again.Doubt == reading.Doubt && again.Unsteady == reading.Unsteady && isIdenticalBy(reading.Value, again.Value, func(a, b table) bool {
			was, is := a.view(), b.view()
			return reflect.TypeOf(a) == reflect.TypeOf(b) && was.stack == s.stack && is.stack == then.stack && was.hostOnly == is.hostOnly &&
				(was.Class == s.Class) == (is.Class == then.Class) && (was.Class == s.Class || was.host == is.host)
		})
	})
	return reading
}
