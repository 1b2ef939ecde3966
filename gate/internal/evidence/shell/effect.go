package shell

// Effect is what supplied text does to a command. Without a shell only the last five arise.
type Effect string

// The effects, as policies name them.
const (
	AddsCommand   Effect = "adds-command"
	AddsExpansion Effect = "adds-expansion"
	AddsRedirect  Effect = "adds-redirection"
	AddsComment   Effect = "adds-comment"
	BreaksQuoting Effect = "breaks-quoting"
	NamesProgram  Effect = "names-program"
	AddsOption    Effect = "adds-option"
	AddsGlob      Effect = "adds-glob"
	SplitsWord    Effect = "splits-word"
	// NamesVariable is a $NAME that the command module fills in from its environment, quoted or not.
	NamesVariable Effect = "names-variable"
)
