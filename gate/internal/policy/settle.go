package policy

import (
	"context"
	"strings"

	"github.com/vargate/vargate/gate/internal/evidence"
)

// settlement is the input of policies/settle, which applies severities, exceptions and waivers.
type settlement struct {
	Today      string             `json:"today"`
	Severity   map[string]string  `json:"severity"`
	Exceptions []settledException `json:"exceptions"`
	Waivers    []evidence.Waiver  `json:"waivers"`
	Waivable   []string           `json:"waivable"`
	Findings   []settledFinding   `json:"findings"`
}

type settledException struct {
	Rule     string `json:"rule"`
	Variable string `json:"variable"`
	// Files are those of the findings' files that its glob matches, or all of them if it has none.
	Files   []string `json:"files"`
	Reason  string   `json:"reason"`
	Expires string   `json:"expires"`
}

type settledFinding struct {
	Rule     string   `json:"rule"`
	Severity string   `json:"severity"`
	Variable string   `json:"variable"`
	Files    []string `json:"files"`
}

func (c *Config) adjustsFindings() bool { return len(c.mentions) > 0 }

func (c *Config) settlementOf(findings []Finding, input *evidence.Input) settlement {
	s := settlement{Today: input.Today, Severity: c.severity, Waivers: input.Waivers, Waivable: c.waivable}
	for _, e := range c.exceptions {
		item := settledException{Rule: e.rule, Variable: e.variable, Reason: e.reason, Expires: e.expires}
		for _, f := range findings {
			for _, file := range f.files {
				if f.Rule == e.rule && (e.file == nil || e.file.matches(file)) {
					item.Files = append(item.Files, file)
				}
			}
		}
		s.Exceptions = append(s.Exceptions, item)
	}
	for _, f := range findings {
		s.Findings = append(s.Findings, settledFinding{f.Rule, f.Severity, f.Variable, f.files})
	}
	return s
}

func (e *Engine) settle(ctx context.Context, findings []Finding, input *evidence.Input) error {
	if len(findings) == 0 || !e.config.adjustsFindings() && len(input.Waivers) == 0 {
		return nil
	}
	var changes []struct {
		Index                                int
		Severity, Exception, Expired, Waiver string
		Unwaivable                           bool
		Uncovered                            []string
	}
	if err := ask(ctx, settleFile, e.config.settlementOf(findings, input), dataRef("settle", "changes"), &changes); err != nil {
		return err
	}
	for _, change := range changes {
		finding := &findings[change.Index]
		finding.Severity, finding.Exception, finding.Waiver = change.Severity, change.Exception, change.Waiver
		if change.Unwaivable {
			finding.Fix = strings.TrimSpace("The waiver has no effect, since .vargate.yml does not list this rule under waivable. " + finding.Fix)
		}
		if change.Expired != "" {
			finding.Fix = strings.TrimSpace("Its exception expired on " + change.Expired + ". " + finding.Fix)
		}
		if len(change.Uncovered) > 0 {
			finding.Fix = strings.TrimSpace("Its exception does not cover " + strings.Join(change.Uncovered, ", ") + ". " + finding.Fix)
		}
	}
	return nil
}
