// Package landing works out what a stretch of supplied text does where it lands: in an argument, an address, a path, a command or a file.
package landing

import "slices"

// Effect is one thing that is true of supplied text at a place. Policies see these names.
type Effect string

// What the text is, and what holds it.
const (
	// Plain is a boolean, a number, nothing at all, or one word of letters, digits and _ . + - that starts with no punctuation but _.
	Plain Effect = "plain"
	// OneValue says that the place is known to keep the text whole, and to act on no part of it.
	OneValue Effect = "one-value"
	// PicksVersion is a version, tag, branch or commit of a source that the repo names.
	PicksVersion Effect = "picks-version"
	// StaysInFolder is plain words, with slashes between them, below a folder that the repo names.
	StaysInFolder Effect = "stays-in-folder"
	// NamesHosts is a host of the inventory where an address is wanted.
	NamesHosts Effect = "names-hosts"
	// VersionSomewhere is a version, by its name and its shape, in a value that could not be worked out.
	VersionSomewhere Effect = "version-somewhere"
	// RepoWord is a plain word by which the run finds one of the repo's own keys, files, roles or groups.
	RepoWord Effect = "repo-word"
	// AddsSyntax changes the structure of the command or file around it.
	AddsSyntax Effect = "adds-syntax"
	// NamesProgram is the name of what a script, a unit or a job runs.
	NamesProgram Effect = "names-program"
	// AddsSetting is text with a name=value of its own, which many programs take apart, as helm does after --set.
	AddsSetting Effect = "adds-setting"
	// AddsKey is a key of a map that the repo's own value lacks.
	AddsKey Effect = "adds-key"
	// DropsPart is a choice that drops or rewrites a line, an argument or a turn of a loop in protective work.
	DropsPart Effect = "drops-part"
	// NotCompared is a choice that may drop such a part, or a check from any work, in a run that could not be compared with the repo's own.
	NotCompared Effect = "not-compared"
)

// What it does to where something comes from or goes to.
const (
	NamesAddress     Effect = "names-address"
	ReplacesAddress  Effect = "replaces-address"
	NamesOwner       Effect = "names-owner"
	ClimbsAddress    Effect = "climbs-address"
	NamesPackage     Effect = "names-package"
	NamesImage       Effect = "names-image"
	NamesPullRequest Effect = "names-pull-request"
	NamesSource      Effect = "names-source"
)

// What it does to who may do what.
const (
	SetsPrivilege    Effect = "sets-privilege"
	TurnsCheckOff    Effect = "turns-check-off"
	NamesEnvironment Effect = "names-environment"
)

// What it does to a path.
const (
	WholePath    Effect = "whole-path"
	LeavesFolder Effect = "leaves-folder"
	MeansFolder  Effect = "means-folder"
	NamesDevice  Effect = "names-device"
	// RemovesShared is for the name of what is removed from a folder such as /var/lib.
	RemovesShared Effect = "removes-shared"
)

// speaksFor is true of the effects that say more than Plain does for a stretch, and so must rest on knowing the place.
func (e Effect) speaksFor() bool { return e == OneValue || e == PicksVersion || e == StaysInFolder }

// WithoutReasons leaves out those effects.
func WithoutReasons(effects []Effect) []Effect { return slices.DeleteFunc(effects, Effect.speaksFor) }

func withoutOneValue(effects []Effect) []Effect {
	return slices.DeleteFunc(effects, func(effect Effect) bool { return effect == OneValue })
}
