package pipeline

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/source"
)

// Text that is not constant is a plain string with a mark for each hole, so that it passes through
// the parsers of the shell and of -e unharmed. A mark is Placeholder, the hole's number, and markEnd.
const (
	markEnd = "\uE001"
	// itemBreak stands between the items of a shell array.
	itemBreak = "\uE002"

	longestValue = 64 << 10
	longestTrail = 12
	mostVariants = 64
)

// hole is a stretch of text that only a run can tell.
type hole struct {
	// field is set where the hole is all of one field, unchanged.
	field  field
	trails []trail
	// choices has all that it can be, if a form offers them.
	choices        []string
	number, secret bool
}

// field is one of a form, or another source of free text.
type field struct {
	name string
	pos  source.Pos
	kind FieldKind
}

// trail is how a field's text came to be in a hole.
type trail struct {
	field field
	via   []source.Step
}

func (t trail) through(pos source.Pos, note string) trail {
	step := source.Step{Place: source.PlaceOf(pos), Note: note}
	t.via = append(slices.Clip(t.via[:min(len(t.via), longestTrail)]), step)
	return t
}

func withoutMarks(text string) string {
	return strings.Map(func(r rune) rune {
		if '\uE000' <= r && r <= '\uE002' {
			return '\uFFFD'
		}
		return r
	}, text)
}

func hasHole(text string) bool { return strings.Contains(text, Placeholder) }

func (s *scanner) mark(h hole) string {
	s.spend(len(h.trails))
	s.holes = append(s.holes, h)
	return Placeholder + strconv.Itoa(len(s.holes)-1) + markEnd
}

func (s *scanner) unknown() string { return s.mark(hole{}) }

func (s *scanner) boolean() string { return s.mark(hole{choices: []string{"true", "false"}}) }

func (s *scanner) freeText(from field) string {
	return s.mark(hole{field: from, trails: []trail{{field: from}}})
}

// replaceHoles puts what replace returns in the place of each mark.
func (s *scanner) replaceHoles(text string, replace func(mark string, h hole) string) string {
	var out strings.Builder
	for s.spend(1) {
		before, rest, found := strings.Cut(text, Placeholder)
		out.WriteString(before)
		if !found {
			break
		}
		digits, after, _ := strings.Cut(rest, markEnd)
		var h hole
		if number, err := strconv.Atoi(digits); err == nil && 0 <= number && number < len(s.holes) {
			h = s.holes[number]
		}
		out.WriteString(replace(Placeholder+digits+markEnd, h))
		text = after
	}
	return out.String()
}

func (s *scanner) shown(text string) string {
	return s.replaceHoles(text, func(string, hole) string { return Placeholder })
}

// onlyHole returns the hole that is all of the text.
func (s *scanner) onlyHole(text string) (only hole, ok bool) {
	shown := s.replaceHoles(text, func(_ string, h hole) string { only = h; return Placeholder })
	return only, shown == Placeholder
}

// gather is a hole that holds whatever any of the texts holds.
func (s *scanner) gather(texts ...string) (all hole) {
	seen := map[field]bool{}
	for _, text := range texts {
		s.replaceHoles(text, func(_ string, h hole) string {
			all.secret = all.secret || h.secret
			for _, t := range h.trails {
				if s.spend(1) && !seen[t.field] {
					seen[t.field], all.trails = true, append(all.trails, t)
				}
			}
			return ""
		})
	}
	return all
}

// blend is text that is made from these in some way.
func (s *scanner) blend(texts ...string) string { return s.mark(s.gather(texts...)) }

// bounded stops text that doubles at each step.
func (s *scanner) bounded(text string) string {
	s.spend(len(text) >> 8)
	if len(text) > longestValue {
		return s.blend(text)
	}
	return text
}

// stored is the text as it is found in a variable that was set at pos.
func (s *scanner) stored(text, name string, pos source.Pos) string {
	return s.replaceHoles(s.bounded(text), func(mark string, h hole) string {
		if len(h.trails) == 0 {
			return mark
		}
		h.trails = slices.Clone(h.trails)
		for i, t := range h.trails {
			h.trails[i] = t.through(pos, "it is copied to "+s.shown(name))
		}
		return s.mark(h)
	})
}

// either is text that may be a or b. Options that only one of them adds are kept, since a run may have them.
func (s *scanner) either(a, b string) string {
	if len(a) > len(b) {
		a, b = b, a
	}
	added, extends := strings.CutPrefix(b, a)
	if extends && (added == "" || addsArguments(added)) {
		return b
	}
	return s.blend(a, b)
}

func addsArguments(text string) bool {
	words := strings.TrimLeft(text, " "+itemBreak)
	return strings.HasPrefix(words, "-e") || strings.HasPrefix(words, "--") || len(words) < len(text)
}

// variants spells out every choice of a text. It is nil if a hole has none, or they are too many.
func (s *scanner) variants(text string) []string {
	before, rest, found := strings.Cut(text, Placeholder)
	if !found {
		return []string{text}
	}
	digits, after, _ := strings.Cut(rest, markEnd)
	h, _ := s.onlyHole(Placeholder + digits + markEnd)
	if len(h.choices) == 0 {
		return nil
	}
	var all []string
	for _, tail := range s.variants(after) {
		for _, choice := range h.choices {
			all = append(all, before+choice+tail)
		}
	}
	if len(all) > mostVariants {
		return nil
	}
	return all
}

// variables holds text by name.
type variables map[string]string

// fillIn expands $NAME and ${NAME}, as a CI system does without a shell.
func (s *scanner) fillIn(vars variables, text string) string {
	return os.Expand(text, func(name string) string {
		if known, ok := vars[name]; ok && s.spend(len(known)>>8) {
			return known
		}
		return s.unknown()
	})
}

// jsonObject spells the variables as a JSON object of strings.
func (s *scanner) jsonObject(vars variables) string {
	s.spend(len(vars))
	// Strings always encode, and a mark stays as it is.
	text, _ := json.Marshal(vars)
	return s.bounded(string(text))
}

func (s *scanner) clone(vars variables) variables {
	s.spend(len(vars) / 8)
	cloned := variables{}
	maps.Copy(cloned, vars)
	return cloned
}

// merge makes into hold what either set of variables may hold.
func (s *scanner) merge(into, other variables) {
	for name, text := range other {
		if mine := into[name]; mine != text && name != workDir {
			into[name] = s.either(mine, text)
		}
	}
	for name, mine := range into {
		if _, both := other[name]; !both {
			into[name] = s.either(mine, "")
		}
	}
}
