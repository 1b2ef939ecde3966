package gate

import (
	"fmt"
	"maps"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/proposal"
)

// Record is who asked for a run, from where, and what became of it.
type Record struct {
	Actor string `json:"actor,omitempty"`
	// Commit is the work tree's HEAD. Only the digest covers changes that are not committed.
	Commit string `json:"commit,omitempty"`
	// Context has the rest of what policies were given as input.context.
	Context map[string]string `json:"context,omitempty"`
	Waivers []Waiver          `json:"waivers,omitempty"`
	// Options has the limit, tags and skip-tags to give Ansible in place of the command's own, where a field has filled any.
	Options map[string]string `json:"options,omitempty"`
	// Covered has a few bits of the hash of each thing in the digest, so that a later run can say which differs.
	Covered map[string]string `json:"covered,omitempty"`
	// ExitStatus is the playbook's, once Run has returned.
	ExitStatus *int `json:"exit_status,omitempty"`
}

// Waiver is one --waive.
type Waiver struct {
	Rule     string `json:"rule"`
	Variable string `json:"variable,omitempty"`
	Reason   string `json:"reason"`
}

func (c *checking) record() *Record {
	record := &Record{Commit: c.workspace.Head(), Context: map[string]string{}, Covered: c.covered}
	for key, text := range c.input.Context {
		if kind, _ := secret.Detect(key, value.NewString(text)); kind != "" {
			text = value.Hidden
		}
		record.Context[key] = text
	}
	record.Actor = record.Context["actor"]
	maps.DeleteFunc(record.Context, func(key, text string) bool { return text == "" || key == "actor" })
	for _, waiver := range c.input.Waivers {
		record.Waivers = append(record.Waivers, Waiver(waiver))
	}
	if len(c.proposal.Command.Fields) > 0 {
		record.Options = selectingOptions(c.proposal.Command)
		for name, text := range record.Options {
			record.Options[name] = secret.Redact(text)
		}
	}
	return record
}

// selectingOptions has the limit, tags and skip-tags of a command, each as one value.
func selectingOptions(command *proposal.Command) map[string]string {
	options := map[string]string{
		"limit": command.Value("--limit"), "tags": strings.Join(command.Values("--tags"), ","), "skip-tags": strings.Join(command.Values("--skip-tags"), ","),
	}
	maps.DeleteFunc(options, func(_, text string) bool { return text == "" })
	return options
}

// Selection has the limit, tags and skip-tags that were judged, whether the command or a field gave them.
// It fails rather than give out a secret: with that part hidden, the option would select something else.
func (r *Result) Selection() (map[string]string, error) {
	if r.judged == nil || r.Blocks() {
		return nil, errNotAllowed
	}
	options := selectingOptions(r.judged.proposal.Command)
	for _, name := range proposal.OptionFieldNames {
		if secret.Redact(options[name]) != options[name] {
			return nil, fmt.Errorf("--%s holds what looks like a secret, so it is not written out", name)
		}
	}
	return options, nil
}
