package catalogue

import (
	"path"
	"slices"
	"strings"
)

// Call is the words of a command that come before an argument.
type Call struct {
	Words []string
	// Program is where the program is among them, past sudo and the like.
	Program int
}

// Name is that of the program, without its folder. It is "" if the words name none.
func (c Call) Name() string {
	if c.Program == len(c.Words) {
		return ""
	}
	return path.Base(c.Words[c.Program])
}

// IsKnown reports whether the table has a line for the program by that very name.
func (c Call) IsKnown() bool {
	return !slices.Contains(unknownWords, c.Name()) && !strings.Contains(c.Name(), "*") && reviewed()["program "+c.Name()] != nil
}

// Arguments has the words after the program.
func (c Call) Arguments() []string { return c.Words[min(c.Program+1, len(c.Words)):] }

// Repeats reports whether the program prints its arguments.
func (c Call) Repeats() bool { return programIs(c.Name(), PrintsArguments) }

// RunsCode reports whether one of the words is an interpreter, or a client that sends queries.
func (c Call) RunsCode() bool {
	return slices.ContainsFunc(c.Words, func(word string) bool { return programIs(programName(word), RunsCode) })
}

// ProgramPrintsFiles reports whether a program prints the files that it is given, or parts of them.
func ProgramPrintsFiles(name string) bool { return programIs(programName(name), PrintsFile) }

// ProgramPrintsArguments is true of a program such as echo.
func ProgramPrintsArguments(name string) bool { return programIs(programName(name), PrintsArguments) }

func programIs(name string, trait Trait) bool {
	return slices.ContainsFunc(reviewed()["program "+name], func(r *row) bool { return slices.Contains(r.traits, trait) })
}

// Input is what the program takes its standard input for. OneValue says that it only copies it.
func (c Call) Input() Meaning {
	for _, r := range rulesOfProgram(c.Name()) {
		if r.name == "<" {
			return r.meaning
		}
	}
	return NoMeaning
}

// Argument is what the next argument means, given its own start. isQuantity says that it is all a small number, with or without a unit.
func (c Call) Argument(start string, isQuantity bool) Meaning {
	option, name, assigns := c.namesOf(start)
	operand, own := c.operand(isOption(start) || Key(option) != NoMeaning && !isSwitch(option))
	isLong := strings.HasPrefix(option, "--") && !own.has(option, flag)
	switch usual := rulesOfAnyProgram().option(option); {
	case own.option(option) != NoMeaning:
		return own.option(option)
	case !assigns && own.lastOfCluster(option) != NoMeaning:
		return own.lastOfCluster(option)
	case usual != NoMeaning && (assigns || isLong || !isGuarded(operand)):
		// In "pip install -e NAME", the usual meaning of -e would hide that of the operand.
		return usual
	case (operand == NoMeaning || operand == Code) && option == "" && !assigns && Key(c.SettingBefore()).IfGuarding() != NoMeaning:
		return Key(c.SettingBefore())
	case operand == Code && isLong && (isGuarded(Key(name)) || isSwitch(name)):
		return Key(name)
	case operand == Code, operand == Script, operand == Message:
		return operand
	case own.has(option, valued), rulesOfAnyProgram().has(option, valued):
		return Key(name)
	case operand == account && (assigns || isLong || Key(option) == Address):
		return Key("user_" + strings.TrimLeft(name, "-"))
	case operand == account:
		return Privilege
	case assigns && !isOption(name) && (operand == Package || operand == NamedImage):
		return operand
	case isSwitch(option) && !assigns && isGuarded(operand):
		// Most switches take no value.
		return operand
	case Key(name) != NoMeaning && (assigns || isLong || operand == NoMeaning && Key(name) != Message):
		return Key(name)
	case operand == Package, operand == Privilege:
		// Anyone may publish a package that is called 30, and 777 is a mode.
		return operand
	case assigns, isQuantity && option != "" && !own.has(option, flag) && isHarmlessNumber(operand, option):
		return NoMeaning
	}
	return operand
}

// JoinedOption finds the short option that starts a word and takes an account, a mode or an address in the rest, as in -uroot and -Dm755.
// It is "" if there is none.
func (c Call) JoinedOption(start string) string {
	if !isOption(start) || start[1] == '-' || strings.Contains(start, "=") {
		return ""
	}
	_, own := c.operand(true)
	for _, option := range []string{start[:len("-u")], start} {
		if meaning := own.lastOfCluster(option); meaning == Privilege || meaning == Address {
			return option
		}
	}
	return ""
}

// SettingBefore is the last word, in a command that takes a name and then its value, as "npm config set" does. In any other it is "".
func (c Call) SettingBefore() string {
	words, last := c.Arguments(), len(c.Arguments())-1
	sets := func(word string) bool {
		return slices.Contains([]string{"config", "option", "set", "--set"}, word) || strings.HasSuffix(word, ":set")
	}
	if last < 1 || !slices.ContainsFunc(words[:last], sets) || strings.ContainsAny(words[last], "=/ ") {
		return ""
	}
	return words[last]
}

