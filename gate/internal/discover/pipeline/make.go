package pipeline

import (
	"strings"

	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/proposal"
)

var makeAssignment = lazy.Regexp(`(?s)^\s*(?:export\s+|override\s+)*([\w.-]+)\s*(\?|\+|!|:*)=\s*(.*)$`)

func (s *scanner) readMakefile(t *text) {
	if t.mentionsAnsible() {
		file := s.parseMakefile(t, newJob(), nil)
		for _, r := range file.recipes {
			file.walk(r, file.expandMake)
		}
	}
}

func (sh *shell) callMake(args []string) {
	folder, args := takeOption(args, "-C", "--directory")
	name, args := takeOption(args, "-f", "--file")
	dir := sh.folder(sh.dir(), folder)
	if t := sh.loadFirst(dir, name, "GNUmakefile", "makefile", "Makefile"); t != nil && sh.worthFollowing(t, args) {
		file := sh.parseMakefile(t, sh.job, sh.vars)
		file.env[workDir] = dir
		for _, r := range file.reached(file.takeArguments(args)) {
			sh.follow(t, func() { file.walk(r, file.expandMake) })
		}
	}
}

func (s *scanner) parseMakefile(t *text, j *job, env variables) *recipeFile {
	file := s.newRecipeFile(t, j, env)
	file.definitions["MAKE"], file.definitions["CURDIR"] = "make", file.env[workDir]
	var current *recipe
	conditions := 0
	for _, line := range logicalLines(t.content) {
		if strings.HasPrefix(line.text, "\t") && current != nil {
			current.lines = append(current.lines, logicalLine{line.number, line.text[1:]})
			continue
		}
		text, _, _ := strings.Cut(strings.ReplaceAll(line.text, "\\\n", " "), "#")
		first, _, _ := strings.Cut(strings.TrimSpace(text), " ")
		switch targets, needs, isRule := strings.Cut(text, ":"); {
		case first == "ifeq", first == "ifneq", first == "ifdef", first == "ifndef":
			conditions++
		case first == "endif":
			conditions--
		case file.define(text, conditions > 0):
			current = nil
		case isRule && strings.HasPrefix(targets, "."):
			file.oneShell, current = file.oneShell || targets == ".ONESHELL", nil
		case isRule && !file.define(needs, true):
			needs, inline, _ := strings.Cut(needs, ";")
			current = &recipe{names: strings.Fields(targets), needs: strings.Fields(needs)}
			file.recipes = append(file.recipes, current)
			if inline != "" {
				current.lines = []logicalLine{{line.number, inline}}
			}
		}
	}
	return file
}

// define takes in the line if it sets a variable.
func (f *recipeFile) define(line string, conditional bool) bool {
	match := makeAssignment().FindStringSubmatch(line)
	if match == nil {
		return false
	}
	name, operator, text := match[1], match[2], strings.TrimSpace(match[3])
	old, defined := f.definitions[name]
	switch {
	case operator == "?" && defined:
		text = old
	case operator == "?":
		f.overridable[name] = true
	case operator == "+":
		text = f.bounded(old + " " + text)
	case operator == "!":
		text = f.unknown()
	case conditional && (defined || !addsArguments(text)):
		text = "$(or " + old + "," + text + ")"
	}
	f.definitions[name] = f.bounded(text)
	return true
}

func (f *recipeFile) expandMake(text string) string {
	var out strings.Builder
	for f.spend(1) {
		before, rest, found := strings.Cut(text, "$")
		out.WriteString(before)
		if !found || rest == "" {
			break
		}
		name, end := rest[:1], 1
		if rest[0] == '(' || rest[0] == '{' {
			end = closingBracket(rest) + 1
			name = rest[1:max(end-1, 1)]
		}
		text = rest[end:]
		if name == "$" {
			out.WriteByte('$')
		} else {
			f.descend(name, func() { out.WriteString(f.bounded(f.makeVariable(name))) })
		}
	}
	return out.String()
}

// closingBracket finds the partner of the bracket that text starts with, or else the end.
func closingBracket(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(', '{':
			depth++
		case ')', '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(text) - 1
}

func (f *recipeFile) makeVariable(name string) string {
	if text, ok := f.given[name]; ok {
		return text
	}
	function, args, isCall := strings.Cut(name, " ")
	inherited, inEnv := f.env[name]
	definition, defined := f.definitions[name]
	switch branches := splitAtCommas(args); {
	case function == "if" && len(branches) == 2:
		return f.either("", f.expandMake(branches[1]))
	case function == "shell" && strings.HasSuffix(args, " "+playbookProgram):
		return playbookProgram
	case isCall:
		return f.blend(f.expandMake(args))
	case inEnv && (!defined || f.overridable[name]):
		return inherited
	case f.overridable[name]:
		return f.usualDefault(f.expandMake(definition))
	case defined:
		return f.expandMake(definition)
	}
	return f.unknown()
}

// usualDefault is what a variable holds that the caller may set. A program, a file or options are taken as they are,
// so that the command can be read; anything else is a value that is meant to vary.
func (s *scanner) usualDefault(text string) string {
	if addsArguments(text) || proposal.IsPlaybookFile(text) || strings.Contains(text, playbookProgram) || strings.HasSuffix(text, "vargate") {
		return text
	}
	return s.blend(text)
}

// splitAtCommas passes over those in a string or in brackets.
func splitAtCommas(text string) (parts []string) {
	depth, start, quoted := 0, 0, false
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\'':
			quoted = !quoted
		case quoted:
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case depth == 0 && c == ',':
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}
