package evidence

import "github.com/vargate/vargate/gate/internal/source"

// Flow is one cause: an override or a fact that lands in one kind of place with one effect,
// however many hosts and tasks that touches. Its Place is the first place where it lands.
type Flow struct {
	source.Place
	Circumstances
	// From is "override", "fact" or "result".
	From string `json:"from"`
	// Name is the override, the fact or the registered name.
	Name string `json:"name"`
	// FactClass is "written", "identity", "virtualization", "environment" or "platform".
	FactClass string `json:"fact_class"`
	// Via is "text" where the origin's own text arrives, and "choice" where it picks among the repo's values.
	Via    string `json:"via"`
	Sink   Sink   `json:"sink"`
	Effect Effect `json:"effect"`
	// Subject names what is affected: a variable, a keyword, a module, a parameter or a protective task.
	Subject string `json:"subject"`
	Hosts   int    `json:"hosts"`
	// Places counts the different places where it lands.
	Places int `json:"places"`
	// Files has the file of each of those places.
	Files []string `json:"files"`
	// Unknown is the value.Cause where only part of the text that arrives is known, and otherwise empty.
	Unknown string `json:"unknown"`
	// LoginPassword says that the subject is a login or become password.
	LoginPassword bool          `json:"login_password"`
	Path          []source.Step `json:"path"`
}

// Sink is a kind of place that matters.
type Sink string

// Effect is what a flow does to its sink.
type Effect string

// The sinks. Each is followed by its effects.
const (
	// Connection is a connection variable or keyword.
	Connection Sink   = "connection"
	Changes    Effect = "changes"
	TurnsLocal Effect = "turns-local"

	// FactSetting is fact_path or gather_subset. Its effect is Changes.
	FactSetting Sink = "fact-setting"

	// Target is hosts, delegate_to or the name in add_host.
	Target          Sink   = "target"
	AddsControlNode Effect = "adds-control-node"
	AddsUnknownHost Effect = "adds-unknown-host"
	Widens          Effect = "widens"

	// Shell is a command line, or the name of a module. Its effects are those of package shell.
	Shell Sink = "shell"

	// ControllerShell is a shell on the control node that a host's text reaches.
	ControllerShell Sink   = "controller-shell"
	Unquoted        Effect = "unquoted"

	// ControllerPath is a file that the control node includes, reads or writes.
	ControllerPath Sink   = "controller-path"
	Escapes        Effect = "escapes"

	// Evaluation is a place where Ansible treats the text as code or as a name.
	Evaluation     Sink   = "evaluation"
	EvaluatedAgain Effect = "evaluated-again"
	NamesLookup    Effect = "names-lookup"

	// Protection is protective work.
	Protection  Sink   = "protection"
	SwitchesOff Effect = "switches-off"
	Decides     Effect = "decides"

	// SecretDelivery is a task that hands a host a secret. Its effect is Decides.
	SecretDelivery Sink = "secret-delivery"
)
