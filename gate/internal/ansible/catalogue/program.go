package catalogue

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Call is the words of a command that come before an argument.
type Call struct {
	Words []string
	// Program is where the program is among them, past sudo and the like.
	Program int
}

// Argument is what the next argument means, given its own start.
func (c Call) Argument(start string) Meaning {
	option := ""
	if len(c.Words) > 1 {
		option = optionBefore(c.Words, len(c.Words))
	}
	name, _, assigns := strings.Cut(start, "=")
	if assigns && isOption(name) {
		option = name
	}
	operand, own := c.operand(isOption(start) || Key(option) != NoMeaning)
	for _, rules := range []programRules{own, rulesOfAnyProgram()} {
		if meaning := rules.option(option); meaning != NoMeaning {
			return meaning
		}
	}
	switch isPair := assigns && !strings.ContainsAny(name, "/?"); {
	case operand == Code, operand == Message, operand == Package && assigns && !isOption(name), operand == NamedImage:
		return operand
	case isPair && (operand != Privilege && operand != Package || Key(name) != NoMeaning):
		return Key(name)
	case Key(option) != NoMeaning && (strings.HasPrefix(option, "--") || operand == NoMeaning && Key(option) != Message):
		return Key(option)
	}
	return operand
}

// IsBypass reports whether an option turns a check off by being there.
func (c Call) IsBypass(option string) bool {
	return isOption(option) && slices.ContainsFunc(c.Words, func(word string) bool { return rulesOfProgram(word).has(option, offFlag) })
}

// operand finds what an operand means, and the rules for options. The last program that the table has decides, since one may start another.
// isValue says that the argument is known to belong to an option.
func (c Call) operand(isValue bool) (Meaning, programRules) {
	var rules programRules
	operand := NoMeaning
	for i, word := range slices.Backward(c.Words) {
		own := rulesOfProgram(word)
		found, by := own.operand(c.Words[i+1:], isValue)
		if strings.HasPrefix(by, "#") && !c.starts(i) {
			// In "kubectl get node NAME", node is no program.
			found, _ = own.operand(c.Words[i+1:], true)
		}
		if operand == NoMeaning {
			operand, rules = found, append(rules, own...)
		} else if found == Package || found == Privilege {
			// Nor is jq in "apt install jq NAME".
			operand, rules = found, own
		}
	}
	if operand == NoMeaning {
		operand, _ = rulesOfAnyProgram().operand(c.Words, isValue)
	}
	return operand, rules
}

// starts reports whether the word at some index is started as a program.
func (c Call) starts(at int) bool {
	last := c.Program
	for i := last + 1; i <= at; i++ {
		rules := append(rulesOfProgram(c.Words[last]), rulesOfAnyProgram()...)
		if meaning, _ := rules.operand(c.Words[last+1:i], isOption(c.Words[i])); meaning == Command {
			last = i
		}
	}
	return last == at
}

// programRules are those for the arguments of a program.
type programRules []rule

var rulesOfAnyProgram = sync.OnceValue(func() programRules { return rulesOf("program", "*") })

func rulesOfProgram(word string) programRules {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	if ending := path.Ext(name); ending == ".exe" || ending == ".phar" {
		name = strings.TrimSuffix(name, ending)
	}
	return rulesOf("program", strings.TrimRight(name, "0123456789."))
}

// option is what the value of an option means.
func (rules programRules) option(name string) Meaning {
	if i := slices.IndexFunc(rules, func(r rule) bool { return r.name == name && r.meaning != flag && r.meaning != offFlag && r.meaning != valued }); i >= 0 {
		return rules[i].meaning
	}
	return NoMeaning
}

func (rules programRules) has(name string, meaning Meaning) bool {
	return slices.ContainsFunc(rules, func(r rule) bool { return r.name == name && r.meaning == meaning })
}

// operand goes by the first rule whose subcommand is among the words, and whose place fits.
func (rules programRules) operand(words []string, isValue bool) (meaning Meaning, rule string) {
	for _, r := range rules {
		subcommand, place, isPlaced := strings.Cut(r.name, "#")
		if strings.HasPrefix(r.name, "-") || isPlaced && isValue {
			continue
		}
		number, _ := strconv.Atoi(place)
		if rest, found := after(subcommand, words); found && (!isPlaced || rules.mayBeOperand(number, rest)) {
			return r.meaning, r.name
		}
	}
	return NoMeaning, ""
}

// mayBeOperand reports whether the next word may be the operand of that number. An option that the table lacks may take a value or not.
func (rules programRules) mayBeOperand(number int, words []string) bool {
	least, most := 1, 1
	isValued := func(option string) bool {
		return rules.has(option, valued) || rules.option(option) != NoMeaning || Key(option) != NoMeaning
	}
	for i, word := range words {
		switch option := optionBefore(words, i); {
		case isOption(word), word == "--", rules.has(word, flag):
		case option == "", rules.has(option, flag), rules.has(option, Command), rules.has(option, Code):
			// An interpreter's code stands in place of its script.
			least, most = least+1, most+1
		case !isValued(option) && !strings.Contains(word, "="):
			most++
		}
	}
	if option := optionBefore(words, len(words)); option != "" && !rules.has(option, flag) {
		// Most options take a value.
		return least == number && most == number && !isValued(option)
	}
	return least <= number && number <= most
}

// after returns the words that follow a subcommand.
func after(subcommand string, words []string) (rest []string, found bool) {
	first, second, isPair := strings.Cut(subcommand, "+")
	at := slices.Index(words, first)
	switch {
	case subcommand == "*" || subcommand == "":
		return words, true
	case !isPair:
		return words[at+1:], at >= 0
	case second == "--":
		rest, found = after(second, words[at+1:])
		return rest, found && at >= 0
	}
	isAny := func(word, choices string) bool { return word != "" && strings.Contains("|"+choices+"|", "|"+word+"|") }
	last := ""
	for i, word := range words {
		if strings.ContainsAny(word, "= ") {
			continue
		}
		for part := range strings.SplitSeq(snakeCase(path.Base(word)), "_") {
			if isAny(last, first) && isAny(part, second) || isAny(last, second) && isAny(part, first) {
				return words[i+1:], true
			}
			last = part
		}
	}
	return nil, false
}

func isOption(word string) bool { return len(word) > 1 && word[0] == '-' && word != "--" }

// optionBefore is the option whose value the word at i may be.
func optionBefore(words []string, i int) string {
	if i == 0 || !isOption(words[i-1]) || strings.Contains(words[i-1], "=") {
		return ""
	}
	return words[i-1]
}
