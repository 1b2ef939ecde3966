package playbook

import (
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/keyvalue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// Action is a module with its arguments, however they were spelt.
type Action struct {
	// Module has no ansible.builtin prefix.
	Module    string
	ModulePos source.Pos
	// ModuleTemplate is set where a template gives the module's name.
	ModuleTemplate *value.Value
	Args           *value.Mapping
	// ArgsTemplate is set where one template gives a mapping of further arguments.
	ArgsTemplate *value.Value

	written value.Entry
	plugin  *catalogue.Plugin
}

// Plugin is what the catalogue knows of the module.
func (a *Action) Plugin() *catalogue.Plugin {
	if a.plugin == nil {
		return catalogue.Module(a.Module)
	}
	return a.plugin
}

// WithModule returns the task as it is where its template gives that module.
func (t *Task) WithModule(name string) *Task {
	named := *t
	named.Module, named.plugin = catalogue.ShortName(name), nil
	return &named
}

// commandOptions are the name=value words that Ansible takes out of a command line.
var commandOptions = strings.Fields("creates removes chdir executable warn stdin stdin_add_newline strip_empty_ends")

// newAction reads a task's module and arguments. module, if set, is the one that the written name stands for.
func newAction(written value.Entry, extra *value.Value, module string) (Action, error) {
	action := Action{Module: catalogue.ShortName(written.Key.Str()), ModulePos: written.Key.Pos, Args: value.NewMapping(4), written: written}
	if extra != nil && extra.Kind == value.String {
		action.ArgsTemplate = extra
	}
	action.addArgs(extra)
	args := written.Value
	if action.Module == "action" || action.Module == "local_action" {
		args = action.takeModule(args)
	}
	if module != "" {
		action.Module = catalogue.ShortName(module)
	}
	if action.plugin = catalogue.Module(action.Module); args.Kind == value.String {
		return action, action.addLine(args)
	}
	if args.Kind != value.Map && args.Kind != value.Null {
		return action, source.Errorf(args.Pos, "the arguments of %s must be a mapping or text", action.Module)
	}
	action.addArgs(args)
	return action, nil
}

func (a *Action) addArgs(args *value.Value) {
	for _, entry := range args.Entries() {
		a.Args.Set(entry.Key, entry.Value)
	}
}

// takeModule reads the module out of "action: MODULE ARGS" or "action: {module: ...}", and returns what is left.
func (a *Action) takeModule(written *value.Value) *value.Value {
	line, moreWords := written, ""
	if written.Get("module") != nil {
		line = written.Get("module")
		for _, entry := range written.Entries() {
			switch {
			case entry.Key.Text == "args" && entry.Value.Kind == value.String:
				moreWords = " " + entry.Value.Text
			case entry.Key.Text == "args":
				a.addArgs(entry.Value)
			case entry.Key.Text != "module":
				a.Args.Set(entry.Key, entry.Value)
			}
		}
	}
	module, rest := CutWord(strings.TrimSpace(line.Str() + moreWords))
	a.Module = catalogue.ShortName(module)
	if strings.Contains(module, "{") {
		a.ModuleTemplate = value.NewString(module).At(line.Pos)
	}
	return value.NewString(rest).At(line.Pos)
}

// CutWord cuts at the first blank that is outside Jinja's braces.
func CutWord(text string) (word, rest string) {
	depth := 0
	for i, r := range text {
		switch {
		case r == '{':
			depth++
		case r == '}':
			depth--
		case depth <= 0 && unicode.IsSpace(r):
			return text[:i], strings.TrimSpace(text[i:])
		}
	}
	return text, ""
}

func (a *Action) addLine(line *value.Value) error {
	isCommand := a.Plugin().Is(catalogue.FreeForm)
	split := keyvalue.SplitPairs
	if isCommand {
		split = func(text string) (*value.Mapping, string, error) {
			return keyvalue.SplitModuleArgs(text, commandOptions)
		}
	}
	pairs, free, err := split(line.Text)
	if err != nil {
		return source.Errorf(line.Pos, "the arguments of %s have an unclosed quote or Jinja block", a.Module)
	}
	like := func(text string) *value.Value {
		return &value.Value{Kind: value.String, Text: text, Unsafe: line.Unsafe, Marks: line.Marks, Pos: line.Pos}
	}
	for _, entry := range pairs.Entries() {
		a.Args.Set(entry.Key.At(line.Pos), like(entry.Value.Text))
	}
	switch {
	case strings.TrimSpace(free) == "":
	case isCommand || a.Plugin().Is(catalogue.NamesFile) || a.ModuleTemplate != nil:
		a.Args.Put(catalogue.FreeFormParameter, like(free))
	default:
		a.ArgsTemplate = like(strings.TrimSpace(free))
	}
	return nil
}

// Arg returns the first of the named arguments that is written, or nil.
func (a *Action) Arg(names ...string) *value.Value {
	for _, name := range names {
		if arg := a.Args.Get(name); arg != nil {
			return arg
		}
	}
	return nil
}
