package value

import (
	"slices"
	"strings"
)

// FoundAs returns the Found marks of the overrides whose whole text is in key.
func (m Marks) FoundAs(key string) (found Marks) {
	for _, mark := range m.Overrides() {
		if scalar := mark.Origin.Scalar; scalar != nil && scalar.Str() != "" && strings.Contains(key, scalar.Str()) {
			found = append(found, Mark{Origin: mark.Origin, Via: Choice, Found: true})
		}
	}
	return found
}

// Switches returns the Switch marks of the overrides that supply a value that is read as a boolean.
func (v *Value) Switches() (switches Marks) {
	for _, mark := range v.Marks {
		if v.isSuppliedBy(mark) {
			switches = append(switches, Mark{Origin: mark.Origin, Via: Choice, Switch: true})
		}
	}
	return switches
}

// TestedMarks returns the Tested marks of the overrides that supply a condition, or a value that lacks the key that is asked for. A boolean needs none.
func (v *Value) TestedMarks() (tested Marks) {
	for _, mark := range v.Marks {
		if v.Kind != Bool && v.isSuppliedBy(mark) {
			tested = append(tested, Mark{Origin: mark.Origin, Via: Choice, Tested: true})
		}
	}
	return tested
}

// isSuppliedBy is true of an override whose text is in a scalar, or whose own list or map v is.
func (v *Value) isSuppliedBy(mark Mark) bool {
	return v.Kind <= Date && isOverrideText(mark) || (v.Kind == List || v.Kind == Map) && mark.Origin.isContainerAt(v.Pos)
}

// SpellsSwitch is true of a boolean, and of the usual words for one.
func (v *Value) SpellsSwitch() bool {
	isSame := func(word string) bool { return strings.EqualFold(v.Str(), word) }
	return v.Kind == Bool || (v.Kind == String || v.Kind == Int) && slices.ContainsFunc([]string{"true", "false", "yes", "no", "on", "off", "1", "0"}, isSame)
}

// pickedAsWellAs gives a word, or the lack of one, the overrides that picked an equal one, which it stands for.
func (v *Value) pickedAsWellAs(equal *Value) *Value {
	if v.Kind > String && v.Kind != Undefined || v.Parts != nil {
		return v
	}
	if picks := equal.Marks.From(FromOverride); !v.Marks.HasAll(picks) {
		return v.With(picks)
	}
	return v
}

// UnsettledBy has an Unsettled mark for each override that an operation which gave up was handed directly.
// One inside a map is left out, since it would then seem to decide whatever is done with any other field.
func UnsettledBy(cause Cause, operands ...*Value) Marks {
	var all markSet
	for _, operand := range operands {
		if operand != nil {
			all.addUnsettled(cause, operand)
		}
	}
	return all.marks
}

// UnsettledWithin is UnsettledBy for a decision, which also hangs on each override whose text is mixed with something unknown, as in "{{ fact }}-{{ name }}".
// What a task returns or a custom filter makes is left out, since it seems to hold all that went in.
func UnsettledWithin(operands ...*Value) Marks {
	var all markSet
	for _, operand := range operands {
		if operand != nil {
			all.addUnsettledWithin(operand)
		}
	}
	return all.marks
}

// UnsettledKeys marks an override's own map that is asked for a key which is not known, since it may lack one that the repo's has.
func (v *Value) UnsettledKeys(cause Cause) (own Marks) {
	for _, mark := range v.Marks {
		if v.Kind == Map && mark.Origin.isContainerAt(v.Pos) {
			own = append(own, Mark{Origin: mark.Origin, Via: Choice, Unsettled: cause})
		}
	}
	return own
}

func (s *markSet) addUnsettledWithin(operand *Value) {
	missing := operand.Missing()
	if missing == nil || missing.Kind != Unknown || missing.Cause == Result || missing.Cause == NotModelled {
		return
	}
	marks := operand.Marks
	if operand.Kind == List && !slices.ContainsFunc(operand.Items, func(item *Value) bool { return item.Kind == List || item.Kind == Map }) {
		marks = operand.AllMarks()
	}
	for _, mark := range marks.Overrides() {
		if mark.Origin.Scalar != nil {
			s.add(Mark{Origin: mark.Origin, Via: Choice, Unsettled: missing.Cause})
		}
	}
}

func (s *markSet) addUnsettled(cause Cause, operand *Value) {
	var direct Marks
	switch {
	case operand.Kind == List:
		if !slices.ContainsFunc(operand.Items, func(item *Value) bool { return item.Kind > Date }) {
			direct = operand.AllMarks()
		}
	case operand.Kind <= Date:
		direct = operand.Marks
	case cause == NotModelled:
		for _, part := range operand.Parts {
			if !part.Hole {
				direct = direct.Union(part.Marks)
			}
		}
	}
	for _, mark := range direct {
		// A map that the operand was taken from may differ only in other fields.
		isOwn := mark.Origin.Scalar != nil || operand.Kind == List && len(operand.Marks) > 0 && mark == operand.Marks[0]
		if mark.Origin.Kind == FromOverride && isOwn {
			s.add(Mark{Origin: mark.Origin, Via: Choice, Unsettled: cause})
		}
	}
}
