package pipeline

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/lazy"
)

const longestExpression = 4 << 10

var (
	expressionPattern = lazy.Regexp(`(?s)\$\{\{((?:'[^']*'|.)*?)\}\}`)
	referencePattern  = lazy.Regexp(`'[^']*'|[A-Za-z_][\w-]*(?:\.[\w*-]+|\['[^']*'\]|\[\d+\])*`)
	// eventText matches the parts of an event that someone has typed.
	eventText = lazy.Regexp(`^github\.(head_ref|event(\.(client_payload|deployment\.payload)(\..*)?|` +
		`\..*\b(title|body|message|display_title|head_branch|page_name|head\.(ref|label)|(author|committer|release|label)\.(name|email)))?)$`)
)

// interpolate fills in each ${{ }} of text that starts at the line.
func (w *workflow) interpolate(text string, line int) string {
	if !w.spend(len(text)>>6) || !strings.Contains(text, "${{") {
		return text
	}
	var out strings.Builder
	end := 0
	for _, match := range expressionPattern().FindAllStringSubmatchIndex(text, -1) {
		line += strings.Count(text[end:match[0]], "\n")
		out.WriteString(text[end:match[0]])
		out.WriteString(w.bounded(w.evaluate(text[match[2]:match[3]], line)))
		end = match[1]
	}
	return out.String() + text[end:]
}

func (w *workflow) evaluate(expression string, line int) string {
	expression = strings.TrimSpace(expression)
	if !w.spend(1 + len(expression)>>4) {
		return ""
	} else if len(expression) > longestExpression {
		return w.anyOf(expression, line)
	}
	if parts := splitOutside(expression, "||"); len(parts) > 1 {
		first, rest := w.evaluate(parts[0], line), w.evaluate(strings.Join(parts[1:], "||"), line)
		if rest == "" && len(splitOutside(parts[0], "&&")) > 1 {
			return w.either(first, "")
		}
		return w.orElse(first, rest)
	}
	if parts := splitOutside(expression, "&&"); len(parts) > 1 {
		return w.either("", w.evaluate(parts[len(parts)-1], line))
	}
	function, inner, isCall := strings.Cut(strings.TrimSuffix(expression, ")"), "(")
	function, isCall = strings.ToLower(function), isCall && strings.HasSuffix(expression, ")")
	switch {
	case isComparison(expression), isCall && slices.Contains([]string{"contains", "startswith", "endswith"}, function):
		return w.mark(hole{choices: []string{"true", "false"}})
	case strings.HasPrefix(expression, "'"):
		return strings.ReplaceAll(strings.TrimSuffix(expression[1:], "'"), "''", "'")
	case isCall && function == "":
		return w.evaluate(inner, line)
	case isCall && function == "format":
		return w.format(splitOutside(inner, ","), line)
	case expression != "" && referencePattern().FindString(expression) == expression:
		return w.context(references(expression)[0], line)
	}
	return w.anyOf(expression, line)
}

func isComparison(expression string) bool {
	return strings.HasPrefix(expression, "!") ||
		slices.ContainsFunc([]string{"==", "!=", "<", ">"}, func(operator string) bool { return len(splitOutside(expression, operator)) > 1 })
}

func (w *workflow) format(args []string, line int) string {
	pairs := []string{"{{", "{", "}}", "}"}
	for i, arg := range args[1:] {
		pairs = append(pairs, "{"+strconv.Itoa(i)+"}", w.evaluate(arg, line))
	}
	return w.bounded(strings.NewReplacer(pairs...).Replace(w.evaluate(args[0], line)))
}

func (w *workflow) anyOf(expression string, line int) string {
	var texts []string
	for _, name := range references(expression) {
		texts = append(texts, w.context(name, line))
	}
	return w.blend(texts...)
}

// references has each dotted path in an expression.
func references(expression string) (names []string) {
	for _, match := range referencePattern().FindAllString(expression, -1) {
		if match[0] != '\'' {
			name := strings.NewReplacer("['", ".", "']", "", "[", ".", "]", "").Replace(strings.ToLower(match))
			names = append(names, strings.Replace(name, "github.event.inputs", "inputs", 1))
		}
	}
	return names
}

func (w *workflow) context(name string, line int) string {
	if text, ok := w.contexts[name]; ok {
		return text
	}
	switch root, rest, _ := strings.Cut(name, "."); {
	case root == "secrets", name == "github.token":
		return w.mark(hole{secret: true})
	case root == "matrix":
		axis, _, _ := strings.Cut(rest, ".")
		return w.blend(w.contexts["matrix"], w.contexts["matrix."+axis])
	case root == "env":
		for _, key := range slices.Sorted(maps.Keys(w.env)) {
			if w.spend(1) && strings.EqualFold(key, rest) {
				return w.env[key]
			}
		}
	case name == "inputs":
		var texts []string
		for _, key := range slices.Sorted(maps.Keys(w.contexts)) {
			if w.spend(1) && strings.HasPrefix(key, "inputs.") {
				texts = append(texts, w.contexts[key])
			}
		}
		return w.blend(texts...)
	case root == "github" && eventText().MatchString(name):
		w.contexts[name] = w.freeText(name, w.text.at(line))
		return w.contexts[name]
	}
	w.contexts[name] = w.unknown()
	return w.contexts[name]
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
