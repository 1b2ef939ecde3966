package landing

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/lazy"
)

// A whole image, address, package or path may be the repo's own with another version. Then only that is judged,
// as if the repo had written the rest around it.

var dottedNumber = lazy.Regexp(`(?i)\d+(?:\.\d+)+(?:[-+]?(?:rc|alpha|beta|snapshot)(?:\.?\d+)?|[-+]\d+\b)?`)

func isDottedNumber(text string) bool { return text != "" && dottedNumber().FindString(text) == text }

// versionsIn leaves out what is, or may be a part of, the address of a machine or a network.
func versionsIn(text string) [][]int {
	hostEnd := 0
	if IsAddress(text) {
		_, hostEnd = hostIn(text)
	}
	return slices.DeleteFunc(dottedNumber().FindAllStringIndex(text, -1), func(at []int) bool {
		number, _, _ := strings.Cut(text[at[0]:at[1]], "-")
		rest, goesOn := strings.CutPrefix(text[at[1]:], ".")
		isNetwork := goesOn && (rest == "" || !IsPlain(rest[:1])) || at[0] == 0 && strings.HasPrefix(rest, "/") && isNumber(rest[1:])
		return at[0] < hostEnd || strings.Count(number, ".") > 2 || isNetwork
	})
}

// aroundVersions is a word with a blank for each of its versions.
func aroundVersions(word string) string {
	for _, at := range slices.Backward(versionsIn(word)) {
		word = word[:at[0]] + " " + word[at[1]:]
	}
	return word
}

// tagStart is where the tag, digest or version starts that ends a name, as in app:main and app==2. It is 0 if there is none.
func tagStart(text string) int {
	name := strings.LastIndexByte(text, '/') + 1
	mark := strings.IndexAny(text[name:], ":@=")
	if mark <= 0 {
		return 0
	}
	return len(text) - len(strings.TrimPrefix(text[name+mark+1:], "="))
}

func beforeTag(text string) string {
	if start := tagStart(text); start > 0 {
		return strings.TrimRight(text[:start], ":@=")
	}
	return text
}

// Revision says what a supplied text keeps of an earlier one.
type Revision struct {
	AllButVersions, AllButTag bool
}

// RevisionOf is the zero Revision for more than one word, and for a version that stands alone.
func RevisionOf(earlier, text string) Revision {
	if strings.ContainsAny(earlier+text, wordSeparators) || text == "" || isDottedNumber(text) {
		return Revision{}
	}
	return Revision{aroundVersions(text) == aroundVersions(earlier), tagStart(text) > 0 && beforeTag(text) == beforeTag(earlier)}
}

// Narrow gives the effects of the new parts of a stretch alone, where those may stand for the effects of the whole.
func (r Revision) Narrow(whole []Effect, s Stretch, judge func(Stretch) []Effect) (effects []Effect) {
	part := func(start, end int) Stretch { return Stretch{s.Text, s.Start + start, s.Start + end} }
	// The number in a setting of its own may be that of a protocol.
	if r.AllButVersions && !slices.Contains(whole, AddsSetting) && !IsOption(s.supplied()) {
		for _, at := range versionsIn(s.supplied()) {
			effects = append(effects, judge(part(at[0], at[1]))...)
		}
	}
	// At any other place, what follows a colon may be a port, a group or a ref to overwrite.
	if effects == nil && r.AllButTag && (slices.Contains(whole, NamesImage) || slices.Contains(whole, NamesPackage)) {
		if own := judge(part(tagStart(s.supplied()), s.End-s.Start)); slices.Contains(own, PicksVersion) {
			effects = own
		}
	}
	if effects == nil {
		return whole
	}
	slices.Sort(effects)
	return slices.Compact(effects)
}
