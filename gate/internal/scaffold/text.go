package scaffold

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/discover/pipeline"
	"github.com/vargate/vargate/gate/internal/phrase"
	"github.com/vargate/vargate/gate/internal/policy"
)

const header = `# vargate's config. The built-in rules apply with or without it: see "vargate policy list".
`

const starterList = `
# With an allow list, any other extra var is denied. "values" and "pattern" also vet a key: a value
# that fits them needs no other reason to pass, even as an address, a path or an account.
# allow:
#   app_version: {pattern: '\d+\.\d+\.\d+'}
#   app_env: {values: [staging, production]}
#   replicas: {type: int, min: 1, max: 20}
#   note: {}
`

const listHeader = `
# The extra vars in use. Any other is denied. "values" and "pattern" also vet a key: a value
# that fits them needs no other reason to pass, even as an address, a path or an account.
`

const footer = `
# To report denials without stopping the pipeline:
# mode: warn

# Reviewed files for -e @FILE, whose keys need no listing:
# trusted_files: [vars/*.yml]

# Roles and tags that count as protective work, beside those that vargate knows by name:
# protective: {roles: [baseline], tags: [pci]}

# A finding that you accept for a while:
# exceptions:
#   - {rule: fact-decision, file: roles/legacy/**, reason: Moving to inventory, expires: 2030-01-01}
`

// Text is the content of the file. The version of Ansible may be "".
func (d *Draft) Text(ansible string) string {
	var out strings.Builder
	out.WriteString(header)
	if ansible != "" {
		fmt.Fprintf(&out, "\nansible: %q\n", ansible)
	}
	if len(d.keys) == 0 {
		return out.String() + starterList + footer
	}
	out.WriteString(listHeader)
	lists := map[string]string{}
	var playbooks []string
	for _, k := range d.keys {
		indent := "  "
		if k.playbook != "" {
			indent, playbooks = "      ", append(playbooks, k.playbook)
		}
		lists[k.playbook] += k.text(indent)
	}
	if lists[""] == "" {
		out.WriteString("allow: {}\n")
	} else {
		out.WriteString("allow:\n" + lists[""])
	}
	slices.Sort(playbooks)
	if len(playbooks) > 0 {
		out.WriteString("\n# Further keys, for one playbook only.\nplaybooks:\n")
	}
	for _, playbook := range slices.Compact(playbooks) {
		fmt.Fprintf(&out, "  %s:\n    allow:\n%s", policy.YAMLText(playbook), lists[playbook])
	}
	if len(d.open) > 0 {
		fmt.Fprintf(&out, "\n# Only a run can name all the keys of %s.\n", places(d.open))
		out.WriteString("# So a key that is not listed is a warning for now. List them, then delete the next line.\nseverity: {not-allowed: warn}\n")
	}
	return out.String() + footer
}

// OwnComments has the comments of an earlier file that init did not write.
func OwnComments(old string) (kept string) {
	starter := strings.Split(header+starterList+footer, "\n")
	for line := range strings.Lines(strings.TrimPrefix(old, "\ufeff")) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") && !slices.Contains(starter, line) {
			kept += line + "\n"
		}
	}
	return kept
}

// text is the key's entry, below any advice about it.
func (k *key) text(indent string) string {
	name, setting := policy.YAMLText(k.name), ""
	if kind := k.kind(); kind != "" {
		setting = "type: " + kind
	}
	var advice []string
	switch vetting, _ := k.vetting(); {
	case k.secret:
		advice = []string{"A secret: keep it out of -e. Use vargate run --secret-env " + Visible(k.name) + "=ENVNAME, or a vault or age value."}
		if k.rule != "" {
			advice = append(advice, "The rule "+k.rule+" also guards this key. To accept it, give it a pattern.")
		}
	case k.rule != "":
		advice = []string{"The rule " + k.rule + " guards this key. To accept these values, use instead:", name + ": {" + k.suggestion() + "}"}
	case vetting != "" && k.untried:
		advice = []string{"A command with this key could not be checked here. If these values are safe, use instead:", name + ": {" + k.suggestion() + "}"}
	case vetting != "":
		setting = vetting
	default:
		if tight, place := k.fromLandings(); tight != "" {
			advice = []string{"It lands in " + place + ". To take no more than suits that, use instead:", name + ": {" + tight + "}"}
		}
	}
	var out strings.Builder
	for _, line := range advice {
		out.WriteString(indent + "# " + line + "\n")
	}
	out.WriteString(indent + name + ": {" + setting + "}")
	var commands []*pipeline.Invocation
	for _, u := range k.uses {
		commands = append(commands, u.command)
	}
	if commands[0].Pos.File != nil {
		out.WriteString(" # " + places(commands))
	}
	return out.String() + "\n"
}

// suggestion is the vetting that the owner may choose. It shows no value that could be a secret.
func (k *key) suggestion() string {
	texts, _ := k.values()
	if vetting, _ := k.vetting(); k.rule == "" && strings.HasPrefix(vetting, "pattern") {
		return vetting
	}
	if tight, _ := k.fromLandings(); len(texts) == 0 && tight != "" {
		return tight
	}
	if len(texts) == 0 || slices.ContainsFunc(texts, func(text string) bool { return secret.Redact(text) != text }) {
		return "values: [VALUE]"
	}
	return valuesSetting(texts)
}

// places names the first of the commands, and counts the rest.
func places(commands []*pipeline.Invocation) string {
	var all []string
	for _, command := range commands {
		if command.Pos.File == nil {
			return "the command"
		}
		all = append(all, Visible(command.Pos.String()))
	}
	return phrase.Few(slices.Compact(all), 1)
}

// Visible makes the repo's text one harmless line, for a comment, a terminal or a CI log.
func Visible(text string) string {
	quoted := strconv.Quote(text)
	return strings.ReplaceAll(quoted[1:len(quoted)-1], "##", `#\x23`)
}
