package value

import (
	"fmt"

	"github.com/vargate/vargate/gate/internal/source"
)

// Cause is the kind of thing that keeps the gate from telling. Logic and policies go by it, never by a Reason's words.
type Cause uint8

// The causes.
const (
	// Fact, Result, Lookup and Prompt are what a host, a task, a lookup or a person supplies during the run.
	Fact Cause = iota + 1
	Result
	Lookup
	Prompt
	// Machine is the state of the control node.
	Machine
	// Outcome is whether a task changes anything, fails, or is reached.
	Outcome
	// Batch is how serial divides the hosts.
	Batch
	DynamicInventory
	// NoKey is something encrypted, or a secret that only the real run is given.
	NoKey
	NotInstalled
	NoSuchFile
	OutsideRepo
	// RunTimeName is a file, role, variable, group or host whose name is not known.
	RunTimeName
	// Unparsable is a file or a template that does not load.
	Unparsable
	// NotModelled is something that Ansible could answer, and the gate has not been taught.
	NotModelled
	// Untrusted is a template of an override, which the gate declines to run.
	Untrusted
	// Fails is something that Ansible would fail on.
	Fails
	Cap
)

var causeNames = [...]string{
	"", "fact", "result", "lookup", "prompt", "control-node", "outcome", "batch", "dynamic-inventory", "no-key", "not-installed",
	"no-such-file", "outside-repo", "run-time-name", "unparsable", "not-modelled", "untrusted", "fails", "cap",
}

// String is the name that policies and JSON reports have.
func (c Cause) String() string { return causeNames[c] }

// Because makes a reason. The words are for people, and never quote a value.
func (c Cause) Because(words string) Reason { return Reason{c, words} }

// Reason is the one way to say "cannot tell": of a value, of a condition, or of a part of the run. The zero Reason is none.
type Reason struct {
	Cause Cause
	Words string
}

// PastCap is the reason for giving up at one of the caps.
func PastCap(limit source.Limit) Reason {
	return Cap.Because(fmt.Sprintf("past the cap on %s, which is %d %s", limit.Name, limit.Max, limit.Unit))
}

// Reason says why v is not known.
func (v *Value) Reason() Reason {
	switch v.Kind {
	case Unknown:
		return Reason{v.Cause, v.Text}
	case Encrypted:
		return NoKey.Because("an encrypted value")
	case Undefined, Invalid:
		return Fails.Because(v.Text)
	default:
		return Reason{}
	}
}

// Gap is a part of the run that could not be read.
type Gap struct {
	Reason
	Pos  source.Pos
	Part RunPart
	// HidesTasks says that tasks or templates which the gate has not seen may run, and read any override.
	HidesTasks bool
	// Installer names the repo's file that may install what is missing.
	Installer string
}

// RunPart is the sort of thing that a Gap leaves unread.
type RunPart string

// The parts, as policies name them.
const (
	InInventory RunPart = "inventory"
	InRole      RunPart = "role"
	InPlaybook  RunPart = "playbook"
	InInclude   RunPart = "include"
	InVarsFile  RunPart = "vars"
	InVault     RunPart = "encrypted"
	InHosts     RunPart = "hosts"
	InTemplate  RunPart = "template"
	InPlugin    RunPart = "plugin"
	InSettings  RunPart = "setting"
)
