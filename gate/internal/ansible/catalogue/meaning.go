package catalogue

// Meaning is what becomes of the text in a parameter or a keyword. Policies see these names.
type Meaning string

// The meanings.
const (
	// NoMeaning is that of whatever the catalogue lacks. It is an unknown place, never a safe one.
	NoMeaning Meaning = "unknown"

	// Script is read by a POSIX shell, and ForeignScript by another. LocalScript starts with a file of the control node.
	Script        Meaning = "script"
	ForeignScript Meaning = "foreign-script"
	LocalScript   Meaning = "local-script"
	// LikelyScript is only named like a script.
	LikelyScript Meaning = "likely-script"
	// Command is split into words and run. Options are further words for a command that the module picks.
	Command Meaning = "command"
	Options Meaning = "options"
	// Input is a command's standard input.
	Input Meaning = "input"
	// Code is a query or a definition that another program acts on.
	Code Meaning = "code"
	// Expression is read as Jinja without braces.
	Expression Meaning = "expression"

	// Path is on the machine where the task runs. The next three are on the control node wherever it runs.
	Path          Meaning = "path"
	LocalPath     Meaning = "local-path"
	LocalFile     Meaning = "local-file"
	LocalTemplate Meaning = "local-template"
	// RemotePath may start with "host:".
	RemotePath Meaning = "remote-path"
	// Content is written into a file or a request, and Pattern picks where.
	Content Meaning = "content"
	Pattern Meaning = "pattern"

	// Address, Package and Image name where something comes from or goes to, and may hold a version too.
	Address Meaning = "address"
	Package Meaning = "package"
	Image   Meaning = "image"
	// Repository is an address whose whole path names it.
	Repository Meaning = "repository"
	// Source is anything else that decides that, such as a signing key.
	Source Meaning = "source"
	// Checksum is what a download must match.
	Checksum Meaning = "checksum"
	// Version and Ref pick within a source that is named elsewhere. A Ref is one of version control.
	Version Meaning = "version"
	Ref     Meaning = "ref"
	// PackageVersion is a version that a module joins to the name of a package.
	PackageVersion Meaning = "package-version"

	// Privilege decides who may do what.
	Privilege Meaning = "privilege"
	// MountOptions do too, as noexec does, but for those with a value of their own.
	MountOptions Meaning = "mount-options"
	// Check is a safety check while it is true, and Bypass turns one off while it is.
	Check  Meaning = "check"
	Bypass Meaning = "bypass"
	// Namespace is one that a container may share with its host. Only a key or an option has this meaning.
	Namespace Meaning = "namespace"
	// Environment is a map of environment variables.
	Environment Meaning = "environment"

	// Message is only shown, and OneValue is handed on whole, as a bound parameter is.
	Message  Meaning = "message"
	OneValue Meaning = "one-value"
	Password Meaning = "password"
	// Setting is any other input to the module's own work.
	Setting Meaning = "setting"

	// Only a program's arguments have these. NamedImage may start with "name=".
	NamedImage Meaning = "named-image"
	// Schedule is the text of a crontab.
	Schedule Meaning = "schedule"
	// account is of a command that makes or changes one, and whose other options the table lacks.
	account Meaning = "account"
	// These say only whether an option takes a value. An offFlag takes none, and turns a check off.
	flag    Meaning = "flag"
	offFlag Meaning = "off-flag"
	valued  Meaning = "valued"

	// The rest are acted on by Ansible itself, and so by the walk.
	Variable    Meaning = "variable"
	Include     Meaning = "include"
	Target      Meaning = "target"
	Connection  Meaning = "connection"
	FactSetting Meaning = "fact-setting"
	Structure   Meaning = "structure"
)

// Runs reports whether text with this meaning is run as a command.
func (m Meaning) Runs() bool {
	return m == Script || m == ForeignScript || m == LocalScript || m == LikelyScript || m == Command
}

// IfGuarding is NoMeaning for one that lets more pass than that does. It suits a name that may be no key at all.
func (m Meaning) IfGuarding() Meaning {
	if m == Message || m == Password || m == Version || m == Ref || m == OneValue {
		return NoMeaning
	}
	return m
}

// IsOpen is true where a value may hold any setting of its own. A Namespace speaks only of the word host.
func (m Meaning) IsOpen() bool { return m == NoMeaning || m == Namespace }

// Trait is something true of a whole module or lookup.
type Trait string

// The traits of modules.
const (
	// FreeForm takes a command line as its text, and NamesFile the name of a file, a role or an action.
	FreeForm  Trait = "free-form"
	NamesFile Trait = "names-file"
	// PrintsArguments has a result that may repeat what the module was given. A program with it does just that.
	PrintsArguments Trait = "prints-arguments"
	// PrintsFile has a result that may repeat the content of a file. A program with it is there to print files.
	PrintsFile Trait = "prints-file"
	// RunsCode is for a program that is known to run what it is given as code, where others may only take it apart.
	RunsCode Trait = "runs-code"
	// ExpandsVariables fills in $NAME, though it starts no shell.
	ExpandsVariables Trait = "expands-variables"
	// Steers changes the run's variables, hosts or order of tasks.
	Steers Trait = "steers"
	// Bookkeeping does no work on any host.
	Bookkeeping Trait = "bookkeeping"
	// Unchanging never reports a change, unless changed_when says so.
	Unchanging Trait = "unchanging"
	// SetsVariables takes any other parameter for a variable.
	SetsVariables Trait = "sets-variables"
	GathersFacts  Trait = "gathers-facts"
	// PrefixedFacts returns facts under names that the gate knows.
	PrefixedFacts Trait = "prefixed-facts"
	// Contentless names a file and puts nothing in it.
	Contentless Trait = "contentless"
	// Protects is protective work, whatever its task is called. Programs, software, files and kernel settings can have it too.
	Protects Trait = "protects"
	// Delivers works on an application's code or data, so "patch" or "audit" in its task's name is said of those.
	Delivers Trait = "delivers"
	// Unprotective is no protective work, whatever it or the play around it is called.
	Unprotective Trait = "unprotective"
	// RemoteSource has remote_src on unless it is turned off.
	RemoteSource Trait = "remote-source"
	// TakesYAML reads a parameter that is code as a document, where that is given as text.
	TakesYAML Trait = "takes-yaml"
)

// The traits of lookups.
const (
	// RunsTerms runs its terms in a shell on the control node.
	RunsTerms Trait = "runs-terms"
	// NamesVariable reads the variable that its terms name, and ReadsVariables any that they match.
	NamesVariable  Trait = "names-variable"
	ReadsVariables Trait = "reads-variables"
	OpensFiles     Trait = "opens-files"
	Fetches        Trait = "fetches"
	// ByName gives something other than its terms, which only choose. Secret does too, and gives a secret.
	ByName Trait = "by-name"
	Secret Trait = "secret"
	// Evaluated is answered by the gate itself.
	Evaluated Trait = "evaluated"
)

// OffSwitch is a value of a parameter by which a module turns something off.
type OffSwitch struct {
	Parameter, Value string
	// OfNamed says that it turns off whatever the name parameter says, and not always a protection.
	OfNamed bool
}
