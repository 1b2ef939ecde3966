// Package evidence turns plans into what Rego judges. Its functions are pure, and give no verdict and no exemption.
//
// The types of Input are those of every policy, so they are a public format: policies/schema/input.json describes them.
package evidence

import (
	"encoding/json"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/source"
)

// Input is the whole of Rego's input. It holds no secret, and grows with the fleet only where a policy asks.
type Input struct {
	// Command is "check", "diff" or "audit".
	Command string `json:"command"`
	// Today is the date in UTC, as YYYY-MM-DD. Rego has no clock of its own.
	Today   string            `json:"today"`
	Context map[string]string `json:"context"`
	Run     Run               `json:"run"`
	Plays   []Play            `json:"plays"`
	// Changes has what the overrides change, or in a diff what the work tree does.
	Changes      []Change      `json:"changes"`
	Diff         Diff          `json:"diff"`
	Options      []Option      `json:"options"`
	OptionFields []OptionField `json:"option_fields"`
	Unmatched    []Unmatched   `json:"unmatched"`
	Outranked    []Outranked   `json:"outranked"`
	Skipped      []Skipped     `json:"skipped"`
	Failures     []Failure     `json:"failures"`
	Waivers      []Waiver      `json:"waivers"`
	// Overrides has every name that the command or the box sets, even where a later -e replaces it.
	Overrides []Override `json:"overrides"`
	// Files has the @files that were not opened.
	Files []ClosedFile `json:"files"`
	Flows []Flow       `json:"flows"`
	// Landings has every place that an override reaches, good or bad.
	Landings []Landing `json:"landings"`
	Gaps     []Gap     `json:"gaps"`
	// Ungathered has the facts that are read, and that the run has not gathered.
	Ungathered []UngatheredFact `json:"ungathered"`
	// Exempt has what policies/exemptions took out of Flows, Gaps and Audit.
	Exempt []Exempt `json:"exempt"`
	// Allow describes the allow list of .vargate.yml.
	Allow    AllowList `json:"allow"`
	Approval Approval  `json:"approval"`
	Audit    Audit     `json:"audit"`
}

// Run is what the command would do.
type Run struct {
	Playbooks   []string `json:"playbooks"`
	Inventories []string `json:"inventories"`
	Limit       string   `json:"limit"`
	Tags        []string `json:"tags"`
	SkipTags    []string `json:"skip_tags"`
	CheckMode   bool     `json:"check_mode"`
	// Hosts counts the hosts that some play selects, and Groups names their groups and those of delegates.
	Hosts  int      `json:"hosts"`
	Groups []string `json:"groups"`
	// RemoteHostsOnDefaultConnection counts selected hosts, other than the control node, that -c applies to.
	RemoteHostsOnDefaultConnection int `json:"remote_hosts_on_default_connection"`
	// IgnoredConfig is the ansible.cfg that Ansible passes over, since anyone can write to its folder.
	IgnoredConfig string `json:"ignored_config"`
}

// Play is one play of the run.
type Play struct {
	source.Place
	Name   string   `json:"name"`
	Hosts  int      `json:"hosts"`
	Groups []string `json:"groups"`
	// Serial has the size of each batch as text, and is empty if the play takes all its hosts at once.
	Serial []string `json:"serial"`
	// HostNames is filled in only if a policy names it.
	HostNames []string `json:"host_names"`
}

// Option is one option of the command other than -e, or an option that the box holds.
type Option struct {
	// Name is the long spelling, such as "--connection".
	Name  string `json:"name"`
	Value string `json:"value"`
	// Source is "command", "environment" or "box". Variable is the one of the environment that gives it.
	Source   string `json:"source"`
	Variable string `json:"variable"`
	// SSHSettings are the ssh keywords, in lower case, and flags, such as "-F", that the value sets.
	SSHSettings []string `json:"ssh_settings"`
	// Templated says that the value holds Jinja, which may be in a part that is hidden.
	Templated bool `json:"templated"`
	// Accepted says that the options list of .vargate.yml has it.
	Accepted bool `json:"accepted"`
}

