// Package facts says which facts one gathering gives, and which of them go out of date.
package facts

import (
	_ "embed"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

// subsetsText is written by scripts/list-fact-subsets.
//
//go:embed subsets.txt
var subsetsText string

// subsets has the facts, without their prefix, that each subset gives, or under its negation takes away.
var subsets = sync.OnceValue(func() map[string][]string {
	table := map[string][]string{}
	for line := range strings.Lines(subsetsText) {
		names, given, _ := strings.Cut(line, ":")
		for name := range strings.FieldsSeq(names) {
			table[name] = strings.Fields(given)
		}
	}
	return table
})

// Request is what one run of setup asks for. Its zero value asks for everything.
type Request struct{ Subsets, Filters []string }

// IsListed is true of the facts that setup gives on any Linux host. Of no other can the gate say that it is missing.
func IsListed(fact string) bool { return slices.Contains(subsets()["all"], bare(fact)) }

func bare(fact string) string { return strings.TrimPrefix(fact, "ansible_") }

// Gives reports whether a listed fact is among those gathered and kept.
func (r Request) Gives(fact string) bool { return r.Collects(fact) && r.keeps(fact) }

// Collects is Gives before the filters.
func (r Request) Collects(fact string) bool {
	if len(r.Subsets) == 0 {
		return true
	}
	has := func(subset string) bool { return slices.Contains(subsets()[subset], bare(fact)) }
	asked := func(subset string) bool { return slices.Contains(r.Subsets, subset) }
	if slices.ContainsFunc(r.Subsets, func(subset string) bool {
		_, known := subsets()[subset]
		return subset != "all" && !strings.HasPrefix(subset, "!") && (has(subset) || !known)
	}) {
		return true
	}
	dropped := slices.ContainsFunc(r.Subsets, func(subset string) bool { return strings.HasPrefix(subset, "!") && has(subset) })
	// The minimum is always asked for, and negations alone add nothing to it.
	return !dropped && (has("min") && !asked("!min") || asked("all") && !asked("!all"))
}

func (r Request) keeps(fact string) bool {
	return len(r.Filters) == 0 || slices.ContainsFunc(r.Filters, func(pattern string) bool {
		prefixed, _ := path.Match(pattern, "ansible_"+bare(fact))
		short, _ := path.Match(pattern, bare(fact))
		return prefixed || short
	})
}

// SubsetOf names a subset that gives a listed fact, and as little else as any does.
func SubsetOf(fact string) string {
	fact = bare(fact)
	best := "all"
	for _, name := range slices.Sorted(maps.Keys(subsets())) {
		given := subsets()[name]
		if name[0] == '!' || !slices.Contains(given, fact) {
			continue
		}
		// Of several names for one subset, the fact's own reads best.
		if least := len(subsets()[best]); len(given) < least || len(given) == least && strings.HasPrefix(fact, name) {
			best = name
		}
	}
	return best
}

// Enough returns the subsets that give all that the filters keep, or none if it cannot tell, or if they need the slowest.
func (r Request) Enough() (needed []string) {
	for _, pattern := range r.Filters {
		kept := slices.DeleteFunc(slices.Clone(subsets()["all"]), func(fact string) bool { return !Request{Filters: []string{pattern}}.keeps(fact) })
		if len(kept) == 0 {
			return nil
		}
		for _, fact := range kept {
			if !(Request{Subsets: append([]string{"!all", "!min"}, needed...)}).Collects(fact) {
				needed = append(needed, SubsetOf(fact))
			}
		}
	}
	if (Request{Subsets: append([]string{"!all", "!min"}, needed...)}).Collects("devices") {
		return nil
	}
	return needed
}

// MayGoStale is true of a fact of which some part does.
func MayGoStale(fact string) bool { return GoesStale(fact, []string{"free", "size_available"}) }

// GoesStale reports whether what a template reads of a fact differs from one run to the next. words are those of the template.
func GoesStale(fact string, words []string) bool {
	has := func(some ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(some, word) })
	}
	switch bare(fact) {
	case "date_time":
		return !has("tz", "tz_offset", "tz_dst")
	case "memory_mb":
		return has("free", "used", "cached")
	case "mounts":
		return has("size_available", "block_available", "block_used", "inode_available", "inode_used")
	}
	return slices.Contains([]string{"uptime_seconds", "memfree_mb", "swapfree_mb", "loadavg", "lastboot", "reboot_pending"}, bare(fact))
}
