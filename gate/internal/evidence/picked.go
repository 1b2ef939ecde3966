package evidence

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// pickedIn has the overrides that may have made a part 0, 1, a lax word, nothing at all, or something that is not known.
func pickedIn(part value.Part, start, end int) (all []supplied) {
	marks := part.Marks.From(value.FromOverride)
	for _, mark := range marks {
		one := supplied{start: start, end: end, text: part.Text, mark: mark, unsure: part.Hole, isPicked: true}
		if part.Hole && mark.IsSighting() {
			one.text, _ = mark.Spelling()
		}
		switch {
		case part.Hole && mark.Unsettled != 0:
			one.text = landing.Unknown
		case !part.Hole && part.Text == "":
		case landing.IsLax(one.text) && mayBeSwitch(mark):
			one.onlyInPlaceOf = true
		case one.text != "0" && one.text != "1" && !landing.IsSwitch(one.text):
			continue
		case mayBeSwitch(mark):
		case picksByPresence(mark, marks):
			// What stood in a hole before is not known, so it is taken to have changed.
			one.onlyInPlaceOf = !part.Hole
		default:
			continue
		}
		all = append(all, one)
	}
	return all
}

// decidingIn has the overrides that have a say in a reading by being on or off, or by being there. Each has one mark.
func decidingIn(marks value.Marks) (deciding value.Marks) {
	for _, mark := range marks {
		origin := mark.Origin
		isInnerListOrMap := origin.Scalar == nil && origin.Path != ""
		if mark.Via == value.Choice && origin.Kind == value.FromOverride && (mark.Switch || !isInnerListOrMap) && (mark.Tested || isSwitch(value.Marks{mark})) {
			deciding = deciding.Union(value.Marks{{Origin: origin, Via: value.Choice}})
		}
	}
	return deciding
}

// picksByPresence is true of what was only tested, of an empty scalar, and of a list or a map that has a say with none of its values.
func picksByPresence(mark value.Mark, among value.Marks) bool {
	if scalar := mark.Origin.Scalar; scalar != nil {
		return mark.Tested || !scalar.Truthy()
	}
	return mark.Tested || !slices.ContainsFunc(among, func(other value.Mark) bool {
		return other.Origin.Name == mark.Origin.Name && other.Origin.Scalar != nil
	})
}

// emptyMatters reports whether a picked stretch that is empty can do harm: it is in what is removed, or a switch has taken a checksum away.
func (at spot) emptyMatters(one supplied, whole string) bool {
	if at.earlier == nil {
		return false
	}
	if at.like.Meaning != catalogue.Checksum {
		return at.removes(whole[:one.start])
	}
	return whole == "" && (mayBeSwitch(one.mark) || picksByPresence(one.mark, nil)) && len(at.earlier()) > 0
}

// replacesSetting reports whether a stretch is on a new line, in place of one that starts alike.
func (at spot) replacesSetting(one supplied, whole string) bool {
	if at.earlier == nil {
		return false
	}
	if at.takesSwitch && len(at.earlier()) > 1 {
		// It could be on as well as off.
		return true
	}
	line := landing.Stretch{Text: whole, Start: one.start, End: one.end}.Line()
	return !at.earlier()[strings.TrimSpace(line.Text)] && at.earlier().mention(strings.TrimSpace(line.Text[:line.Start]))
}

// harm is the one effect for which a picked stretch counts.
func (at spot) harm(one supplied, effects []landing.Effect) landing.Effect {
	switch {
	case landing.IsLax(one.text) && slices.Contains(effects, landing.SetsPrivilege):
		return landing.SetsPrivilege
	case one.text == "" && at.like.Meaning != catalogue.Checksum:
		return landing.MeansFolder
	case at.takesSwitch && at.like.Meaning == catalogue.Privilege:
		return landing.SetsPrivilege
	}
	return landing.TurnsCheckOff
}

// addedBySwitch has the options, the words for on and off, and each http for https that a switch adds to a step, as "{{ '--insecure' if lax }}" does.
// A switch that adds several lines together, a map or the whole step brings new work, whose checks were never on.
func (at spot) addedBySwitch(whole string) (all []supplied) {
	if len(at.switches) == 0 || at.key != "" || at.earlier() == nil {
		return nil
	}
	add := func(word landing.Stretch) {
		text := whole[word.Start:word.End]
		// In protective work, "PermitRootLogin yes" is as much the switch's own text whether it writes the word or the line.
		isOwn := at.like.Protective && len(text) > 1 && landing.IsSwitch(text)
		for _, mark := range at.switches {
			all = append(all, supplied{start: word.Start, end: word.End, text: text, mark: mark, isPicked: !isOwn, onlyInPlaceOf: mark.Origin.Scalar == nil || landing.IsLax(text)})
		}
	}
	for _, earlier := range at.versions() {
		for _, line := range earlier.aloneNewIn(whole) {
			for setting, word := range line.Switches() {
				if !earlier.mention(setting) {
					add(word)
				}
			}
			for host, scheme := range line.ClearSchemes() {
				if earlier.mention("https://"+host) && !earlier.mention("http://"+host) {
					add(scheme)
				}
			}
		}
	}
	return all
}

// cutBySwitch has the end of each path that now stops at a slash where it went on, as after a block that writes nothing.
func (at spot) cutBySwitch(whole string) (all []supplied) {
	if len(at.switches) == 0 || at.earlier() == nil {
		return nil
	}
	for _, slash := range endOfFolder().FindAllStringIndex(whole, -1) {
		end := slash[0] + 1
		line := landing.Stretch{Text: whole, Start: end, End: end}.Line()
		if start := strings.TrimSpace(line.Text[:line.Start]); !at.earlier()[strings.TrimSpace(line.Text)] && at.earlier().goOnAfter(start) {
			for _, mark := range at.switches {
				all = append(all, supplied{start: end, end: end, mark: mark, isPicked: true})
			}
		}
	}
	return all
}

var endOfFolder = lazy.Regexp(`/\*?(?:[\s"';]|$)`)
