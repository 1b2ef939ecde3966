package shell

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Use is a place where a script expands a variable or a command's output. Before and After are the rest of the command around it.
type Use struct {
	Before, After string
	// Program is the first word of the command.
	Program string
	// DropsName says that what comes before an = is cut off, as in ${1#*=}.
	DropsName bool
	// quoted is true within double quotes or a here-document, and assigned in the value of a variable, which a shell does not split.
	quoted, assigned bool
}

// Variable is one that a script sets, an argument, or a file that holds text for it.
type Variable struct {
	Name, File string
	// Function keeps it to itself, unless that is empty. An argument has no name.
	Function string
	// Earlier has the arguments before it, or the earlier items of an array. Word is the value itself.
	Earlier []string
	Word    string
}

// Is reports whether two are the same variable. Arguments past $9 count as one, since a function may call itself with ever more.
func (v Variable) Is(other Variable) bool {
	const places = 9
	isAtSamePlace := v.Name != "" || min(len(v.Earlier), places) == min(len(other.Earlier), places)
	return v.Name == other.Name && v.File == other.File && v.Function == other.Function && isAtSamePlace
}

func (v Variable) mayBeIn(script string) bool {
	switch {
	case v.File != "":
		return strings.Contains(script, path.Base(v.File))
	case v.Name != "":
		return strings.Contains(script, "$"+v.Name) || strings.Contains(script, "${"+v.Name) || strings.Contains(script, "${!")
	case v.Function == "":
		return strings.Contains(script, "$")
	}
	return Defines(script, v.Function)
}

// UsesOf finds where a script hands a variable on. One that is only compared or measured is not.
// ok is false if the script does not parse.
func UsesOf(variable Variable, script string, outputs Outputs) (uses []*Destination, ok bool) {
	if !variable.mayBeIn(script) {
		return nil, true
	}
	t := treeOf(ownText(script), outputs)
	if t == nil {
		return nil, false
	}
	lineage{t.file}.walk(func(at lineage) bool {
		for _, use := range t.usesAt(variable, at) {
			if !slices.ContainsFunc(uses, func(other *Destination) bool { return reflect.DeepEqual(use, other) }) {
				uses = append(uses, use)
			}
		}
		return true
	})
	return uses, true
}

func (t *tree) usesAt(variable Variable, at lineage) []*Destination {
	if variable.File != "" {
		return t.readersOfFile(variable.File, at)
	}
	switch node := at.node().(type) {
	case *syntax.ParamExp:
		return t.usesByExpansion(variable, node, at)
	case *syntax.WordIter:
		if !node.InPos.IsValid() && variable.isArgumentIn(at) {
			// A loop that names no list takes the arguments.
			return []*Destination{assignmentTo(node.Name.Value, t.scopeOf(at))}
		}
	case *syntax.CallExpr:
		if variable.Name == "" || len(node.Args) == 0 {
			return nil
		}
		// A shell that the command starts expands what this one leaves quoted.
		script := t.scriptOnInput(at)
		if script == "" && variable.mayBeIn(t.written(node)) {
			inner := innerScriptOf(shellWords(t.line, node.Args))
			script = inner.String()
		}
		if script != "" && t.holdsVariable(variable, at) != never {
			variable.Function = ""
			uses, _ := UsesOf(variable, script, Outputs{"": t.outputOf(at)})
			return uses
		}
	}
	return nil
}

