package pipeline

import (
	"strings"

	"github.com/vargate/vargate/gate/internal/lazy"
)

var makeAssignment = lazy.Regexp(`(?s)^\s*(?:export\s+|override\s+)*([\w.-]+)\s*(\?|\+|!|:*)=\s*(.*)$`)

func (s *scanner) readMakefile(t *text) {
	if t.mentionsAnsible() {
		book := s.parseMakefile(t, newJob(), nil)
		for _, r := range book.recipes {
			book.cook(r, book.expandMake)
		}
	}
}

func (sh *shell) callMake(args []string) {
	folder, args := takeOption(args, "-C", "--directory")
	name, args := takeOption(args, "-f", "--file")
	dir := sh.folder(sh.dir(), folder)
	if t := sh.loadFirst(dir, name, "GNUmakefile", "makefile", "Makefile"); t != nil && sh.worthFollowing(t, args) {
		book := sh.parseMakefile(t, sh.job, sh.vars)
		book.env[workDir] = dir
		for _, r := range book.reached(book.takeArguments(args)) {
			sh.follow(func() { book.cook(r, book.expandMake) })
		}
	}
}

func (s *scanner) parseMakefile(t *text, j *job, env variables) *cookbook {
	book := s.newCookbook(t, j, env)
	book.definitions["MAKE"], book.definitions["CURDIR"] = "make", book.env[workDir]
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
		case book.define(text, conditions > 0):
			current = nil
		case isRule && strings.HasPrefix(targets, "."):
			book.oneShell, current = book.oneShell || targets == ".ONESHELL", nil
		case isRule && !book.define(needs, true):
			needs, inline, _ := strings.Cut(needs, ";")
			current = &recipe{names: strings.Fields(targets), needs: strings.Fields(needs)}
			if book.recipes = append(book.recipes, current); inline != "" {
				current.lines = []logicalLine{{line.number, inline}}
			}
		}
	}
	return book
}

// define takes in the line if it sets a variable.
func (b *cookbook) define(line string, conditional bool) bool {
	match := makeAssignment().FindStringSubmatch(line)
	if match == nil {
		return false
	}
	name, operator, text := match[1], match[2], strings.TrimSpace(match[3])
	old, defined := b.definitions[name]
	switch {
	case operator == "?" && defined:
		text = old
	case operator == "?":
		b.overridable[name] = true
	case operator == "+":
		text = b.bounded(old + " " + text)
	case operator == "!":
		text = b.unknown()
	case conditional && (defined || !addsArguments(text)):
		text = "$(or " + old + "," + text + ")"
	}
	b.definitions[name] = b.bounded(text)
	return true
}

func (b *cookbook) expandMake(text string) string {
	var out strings.Builder
	for b.spend(1) {
		before, rest, found := strings.Cut(text, "$")
		if out.WriteString(before); !found || rest == "" {
			break
		}
		name, end := rest[:1], 1
		if rest[0] == '(' || rest[0] == '{' {
			end = closingBracket(rest) + 1
			name = rest[1:max(end-1, 1)]
		}
		if text = rest[end:]; name == "$" {
			out.WriteByte('$')
		} else {
			b.descend(func() { out.WriteString(b.bounded(b.makeVariable(name))) })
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

func (b *cookbook) makeVariable(name string) string {
	if text, ok := b.given[name]; ok {
		return text
	}
	function, args, isCall := strings.Cut(name, " ")
	inherited, inEnv := b.env[name]
	definition, defined := b.definitions[name]
	switch branches := splitOutside(args, ","); {
	case function == "if" && len(branches) == 2:
		return b.either("", b.expandMake(branches[1]))
	case function == "shell" && strings.HasSuffix(args, " "+playbookProgram):
		return playbookProgram
	case isCall:
		return b.blend(b.expandMake(args))
	case inEnv && (!defined || b.overridable[name]):
		return inherited
	case b.overridable[name]:
		return b.usualDefault(b.expandMake(definition))
	case defined:
		return b.expandMake(definition)
	}
	return b.unknown()
}

// usualDefault is what a variable holds that the caller may set. A program, a file or options are taken as they are,
// so that the command can be read; anything else is a value that is meant to vary.
func (s *scanner) usualDefault(text string) string {
	if addsArguments(text) || isPlaybookName(text) || strings.Contains(text, playbookProgram) || strings.HasSuffix(text, "vargate") {
		return text
	}
	return s.blend(text)
}

// splitOutside splits at each separator that is in no string and no brackets.
func splitOutside(text, separator string) (parts []string) {
	depth, start, quoted := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\'':
			quoted = !quoted
		case quoted:
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case depth == 0 && strings.HasPrefix(text[i:], separator):
			parts, start = append(parts, text[start:i]), i+len(separator)
			i = start - 1
		}
	}
	return append(parts, text[start:])
}
