package shell

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

// likelihood says whether an expansion holds some text.
type likelihood int

const (
	never likelihood = iota
	perhaps
	surely
)

func surelyIf(holds bool) likelihood {
	if holds {
		return surely
	}
	return never
}

// isArgumentIn reports whether a node is in the function or script that has the argument.
func (v Variable) isArgumentIn(at lineage) bool {
	function, _ := innermost[*syntax.FuncDecl](at)
	return v.Name == "" && v.Function == functionName(function)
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
	if branch := branchInLoop(at); branch != nil && t.picksOptions(branch) {
		return t.holdsInBranch(words, place, branch, at)
	}
	if t.holdsAfterTest(words, place, at) {
		return surely
	}
	if letters := getoptsLetters().FindStringSubmatch(t.written(at[max(scope, 0)])); letters != nil {
		words = afterOptions(words, letters[1])
	}
	_, loop := innermost[*syntax.WhileClause](at)
	if len(words) > 0 && !slices.ContainsFunc(words, hasDash) && (place+shifts == len(words) || place == 1 && loop > scope) {
		return surely
	}
	return perhaps
}

// earlierAt has the earlier arguments or items that an expansion of them all still gives, after shift and in ${@:2}.
func (t *tree) earlierAt(variable Variable, expansion *syntax.ParamExp, at lineage) []string {
	if variable.Name != "" {
		return variable.Earlier
	}
	_, scope := innermost[*syntax.FuncDecl](at)
	dropped, _ := shiftsBefore(at, max(scope, 0))
	if expansion.Slice != nil && expansion.Slice.Offset != nil {
		if first, err := strconv.ParseInt(t.written(expansion.Slice.Offset), 10, 16); first > 0 {
			dropped += int(first) - 1
		} else if err != nil || first < 0 {
			// It may start anywhere.
			return nil
		}
	}
	return variable.Earlier[min(dropped, len(variable.Earlier)):]
}

// shiftsBefore counts the arguments that are surely dropped between the start of the node at some index and the last node.
// isExact is false where a condition or a loop may drop more.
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
			dropped, err := uint64(1), error(nil)
			if len(shift.Args) > 1 {
				dropped, err = strconv.ParseUint(shift.Args[1].Lit(), 10, 16)
			}
			if err == nil && !repeats && !depends {
				count += int(dropped)
			} else {
				isExact = false
			}
		}
		return false
	})
	return count, isExact
}
