package audit

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/evidence"
)

// mergeGathering joins what the runs show of their facts.
func (a *Auditor) mergeGathering() (reads []evidence.UngatheredFact) {
	for _, r := range a.Runs {
		for _, read := range a.outlines[r].ungathered {
			reads = evidence.AddUngathered(reads, read)
		}
		for _, one := range a.outlines[r].filtered {
			if !slices.ContainsFunc(a.found.Filtered, func(known evidence.FilteredGathering) bool { return known.Place == one.Place }) {
				a.found.Filtered = append(a.found.Filtered, one)
			}
		}
	}
	return reads
}