// Override is one extra var.
type Override struct {
	source.Place
	Name string `json:"name"`
	// Value has "<hidden>" in place of each secret.
	Value json.RawMessage `json:"value"`
	Type  string          `json:"type"`
	// Source is "command", "box" or "secret-env".
	Source string `json:"source"`
	// Field says that it is from a field of its own. Its Source is "box" all the same.
	Field bool `json:"field"`
	// Outranked says that a later -e replaces it.
	Outranked bool `json:"outranked"`
	// SecondReading says that it is set only if the box's raw text is handed to -e.
	SecondReading bool `json:"second_reading"`
	// Stray says that this is _raw_params: the words of a key=value string that have no "=".
	Stray bool `json:"stray"`
	// Trusted says that it comes from an unchanged file under trusted_files.
	Trusted bool `json:"trusted"`
	// AlsoInCommand says that it is from the box, and the command sets the same name.
	AlsoInCommand bool `json:"also_in_command"`

	// NameClass is what Ansible makes of the name: "connection", "login-password", "plugin" (no prefix,
	// read by some connection plugin), "fact", "magic", "ansible" (any other with the prefix) or "plain".
	NameClass string `json:"name_class"`
	// PluginInUse says that a selected host uses a plugin that reads the name.
	PluginInUse bool `json:"plugin_in_use"`
	// Read says that a task, template or variable of the run refers to it.
	Read bool `json:"read"`
	// ReadElsewhere says that it is a key of an @file which the run does not read, and something else in the repo may.
	ReadElsewhere bool `json:"read_elsewhere"`
	// Reserved says that the name is one of Ansible's keywords, or of the functions that it gives templates.
	Reserved bool `json:"reserved"`
	// Nearest is the most alike name that the run knows, if it is not read.
	Nearest string `json:"nearest"`
	// RegisteredAt has the tasks that register a result under this name.
	RegisteredAt []source.Step `json:"registered_at"`

	// Protection is how the value travels: "", "vault", "age", "sops" or "env".
	Protection string `json:"protection"`
	// Sealed says that it is encrypted, and no key was at hand.
	Sealed bool `json:"sealed"`
	// EncryptedUnderPlainName says that an encrypted value stands under a name that is not a secret's.
	EncryptedUnderPlainName bool `json:"encrypted_under_plain_name"`
	// Secrets are the parts of it that are secrets in clear.
	Secrets []proposal.Remark `json:"secrets"`
	// Templated says that Ansible would run some of it as Jinja.
	Templated bool `json:"templated"`
	// RepoDefinition says that the repo has the same text under the same name.
	RepoDefinition bool `json:"repo_definition"`
	// TemplateFeatures is what it holds beyond plain references, pure filters, and if and for over those. Kinds: "statement",
	// "lookup", "call", "filter", "all-variables", "copies-secret", "header", "marker-key", "syntax".
	TemplateFeatures []proposal.Remark `json:"template_features"`
	// TypeChanges kinds: "truthy-string", "drops-keys", "list-to-string", "number-spelling", "text-for-number",
	// "text-for-map", "backslash".
	TypeChanges []proposal.Remark `json:"type_changes"`
	// ShellSyntax says that it holds a newline or one of ; & | $ ` < >.
	ShellSyntax bool `json:"shell_syntax"`

	// Listed says that an allow list names it. Misfit says why the value does not fit that entry, if it does not.
	Listed bool   `json:"listed"`
	Misfit string `json:"misfit"`
	// Vetted says that it fits an entry that has values or a pattern.
	Vetted bool `json:"vetted"`
	// Passes is the reason that policies/reasons gives for it, if every landing has one.
	Passes string `json:"passes"`
}

// ClosedFile is an @file whose names are not known.
type ClosedFile struct {
	Name   string `json:"name"`
	Source string `json:"source"`
	// Reason is "outside-repo" (for the box alone), "vault" or "age".
	Reason  string `json:"reason"`
	Trusted bool   `json:"trusted"`
}

// AllowList is the part of .vargate.yml that fixes the keys.
type AllowList struct {
	// Present says that a list applies to this run.
	Present bool `json:"present"`
	// Missing has the required keys that the run does not set.
	Missing []string `json:"missing"`
}

// Approval compares the run with the digest given to --expect.
type Approval struct {
	Expected string `json:"expected"`
	Digest   string `json:"digest"`
	// Changed has the parts that differ: "proposal", "repo" or "policy".
	Changed []string `json:"changed"`
	// Differences names each file, variable or option that differs, if --expect was given a report.
	Differences []string `json:"differences"`
}

// Waiver asks to make the denials of a rule warnings, for this run.
type Waiver struct {
	Rule string `json:"rule"`
	// Variable narrows it to the findings on one variable.
	Variable string `json:"variable"`
	Reason   string `json:"reason"`
}

// Gap is a part of the run that could not be read.
type Gap struct {
	source.Place
	Circumstances
	// Kind is a value.RunPart, and Reason a value.Cause.
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
	// Detail is a whole clause, as in "the role acme.nginx is not installed".
	Detail string `json:"detail"`
	// HidesTasks says that tasks which the gate has not seen may run.
	HidesTasks bool `json:"hides_tasks"`
	// Installer names the repo's file that may install what is missing.
	Installer string `json:"installer"`
}

// GapsOf returns a plan's gaps as policies see them.
func GapsOf(p *plan.Plan) []Gap {
	all := slices.Concat(p.Gaps, pluginGaps(p))
	gaps := make([]Gap, len(all))
	for i, gap := range all {
		gaps[i] = Gap{Place: source.PlaceOf(gap.Pos), Kind: string(gap.Part), Reason: gap.Cause.String(), Detail: gap.Words, HidesTasks: gap.HidesTasks, Installer: gap.Installer}
		gaps[i].Note(gap.Cause == value.Cap && !gap.HidesTasks, "only-repeats")
		gaps[i].Note(i >= len(p.Gaps), "own-plugin")
	}
	return gaps
}
