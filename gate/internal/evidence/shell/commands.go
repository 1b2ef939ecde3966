package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vargate/vargate/gate/internal/phrase"
	"github.com/vargate/vargate/gate/internal/source"
)

// Commands has the words of each command of a script, from its program on: past sudo and the like, and inside sh -c. None is empty.
// A script that does not parse, or is past the cap, is cut wherever a command may end.
func Commands(script string) (commands [][]string) {
	line := ownText(script)
	if line.Len() <= source.ShellText.Max {
		if file, err := parse(line.String()); err == nil {
			for node := range syntax.Preorder(file) {
				if call, ok := node.(*syntax.CallExpr); ok {
					commands = append(commands, unwrapped(shellWords(line, call.Args))...)
				}
			}
			return commands
		}
	}
	for text := range strings.FieldsFuncSeq(script, func(r rune) bool { return strings.ContainsRune("\n;&|", r) }) {
		commands = append(commands, unwrapped(splitWords(ownText(text), phrase.Shlex))...)
	}
	return commands
}

// ProgramAmong finds the program among the words of a command, past sudo and the like.
func ProgramAmong(texts []string) int {
	words := ownWords(texts)
	for len(words) > 0 {
		wrapping, wraps := wrappers[words[0].program()]
		if !wraps {
			break
		}
		words = wrapping.skip(words[1:])
	}
	return len(texts) - len(words)
}

func unwrapped(words []word) [][]string {
	for len(words) > 0 {
		program := words[0].program()
		if flag := commandFlagOf(words[0], words[1:]) + 1; slices.Contains(shells, program) && flag > 0 && flag+1 < len(words) {
			return Commands(words[flag+1].String())
		}
		wrapping, wraps := wrappers[program]
		if !wraps {
			return [][]string{textsOf(words)}
		}
		words = wrapping.skip(words[1:])
	}
	return nil
}
