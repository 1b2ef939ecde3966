package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vargate/vargate/gate/internal/phrase"
)

// Argument is the one word of a command that holds a supplied stretch.
type Argument struct {
	// Text is the word without its quotes, and the stretch lies from Start to End of it.
	Text       string
	Start, End int
	// Before has the words of the command that come before it.
	Before []string
	// Variable is set where the word is the value of an assignment, and Redirect where it names a file after < or >.
	Variable string
	Redirect bool
	// WritesTo is the file that the command's output goes to. Piped says that another command reads it.
	WritesTo string
	Piped    bool
}

// ArgumentOfCommand finds the word of a line that holds all from start to end, where no shell reads the line.
func ArgumentOfCommand(line Text, start, end int) (Argument, bool) {
	return argumentAmong(splitWords(line, phrase.Shlex), start, end)
}

// ArgumentOfForeign is ArgumentOfCommand for a shell whose grammar the gate lacks.
func ArgumentOfForeign(line Text, start, end int) (Argument, bool) {
	return argumentAmong(splitWords(line, phrase.Windows), start, end)
}

func argumentAmong(words []word, start, end int) (Argument, bool) {
	i := slices.IndexFunc(words, func(w word) bool { return w.start <= start && end <= w.end })
	if i < 0 {
		return Argument{}, false
	}
	w := words[i]
	found := Argument{Text: w.String(), Start: slices.Index(w.supplied, true)}
	if found.Start < 0 {
		return Argument{}, false
	}
	for found.End = found.Start; w.suppliedAt(found.End); {
		found.End++
	}
	for _, earlier := range words[:i] {
		found.Before = append(found.Before, earlier.String())
	}
	return found, true
}

// ArgumentOfScript is ArgumentOfCommand for what a POSIX shell reads. It takes the innermost command.
func ArgumentOfScript(line Text, start, end int) (found Argument, ok bool) {
	file, err := parse(line.String())
	if err != nil {
		return ArgumentOfCommand(line, start, end)
	}
	var output Argument
	take := func(words []*syntax.Word, variable string, redirect bool) {
		if inner, holds := argumentAmong(shellWords(line, words), start, end); holds {
			inner.Variable, inner.Redirect, inner.WritesTo, inner.Piped = variable, redirect, output.WritesTo, output.Piped
			found, ok = inner, true
		}
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil || offset(node.Pos()) > start || offset(node.End()) < end {
			return false
		}
		switch node := node.(type) {
		case *syntax.Stmt:
			for _, redirect := range node.Redirs {
				if redirect.N == nil && (redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut || redirect.Op == syntax.RdrAll || redirect.Op == syntax.AppAll) {
					output.WritesTo = shellWords(line, []*syntax.Word{redirect.Word})[0].String()
				}
			}
		case *syntax.BinaryCmd:
			output.Piped = output.Piped || (node.Op == syntax.Pipe || node.Op == syntax.PipeAll) && end <= offset(node.X.End())
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ParamExp, *syntax.ArithmExp:
			output.Piped, ok = true, false
		case *syntax.CallExpr:
			take(node.Args, "", false)
		case *syntax.Assign:
			if node.Name != nil && node.Value != nil {
				take([]*syntax.Word{node.Value}, node.Name.Value, false)
			}
		case *syntax.Redirect:
			if node.Hdoc == nil && node.Op != syntax.WordHdoc {
				take([]*syntax.Word{node.Word}, "", true)
			}
		}
		return true
	})
	return found, ok
}
