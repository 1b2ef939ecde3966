package report

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate"
)

// How much the formats for people show. JSON has everything.
const (
	shownHosts   = 3
	shownItems   = 5
	shownSteps   = 12
	nameWidth    = 100
	cellWidth    = 60
	valueWidth   = 300
	messageWidth = 1000
)

// number writes n with its thousands apart.
func number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// place is file:line, or "" for what is in no file.
func place(file string, line int) string {
	if file == "" || line == 0 {
		return cut(file, valueWidth)
	}
	return cut(file, valueWidth) + ":" + strconv.Itoa(line)
}

// joined puts separator between the parts that are not empty.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func hostList(hosts []string) string {
	var names []string
	width := 0
	shown, _ := first(hosts, shownHosts)
	for _, host := range shown {
		if width += len(host); len(names) > 0 && width > cellWidth {
			break
		}
		names = append(names, cut(host, nameWidth))
	}
	list := strings.Join(names, ", ")
	if rest := len(hosts) - len(names); rest > 0 {
		return list + " and " + number(rest) + " more"
	}
	return list
}

// shownValue is a value as JSON, or why there is none.
func shownValue(value json.RawMessage, unknown string, width int) string {
	switch {
	case unknown != "":
		return "unknown (" + cut(unknown, nameWidth) + ")"
	case len(value) == 0:
		return "undefined"
	}
	return cut(string(value), width)
}

// first splits off the items to show, and counts the rest.
func first[T any](items []T, limit int) (shown []T, rest int) {
	if len(items) <= limit+1 { // One more item is no longer than the line that would count it.
		return items, 0
	}
	return items[:limit], len(items) - limit
}

// widest is first for items that each cover some hosts: where it has to choose, it keeps those that cover most.
func widest[T any](items []T, limit int, hosts func(T) int) (shown, rest []T, restHosts int) {
	if len(items) <= limit+1 {
		return items, nil, 0
	}
	items = slices.Clone(items)
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(hosts(b), hosts(a)) })
	for _, item := range items[limit:] {
		restHosts += hosts(item)
	}
	return items[:limit], items[limit:], restHosts
}

// shownEffects gives the effects to show, and a phrase for any others.
func shownEffects(override gate.Override) (shown []gate.Effect, others string) {
	shown, rest, hosts := widest(override.Effects, shownItems, func(e gate.Effect) int { return len(e.Hosts) })
	if len(rest) > 0 {
		others = "and " + count(len(rest), "other value") + " on " + count(hosts, "host")
	}
	return shown, others
}

// shownPath keeps both ends of a long path: where it starts and where it lands.
func shownPath(path []gate.Step) []gate.Step {
	if len(path) <= shownSteps+1 {
		return path
	}
	gap := gate.Step{Note: "… " + count(len(path)-shownSteps, "more step")}
	return slices.Concat(path[:shownSteps/2], []gate.Step{gap}, path[len(path)-shownSteps/2:])
}

// origin says where an override came from, unless that is the command line itself.
func origin(override gate.Override) string {
	sources := map[string]string{"box": "the box", "secret-env": "the environment"}
	if override.Field {
		return "a field"
	}
	return joined(", ", sources[override.Source], place(override.File, override.Line))
}

// outcome is the verdict in words.
func outcome(result *gate.Result) string {
	switch {
	case result.Blocks():
		return "denied"
	case result.Verdict == gate.Allow && slices.ContainsFunc(result.Findings, func(finding gate.Finding) bool { return finding.Waiver != "" }):
		return "allowed by a waiver"
	case result.Verdict == gate.Deny:
		return "would be denied, but the mode is warn"
	}
	return "allowed"
}

// tally says what was judged and what it changes, and counts what was found.
func tally(result *gate.Result) string {
	denials := 0
	for _, finding := range result.Findings {
		if finding.Severity == gate.Deny {
			denials++
		}
	}
	var counts []string
	if denials > 0 {
		counts = append(counts, count(denials, "denial"))
	}
	if warnings := len(result.Findings) - denials; warnings > 0 {
		counts = append(counts, count(warnings, "warning"))
	}
	if result.Baselined > 0 {
		counts = append(counts, count(result.Baselined, "finding")+" in the baseline")
	}
	switch {
	case result.RefDiff != nil:
		return joined("; ", diffScope(result), strings.Join(counts, ", "))
	case len(result.Command) > 0:
		return joined("; ", commandScope(result), strings.Join(counts, ", "))
	}
	return strings.Join(append(counts, count(len(result.Playbooks), "playbook"), count(result.Hosts, "host")), ", ")
}

