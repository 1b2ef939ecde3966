package inventory

import (
	"math"
	"regexp/syntax"
	"strings"

	"github.com/vargate/vargate/gate/internal/lazy"
)

const lookAround = "vargateLookAround"

// backReference also matches an escaped backslash, so that the digit after one is left alone.
var backReference = lazy.Regexp(`\\[\\1-9]|\(\?P=\w+\)`)

// shapeOf parses an expression that needs backtracking as one that does not, and branches alike.
func shapeOf(expression string) (*syntax.Regexp, error) {
	group := "(?P<" + lookAround + ">"
	// An empty group after each bar keeps the parser from merging branches that are alike.
	return syntax.Parse(strings.NewReplacer(`\(`, `\(`, `\|`, `\|`, `|`, `|()`, `(?=`, group, `(?!`, group, `(?<=`, group, `(?<!`, group).
		Replace(backReference().ReplaceAllString(expression, ".")), syntax.Perl)
}

// worstCase bounds, for a name of the given length, the ways in which a shape can match, and the steps to try them all.
// The engine counts no steps of its own, and a timeout would make the verdict depend on the machine.
func worstCase(shape *syntax.Regexp, length int) (ways, steps float64) {
	switch shape.Op {
	case syntax.OpConcat:
		ways = 1
		for _, part := range shape.Sub {
			partWays, partSteps := worstCase(part, length)
			ways, steps = ways*partWays, steps+ways*partSteps
		}
	case syntax.OpAlternate:
		for _, part := range shape.Sub {
			partWays, partSteps := worstCase(part, length)
			ways, steps = ways+partWays, steps+partSteps
		}
	case syntax.OpCapture:
		// Nothing backtracks into a look-around.
		if ways, steps = worstCase(shape.Sub[0], length); shape.Name == lookAround {
			ways = 1
		}
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		least, most := shape.Min, length
		if shape.Op == syntax.OpQuest {
			most = 1
		} else if shape.Op == syntax.OpRepeat && shape.Max >= 0 {
			most = min(most, shape.Max)
		}
		partWays, partSteps := worstCase(shape.Sub[0], length)
		paths := math.Pow(partWays, float64(max(least, most)))
		ways, steps = paths*float64(max(most-least, 0)+1), paths*float64(max(least, most, 1))*partSteps
	default:
		return 1, 1
	}
	return ways, steps
}