// namesOf finds the option that an argument may belong to, and the name that it is a value of. assigns says that the name is in the argument itself.
func (c Call) namesOf(start string) (option, name string, assigns bool) {
	if len(c.Words) > 1 {
		option = optionBefore(c.Words, len(c.Words))
	}
	name, _, assigns = strings.Cut(start, "=")
	last, _, lastAssigns := strings.Cut(start[strings.LastIndexByte(start, ' ')+1:], "=")
	switch isNamed := assigns && !strings.ContainsAny(strings.TrimSpace(name), "/? "); {
	case assigns && isOption(name):
		return name, name, true
	case isNamed && lastAssigns && Key(name) != Code:
		// In "host=db port=5432", each value has its own name.
		return option, last, true
	case isNamed:
		return option, name, true
	case start != "" && isSwitch(option):
		// What follows --insecure is no switch if the repo writes its start.
		return "", "", false
	}
	return option, option, false
}

func isSwitch(option string) bool { return Key(option) == Check || Key(option) == Bypass }

// isHarmlessNumber reports whether a number after an option that the table lacks can be taken for that option's value.
// If the option takes none, the number is an operand: 0 is an address, and "rm -rf 30" names a folder.
func isHarmlessNumber(operand Meaning, option string) bool {
	return operand != Address && (operand != Path || len(option) > len("-rfv"))
}

// IsBypass reports whether an option turns a check off by being there.
func (c Call) IsBypass(option string) bool {
	return isOption(option) && slices.ContainsFunc(c.Words, func(word string) bool {
		own := rulesOfProgram(word)
		return slices.ContainsFunc(own.optionsIn(option), func(one string) bool { return own.has(one, offFlag) })
	})
}

// operand finds what an operand means, and the rules for options. isValue says that the argument is known to belong to an option.
// The last program that the table has decides, since one may start another, unless an earlier one guards its operands:
// in "apt install jq NAME", jq is no program.
func (c Call) operand(isValue bool) (operand Meaning, rules programRules) {
	operand, decider := NoMeaning, 0
	for i, word := range slices.Backward(c.Words) {
		own := rulesOfProgram(word)
		if slices.ContainsFunc(own, hidesCode) && !c.starts(i) {
			// In "psql test -c", test is no program.
			own = slices.DeleteFunc(own, hidesCode)
		}
		if i < c.Program && c.isSureOfProgram() || own.haveStartedCommand(c.Words[i+1:]) || rulesOfAnyProgram().haveStartedCommand(c.Words[i+1:]) {
			// In "sudo journalctl -u", the option is no longer sudo's.
			runsFile := i < c.Program && strings.ContainsAny(c.Words[c.Program], "/.")
			own = slices.DeleteFunc(own, func(r rule) bool {
				return isOption(r.name) && (isGuarded(r.meaning) || r.meaning == Script && runsFile)
			})
		}
		found, by := own.operand(c.Words[i+1:], isValue)
		if strings.HasPrefix(by, "#") && (found == Command || found == Address) && !c.starts(i) {
			// Nor is node in "kubectl get node NAME".
			found, _ = own.operand(c.Words[i+1:], true)
		}
		switch {
		case operand == NoMeaning:
			// In "npm install -g", install is no program. Nor is git in "useradd -g git -m".
			ofSubcommand := rulesOfProgram(by)
			startsOne := slices.ContainsFunc(c.Words[i+1:], func(word string) bool { return isOption(word) && own.has(word, Command) })
			rules = slices.DeleteFunc(rules, func(r rule) bool { return slices.Contains(ofSubcommand, r) || isGuarded(found) && !startsOne })
			operand, decider, rules = found, i, append(rules, own...)
		case found == Setting && slices.Contains(strings.FieldsFunc(by, isBetweenSubcommands), c.Words[decider]):
			// Nor is rm in "docker rm".
			operand, decider = found, i
		case isGuarded(found) && !own.has(c.Words[decider-1], Command):
			operand, decider, rules = found, i, own
		}
	}
	if operand == NoMeaning || operand == Setting || operand == Code {
		if usual, _ := rulesOfAnyProgram().operand(c.Words, isValue); usual != NoMeaning {
			return usual, rules
		}
	}
	return operand, rules
}

// isSureOfProgram is false where the word may be further options of sudo, or the value of one.
func (c Call) isSureOfProgram() bool {
	return c.Name() != "" && !slices.Contains(unknownWords, c.Name()) && !strings.HasPrefix(optionBefore(c.Words, c.Program), "--")
}

// hidesCode is true of a rule that lets text pass where another program may take it for code.
func hidesCode(r rule) bool {
	return r.meaning == Message || r.meaning == Setting && rulesOfAnyProgram().option(r.name) == Code
}

func isBetweenSubcommands(r rune) bool { return strings.ContainsRune("^|+#", r) }

func isGuarded(operand Meaning) bool {
	return slices.Contains([]Meaning{Package, Image, Address, Repository, Privilege, Path, RemotePath}, operand)
}

// starts reports whether the word at some index is started as a program.
func (c Call) starts(at int) bool {
	last := c.Program
	for i := last + 1; i <= at; i++ {
		rules := append(rulesOfProgram(c.Words[last]), rulesOfAnyProgram()...)
		if meaning, _ := rules.operand(c.Words[last+1:i], isOption(c.Words[i])); meaning == Command || meaning == Script {
			last = i
		}
	}
	return last == at
}
