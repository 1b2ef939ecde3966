package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Use is a place where a script expands a variable. Before and After are the rest of the command or pipeline around it.
type Use struct {
	Before, After string
	// Program is the first word of the command.
	Program string
	quoted  bool
}

// Variable is one of a script, or with Function the argument of that function whose number is Name.
type Variable struct{ Name, Function string }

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
	if v.Function == "" {
		return name == v.Name
	}
	return (name == v.Name || name == "@" || name == "*") && slices.ContainsFunc(around, func(node syntax.Node) bool {
		function, isFunction := node.(*syntax.FuncDecl)
		return isFunction && function.Name != nil && function.Name.Value == v.Function
	})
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
			if use, handsOn := useAt(name, around, script); handsOn && !slices.Contains(uses, use) {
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

func isPipe(node syntax.Node) bool {
	pair, isPair := node.(*syntax.BinaryCmd)
	return isPair && (pair.Op == syntax.Pipe || pair.Op == syntax.PipeAll)
}

// Spell writes a part of the variable's value so that, in place of the expansion, it gives the same words.
// keepWhole leaves aside that a shell splits what is not quoted.
func (u Use) Spell(text string, keepWhole bool) string {
	special := "$`\"\\"
	if !u.quoted {
		special, text = special+"';&|<>(){}#~", strings.ReplaceAll(text, "\n", " ")
		if keepWhole {
			special += " \t*?["
		}
	}
	var out strings.Builder
	for _, b := range []byte(text) {
		if strings.IndexByte(special, b) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(b)
	}
	return out.String()
}
