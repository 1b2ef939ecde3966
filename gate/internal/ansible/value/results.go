package value

import "slices"

// A loop over the results of tasks makes new alternatives at every turn, and each later operation pays for all of them.

// absorbs lets an opaque alternative of v stand for another, with the marks of both.
func (v *Value) absorbs(one *Value) bool {
	// The first two stay, so that a choice remains one.
	if len(v.Items) < 2 || !one.isOpaque() {
		return false
	}
	others := one.Marks.Where(isOtherText)
	i := slices.IndexFunc(v.Items, func(kept *Value) bool {
		return kept.Kind == one.Kind && kept.Bool == one.Bool && kept.isOpaque() && kept.Marks.HasAll(others) && others.HasAll(kept.Marks.Where(isOtherText))
	})
	if i < 0 {
		return false
	}
	both := *v.Items[i]
	if both.Cause == Result {
		// A comparison with a result is let pass, so any other cause is the graver.
		both.Cause, both.Text = one.Cause, one.Text
	}
	both.Marks, both.Object = both.Marks.Union(one.Marks), nil
	v.Items[i] = both.MadeOf(v.Items[i], one)
	return true
}

// isOpaque is true of a value of which nothing is known but whose text it may hold.
func (v *Value) isOpaque() bool {
	isShapeless := (v.Kind == Unknown || v.Kind == Undefined) && v.Parts == nil && (v.Object == nil || v.HasLayout()) && len(v.Items) == 0
	return isShapeless && v.Cause != Fact && v.Cause != NotModelled
}

// takeOutGathered removes the alternatives that are lists or maps of results. It is for a value past the cap, which may be anything already.
// One list of samples stays, to show the text of each override, fact and secret under its key.
func (v *Value) takeOutGathered() (taken []*Value) {
	var shown []Entry
	addsNothing := func(part *Value) bool {
		count := len(shown)
		shown = part.withOtherText(shown, NewNull())
		return len(shown) == count
	}
	var kept, samples []*Value
	for _, one := range v.Items {
		if one.Kind != List && one.Kind != Map || !one.HasMark(isResultText) || one.Kind == Map && !addsNothing(one) {
			kept = append(kept, one)
		} else if taken = append(taken, one); one.Kind == List {
			samples = append(samples, slices.DeleteFunc(slices.Clone(one.Items), addsNothing)...)
		}
	}
	if v.Items = kept; len(samples) > 0 {
		v.Items = append(v.Items, NewList(samples...))
	}
	return taken
}

// withOtherText adds to known each new part of v that holds the text of anything but a result. key is the one that v is under.
func (v *Value) withOtherText(known []Entry, key *Value) []Entry {
	for _, item := range v.Items {
		known = item.withOtherText(known, key)
	}
	for _, entry := range v.Entries() {
		known = entry.Value.withOtherText(entry.Key.withOtherText(known, key), entry.Key)
	}
	isSame := func(entry Entry) bool { return Same(entry.Key, key) && Interchangeable(entry.Value, v) }
	if len(v.Items)+len(v.Entries()) == 0 && slices.ContainsFunc(v.Marks, isOtherText) && !slices.ContainsFunc(known, isSame) {
		known = append(known, Entry{key, v})
	}
	return known
}

func isResultText(mark Mark) bool { return mark.Via != Choice && mark.Origin.Kind == FromResult }
func isOtherText(mark Mark) bool  { return mark.Via != Choice && mark.Origin.Kind != FromResult }
