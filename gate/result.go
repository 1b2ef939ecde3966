package gate

import (
	"encoding/json"
	"slices"
)

// Verdicts and severities.
const (
	Allow = "allow"
	Deny  = "deny"
	Warn  = "warn"
)

// Result is the judgement of a command or a repo. It holds no secret.
type Result struct {
	// Verdict is Deny if any finding is, and otherwise Allow.
	Verdict string `json:"verdict"`
	// Mode is "enforce" or "warn".
	Mode   string `json:"mode"`
	Digest string `json:"digest,omitempty"`
	// Command is the command as judged, without its extra vars. It is empty for an audit.
	Command   []string   `json:"command,omitempty"`
	Playbooks []string   `json:"playbooks"`
	Hosts     int        `json:"hosts"`
	Overrides []Override `json:"overrides"`
	// Findings has the denials first.
	Findings []Finding `json:"findings"`
	// Record is nil for an audit and a diff.
	*Record
	// Changes is nil for an audit, and RefDiff for all but a diff.
	*Changes
	*RefDiff
	// Baselined counts the findings of an audit that its baseline holds.
	Baselined int `json:"baselined,omitempty"`

	// judged is the command as it was read. It is nil for an audit.
	judged *judged
	// unfolded has an audit's findings one by one, as a baseline holds them.
	unfolded []Finding
}

// Blocks reports whether the pipeline must stop. In warn mode only a changed approval stops it.
func (r *Result) Blocks() bool {
	for _, finding := range r.Findings {
		if finding.Severity == Deny && (r.Mode != Warn || finding.Rule == "approval-mismatch") {
			return true
		}
	}
	return false
}

// setFindings gives the verdict that goes with them.
func (r *Result) setFindings(findings []Finding) {
	r.Verdict, r.Findings = Allow, append([]Finding{}, findings...)
	if slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == Deny }) {
		r.Verdict = Deny
	}
}

// Override is one extra var and what it changes.
type Override struct {
	Name  string          `json:"name"`
	Value json.RawMessage `json:"value"`
	// Source is "command", "box" or "secret-env".
	Source string `json:"source"`
	// Field says that it is from a field of its own, and not from the box's free text.
	Field bool   `json:"field,omitempty"`
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
	// Passes is why the gate lets it through. It is absent where a finding denies it.
	Passes string `json:"passes,omitempty"`
	// Effects has the value that it replaces, for each set of hosts.
	Effects []Effect `json:"effects"`
	// Derived has the variables that change with it.
	Derived []Derived `json:"derived,omitempty"`
	// Silences has each set_fact, register or include_vars that no longer has any effect.
	Silences []Step `json:"silences,omitempty"`
	// Selects has the hosts, files and connection settings that it picks among the repo's own.
	Selects []Step `json:"selects,omitempty"`
}

// Effect is the value that an override replaces on some hosts.
type Effect struct {
	Hosts []string `json:"hosts"`
	// Was is absent where the name was undefined, or where Unknown says why only a run could tell.
	Was       json.RawMessage `json:"was,omitempty"`
	Unknown   string          `json:"unknown,omitempty"`
	Level     int             `json:"level,omitempty"`
	LevelName string          `json:"level_name,omitempty"`
	File      string          `json:"file,omitempty"`
	Line      int             `json:"line,omitempty"`
}

// Derived is a variable that changes because an override does, as seen on the first host that has it.
type Derived struct {
	Name string `json:"name"`
	// Was and Now are absent where the value is undefined or only a run could tell.
	Was  json.RawMessage `json:"was,omitempty"`
	Now  json.RawMessage `json:"now,omitempty"`
	File string          `json:"file"`
	Line int             `json:"line"`
}

// Finding is one thing that a policy objects to.
type Finding struct {
	Rule string `json:"rule"`
	// Severity is Deny or Warn.
	Severity string `json:"severity"`
	Variable string `json:"variable"`
	// Message says what is wrong, Why says why that matters, and Fix says how to go on.
	Message string `json:"message"`
	Why     string `json:"why,omitempty"`
	Fix     string `json:"fix"`
	// Config holds the narrowest lines of .vargate.yml that would clear the finding, where any rightly can.
	Config string `json:"config,omitempty"`
	// Exception is the reason given by the exception that made a denial a warning.
	Exception string `json:"exception,omitempty"`
	// Waiver is the reason given with the --waive that made a denial a warning.
	Waiver string `json:"waiver,omitempty"`
	// Ansible names the releases that it holds for, where no version is named and it does not hold for all.
	Ansible string `json:"ansible,omitempty"`
	// File is empty for a finding about the command line.
	File string `json:"file"`
	Line int    `json:"line"`
	// Path leads from the override or the fact to the task.
	Path []Step `json:"path"`
}

// Step is a place with its source text.
type Step struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Note string `json:"note"`
}
