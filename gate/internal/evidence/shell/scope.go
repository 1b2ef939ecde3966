package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Scope is the function that a command is in, with the variables that it keeps to itself. It is empty outside one.
type Scope struct{ Function, locals string }

// Variable is the one that a name means there.
func (s Scope) Variable(name string) Variable {
	if strings.Contains(s.locals, " "+name+" ") {
		return Variable{Name: name, Function: s.Function}
	}
	return Variable{Name: name}
}

func (t *tree) scopeOf(at lineage) Scope {
	function, _ := innermost[*syntax.FuncDecl](at)
	if scope, isKnown := t.scopes[function]; isKnown || function == nil {
		return scope
	}
	scope := Scope{functionName(function), " "}
	for node := range syntax.Preorder(function) {
		if clause, declares := node.(*syntax.DeclClause); declares && clause.Variant.Value == "local" {
			for _, one := range clause.Args {
				if one.Name != nil {
					scope.locals += one.Name.Value + " "
				}
			}
		}
	}
	t.scopes[function] = scope
	return scope
}

// holdsVariable tells whether the name of a variable means that one at some place.
func (t *tree) holdsVariable(variable Variable, at lineage) likelihood {
	scope := t.scopeOf(at)
	switch {
	case variable.Function == "" || variable.Function == scope.Function:
	case scope.Function == "" || scope.Variable(variable.Name).Function != "":
		return never
	case !t.calls(variable.Function, scope.Function):
		// A function sees the variables of all that led to it.
		return perhaps
	}
	if hasDash(variable.Word) {
		return t.holdsOption(variable.Word, at)
	}
	return surely
}

func (t *tree) calls(caller, function string) bool {
	return slices.ContainsFunc(t.file.Stmts, func(statement *syntax.Stmt) bool {
		declared, _ := statement.Cmd.(*syntax.FuncDecl)
		return functionName(declared) == caller && strings.Contains(t.written(declared), function)
	})
}

// functionName is "" for the script itself.
func functionName(function *syntax.FuncDecl) string {
	if function == nil || function.Name == nil {
		return ""
	}
	return function.Name.Value
}

// Defines reports whether a script has a function of some name.
func Defines(script, function string) bool {
	for rest, found := script, function != ""; found; {
		var before string
		before, rest, found = strings.Cut(rest, function)
		startsWord, after := before == "" || strings.ContainsAny(before[len(before)-1:], " \t\n;"), strings.TrimLeft(rest, " \t\n")
		if found && startsWord && (strings.HasPrefix(after, "()") || strings.HasSuffix(before, "function ") && strings.HasPrefix(after, "{")) {
			return true
		}
	}
	return false
}
