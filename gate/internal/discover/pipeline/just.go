package pipeline

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/lazy"
)

var (
	justAssignment    = lazy.Regexp(`^(?:export\s+)?([\w-]+)\s*:=\s*(.*)$`)
	justHeader        = lazy.Regexp(`^@?([\w-]+)((?:"[^"]*"|'[^']*'|[^:])*):([^=].*)?$`)
	justInterpolation = lazy.Regexp(`\{\{\{\{|\{\{.*?\}\}`)
)

func (s *scanner) readJustfile(t *text) {
	if t.mentionsAnsible() {
		book := s.parseJustfile(t, newJob(), nil)
		for _, r := range book.recipes {
			book.cook(r, book.expandJust)
		}
	}
}

func (sh *shell) callJust(args []string) {
	name, args := takeOption(args, "-f", "--justfile")
	t := sh.loadFirst(sh.dir(), name, "justfile", "Justfile", ".justfile")
	start := slices.IndexFunc(args, func(arg string) bool { return !isAssignment(arg) && !strings.HasPrefix(arg, "-") })
	if t == nil || start < 0 {
		return
	}
	book := sh.parseJustfile(t, sh.job, sh.vars)
	book.takeArguments(args[:start])
	for _, r := range book.reached(args[start : start+1]) {
		if r.names[0] == args[start] {
			book.bind(r.parameters, args[start+1:])
		}
		sh.follow(func() { book.cook(r, book.expandJust) })
	}
}

func (b *cookbook) bind(parameters, args []string) {
	for i, parameter := range parameters[:min(len(parameters), len(args))] {
		name, _, _ := strings.Cut(strings.TrimLeft(parameter, "*+$"), "=")
		if b.given[name] = args[i]; strings.ContainsAny(parameter[:1], "*+") {
			b.given[name] = strings.Join(args[i:], " ")
		}
	}
}

func (s *scanner) parseJustfile(t *text, j *job, env variables) *cookbook {
	book := s.newCookbook(t, j, env)
	var current *recipe
	for _, line := range logicalLines(t.content) {
		if body := strings.TrimLeft(line.text, " \t"); current != nil && (body != line.text || body == "") {
			current.lines = append(current.lines, logicalLine{line.number, body})
		} else if match := justAssignment().FindStringSubmatch(line.text); match != nil {
			book.definitions[match[1]], current = strings.TrimSpace(match[2]), nil
		} else if match := justHeader().FindStringSubmatch(line.text); match != nil {
			needs := strings.Fields(strings.NewReplacer("(", " ", ")", " ").Replace(match[3]))
			current = &recipe{names: match[1:2], parameters: splitArguments(match[2]), needs: needs}
			book.recipes = append(book.recipes, current)
		}
	}
	return book
}

func (b *cookbook) expandJust(text string) string {
	return justInterpolation().ReplaceAllStringFunc(text, func(match string) string {
		if match == "{{{{" {
			return "{{"
		}
		return b.bounded(b.justValue(strings.TrimSpace(match[2 : len(match)-2])))
	})
}

func (b *cookbook) justValue(expression string) (text string) {
	given, isGiven := b.given[expression]
	switch definition, defined := b.definitions[expression]; {
	case isGiven:
		return given
	case defined:
		b.descend(func() { text = b.justValue(definition) })
		return text
	case expression == "justfile_directory()":
		return b.env[workDir]
	case len(expression) > 1 && strings.ContainsAny(expression[:1], `"'`) && strings.Index(expression[1:], expression[:1]) == len(expression)-2:
		return expression[1 : len(expression)-1]
	}
	var texts []string
	for _, name := range strings.FieldsFunc(expression, func(r rune) bool { return !isNameRune(r) }) {
		texts = append(texts, b.given[name], b.env[name])
	}
	return b.blend(texts...)
}
