package shell

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/phrase"
)

// assignment finds the start of a statement of PowerShell that sets a variable.
var assignment = lazy.Regexp(`^(?:\[[\w.\[\]]+\] *)?\$(?:\w+:)?(\w+) *\+?= *`)

// ArgumentOfForeign is ArgumentOfCommand for a shell whose grammar the gate lacks, such as PowerShell.
func ArgumentOfForeign(line Text, start, end int) (Argument, bool) {
	statements := foreignStatements(line)
	at := slices.IndexFunc(statements, func(words []word) bool { return words[0].start <= start && end <= words[len(words)-1].end })
	if at < 0 {
		return Argument{}, false
	}
	first, last := statements[at][0].start, statements[at][len(statements[at])-1].end
	if last > end && line.bytes[last-1] == ';' {
		last--
	}
	variable := ""
	if lead := assignment().FindSubmatch(line.bytes[first:start]); lead != nil {
		variable, first = string(lead[1]), first+len(lead[0])
	}
	found, ok := argumentAmong(splitWords(line.slice(first, last), phrase.Windows), start-first, end-first)
	if len(found.Before) == 0 || strings.HasPrefix(found.Before[0], "$") {
		found.Variable = variable
	}
	for ; at+1 < len(statements) && strings.HasSuffix(statements[at][len(statements[at])-1].String(), "|"); at++ {
		found.Output = append(found.Output, &Destination{Reader: textsOf(statements[at+1])})
	}
	return found, ok
}

// foreignStatements cuts a script where a word or a line ends one.
func foreignStatements(line Text) (statements [][]word) {
	end := 0
	for _, w := range splitWords(line, phrase.Windows) {
		last, startsLine := string(line.bytes[max(0, end-1):end]), slices.Contains(line.bytes[end:w.start], '\n')
		if end == 0 || strings.ContainsAny(last, ";|{") || startsLine && !strings.ContainsAny(last, "`,(^") {
			statements = append(statements, nil)
		}
		statements[len(statements)-1], end = append(statements[len(statements)-1], w), w.end
	}
	return statements
}

// parameterList finds the start of one that has not ended yet. Brackets nest one deep there.
var parameterList = lazy.Regexp(`(?i)\bparam\s*\((?:[^()]|\([^()]*\))*$`)

// ForeignUsesOf finds each word of such a shell's script that expands a variable, with x in its place.
// One of the environment is only found as $env:NAME and %NAME%.
func ForeignUsesOf(name, script string, ofEnvironment bool) (uses []Argument) {
	if !strings.Contains(strings.ToLower(script), strings.ToLower(name)) {
		return nil
	}
	scope, name := `(?:\w+:)?`, regexp.QuoteMeta(strings.ToValidUTF8(name, ""))
	if ofEnvironment {
		scope = "env:"
	}
	expansion := regexp.MustCompile(`(?i)\$` + scope + name + `\b|\$\{` + scope + name + `\}|%` + name + `%`)
	for _, at := range expansion.FindAllStringIndex(script, -1) {
		before, after := script[:at[0]], script[at[1]:]
		if assignment().MatchString(script[at[0]:]) && !strings.HasSuffix(before, `"`) || parameterList().MatchString(before) {
			continue
		}
		line := ownText(before)
		start := line.Len()
		line.Add("x", true)
		line.Add(after, false)
		if use, found := ArgumentOfForeign(line, start, start+1); found && !slices.ContainsFunc(uses, use.isLike) {
			uses = append(uses, use)
		}
	}
	return uses
}

func (a Argument) isLike(other Argument) bool {
	return a.Text == other.Text && a.Start == other.Start && a.Variable == other.Variable && slices.Equal(a.Before, other.Before)
}
