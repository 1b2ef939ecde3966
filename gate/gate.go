// Package gate judges an ansible-playbook command before it runs, explains which definition of a
// variable wins, and audits a repo. It never runs the repo's code and opens no network connection.
package gate

import (
	"github.com/vargate/vargate/gate/internal/policy"
)

// Options say what to judge, and how.
type Options struct {
	// Dir is the folder to work in. The repo is the enclosing git work tree, else that folder.
	Dir string
	// Env is the environment that ansible-playbook would have.
	Env map[string]string
	// Args are the arguments of ansible-playbook, with or without the program's name.
	Args []string
	// Box is free text from a form field. It is not trusted.
	Box string
	// Fields has the text of each field of a form that fills one variable, by that variable. OptionFields has those that
	// fill "limit", "tags" or "skip-tags". Neither is trusted, and a blank one is left out.
	Fields, OptionFields map[string]string
	// SecretEnv holds VAR=ENVNAME for each extra var whose value is in Env. A dry run gives VAR alone.
	SecretEnv []string
	// IdentityFile holds the age key. VARGATE_AGE_IDENTITY in Env may hold it instead.
	IdentityFile string
	// InventorySnapshot is saved output of ansible-inventory --list, read in place of dynamic sources.
	InventorySnapshot string
	// AnsibleVersion is that of ansible-core, such as "2.16". If it is empty, the config decides. With neither, values are
	// shown as the newest gives them, and a verdict holds for all.
	AnsibleVersion string

	// Config replaces .vargate.yml, and PolicyDirs add to its policies.
	Config     string
	PolicyDirs []string
	// PolicyRef is the git ref that config and policies come from, in place of the work tree.
	PolicyRef string
	// Mode is "enforce" or "warn". If it is empty, the config decides.
	Mode string
	// Context is handed to custom policies, on top of what GitHub Actions, GitLab CI or Jenkins put in Env.
	Context map[string]string
	// Expect is the digest that was approved, or the path of the JSON report that has it.
	Expect string
	// Waive holds RULE or RULE:VARIABLE for each denial to let through in this run, and Reason says why.
	Waive  []string
	Reason string

	// Progress, if set, is told of each stage as it starts.
	Progress func(stage string)
}

func (o Options) progress(stage string) {
	if o.Progress != nil {
		o.Progress(stage)
	}
}

func (o Options) policySource() policy.Source {
	return policy.Source{Config: o.Config, PolicyDirs: o.PolicyDirs, Ref: o.PolicyRef}
}
