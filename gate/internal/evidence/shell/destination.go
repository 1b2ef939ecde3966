package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vargate/vargate/gate/internal/lazy"
)

// Destination is a place that text reaches next: a file, the input of a command, or a word of one.
type Destination struct {
	File   string
	Reader []string
	Use    *Use
	// Scope is that of the command.
	Scope Scope
	// Next is where the output of that command goes.
	Next []*Destination
	// Unsure says that other text may be what arrives.
	Unsure bool
	// Slash is the plain character that each slash becomes there, as in the usual ways to make a name of a branch.
	Slash string
}

// replacesSlashes finds the new character in "tr / -", "sed s#/#-#g" and ${NAME//\//-}.
var replacesSlashes = lazy.Regexp(`^tr / ([_.-])$|^sed (?:-e )?s(?:/\\/|[#|,:@]/)[/#|,:@]([_.-])[/#|,:@]g$|^\$\{\w+//\\?//([_.-])\}$`)

func slashIn(text string) string {
	if found := replacesSlashes().FindStringSubmatch(text); found != nil {
		return strings.Join(found[1:], "")
	}
	return ""
}

// Command has the words of the command, as far as they come before the text.
func (d *Destination) Command() []string {
	if d.Use != nil {
		return strings.Fields(d.Use.Before)
	}
	return d.Reader
}

// Outputs has where the output of a script goes, under "", and that of each function whose caller is known.
type Outputs map[string][]*Destination

// AnyFile reports whether any file that the destinations lead to passes a test.
func AnyFile(destinations []*Destination, passes func(string) bool) bool {
	for seen := slices.Clone(destinations); len(destinations) > 0; {
		one := destinations[0]
		if one.File != "" && passes(one.File) {
			return true
		}
		next := slices.DeleteFunc(slices.Clone(one.Next), func(other *Destination) bool { return slices.Contains(seen, other) })
		seen, destinations = append(seen, next...), slices.Concat(destinations[1:], next)
	}
	return false
}

// outputOf finds where the output of a node goes. It is empty where that is only shown.
func (t *tree) outputOf(of lineage) []*Destination {
	for i, node := range slices.Backward(of) {
		switch node := node.(type) {
		case *syntax.Stmt:
			if file, isRedirected := t.redirected(node); isRedirected {
				return file
			}
		case *syntax.BinaryCmd:
			if (node.Op == syntax.Pipe || node.Op == syntax.PipeAll) && i+1 < len(of) && of[i+1] == node.X {
				return t.readersIn(append(of[:i+1:i+1], node.Y))
			}
		case *syntax.CmdSubst:
			return t.useOf(of[:i+1])
		case *syntax.ProcSubst:
			if _, statement := innermost[*syntax.Stmt](of[:i]); node.Op == syntax.CmdIn {
				return t.readersIn(of[:statement+1])
			}
		case *syntax.FuncDecl:
			return t.outputOfCalls(functionName(node))
		}
	}
	return t.outputs[""]
}

func (t *tree) redirected(statement *syntax.Stmt) (file []*Destination, isRedirected bool) {
	for _, redirect := range statement.Redirs {
		target := shellWords(t.line, []*syntax.Word{redirect.Word})[0].String()
		switch op := redirect.Op; {
		case redirect.N != nil && redirect.N.Value != "1":
		case op == syntax.DplOut && target == "2":
			file, isRedirected = nil, true
		case op == syntax.RdrOut, op == syntax.AppOut, op == syntax.RdrClob, op == syntax.RdrAll, op == syntax.AppAll:
			file, isRedirected = []*Destination{{File: target}}, true
		}
	}
	return file, isRedirected
}

// readersIn has the commands that may read the input of a statement. After read, little may be left.
func (t *tree) readersIn(statement lineage) (readers []*Destination) {
	isTaken := false
	statement.walk(func(at lineage) bool {
		call, isCall := at.node().(*syntax.CallExpr)
		if isCall && len(call.Args) > 0 {
			words := t.wordsOf(call)
			if _, word := innermost[*syntax.Word](at); word >= len(statement) && !takesAllInput(words) {
				return false
			}
			reader := &Destination{Reader: words, Scope: t.scopeOf(at), Next: append(teeFiles(words), t.outputOf(at)...), Slash: slashIn(strings.Join(words, " "))}
			reader.Unsure = isTaken
			readers, isTaken = append(readers, reader), isTaken || words[0] == "read"
		}
		return true
	})
	return readers
}

// takesAllInput is true of the command in $(cat). Others in a word are seldom meant to read any.
func takesAllInput(words []string) bool {
	return words[0] == "cat" && !slices.ContainsFunc(words[1:], func(word string) bool { return word != "-" && word != "/dev/stdin" })
}

// teeFiles has those that a command copies its input to, if it is tee.
func teeFiles(words []string) (files []*Destination) {
	if program := ProgramAmong(words); program < len(words) && path.Base(words[program]) == "tee" {
		for _, file := range slices.DeleteFunc(slices.Clone(words[program+1:]), hasDash) {
			files = append(files, &Destination{File: file})
		}
	}
	return files
}

// ReadersIn has the commands that may read the input of a script. It is never empty.
func ReadersIn(script string) (readers []*Destination) {
	if t := treeOf(ownText(script), Outputs{}); t != nil {
		readers = t.readersIn(lineage{t.file})
	}
	if len(readers) == 0 {
		return []*Destination{{Reader: append(strings.Fields(script), Unknown)}}
	}
	return readers
}

// ReadersInFunction has the commands that may read the input of a function.
func ReadersInFunction(function, script string, outputs Outputs) (readers []*Destination) {
	t := treeOf(ownText(script), outputs)
	if t == nil {
		return []*Destination{{Reader: []string{Unknown}}}
	}
	lineage{t.file}.walk(func(at lineage) bool {
		if declared, _ := at.node().(*syntax.FuncDecl); functionName(declared) == function {
			if readers = append(readers, t.readersIn(at)...); hasSubstitution(declared) {
				// A command within a word may read it too.
				readers = append(readers, &Destination{Reader: []string{Unknown}})
			}
		}
		return true
	})
	return readers
}

func hasSubstitution(function *syntax.FuncDecl) bool {
	for node := range syntax.Preorder(function) {
		switch node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			return true
		}
	}
	return false
}

func (t *tree) outputOfCalls(function string) []*Destination {
	if known, isKnown := t.outputs[function]; isKnown {
		return known
	}
	// A function may call itself.
	t.outputs[function] = nil
	var all []*Destination
	lineage{t.file}.walk(func(at lineage) bool {
		if function != "" && programOf(at.node()) == function {
			all = append(all, slices.DeleteFunc(slices.Clone(t.outputOf(at)), func(one *Destination) bool { return slices.Contains(all, one) })...)
		}
		return true
	})
	t.outputs[function] = all
	return all
}
