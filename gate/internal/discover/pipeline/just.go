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
		file := s.parseJustfile(t, newJob(), nil)
		for _, r := range file.recipes {
			file.walk(r, file.expandJust)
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
	file := sh.parseJustfile(t, sh.job, sh.vars)
	file.takeArguments(args[:start])
	for _, r := range file.reached(args[start : start+1]) {
		if r.names[0] == args[start] {
			file.bind(r.parameters, args[start+1:])
		}
		sh.follow(t, func() { file.walk(r, file.expandJust) })
	}
}

func (f *recipeFile) bind(parameters, args []string) {
	for i, parameter := range parameters[:min(len(parameters), len(args))] {
		name, _, _ := strings.Cut(strings.TrimLeft(parameter, "*+$"), "=")
		f.given[name] = args[i]
		if strings.ContainsAny(parameter[:1], "*+") {
			f.given[name] = strings.Join(args[i:], " ")
		}
	}
}

func (s *scanner) parseJustfile(t *text, j *job, env variables) *recipeFile {
	file := s.newRecipeFile(t, j, env)
	var current *recipe
	for _, line := range logicalLines(t.content) {
		if body := strings.TrimLeft(line.text, " \t"); current != nil && (body != line.text || body == "") {
			current.lines = append(current.lines, logicalLine{line.number, body})
		} else if match := justAssignment().FindStringSubmatch(line.text); match != nil {
			file.definitions[match[1]], current = strings.TrimSpace(match[2]), nil
		} else if match := justHeader().FindStringSubmatch(line.text); match != nil {
			needs := strings.Fields(strings.NewReplacer("(", " ", ")", " ").Replace(match[3]))
			current = &recipe{names: match[1:2], parameters: splitArguments(match[2]), needs: needs}
			file.recipes = append(file.recipes, current)
		}
	}
	return file
}

func (f *recipeFile) expandJust(text string) string {
	return justInterpolation().ReplaceAllStringFunc(text, func(match string) string {
		if match == "{{{{" {
			return "{{"
		}
		return f.bounded(f.justValue(strings.TrimSpace(match[2 : len(match)-2])))
	})
}

func (f *recipeFile) justValue(expression string) (text string) {
	given, isGiven := f.given[expression]
	switch definition, defined := f.definitions[expression]; {
	case isGiven:
		return given
	case defined:
		f.descend(expression, func() { text = f.justValue(definition) })
		return text
	case expression == "justfile_directory()":
		return f.env[workDir]
	case len(expression) > 1 && strings.ContainsAny(expression[:1], `"'`) && strings.Index(expression[1:], expression[:1]) == len(expression)-2:
		return expression[1 : len(expression)-1]
	}
	var texts []string
	for _, name := range strings.FieldsFunc(expression, func(r rune) bool { return !isNameRune(r) }) {
		texts = append(texts, f.given[name], f.env[name])
	}
	return f.blend(texts...)
}
