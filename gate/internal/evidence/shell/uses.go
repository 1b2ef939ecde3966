package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Use is a place where a script expands a variable. Before and After are the rest of the command or pipeline around it.
type Use struct {
	Before, After string
	// Program is the first word of the command.
	Program string
	// quoted is true within double quotes or a here-document, and assigned in the value of a variable, which a shell does not split.
	quoted, assigned bool
}

// Variable is one that a script sets, or an argument.
type Variable struct {
	Name string
	// An argument has no name. It is one of Function, or if that is empty, of the script itself.
	Function string
	// Earlier has the arguments before it, or the earlier items of an array.
	Earlier []string
}

// Is reports whether two are the same variable, or arguments of one function.
func (v Variable) Is(other Variable) bool {
	return v.Name == other.Name && v.Function == other.Function
}

func (v Variable) mayBeIn(script string) bool {
	if v.Function != "" {
		return strings.Contains(script, v.Function+"()") || strings.Contains(script, v.Function+" ()") || strings.Contains(script, "function "+v.Function)
	}
	return strings.Contains(script, "$"+v.Name) || strings.Contains(script, "${"+v.Name)
}

func (v Variable) isExpandedBy(expansion *syntax.ParamExp, around []syntax.Node) bool {
	if expansion.Param == nil || expansion.Length {
		return false
	}
	name := expansion.Param.Value
	if v.Name != "" {
		return name == v.Name
	}
	scope, scopeName := around[0], ""
	for _, node := range around {
		if function, isFunction := node.(*syntax.FuncDecl); isFunction && function.Name != nil {
			scope, scopeName = function, function.Name.Value
		}
	}
	return scopeName == v.Function && (name == "@" || name == "*" || name == strconv.Itoa(len(v.Earlier)+1) && !shiftsInLoop(scope))
}

// shiftsInLoop is true of a script or function that reads its options one by one, so that $2 may be any argument.
func shiftsInLoop(scope syntax.Node) bool {
	for node := range syntax.Preorder(scope) {
		if loop, isLoop := node.(*syntax.WhileClause); isLoop {
			for inner := range syntax.Preorder(loop) {
				if call, isCall := inner.(*syntax.CallExpr); isCall && len(call.Args) > 0 && call.Args[0].Lit() == "shift" {
					return true
				}
			}
		}
	}
	return false
}

// UsesOf finds where a script hands a variable on. One that is only compared or measured is not. ok is false if the script does not parse.
func UsesOf(variable Variable, script string) (uses []Use, ok bool) {
	if !variable.mayBeIn(script) {
		return nil, true
	}
	file, err := parse(script)
	if err != nil {
		return nil, false
	}
	var around []syntax.Node
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil {
			around = around[:len(around)-1]
			return true
		}
		if name, expands := node.(*syntax.ParamExp); expands && variable.isExpandedBy(name, around) {
			use, handsOn := useAt(name, around, script)
			if written := script[offset(name.Pos()):offset(name.End())]; strings.ContainsAny(written, "@*") && len(variable.Earlier) > 0 {
				use = use.after(variable.Earlier, strings.Contains(written, "@"))
			}
			if handsOn && !slices.Contains(uses, use) {
				uses = append(uses, use)
			}
		}
		around = append(around, node)
		return true
	})
	return uses, true
}

// useAt describes an expansion by the nodes that it is in, outermost first.
func useAt(name *syntax.ParamExp, around []syntax.Node, script string) (use Use, handsOn bool) {
	var statement syntax.Node
	end := 0
	for i, node := range slices.Backward(around) {
		if statement != nil && !isPipe(node) && (i == 0 || !isPipe(around[i-1])) {
			break
		}
		switch node := node.(type) {
		case *syntax.BinaryTest:
			if node.Op < syntax.TsEql || node.Op > syntax.TsGtr {
				return use, false
			}
		case *syntax.UnaryTest, *syntax.CaseClause, *syntax.CaseItem:
			return use, false
		case *syntax.DblQuoted:
			use.quoted = true
		case *syntax.Assign:
			use.assigned = node.Array == nil
		case *syntax.Redirect:
			use.quoted, end = use.quoted || node.Hdoc != nil && node.Hdoc == around[i+1], offset(node.End())
		case *syntax.CallExpr:
			if len(node.Args) > 0 {
				use.Program = node.Args[0].Lit()
			}
		}
		if _, isStatement := node.(*syntax.Stmt); isStatement || statement != nil {
			statement = node
		}
	}
	use.Before, use.After = script[offset(statement.Pos()):offset(name.Pos())], script[offset(name.End()):min(max(end, offset(statement.End())), len(script))]
	return use, true
}

// after writes out the earlier arguments or items where all are expanded. apart says that they stay apart within quotes, as in "$@".
func (u Use) after(earlier []string, apart bool) Use {
	words := strings.Join(earlier, " ") + " "
	if before, opens := strings.CutSuffix(u.Before, `"`); apart && opens && u.quoted {
		u.Before = before + Use{}.Spell(words, false) + `"`
	} else {
		u.Before += u.Spell(words, false)
	}
	return u
}

func isPipe(node syntax.Node) bool {
	pair, isPair := node.(*syntax.BinaryCmd)
	return isPair && (pair.Op == syntax.Pipe || pair.Op == syntax.PipeAll)
}

// Spell writes a part of the variable's value so that, in place of the expansion, it gives the same words.
// keepWhole leaves aside that a shell splits what is not quoted.
func (u Use) Spell(text string, keepWhole bool) string {
	special, lineBreak := "$`\"\\", "\n"
	if !u.quoted {
		special, lineBreak = special+"';&|<>(){}#~", " "
		if keepWhole || u.assigned {
			special, lineBreak = special+" \t*?[", "'\n'"
		}
	}
	var out strings.Builder
	for _, b := range []byte(text) {
		if strings.IndexByte(special, b) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(b)
	}
	return strings.ReplaceAll(out.String(), "\n", lineBreak)
}
