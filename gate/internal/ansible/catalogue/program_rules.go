package catalogue

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// programRules are those for the arguments of a program.
type programRules []rule

var rulesOfAnyProgram = sync.OnceValue(func() programRules { return rulesOf("program", "*") })

func rulesOfProgram(word string) programRules { return rulesOf("program", programName(word)) }

// programName drops the folder, the version and the ending.
func programName(word string) string {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	if image, tag, _ := strings.Cut(name, ":"); tag == "latest" || strings.ContainsAny(tag, "0123456789") {
		// An image, as in composer:2, runs the program that it is named after.
		name = image
	}
	if ending := path.Ext(name); ending == ".exe" || ending == ".phar" {
		name = strings.TrimSuffix(name, ending)
	}
	return strings.TrimRight(name, "0123456789.")
}

// option is what the value of an option means, by the first rule that tells.
func (rules programRules) option(name string) Meaning {
	for _, r := range rules {
		switch {
		case !isOption(name) || !isOption(r.name) || !r.matches(name) || r.meaning == valued:
		case r.meaning == flag || r.meaning == offFlag:
			return NoMeaning
		default:
			return r.meaning
		}
	}
	return NoMeaning
}

// optionsIn takes apart a word that may be a cluster of short options, as -iu is. Any other word is one option.
func (rules programRules) optionsIn(word string) (options []string) {
	const longest = len("-fsSLk")
	if len(word) <= len("-u") || len(word) > longest || word[1] == '-' || slices.ContainsFunc(rules, func(r rule) bool { return r.name == word }) ||
		rules.option(word[:len("-u")]) != NoMeaning {
		return []string{word}
	}
	for _, letter := range word[1:] {
		options = append(options, "-"+string(letter))
	}
	return options
}

// lastOfCluster is option for the last in a cluster, where that makes the gate stricter.
func (rules programRules) lastOfCluster(word string) Meaning {
	options := rules.optionsIn(word)
	if meaning := rules.option(options[len(options)-1]); meaning == Privilege || meaning == Address || meaning == Code || meaning == Script {
		return meaning
	}
	return NoMeaning
}

func (rules programRules) has(name string, meaning Meaning) bool {
	return slices.ContainsFunc(rules, func(r rule) bool { return r.meaning == meaning && strings.HasPrefix(r.name, "-") && r.matches(name) })
}

// areFlags is true of an option that takes no value, and of a cluster of those.
func (rules programRules) areFlags(word string) bool {
	return !slices.ContainsFunc(rules.optionsIn(word), func(option string) bool { return !rules.has(option, flag) })
}

// hasOwnNumber is true of a short option with its value joined to it, as -w1 has.
func (rules programRules) hasOwnNumber(word string) bool {
	letters := strings.TrimRight(word, "0123456789")
	if letters == word || !isOption(letters) {
		return false
	}
	options := rules.optionsIn(letters)
	return rules.has(options[len(options)-1], valued)
}

// operand goes by the first rule whose subcommand is among the words, and whose place fits.
func (rules programRules) operand(words []string, isValue bool) (meaning Meaning, rule string) {
	for _, r := range rules {
		subcommand, place, isPlaced := strings.Cut(r.name, "#")
		if isOption(r.name) && !isPlaced || isPlaced && isValue {
			continue
		}
		number, _ := strconv.Atoi(place)
		if rest, found := after(subcommand, words); found && (!isPlaced || rules.mayBeOperand(number, rest)) {
			return r.meaning, r.name
		}
	}
	return NoMeaning, ""
}

// haveStartedCommand reports whether the words surely name a command for the program to run, which then takes all that follows.
func (rules programRules) haveStartedCommand(words []string) bool {
	return slices.ContainsFunc(rules, func(r rule) bool {
		subcommand, place, isPlaced := strings.Cut(r.name, "#")
		if !isPlaced || r.meaning != Command && r.meaning != Script {
			return false
		}
		number, _ := strconv.Atoi(place)
		rest, found := after(subcommand, words)
		least, _ := rules.nextOperand(rest)
		return found && least > number
	})
}

// mayBeOperand reports whether the next word may be the operand of that number.
func (rules programRules) mayBeOperand(number int, words []string) bool {
	least, most := rules.nextOperand(words)
	option := optionBefore(words, len(words))
	return least <= number && number <= most && (rules.has(option, flag) || !rules.isValued(option))
}

func (rules programRules) isValued(option string) bool {
	return rules.has(option, valued) || rulesOfAnyProgram().has(option, valued) || rules.option(option) != NoMeaning || Key(option) != NoMeaning && !isSwitch(option)
}

// nextOperand bounds the number of the operand after some words. An option that the table lacks may take a value or not.
func (rules programRules) nextOperand(words []string) (least, most int) {
	least, most = 1, 1
	for i, word := range words {
		switch option := optionBefore(words, i); {
		case isOption(word), word == "--", rules.has(word, flag):
		case option == "" && slices.Contains(unknownWords, word):
			most++
		case option == "", rules.areFlags(option), rules.hasOwnNumber(option), rules.has(option, Command), rules.has(option, Code):
			// An interpreter's code stands in place of its script.
			least, most = least+1, most+1
		case !rules.isValued(option) && !strings.Contains(word, "="):
			most++
		}
	}
	return least, most
}

// unknownWords stand for what only a run or a shell can fill in, which may be options or nothing.
var unknownWords = []string{"unknown", "x"}

// after returns the words that follow a subcommand.
func after(subcommand string, words []string) (rest []string, found bool) {
	first, second, isPair := strings.Cut(subcommand, "+")
	at := slices.Index(words, strings.TrimPrefix(first, "^"))
	switch {
	case subcommand == "*" || subcommand == "":
		return words, true
	case isOption(first):
		// An option may be given again and again.
		return words[max(0, len(words)-1):], len(words) > 1 && words[len(words)-2] == first
	case !isPair:
		return words[at+1:], at == 0 || at > 0 && first[0] != '^'
	case second == "--":
		rest, found = after(second, words[at+1:])
		return rest, found && at >= 0
	}
	isAny := func(word, choices string) bool { return slices.Contains(strings.Split(choices, "|"), word) }
	fits := func(a, b string) bool {
		return strings.Contains(subcommand, a) && (isAny(a, first) && isAny(b, second) || isAny(a, second) && isAny(b, first))
	}
	for i, word := range words {
		if i > 0 && optionBefore(words, i-1) == "" && fits(words[i-1], word) {
			return words[i+1:], true
		}
		if !strings.ContainsAny(word, "= ") {
			parts := wordsOf(path.Base(word))
			for j := 1; j < len(parts); j++ {
				if fits(parts[j-1], parts[j]) {
					return words[i+1:], true
				}
			}
		}
	}
	return nil, false
}

func isOption(word string) bool { return len(word) > 1 && word[0] == '-' && word != "--" }

// optionBefore is the option whose value the word at i may be.
func optionBefore(words []string, i int) string {
	if i == 0 || !isOption(words[i-1]) || strings.Contains(words[i-1], "=") || strings.HasPrefix(words[i-1], "--no-") {
		return ""
	}
	return words[i-1]
}
