package plan

import (
	"hash/maphash"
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

// fingerprinter remembers the basis of each reading, since many steps rest on the same ones.
type fingerprinter map[*vars.Reading]uint64

func (f fingerprinter) of(step *Step) (print fingerprint) {
	module := step.Plugin()
	print.work = mix(hashText(module.Name), Hash(value.NewMap(step.WorkKeywords())))
	for _, arg := range step.Args {
		print.work += mix(hashText(module.Parameter(arg.Name).Name), Hash(arg.Value))
	}
	if content := step.Content(); content != nil {
		print.work = mix(print.work, Hash(content))
	}
	for _, reading := range step.Readings() {
		if reading.Value.Missing() != nil {
			print.basis += f.basis(reading)
		}
	}
	// The same condition can be handed down twice.
	seen := map[uint64]bool{}
	for _, guard := range step.OpenGuards() {
		if written := guard.Reading.Written; written != nil && !seen[Hash(written)] {
			seen[Hash(written)] = true
			print.conditions, print.basis = print.conditions+Hash(written), print.basis+f.basis(guard.Reading)
		}
	}
	return print
}

func (f fingerprinter) basis(reading *vars.Reading) uint64 {
	sum, known := f[reading]
	if known {
		return sum
	}
	f[reading], sum = 0, Hash(reading.Value)
	if reading.Value.Missing() != nil {
		if written := reading.Written; written != nil && written.Kind == value.String {
			sum = mix(sum, hashText(withoutComments(written.Text)))
		} else if written != nil {
			sum = mix(sum, Hash(written))
		}
		// A name that is read twice counts once.
		seen := map[uint64]bool{}
		for _, read := range reading.Reads {
			if one := f.basis(read); !seen[one] {
				seen[one], sum = true, sum+one
			}
		}
	}
	f[reading] = sum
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
		return hashText(v.Text)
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
			text.WriteByte(0)
		}
	}
	return text.Sum64()
}
