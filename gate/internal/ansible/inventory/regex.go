package inventory

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/dlclark/regexp2/v2"

	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/source"
)

var (
	errNotRegex = errors.New("the regular expression is not valid, or uses syntax that vargate cannot evaluate")

	// needsBacktracking finds what Go's own engine lacks.
	needsBacktracking = lazy.Regexp(`\(\?<?[=!]|\(\?P=|\\[1-9]`)
	// bracketInSet is plain text to Python, and a subtraction or a class to the other engine.
	bracketInSet   = lazy.Regexp(`\[[^\]]*\[`)
	namedReference = lazy.Regexp(`\(\?P=(\w+)\)`)
)

// nameTest is a regular expression of Python's. It is for one goroutine.
type nameTest struct {
	linear       *regexp.Regexp
	backtracking *regexp2.Regexp
	shape        *syntax.Regexp
	// longest is the length of the longest name so far.
	longest int
	refused bool
}

func compileRegex(expression string) (*nameTest, error) {
	// Both engines read the rest of Python's syntax alike, or refuse it.
	expression = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\Z`, `\z`, `{,`, `{0,`).Replace(expression)
	if linear, err := regexp.Compile(expression); err == nil {
		return &nameTest{linear: linear}, nil
	}
	if !needsBacktracking().MatchString(expression) || bracketInSet().MatchString(expression) {
		return nil, errNotRegex
	}
	backtracking, err := regexp2.Compile(namedReference().ReplaceAllString(expression, `\k<$1>`), regexp2.RE2, regexp2.OptionMaintainCaptureOrder())
	if err != nil {
		return nil, errNotRegex
	}
	shape, err := shapeOf(expression)
	if err != nil {
		return nil, errNotRegex
	}
	return &nameTest{backtracking: backtracking, shape: shape}, nil
}

// matches counts for nothing once there is a failure.
func (t *nameTest) matches(name string) bool {
	if t.linear != nil {
		return t.linear.MatchString(name)
	}
	if len(name) > t.longest {
		_, steps := worstCase(t.shape, len(name))
		t.longest, t.refused = len(name), t.refused || steps > float64(source.PatternWork.Max)
	}
	if t.refused {
		return false
	}
	matched, err := t.backtracking.MatchString(name)
	t.refused = err != nil
	return matched
}

func (t *nameTest) failure() error {
	if t.refused {
		return fmt.Errorf("a regular expression with a look-around or a back-reference is %w; simplify it", source.PatternWork.Exceeded(source.Pos{}))
	}
	return nil
}
