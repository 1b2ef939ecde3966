package shell

import (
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
	// Before and After have the other words of the command, or the other items of an array.
	Before, After []string
	// Variable is set where the word is the value of an assignment, and Redirect where it names a file after < or >.
	Variable string
	Redirect bool
	// Scope is that of the command. IsExported says that the programs which the script starts get the variable.
	Scope      Scope
	IsExported bool
	// Input says that the word is a here-document, and Output then has the commands that read it.
	Input bool
	// Script is the here-document that the command has a shell read, if it does.
	Script string
	// Output is where the command's output goes, or the file that it edits.
	Output []*Destination
}

// ArgumentOfCommand finds the word of a line that holds all from start to end, where no shell reads the line.
func ArgumentOfCommand(line Text, start, end int) (Argument, bool) {
	return argumentAmong(splitWords(line, phrase.Shlex), start, end)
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
	found.Before, found.After = textsOf(words[:i]), textsOf(words[i+1:])
	if last := len(words) - 1; slices.ContainsFunc(words[:i], func(w word) bool { return w.program() == "sed" }) && slices.ContainsFunc(words, editsInPlace) {
		found.Output = []*Destination{{File: words[last].String()}}
	}
	return found, true
}

func editsInPlace(option word) bool {
	text := option.String()
	return strings.HasPrefix(text, "--in-place") || strings.HasPrefix(strings.TrimLeft(text, "-rEn"), "i") && text[0] == '-'
}

// ArgumentOfScript is ArgumentOfCommand for what a POSIX shell reads. It takes the innermost command. output is where the script's own goes.
func ArgumentOfScript(line Text, start, end int, output []*Destination) (found Argument, ok bool) {
	t := treeOf(line, Outputs{"": output})
	if t == nil {
		return ArgumentOfCommand(line, start, end)
	}
	take := func(words []*syntax.Word, variable string, redirect bool) bool {
		inner, holds := argumentAmong(shellWords(line, words), start, end)
		if holds {
			inner.Variable, inner.Redirect = variable, redirect
			found, ok = inner, true
		}
		return holds
	}
	lineage{t.file}.walk(func(at lineage) bool {
		if node := at.node(); offset(node.Pos()) > start || offset(node.End()) < end && !mayPrecedeDocument(node) {
			return false
		}
		switch node := at.node().(type) {
		case *syntax.Stmt:
			if document, holds := documentOf(line, node, start, end); holds {
				document.Output = t.readersIn(at)
				found, ok = document, true
			}
		case *syntax.WordIter:
			for _, item := range node.Items {
				take([]*syntax.Word{item}, node.Name.Value, false)
			}
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ParamExp, *syntax.ArithmExp:
			ok = false
		case *syntax.CallExpr:
			if take(node.Args, "", false) && found.Output == nil {
				found.Output, found.Script = t.outputOf(at), t.scriptOnInput(at)
			}
		case *syntax.Assign:
			if node.Name == nil || !take(valuesOf(node), node.Name.Value, false) {
				break
			}
			clause, _ := at[len(at)-2].(*syntax.DeclClause)
			call, _ := at[len(at)-2].(*syntax.CallExpr)
			if found.IsExported = clause != nil && clause.Variant.Value == "export" || call != nil && len(call.Args) > 0; node.Append {
				found = found.afterUnknown(node.Array != nil)
			}
		case *syntax.Redirect:
			if node.Hdoc == nil && node.Op != syntax.WordHdoc {
				take([]*syntax.Word{node.Word}, "", true)
			}
		}
		if ok && found.Scope == (Scope{}) {
			found.Scope = t.scopeOf(at)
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
