package plan

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/vars"
)

// fingerprint is equal for two steps that ask the same of a host. Secrets count, so it is never shown.
type fingerprint struct {
	// work is of all that is known of the arguments, keywords and content, and conditions of the open conditions as they are written.
	work, conditions uint64
	// basis is of what the unknown parts are made from.
	basis uint64
}

var seed = maphash.MakeSeed()

// mix joins hashes in order. Adding them joins them in any order.
func mix(a, b uint64) uint64 { return maphash.Comparable(seed, [2]uint64{a, b}) }

func hashText(text string) uint64 { return maphash.String(seed, text) }

// fingerprinter remembers what it has hashed, since many steps rest on the same readings and values.
type fingerprinter struct {
	bases          map[*vars.Reading]uint64
	values, source map[*value.Value]uint64
}

func newFingerprinter() fingerprinter {
	return fingerprinter{map[*vars.Reading]uint64{}, map[*value.Value]uint64{}, map[*value.Value]uint64{}}
}

func (f fingerprinter) hash(v *value.Value) uint64 {
	if v.Kind == value.String {
		return Hash(v)
	}
	if _, known := f.values[v]; !known {
		f.values[v] = Hash(v)
	}
	return f.values[v]
}

// written is the hash of a reading's source.
func (f fingerprinter) written(v *value.Value) uint64 {
	if v == nil {
		return 0
	}
	if _, known := f.source[v]; !known && v.Kind == value.String {
		f.source[v] = hashText(withoutComments(v.Text))
	} else if !known {
		f.source[v] = Hash(v)
	}
	return f.source[v]
}

func (f fingerprinter) of(step *Step, parts []part) (sums fingerprint) {
	sums.work = hashText(step.Plugin().Name)
	for _, part := range parts {
		sums.work += mix(hashText(part.name), part.sum)
	}
	for _, reading := range step.Readings() {
		if reading.Value.Missing() != nil {
			sums.basis += f.basis(reading)
		} else if reading.InDoubt() && slices.Contains(step.Templates, reading) {
			// A file that was not read may switch on any part of it.
			sums.basis += f.written(reading.Written)
		}
	}
	// The same condition can be handed down twice.
	var seen []uint64
	for _, guard := range step.OpenGuards() {
		if written := guard.Reading.Written; written != nil && !slices.Contains(seen, f.hash(written)) {
			seen = append(seen, f.hash(written))
			sums.conditions, sums.basis = sums.conditions+f.hash(written), sums.basis+f.basis(guard.Reading)
		}
	}
	return sums
}

// part is the Hash of an argument, a keyword or the content.
type part struct {
	name string
	sum  uint64
}

// parts has each of the step's once, in the order of their names.
func (s *Step) parts() []part {
	keywords := s.WorkKeywords().Entries()
	parts := make([]part, 0, len(keywords)+len(s.Args)+1)
	find := func(name string) *part {
		at, has := slices.BinarySearchFunc(parts, name, func(p part, name string) int { return strings.Compare(p.name, name) })
		if !has {
			parts = slices.Insert(parts, at, part{name: name})
		}
		return &parts[at]
	}
	for _, entry := range keywords {
		find(entry.Key.Text).sum = Hash(entry.Value)
	}
	for _, arg := range s.Args {
		find(s.Plugin().Parameter(arg.Name).Name).sum += Hash(arg.Value)
	}
	if content := s.Content(); content != nil {
		find("content").sum = Hash(content)
	}
	return parts
}

func (f fingerprinter) basis(reading *vars.Reading) uint64 {
	sum, known := f.bases[reading]
	if known || reading.Value.Kind == value.Object {
		// What is taken from hostvars and the like has readings of its own.
		return sum
	}
	f.bases[reading], sum = 0, f.hash(reading.Value)
	if reading.Value.Missing() != nil {
		sum = mix(sum, f.written(reading.Written))
		// A name that is read twice counts once.
		seen := map[uint64]bool{}
		for _, read := range reading.Reads {
			if one := f.basis(read); !seen[one] {
				seen[one], sum = true, sum+one
			}
		}
	}
	f.bases[reading] = sum
	return sum
}

// withoutComments leaves out a template's comments and blanks.
func withoutComments(template string) string {
	var kept strings.Builder
	for template != "" {
		before, comment, _ := strings.Cut(template, "{#")
		kept.WriteString(strings.Join(strings.Fields(before), ""))
		_, template, _ = strings.Cut(comment, "#}")
	}
	return kept.String()
}

// Hash is equal for values that a module takes alike, as far as they are known. It differs from run to run.
func Hash(v *value.Value) (sum uint64) {
	switch v = v.Forced(); {
	case v.Kind == value.String:
		return hashText(v.Text)
	case v.Kind == value.List:
		for _, item := range v.Items {
			sum = mix(sum, Hash(item))
		}
		return mix(sum, 1)
	case v.Kind == value.Map:
		for _, entry := range v.Entries() {
			sum += mix(Hash(entry.Key), Hash(entry.Value))
		}
		return mix(sum, 2)
	case v.Kind == value.Encrypted:
		return hashText(strings.Join(strings.Fields(v.Text), ""))
	case len(v.Alternatives()) > 1:
		seen := map[uint64]bool{}
		for _, one := range v.Items {
			if next := Hash(one); !seen[next] {
				seen[next], sum = true, sum+next
			}
		}
		return sum
	}
	var text maphash.Hash
	text.SetSeed(seed)
	for _, part := range v.TextParts() {
		if text.WriteString(part.Text); part.Hole {
			text.WriteString("\x00" + part.Marks.Ciphertext())
		}
	}
	return text.Sum64()
}
