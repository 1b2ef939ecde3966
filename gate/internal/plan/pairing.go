package plan

import (
	"cmp"
	"slices"
)

// unmatched drops the steps that both sides have, and pairs the rest in order. A pair lacks a side where one list is longer.
func unmatched(steps sides) [][2]*printed {
	var before, after []*printed
	spare := map[fingerprint]int{}
	for _, step := range steps[0] {
		spare[step.fingerprint]++
	}
	for _, step := range steps[1] {
		if spare[step.fingerprint]--; spare[step.fingerprint] < 0 {
			after = append(after, step)
		}
	}
	for _, step := range steps[0] {
		if spare[step.fingerprint]--; spare[step.fingerprint] >= 0 {
			before = append(before, step)
		}
	}
	if len(before)+len(after) == 0 && len(steps[1]) > 1 && steps[1][0].Order == steps[1][len(steps[1])-1].Order {
		// One loop has the same items, which may be in another order.
		before, after = steps[0], steps[1]
	}
	return slices.DeleteFunc(inOrder(sides{before, after}), func(pair [2]*printed) bool {
		return pair[0] != nil && pair[1] != nil && pair[0].fingerprint == pair[1].fingerprint
	})
}

// pairingReach is how many steps of the longer list are tried for each of the shorter.
const pairingReach = 16

// inOrder pairs each step of the shorter list with the most like it that still leaves enough for the rest.
func inOrder(steps sides) (pairs [][2]*printed) {
	short, long := 0, 1
	if len(steps[0]) > len(steps[1]) {
		short, long = 1, 0
	}
	rest := steps[long]
	leaveAlone := func(count int) {
		for _, step := range rest[:count] {
			var pair [2]*printed
			pair[long] = step
			pairs = append(pairs, pair)
		}
		rest = rest[count:]
	}
	for i, step := range steps[short] {
		surplus := len(rest) - (len(steps[short]) - i)
		best := slices.MinFunc(rest[:min(surplus+1, pairingReach)], func(a, b *printed) int {
			return cmp.Compare(len(differingParts(step, a)), len(differingParts(step, b)))
		})
		leaveAlone(slices.Index(rest, best))
		var pair [2]*printed
		pair[short], pair[long] = step, best
		pairs, rest = append(pairs, pair), rest[1:]
	}
	leaveAlone(len(rest))
	return pairs
}
