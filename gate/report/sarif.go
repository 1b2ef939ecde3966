package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate"
)

// object is a JSON object. SARIF's are many, small and each written in one place.
type object = map[string]any

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	// GitHub refuses a rule whose description passes 1,024 characters.
	descriptionWidth = 950
)

func (p Printer) sarifResult(result *gate.Result) object {
	rules, results := []object{}, []object{}
	var ids []string
	for _, finding := range result.Findings {
		index := slices.Index(ids, finding.Rule)
		if index < 0 {
			index, ids, rules = len(ids), append(ids, finding.Rule), append(rules, p.sarifRule(finding.Rule))
		}
		results = append(results, sarifFinding(result, finding, index))
	}
	return p.sarifLog(rules, object{
		"results":     results,
		"invocations": []object{{"executionSuccessful": true}},
		"properties": object{
			"verdict": result.Verdict, "digest": result.Digest, "summary": tally(result), "passes": reasons(result), "record": recordText(result.Record),
		},
	})
}

// sarifFailure has no list of results: an empty one would say that the repo is clean, and close its alerts.
func (p Printer) sarifFailure(cause error) object {
	notification := object{"level": "error", "message": sarifMessage(strings.Join(visibleLines(cause.Error()), "\n"))}
	return p.sarifLog([]object{}, object{
		"invocations": []object{{"executionSuccessful": false, "toolExecutionNotifications": []object{notification}}},
		"properties":  object{"verdict": "error"},
	})
}

func (p Printer) sarifLog(rules []object, run object) object {
	driver := object{"name": "vargate", "informationUri": "https://github.com/vargate/vargate", "rules": rules}
	if p.Version != "" {
		driver["version"] = p.Version
	}
	run["tool"] = object{"driver": driver}
	return object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{run}}
}

func (p Printer) sarifRule(id string) object {
	var rule gate.Rule
	if i := slices.IndexFunc(p.Catalog, func(rule gate.Rule) bool { return rule.ID == id }); i >= 0 {
		rule = p.Catalog[i]
	}
	title := cut(cmp.Or(rule.Title, id), descriptionWidth)
	description := cut(cmp.Or(strings.Join(strings.Fields(rule.Description), " "), title), descriptionWidth)
	help := object{"text": description}
	if rule.Documentation != "" {
		help["markdown"] = rule.Documentation
	}
	return object{"id": id, "shortDescription": object{"text": title}, "fullDescription": object{"text": description}, "help": help}
}

func sarifFinding(result *gate.Result, finding gate.Finding, ruleIndex int) object {
	level := "warning"
	if finding.Severity == gate.Deny {
		level = "error"
	}
	at := anchor(result, finding)
	identity := sha256.Sum256(fmt.Appendf(nil, "%q", []string{finding.Rule, finding.Variable, at.File, finding.Message}))
	entry := object{
		"ruleId":              finding.Rule,
		"ruleIndex":           ruleIndex,
		"level":               level,
		"message":             sarifMessage(cmp.Or(standalone(finding), visible(finding.Rule))),
		"locations":           []object{sarifLocation(at)},
		"partialFingerprints": object{"vargateFinding/v1": fmt.Sprintf("%x", identity[:16])},
	}
	if len(finding.Path) > 0 {
		entry["codeFlows"] = []object{{"threadFlows": []object{{"locations": sarifFlow(finding.Path, at)}}}}
	}
	return entry
}

// sarifFlow puts a step that is in no file of the repo at the finding's own place, since viewers drop it otherwise.
func sarifFlow(path []gate.Step, fallback gate.Step) []object {
	var flow []object
	for _, step := range path {
		location := sarifLocation(fallback)
		if inRepo(step.File) {
			location = sarifLocation(step)
		}
		if step.Note != "" {
			location["message"] = sarifMessage(cut(step.Note, valueWidth))
		}
		flow = append(flow, object{"location": location})
	}
	return flow
}

func sarifLocation(step gate.Step) object {
	line := max(step.Line, 1)
	return object{"physicalLocation": object{
		"artifactLocation": object{"uri": (&url.URL{Path: step.File}).String(), "uriBaseId": "%SRCROOT%"},
		"region":           object{"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 1},
	}}
}

// sarifMessage keeps [text](target) from becoming a link, which SARIF allows even in plain text, and {0} from being a placeholder.
func sarifMessage(text string) object {
	return object{"text": strings.NewReplacer("](", "] (", "{", "{{", "}", "}}").Replace(text)}
}