func commandScope(result *gate.Result) string {
	overrides, verb := count(len(result.Overrides), "override"), " change "
	if len(result.Overrides) == 1 {
		verb = " changes "
	}
	switch {
	case result.Hosts == 0:
		return overrides + ", and no play selects a host"
	case result.Changes != nil && len(result.Changes.Changes) > 0:
		return overrides + verb + changeSummary(result)
	case result.Changes == nil || len(result.Overrides) == 0 || len(result.NotCompared)+len(result.Kept) > 0 || len(result.Findings) > 0:
		return overrides + ", " + count(result.Hosts, "host")
	}
	return overrides + verb + "no task on " + count(result.Hosts, "host")
}

func diffScope(result *gate.Result) string {
	parts := []string{changeSummary(result)}
	if names := len(slices.CompactFunc(slices.Clone(result.Variables), func(a, b gate.VariableChange) bool { return a.Name == b.Name })); names > 0 {
		parts = append(parts, count(names, "variable"))
	}
	if len(result.Memberships) > 0 {
		parts = append(parts, count(len(result.Memberships), "group"))
	}
	nothing := "nothing"
	if len(result.NotCompared) > 0 {
		nothing = "nothing that could be compared"
	}
	return "against " + cut(result.Ref, nameWidth) + ", the work tree changes " + cmp.Or(joined(", ", parts...), nothing)
}

// reasons has a line for each override that passes, for the formats that show nothing else of it.
func reasons(result *gate.Result) string {
	var lines []string
	for _, override := range result.Overrides {
		if override.Passes != "" {
			lines = append(lines, cut(override.Name, nameWidth)+" passes: "+visible(override.Passes))
		}
	}
	return strings.Join(lines, "\n")
}

// standalone is a finding for a reader who sees nothing else of the report.
func standalone(finding gate.Finding) string {
	lines := []string{cut(finding.Message, messageWidth), cut(finding.Why, messageWidth), cut(finding.Fix, messageWidth)}
	if finding.Exception != "" {
		lines = append(lines, "Excepted: "+cut(finding.Exception, messageWidth))
	}
	if finding.Waiver != "" {
		lines = append(lines, "Waived: "+cut(finding.Waiver, messageWidth))
	}
	return joined("\n", append(lines, configLines(finding)...)...)
}

// withoutRepeatedConfig suits a report that is read from the top: lines that clear several findings show under the first.
func withoutRepeatedConfig(findings []gate.Finding) []gate.Finding {
	findings = slices.Clone(findings)
	shown := map[string]bool{}
	for i := range findings {
		if finding := &findings[i]; finding.Config != "" && shown[finding.Config] {
			finding.Fix, finding.Config = joined(" ", finding.Fix, "The lines above cover this too."), ""
		} else {
			shown[finding.Config] = true
		}
	}
	return findings
}

// configLines are the lines for .vargate.yml. Cut ones would not work when pasted, so very long ones are left out.
func configLines(finding gate.Finding) []string {
	switch {
	case finding.Config == "":
		return nil
	case len(finding.Config) > 4*messageWidth:
		return []string{"# Too long to show. The JSON report has these lines."}
	}
	return visibleLines(finding.Config)
}

// anchor is a line of the repo to pin a finding to, for the formats that need one.
// A finding about the command line goes to the first file on its path, or else to the playbook.
func anchor(result *gate.Result, finding gate.Finding) gate.Step {
	candidates := append([]gate.Step{{File: finding.File, Line: finding.Line}}, finding.Path...)
	for _, playbook := range result.Playbooks {
		candidates = append(candidates, gate.Step{File: playbook})
	}
	for _, step := range candidates {
		if inRepo(step.File) {
			return gate.Step{File: step.File, Line: max(step.Line, 1)}
		}
	}
	return gate.Step{File: ".vargate.yml", Line: 1}
}

func inRepo(file string) bool {
	return file != "" && !strings.HasPrefix(file, "/") && !strings.HasPrefix(file, "../")
}
