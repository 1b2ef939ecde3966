package secret

import (
	"strings"

	"github.com/vargate/vargate/gate/internal/source"
)

// stepsPerMark is what it takes to judge one assignment, hash or block of a template.
const stepsPerMark = 32

// SearchCost is the work of looking for secrets in text: a step for each byte that a pattern has to read.
func SearchCost(text string) int {
	braces := strings.Count(text, "{")
	passes := min(braces, 1) + len(hintedShapes(text))
	marks := braces
	for _, mark := range []string{"=", ":", "$", "--", "uthorization"} {
		marks += strings.Count(text, mark)
	}
	// The patterns for these programs look along the command from each mention.
	for _, program := range []string{"curl ", "mysql", "mariadb"} {
		marks += len(program) * strings.Count(text, program)
	}
	return passes*len(text) + stepsPerMark*marks
}

// unsearchable text counts as a secret from end to end.
func unsearchable(text string) bool {
	return len(text)*(len(shapes)+1+stepsPerMark) > source.SecretSearch.Max && SearchCost(text) > source.SecretSearch.Max
}
