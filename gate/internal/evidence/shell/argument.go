package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vargate/vargate/gate/internal/phrase"
)

// Argument is the one word of a command that holds a supplied stretch.
type Argument struct {
	// Text is the word without its quotes, and the stretch lies from Start to End of it.
	Text       string
	Start, End int
	// Before has the words of the command that come before it, or the earlier items of an array.
	Before []string
	// Variable is set where the word is the value of an assignment, and Redirect where it names a file after < or >.
	Variable string
	Redirect bool
	// Input says that the word is a here-document, and Before then has all the words of the command.
	Input bool
	// WritesTo is the file that the command's output goes to, or that it edits. Piped says that another command reads it.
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
	found.Before = textsOf(words[:i])
	if last := len(words) - 1; slices.ContainsFunc(words[:i], func(w word) bool { return w.program() == "sed" }) && slices.ContainsFunc(words, editsInPlace) {
		found.WritesTo = words[last].String()
	}
	return found, true
}

func editsInPlace(option word) bool {
	text := option.String()
	return strings.HasPrefix(text, "--in-place") || strings.HasPrefix(strings.TrimLeft(text, "-rEn"), "i") && text[0] == '-'
}

// TeeFile is the one file that a command writes its input to, if it is tee.
func TeeFile(words []string) string {
	operands := slices.DeleteFunc(slices.Clone(words[ProgramAmong(words):]), func(word string) bool { return strings.HasPrefix(word, "-") })
	if len(operands) != 2 || path.Base(operands[0]) != "tee" {
		return ""
	}
	return operands[1]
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
			inner.Variable, inner.Redirect, inner.WritesTo, inner.Piped = variable, redirect, cmp.Or(inner.WritesTo, output.WritesTo), output.Piped
			found, ok = inner, true
		}
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil || offset(node.Pos()) > start || offset(node.End()) < end && !mayPrecedeDocument(node) {
			return false
		}
		switch node := node.(type) {
		case *syntax.Stmt:
			output.WritesTo = cmp.Or(outputOf(line, node), output.WritesTo)
			if document, holds := documentOf(line, node, start, end); holds {
				if document.WritesTo, document.Piped = output.WritesTo, output.Piped; output.Input && slices.Equal(document.Before, []string{"cat"}) {
					document.Before = output.Before
				}
				found, ok = document, true
			}
		case *syntax.WordIter:
			for _, item := range node.Items {
				take([]*syntax.Word{item}, node.Name.Value, false)
			}
		case *syntax.BinaryCmd:
			if _, holds := documentOf(line, node.X, start, end); holds && isPipe(node) {
				// What cat is given, the next command reads.
				output.Input, output.Before = true, textsOf(wordsOf(line, node.Y))
				output.WritesTo = cmp.Or(outputOf(line, node.Y), output.WritesTo)
			} else if isPipe(node) && end <= offset(node.X.End()) {
				file, copied := TeeFile(textsOf(wordsOf(line, node.Y))), cmp.Or(outputOf(line, node.Y), output.WritesTo)
				if file != "" && !output.Piped && (copied == "" || copied == "/dev/null") {
					output.WritesTo = file
				} else {
					output.Piped = true
				}
			}
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ParamExp, *syntax.ArithmExp:
			output.Piped, ok = true, false
		case *syntax.CallExpr:
			take(node.Args, "", false)
		case *syntax.Assign:
			if node.Name != nil {
				take(valuesOf(node), node.Name.Value, false)
			}
			if ok && node.Append && node.Name != nil && found.Variable == node.Name.Value {
				found = found.afterUnknown(node.Array != nil)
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

// valuesOf has the one value that is assigned, or the items of an array.
func valuesOf(assignment *syntax.Assign) []*syntax.Word {
	values := []*syntax.Word{assignment.Value}
	if assignment.Array != nil {
		for _, item := range assignment.Array.Elems {
			values = append(values, item.Value)
		}
	}
	return slices.DeleteFunc(values, func(value *syntax.Word) bool { return value == nil })
}

// afterUnknown puts a stand-in before what += appends to an array or a text.
func (a Argument) afterUnknown(isArray bool) Argument {
	if isArray {
		a.Before = append([]string{"x"}, a.Before...)
	} else {
		a.Text, a.Start, a.End = "x"+a.Text, a.Start+1, a.End+1
	}
	return a
}

// outputOf is the file that a statement's output is redirected to.
func outputOf(line Text, statement *syntax.Stmt) (file string) {
	for _, redirect := range statement.Redirs {
		if redirect.N == nil && (redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut || redirect.Op == syntax.RdrAll || redirect.Op == syntax.AppAll) {
			file = shellWords(line, []*syntax.Word{redirect.Word})[0].String()
		}
	}
	return file
}

// mayPrecedeDocument is true of the nodes that can end before a here-document of theirs starts, as in "cat <<END | sh".
func mayPrecedeDocument(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.File:
		return true
	case *syntax.Stmt:
		return slices.ContainsFunc(node.Redirs, func(redirect *syntax.Redirect) bool { return redirect.Hdoc != nil }) || mayPrecedeDocument(node.Cmd)
	case *syntax.BinaryCmd:
		return mayPrecedeDocument(node.X) || mayPrecedeDocument(node.Y)
	}
	return false
}

// documentOf finds the here-document or here-string of a statement that holds all from start to end.
func documentOf(line Text, statement *syntax.Stmt, start, end int) (Argument, bool) {
	for _, redirect := range statement.Redirs {
		written := cmp.Or(redirect.Hdoc, redirect.Word)
		if redirect.Hdoc == nil && redirect.Op != syntax.WordHdoc {
			continue
		}
		body := word{start: offset(written.Pos()), end: offset(written.End())}
		for _, part := range written.Parts {
			body.addPart(line, part, redirect.Hdoc != nil)
		}
		if document, holds := argumentAmong(append(wordsOf(line, statement), body), start, end); holds && body.start <= start {
			if redirect.Hdoc != nil {
				// The last line only ends it.
				document.Text = document.Text[:max(document.End, strings.LastIndexByte(document.Text, '\n')+1)]
			}
			document.Input = true
			return document, true
		}
	}
	return Argument{}, false
}
