package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// likelihood says whether an expansion holds some text.
type likelihood int

const (
	never likelihood = iota
	perhaps
	surely
)

// isArgumentIn reports whether a node is in the function or script that has the argument.
func (v Variable) isArgumentIn(at lineage) bool {
	function, _ := innermost[*syntax.FuncDecl](at)
	return v.Name == "" && (v.Function == functionName(function) || v.Function == SetArguments)
}

// holdsArgument tells whether $1, $@, $OPTARG or the like gives an argument at some place.
func (t *tree) holdsArgument(argument Variable, name string, at lineage) likelihood {
	place, _ := strconv.Atoi(name)
	switch {
	case !argument.isArgumentIn(at), place == 0 && name != "OPTARG" && name != "@" && name != "*":
		return never
	case name == "OPTARG":
		return t.holdsOptionValue(argument, at)
	case place == 0:
		return surely
	}
	_, scope := innermost[*syntax.FuncDecl](at)
	shifts, isExact := shiftsBefore(at, max(scope, 0))
	words := append(slices.Clip(argument.Earlier), argument.Word)
	if isExact || place > len(words) {
		return surelyIf(place+shifts == len(words))
	}
	// In a loop over options, the branch says which word is the first.
	branch := branchInLoop(at)
	if branch == nil || !t.picksOptions(branch) {
		return perhaps
	}
	shifts, isExact = shiftsBefore(at, len(branch)-1)
	switch first := len(words) - place - shifts; {
	case first < 0, !t.takesBranch(words[first], branch):
		return never
	case !isExact, first > 0 && first == len(words)-1 && !strings.HasPrefix(argument.Word, "-") && strings.HasPrefix(words[first-1], "-"):
		// The branch of the option before it may have taken the word.
		return perhaps
	}
	return surely
}

func surelyIf(holds bool) likelihood {
	if holds {
		return surely
	}
	return never
}

// holdsOptionValue tells whether getopts has put an argument into $OPTARG.
func (t *tree) holdsOptionValue(argument Variable, at lineage) likelihood {
	option := argument.Word[:min(len("-a"), len(argument.Word))]
	if !strings.HasPrefix(option, "-") && len(argument.Earlier) > 0 {
		option = argument.Earlier[len(argument.Earlier)-1]
	}
	switch branch := branchInLoop(at); {
	case !strings.HasPrefix(option, "-"):
		return never
	case branch == nil:
		return perhaps
	default:
		return surelyIf(t.takesBranch(option[len(option)-1:], branch))
	}
}

// holdsOption tells whether a variable that is set to an option is expanded in the branch for that option.
func (t *tree) holdsOption(option string, at lineage) likelihood {
	if branch := branchInLoop(at); branch != nil && t.picksOptions(branch) && !t.takesBranch(option, branch) {
		return perhaps
	}
	return surely
}

// branchInLoop finds the outermost branch of a case that a node is in, within a loop. It is nil if there is none.
func branchInLoop(at lineage) lineage {
	isInLoop := false
	for i, node := range at {
		switch node.(type) {
		case *syntax.FuncDecl:
			isInLoop = false
		case *syntax.WhileClause, *syntax.ForClause:
			isInLoop = true
		case *syntax.CaseItem:
			if isInLoop {
				return at[:i+1]
			}
		}
	}
	return nil
}

// picksOptions reports whether the case that a branch is of has an option among its patterns.
func (t *tree) picksOptions(branch lineage) bool {
	clause, _ := innermost[*syntax.CaseClause](branch)
	return slices.ContainsFunc(clause.Items, func(item *syntax.CaseItem) bool {
		return strings.HasPrefix(shellWords(t.line, item.Patterns)[0].String(), "-")
	})
}

// takesBranch reports whether a branch is the first of its case whose pattern fits a word.
func (t *tree) takesBranch(word string, branch lineage) bool {
	// A slash is like any other character here.
	plain := strings.NewReplacer("/", "\x00", "[!", "[^").Replace
	clause, _ := innermost[*syntax.CaseClause](branch)
	first := slices.IndexFunc(clause.Items, func(item *syntax.CaseItem) bool {
		return slices.ContainsFunc(textsOf(shellWords(t.line, item.Patterns)), func(pattern string) bool {
			fits, _ := path.Match(plain(pattern), plain(word))
			return fits
		})
	})
	return first >= 0 && clause.Items[first] == branch.node()
}

// shiftsBefore counts the arguments that are dropped between the start of the node at some index and the last node.
// isExact is false where a condition or a loop decides that.
func shiftsBefore(at lineage, index int) (count int, isExact bool) {
	isExact = true
	at[:index+1].walk(func(other lineage) bool {
		if _, isFunction := other.node().(*syntax.FuncDecl); programOf(other.node()) != "shift" {
			return !isFunction || len(other) == index+1
		}
		repeats, depends := false, false
		for _, node := range other[index+1:] {
			switch node.(type) {
			case *syntax.WhileClause, *syntax.ForClause:
				repeats = repeats || node.Pos().Offset() < at.node().Pos().Offset()
			case *syntax.IfClause, *syntax.CaseItem, *syntax.BinaryCmd:
				depends = true
			}
		}
		if shift := other.node().(*syntax.CallExpr); repeats || shift.Pos().Offset() < at.node().Pos().Offset() {
			dropped, err := 1, error(nil)
			if len(shift.Args) > 1 {
				dropped, err = strconv.Atoi(shift.Args[1].Lit())
			}
			count, isExact = count+dropped, isExact && err == nil && !repeats && !depends
		}
		return false
	})
	return count, isExact
}