func (t *tree) usesByExpansion(variable Variable, expansion *syntax.ParamExp, at lineage) []*Destination {
	if expansion.Param == nil || expansion.Length {
		return nil
	}
	holds := never
	switch {
	case variable.Name == "" && expansion.Excl && expansion.Index == nil && variable.isArgumentIn(at):
		// ${!#} is the last argument, and ${!i} may be any.
		holds = max(perhaps, surelyIf(expansion.Param.Value == "#"))
	case variable.Name == "":
		holds = t.holdsArgument(variable, expansion.Param.Value, at)
	case variable.Name == expansion.Param.Value:
		holds = t.holdsVariable(variable, at)
	case expansion.Excl && expansion.Index == nil:
		holds = perhaps
	}
	if holds == never {
		return nil
	}
	uses, earlier := t.useOf(at), t.earlierAt(variable, expansion, at)
	for _, one := range uses {
		if written := t.written(expansion); strings.ContainsAny(strings.Split(written, "#")[0], "@*") && len(earlier) > 0 {
			*one.Use = one.Use.after(earlier, strings.Contains(written, "@"))
		} else {
			one.Use.DropsName = strings.Contains(written, "#") && strings.HasSuffix(written, "=}")
		}
		one.Unsure, one.Slash = one.Unsure || holds == perhaps, slashIn(t.written(expansion))
	}
	return uses
}

// useOf describes an expansion by the statement that it is in. It is empty if that hands nothing on.
func (t *tree) useOf(expansion lineage) []*Destination {
	if outer, at := innermost[*syntax.ParamExp](expansion[:len(expansion)-1]); at >= 0 && t.givesAlone(outer, expansion.node()) {
		uses := t.useOf(expansion[:at+1])
		if strings.HasSuffix(outer.Exp.Op.String(), "=") && outer.Param != nil {
			uses = append(uses, assignmentTo(outer.Param.Value, t.scopeOf(expansion)))
		}
		return uses
	}
	statement, outermost := innermost[*syntax.Stmt](expansion)
	use, end := Use{}, offset(statement.End())
	for i := len(expansion) - 2; i > outermost; i-- {
		switch node := expansion[i].(type) {
		case *syntax.BinaryTest:
			if node.Op == syntax.TsReMatch {
				return t.usesOfMatch(node)
			}
			if node.Op < syntax.TsEql || node.Op > syntax.TsGtr {
				return nil
			}
		case *syntax.UnaryTest, *syntax.CaseClause, *syntax.CaseItem:
			return nil
		case *syntax.DblQuoted:
			use.quoted = true
		case *syntax.Assign:
			use.assigned = node.Array == nil
		case *syntax.Redirect:
			use.quoted, end = use.quoted || node.Hdoc != nil && node.Hdoc == expansion[i+1], max(end, offset(node.End()))
		}
	}
	use.Program = programOf(statement.Cmd)
	use.Before, use.After = t.text[offset(statement.Pos()):offset(expansion.node().Pos())], t.text[offset(expansion.node().End()):min(end, len(t.text))]
	return []*Destination{{Use: &use, Scope: t.scopeOf(expansion), Next: t.outputOf(expansion[:outermost+1])}}
}

// usesOfMatch has those of what a pattern finds. Each match sets that anew, so only the uses before the next are sure.
func (t *tree) usesOfMatch(match *syntax.BinaryTest) []*Destination {
	const found = "BASH_REMATCH"
	uses, isLatest := []*Destination{{Use: assignmentTo(found, Scope{}).Use, Unsure: true}}, false
	lineage{t.file}.walk(func(at lineage) bool {
		switch node := at.node().(type) {
		case *syntax.BinaryTest:
			if node.Op == syntax.TsReMatch {
				isLatest = node == match
				return false
			}
		case *syntax.ParamExp:
			if isLatest && node.Param != nil && node.Param.Value == found && !node.Length {
				uses = append(uses, t.useOf(at)...)
			}
		}
		return true
	})
	return uses
}

func assignmentTo(name string, scope Scope) *Destination {
	return &Destination{Use: &Use{Before: name + "=", assigned: true}, Scope: scope}
}

// givesAlone is true of ${NAME:-$INNER} and the like.
func (t *tree) givesAlone(outer *syntax.ParamExp, inner syntax.Node) bool {
	return outer.Exp != nil && outer.Exp.Word != nil && strings.ContainsAny(outer.Exp.Op.String(), "-+=") && strings.Trim(t.written(outer.Exp.Word), `"`) == t.written(inner)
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
