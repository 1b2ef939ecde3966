package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vargate/vargate/gate/internal/lazy"
)

var getoptsLetters = lazy.Regexp(`\bgetopts\s+["']?([\w:?-]+)`)

// afterOptions drops the words that getopts takes. In letters, a colon follows each option that has a value.
func afterOptions(words []string, letters string) []string {
	for len(words) > 0 && hasDash(words[0]) {
		option := words[0]
		if words = words[1:]; len(words) > 0 && strings.Contains(letters, option[len(option)-1:]+":") {
			words = words[1:]
		}
	}
	return words
}

// holdsInBranch tells whether the last of some words is at a place, in a branch of a loop over them.
func (t *tree) holdsInBranch(words []string, place int, branch, at lineage) likelihood {
	shifts, isExact := shiftsBefore(at, len(branch)-1)
	first := len(words) - place - shifts
	switch {
	case !isExact:
		return perhaps
	case first < 0, t.branchFor(words[first], branch) != branch.node():
		return never
	case first == 0 || first < len(words)-1 || !hasDash(words[first-1]):
		return surely
	}
	// The branch of the option before it may take the word.
	other := t.branchFor(words[first-1], branch)
	return surelyIf(other == nil || other == branch.node() || !takesValue().MatchString(t.written(other)))
}

// holdsAfterTest reports whether the last of some words is at a place, after a test for its option: if [ "$1" = -n ]; then NAME=$2.
func (t *tree) holdsAfterTest(words []string, place int, at lineage) bool {
	for i, node := range at[:len(at)-1] {
		var test []*syntax.Stmt
		switch node := node.(type) {
		case *syntax.IfClause:
			if slices.ContainsFunc(node.Then, func(statement *syntax.Stmt) bool { return statement == at[i+1] }) {
				test = node.Cond
			}
		case *syntax.BinaryCmd:
			if node.Op == syntax.AndStmt && node.Y == at[i+1] {
				test = []*syntax.Stmt{node.X}
			}
		}
		for _, statement := range test {
			shifts, _ := shiftsBefore(at, i)
			first := len(words) - place - shifts
			if first >= 0 && slices.ContainsFunc(comparedOption().FindAllStringSubmatch(t.written(statement), -1), func(found []string) bool {
				return found[1] == strings.Split(words[first], "=")[0]
			}) {
				return true
			}
		}
	}
	return false
}

var comparedOption = lazy.Regexp(`\s==?\s+["']?(-[\w-]+)`)

var takesValue = lazy.Regexp(`(?s)\$\{?2|\bshift\b.*\$\{?1`)

func hasDash(word string) bool { return strings.HasPrefix(word, "-") }

// holdsOptionValue tells whether getopts has put an argument into $OPTARG.
func (t *tree) holdsOptionValue(argument Variable, at lineage) likelihood {
	option := argument.Word[:min(len("-a"), len(argument.Word))]
	if !hasDash(option) && len(argument.Earlier) > 0 {
		option = argument.Earlier[len(argument.Earlier)-1]
	}
	switch branch := branchInLoop(at); {
	case !hasDash(option):
		return never
	case branch == nil:
		return perhaps
	default:
		return surelyIf(t.branchFor(option[len(option)-1:], branch) == branch.node())
	}
}

// holdsOption tells whether a variable that is set to an option is expanded in the branch for that option.
func (t *tree) holdsOption(option string, at lineage) likelihood {
	if branch := branchInLoop(at); branch != nil && t.picksOptions(branch) && t.branchFor(option, branch) != branch.node() {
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
		return hasDash(shellWords(t.line, item.Patterns)[0].String())
	})
}

// branchFor finds the first branch whose pattern fits a word, in the case that some branch is of. It is nil if none does.
func (t *tree) branchFor(word string, branch lineage) syntax.Node {
	// A slash is like any other character here.
	plain := strings.NewReplacer("/", "\x00", "[!", "[^").Replace
	clause, _ := innermost[*syntax.CaseClause](branch)
	first := slices.IndexFunc(clause.Items, func(item *syntax.CaseItem) bool {
		return slices.ContainsFunc(textsOf(shellWords(t.line, item.Patterns)), func(pattern string) bool {
			fits, _ := path.Match(plain(pattern), plain(word))
			return fits
		})
	})
	if first < 0 {
		return nil
	}
	return clause.Items[first]
}
