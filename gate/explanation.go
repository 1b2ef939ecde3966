package gate

import "encoding/json"

// Query narrows an explanation.
type Query struct {
	// Names are the variables to explain. With none, every variable that is defined.
	Names []string
	// Host picks one host.
	Host string
	// Task is the name of the task to stand at. Without it, the start of the first play that holds the host.
	Task string
	// Raw leaves values untemplated.
	Raw         bool
	ShowSecrets bool
}

// Explanation says which definition of each variable wins, and what it beat.
type Explanation struct {
	// Hosts has every selected host, or with a task, those that reach it.
	Hosts []string
	// Unsure has those of Hosts that only may reach the task.
	Unsure []Unsure
	// Variables is sorted by name.
	Variables []Variable
	// Unresolved has the parts of the run that could not be read.
	Unresolved []Step
}

// Unsure is hosts that reach a task only as a run decides.
type Unsure struct {
	Hosts []string `json:"hosts"`
	// DependsOn has each open condition, as the repo writes it.
	DependsOn []string `json:"depends_on"`
}

// Variable has one answer for each set of hosts that resolve alike. Hosts where it is undefined are in none.
type Variable struct {
	Name    string
	Answers []Answer
	// Uses has the places where the run refers to it, if it was asked for by name.
	Uses []Step
}

// Answer is the value that some hosts receive.
type Answer struct {
	Hosts []string `json:"-"`
	Definition
	// Outranked has the definitions that it beat, highest first.
	Outranked []Definition `json:"outranked"`
	// Chain has the variables that its template reads, depth first.
	Chain []Link `json:"chain,omitempty"`
}

// Definition is one place that gives a variable a value.
type Definition struct {
	// Value is absent where Unknown says why only a run could tell.
	Value   json.RawMessage `json:"value,omitempty"`
	Unknown string          `json:"unknown,omitempty"`
	// AmongReadable says that Value wins among the files that could be read. An encrypted one in Explanation.Unresolved could beat it.
	AmongReadable bool `json:"among_readable,omitempty"`
	// AnyOrder says that Value is or holds a list from a set filter, such as union, which each run may order otherwise.
	AnyOrder bool `json:"any_order,omitempty"`
	// Template is the value as written, where that differs from Value.
	Template json.RawMessage `json:"template,omitempty"`
	// Level is the rung, 1 to 22, or 0 for what Ansible sets itself.
	Level     int    `json:"level"`
	LevelName string `json:"level_name"`
	File      string `json:"file"`
	Line      int    `json:"line"`
	// Why says what put an outranked definition below the one before it, where their levels do not.
	Why string `json:"why,omitempty"`
}

// Link is a variable that a template reads, directly at depth 1 or through others.
type Link struct {
	Name  string `json:"name"`
	Depth int    `json:"depth"`
	Definition
}
