package evidence

import "github.com/vargate/vargate/gate/internal/source"

// Audit is what an audit establishes about the repo, beside its Flows. It names variables, and never holds a value.
type Audit struct {
	Conflicts []Conflict `json:"conflicts"`
	// Priorities are the settings of ansible_group_priority that order nothing.
	Priorities []Variable `json:"priorities"`
	Orphans    []Orphan   `json:"orphans"`
	// Comments are the INI values that took a trailing comment for their own text.
	Comments     []Variable          `json:"comments"`
	Shadowed     []Shadowed          `json:"shadowed"`
	TextBooleans []TextBoolean       `json:"text_booleans"`
	Filtered     []FilteredGathering `json:"filtered"`
	// Duplicates are the keys that one mapping has twice.
	Duplicates []Duplicate `json:"duplicates"`
	// FactNames are the variables that have the name of an injected fact.
	FactNames []FactName `json:"fact_names"`
	// Injectable has the first few protective tasks that hang on a value which a returned fact would replace.
	Injectable []Injectable        `json:"injectable"`
	Secrets    []CommittedSecret   `json:"secrets"`
	FreeText   []FreeText          `json:"free_text"`
	Constants  []CommittedOverride `json:"constants"`
	Unread     []Unread            `json:"unread"`
}

// Variable is one definition.
type Variable struct {
	source.Place
	Name      string `json:"name"`
	Level     int    `json:"level"`
	LevelName string `json:"level_name"`
	// Owner is the group, host or role that it belongs to, if any.
	Owner string `json:"owner"`
}

// FactName is a definition under the name of an injected fact.
type FactName struct {
	Variable
	Circumstances
}

// Conflict is a definition that beats others with another value, by an order that nobody chose.
type Conflict struct {
	Variable
	// By is "name" for sibling groups, and "source" for the order of inventory sources.
	By string `json:"by"`
	// Losers has the first few of the definitions that it beats.
	Losers []Variable `json:"losers"`
	Hosts  int        `json:"hosts"`
}

// Orphan is an entry of group_vars or host_vars that Ansible never reads.
type Orphan struct {
	source.Place
	Circumstances
	Name string `json:"name"`
	// Kind is "group" or "host".
	Kind string `json:"kind"`
	// Nearest is the most alike group or host, if any is close.
	Nearest string `json:"nearest"`
	// Hidden says that Ansible reads another entry of the same name in its place.
	Hidden bool `json:"hidden"`
}

// Shadowed is a value that no task can receive.
type Shadowed struct {
	Variable
	By Variable `json:"by"`
	// Others counts the other hosts whose own values the same definition beats.
	Others int `json:"others"`
}

// Duplicate is a key at the place of its later mention.
type Duplicate struct {
	source.Place
	Name  string       `json:"name"`
	First source.Place `json:"first"`
	// Same says that both mentions are the same one line.
	Same bool `json:"same"`
}

// Injectable is a definition at levels 2 to 10 that decides whether protective work runs.
type Injectable struct {
	Variable
	// Work names the protective work, and Condition is where the variable decides it.
	Work      string       `json:"work"`
	Condition source.Place `json:"condition"`
}

// CommittedSecret is a secret that a file of the repo holds in clear.
type CommittedSecret struct {
	source.Place
	Circumstances
	Name string `json:"name"`
	// Key leads from the variable to the secret, as in users[].password.
	Key string `json:"key"`
	// Detail can follow Key, as in "holds a private key".
	Detail string `json:"detail"`
	// OneWord says that only its name shows it, and that the value is one short word.
	OneWord bool `json:"one_word"`
}

// FreeText is a free-text field, at the place of the ungated ansible-playbook that it reaches.
type FreeText struct {
	source.Place
	Name string        `json:"name"`
	Path []source.Step `json:"path"`
	// Gated says that the command is the one that vargate is given.
	Gated bool `json:"gated"`
}

// CommittedOverride is a constant -e of a script or pipeline that differs from the repo's own value.
type CommittedOverride struct {
	source.Place
	Circumstances
	Name  string   `json:"name"`
	Beats Variable `json:"beats"`
}

// Unread is a part of the repo that the audit could not judge.
type Unread struct {
	source.Place
	Circumstances
	// Detail is a whole clause, as in "the role acme.nginx is not installed".
	Detail string `json:"detail"`
	// Rejected says that Ansible would stop there too.
	Rejected bool `json:"rejected"`
}
