package audit

import (
	"maps"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/discover"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/source"
)

// FurtherFlows returns the flows that other outlines of the runs have, and the auditor's own lack.
func (a *Auditor) FurtherFlows(others map[*discover.Run]*Outline) []evidence.Flow {
	if len(others) == 0 {
		return nil
	}
	type landing struct {
		place                             source.Place
		sink                              evidence.Sink
		effect                            evidence.Effect
		name, via, subject, circumstances string
	}
	landingOf := func(one evidence.Flow) landing {
		return landing{one.Place, one.Sink, one.Effect, one.Name, one.Via, one.Subject, strings.Join(one.List, " ")}
	}
	known := map[landing]bool{}
	for _, one := range a.flows() {
		known[landingOf(one)] = true
	}
	other := Auditor{Repo: a.Repo, outlines: maps.Clone(a.outlines)}
	maps.Copy(other.outlines, others)
	return slices.DeleteFunc(other.flows(), func(one evidence.Flow) bool { return known[landingOf(one)] })
}
