package inventory

import (
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/vargate/vargate/gate/internal/lazy"
)

// maxBacktracking is how long one expression may take over all the names that it is tried on.
const maxBacktracking = 2 * time.Second

var (
	errNotRegex     = errors.New("the regular expression is not valid, or uses syntax that vargate cannot evaluate")
	errBacktracking = errors.New("a regular expression with a look-around or a back-reference takes over " + maxBacktracking.String() + "; simplify it")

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
	spent        time.Duration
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
	backtracking.MatchTimeout = maxBacktracking
	return &nameTest{backtracking: backtracking}, nil
}

// matches counts for nothing once there is a failure.
func (t *nameTest) matches(name string) bool {
	if t.linear != nil {
		return t.linear.MatchString(name)
	}
	if t.failure() != nil {
		return false
	}
	start := time.Now()
	matched, err := t.backtracking.MatchString(name)
	if t.spent += time.Since(start); err != nil {
		t.spent = maxBacktracking
	}
	return matched
}

func (t *nameTest) failure() error {
	if t.spent >= maxBacktracking {
		return errBacktracking
	}
	return nil
}
