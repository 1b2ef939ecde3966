package plan

import (
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/vars"
)

// Focus says what a plan must work out, so that a question pays only for what it reaches.
// Whatever steers the run is worked out in any case.
type Focus struct {
	// Everything describes every step, and fills in every template file.
	Everything bool
	// Exact keeps to the course that a run takes while nothing unforeseen fails. Without it, the walk also goes where a host
	// would come only if another failed, or if the gate misjudged a check. A verdict needs those places.
	Exact bool
	// Overrides describes what an override may reach, with the Connections, Transports, Replacements and Derivations.
	Overrides bool
	// Reach describes what an override or a watched variable may reach, and no more.
	Reach bool
	// Facts describes what a host may decide by its facts, or write for the control node.
	Facts bool
	// Lookups describes what may open a file that only evaluation can name, and Secrets what may hand a host a secret.
	Lookups, Secrets bool
	// Tasks picks further tasks, and starts of plays, to describe. It must depend on nothing but the site.
	Tasks func(vars.Site) bool
	// Files fills in the template files of those too.
	Files bool
	// Failures describes the picked tasks for a few classes only, with what an assert checks, and asks for Plan.RoleArguments.
	Failures bool
	// Settings picks further Connections.
	Settings map[Place][]Setting
	// Explain asks for Explained.
	Explain *Question
	// Rank asks for the Rankings of some names.
	Rank *Contest
	// Until ends the walk soon after a decision that makes the rest of no interest.
	Until func(vars.Decision) bool
	// Definitions asks for Plan.Definitions.
	Definitions bool
}

// Question is what explain asks.
type Question struct {
	// Names are the variables. With none, every variable that is defined.
	Names []string
	// Host picks one host.
	Host string
	// Task is the name of the task to stand at. Without it, the start of the first play that holds the host.
	Task string
	// EveryPlay answers at the start of each play. Under it, Raw does not hold for what decides a connection.
	EveryPlay bool
	// Raw leaves values untemplated.
	Raw bool
}

// Contest is the names to rank at the start of each play, and where else to rank each.
type Contest struct {
	Names []string
	// Winners are names of which only the winning definitions are wanted, for Plan.Winners.
	Winners []string
	// Readers has the names that each task, block or include may read, by its keywords.
	Readers map[*value.Mapping][]string
	// OnHosts has those that Ansible itself reads for any task that does work on a host.
	OnHosts []string
}
