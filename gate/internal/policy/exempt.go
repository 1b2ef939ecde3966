package policy

import (
	"context"
	"strings"

	"github.com/vargate/vargate/gate/internal/evidence"
)

// found is something that policies/exemptions is asked about.
type found struct {
	From          string   `json:"from"`
	Circumstances []string `json:"circumstances"`
}

// Exempt returns the input as rules see it: what policies/exemptions exempts has moved from its own list to Exempt.
func (e *Engine) Exempt(ctx context.Context, input *evidence.Input) (*evidence.Input, error) {
	// Many findings share their circumstances, so Rego is asked about each combination once.
	var asked struct {
		Found []found `json:"found"`
	}
	indexes := map[string]int{}
	keyOf := func(one found) string { return one.From + " " + strings.Join(one.Circumstances, " ") }
	withoutExempt(*input, func(one found) string {
		if _, known := indexes[keyOf(one)]; !known {
			indexes[keyOf(one)], asked.Found = len(asked.Found), append(asked.Found, one)
		}
		return ""
	})
	if len(asked.Found) == 0 {
		return input, nil
	}
	var exempt []struct {
		Index  int
		Reason string
	}
	if err := ask(ctx, exemptionsFile, asked, dataRef("exemptions", "exempt"), &exempt); err != nil {
		return nil, err
	}
	reasons := map[int]string{}
	for _, one := range exempt {
		reasons[one.Index] = one.Reason
	}
	return withoutExempt(*input, func(one found) string { return reasons[indexes[keyOf(one)]] }), nil
}

func withoutExempt(input evidence.Input, reasonFor func(found) string) *evidence.Input {
	s, audit := &sieve{reasonFor: reasonFor}, &input.Audit
	input.Flows, input.Gaps = sift(s, "flows", input.Flows), sift(s, "gaps", input.Gaps)
	audit.Secrets, audit.Orphans = sift(s, "audit.secrets", audit.Secrets), sift(s, "audit.orphans", audit.Orphans)
	audit.FactNames, audit.Constants = sift(s, "audit.fact_names", audit.FactNames), sift(s, "audit.constants", audit.Constants)
	audit.Unread = sift(s, "audit.unread", audit.Unread)
	input.Exempt = s.exempt
	return &input
}

type sieve struct {
	reasonFor func(found) string
	exempt    []evidence.Exempt
}

func sift[T evidence.Exemptable](s *sieve, from string, list []T) (kept []T) {
	for _, item := range list {
		exempt, circumstances := item.AsExempt()
		if len(circumstances) > 0 {
			exempt.From, exempt.Reason = from, s.reasonFor(found{from, circumstances})
		}
		if exempt.Reason == "" {
			kept = append(kept, item)
		} else {
			s.exempt = append(s.exempt, exempt)
		}
	}
	return kept
}
