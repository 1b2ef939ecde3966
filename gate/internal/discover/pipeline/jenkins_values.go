package pipeline

import (
	"cmp"
	"slices"
	"strings"
)

// declare finds the parameters of the build and of its input steps, and returns their text.
func (j *jenkins) declare(tokens []token) (declared []string) {
	for i, t := range tokens {
		var kind string
		var args arguments
		switch {
		case t.is(groupToken, "["):
			args = argumentsOf(t.inner)
			kind = strings.TrimSuffix(strings.ToLower(literalOf(args.get("class"))), "parameterdefinition")
		case t.kind == nameToken && i+1 < len(tokens) && tokens[i+1].kind != symbolToken && parameterKinds[t.text] != "":
			kind, args = parameterKinds[t.text], callArguments(firstStatement(tokens[i+1:]))
		}
		// With a value, it is an argument for another job.
		if name := literalOf(args.get("name")); name != "" && kind != "" && args.get("value") == nil {
			j.params[name] = j.parameter(kind, name, t.line, args)
			declared = append(declared, j.params[name])
		}
		if t.kind == groupToken && j.spend(len(t.inner)) {
			declared = append(declared, j.declare(t.inner)...)
		}
	}
	return declared
}

var parameterKinds = map[string]string{
	"string": "string", "stringParam": "string", "text": "text", "textParam": "text", "password": "password",
	"choice": "choice", "booleanParam": "boolean",
}

func firstStatement(tokens []token) []token {
	for i, t := range tokens {
		if t.is(symbolToken, "\n", ";") && i > 0 && !tokens[i-1].is(symbolToken, ",") {
			return tokens[:i]
		}
	}
	return tokens
}

func (j *jenkins) parameter(kind, name string, line int, args arguments) string {
	h := hole{field: field{name, j.text.at(line), Parameter}}
	switch kind {
	case "string", "text", "password":
		h.trails, h.secret = []trail{{field: h.field}}, kind == "password"
	case "boolean":
		h.choices = []string{"true", "false"}
	case "choice":
		h.choices = strings.FieldsFunc(literalOf(args.get("choices")), func(r rune) bool { return r == '\n' })
		for _, choice := range entriesOf(args.get("choices")) {
			if len(choice.value) != 1 || len(choice.value[0].inner) != 1 {
				return j.unknown()
			}
			h.choices = append(h.choices, literalOf(choice.value))
		}
	}
	return j.mark(h)
}

// evaluate gives the text of an expression, and walks the steps in it.
func (j *jenkins) evaluate(tokens []token) string {
	if tokens = withoutLineEnds(tokens); len(tokens) == 0 || !j.spend(len(tokens)) {
		return ""
	}
	if question := slices.IndexFunc(tokens, func(t token) bool { return t.is(symbolToken, "?") }); question >= 0 {
		branches := splitTokens(tokens[question+1:], ":")
		text := j.evaluate(branches[0])
		for _, branch := range branches[1:] {
			text = j.either(text, j.evaluate(branch))
		}
		return text
	}
	if parts := splitTokens(tokens, "?:"); len(parts) > 1 {
		text := j.evaluate(parts[0])
		for _, part := range parts[1:] {
			text = j.orElse(text, j.evaluate(part))
		}
		return text
	}
	if len(splitTokens(tokens, "==", "!=", "==~", "&&", "||", "!")) > 1 {
		j.calls(tokens)
		return j.boolean()
	}
	if tokens[0].is(nameToken, "sh", "input") {
		return j.operand(tokens)
	}
	var sum strings.Builder
	for _, part := range splitTokens(tokens, "+") {
		sum.WriteString(j.operand(part))
	}
	return sum.String()
}

// keepsText has the methods that leave a command as it is.
var keepsText = []string{"trim", "toString", "stripIndent", "stripMargin", "join"}

func (j *jenkins) operand(tokens []token) string {
	for n := len(tokens); n > 3 && tokens[n-1].is(groupToken, "(") && tokens[n-2].is(nameToken, keepsText...); n = len(tokens) {
		tokens = tokens[:n-3]
	}
	if len(tokens) == 0 {
		return ""
	}
	first := tokens[0]
	switch path, length := pathOf(tokens); {
	case first.is(nameToken, "credentials"):
		return j.mark(hole{secret: true})
	case first.is(nameToken, "input"):
		return j.blend(j.declare(tokens)...)
	case first.is(nameToken, "sh", "ansiblePlaybook"), first.kind == nameToken && j.methods[first.text] != nil:
		return j.blend(j.calls(tokens))
	case tokens[max(len(tokens)-2, 0)].is(nameToken, "toInteger", "toBoolean", "size", "length", "contains", "startsWith", "isEmpty"):
		return j.unknown()
	case length == len(tokens)-1 && length > 0 && path[len(path)-1] == "toJson" && isParams(tokens[length].inner):
		return j.jsonObject(j.params)
	case length == len(tokens):
		return j.variable(path)
	case len(tokens) > 1:
		return j.blend(j.pieces(tokens)...)
	case first.kind == stringToken:
		return j.interpolate(first)
	case first.is(groupToken, "("):
		return j.evaluate(first.inner)
	case first.is(groupToken, "["):
		return j.listText(first)
	}
	j.calls(tokens)
	return j.unknown()
}

func isParams(tokens []token) bool { return len(tokens) == 1 && tokens[0].is(nameToken, "params") }

// listText is a list as its join(' ') would give it, or a map as a blend of its values.
func (j *jenkins) listText(list token) string {
	var texts []string
	isMap := false
	for _, item := range argumentsOf(list.inner) {
		texts, isMap = append(texts, j.evaluate(item.value)), isMap || item.name != ""
	}
	if isMap {
		return j.blend(texts...)
	}
	return strings.Join(texts, " ")
}

// pieces has the text of each value in an expression that is not understood as a whole.
func (j *jenkins) pieces(tokens []token) (texts []string) {
	for i := 0; i < len(tokens); i++ {
		if path, length := pathOf(tokens[i:]); length > 0 {
			texts, i = append(texts, j.variable(path)), i+length-1
		} else if tokens[i].kind != symbolToken {
			texts = append(texts, j.operand(tokens[i:i+1]))
		}
	}
	return texts
}

// pathOf reads a.b['c'] from the start of the tokens.
func pathOf(tokens []token) (path []string, length int) {
	if tokens[0].kind != nameToken {
		return nil, 0
	}
	for path, length = []string{tokens[0].text}, 1; length < len(tokens); length++ {
		switch t := tokens[length]; {
		case t.is(symbolToken, ".") && length+1 < len(tokens) && tokens[length+1].kind == nameToken:
			length++
			path = append(path, tokens[length].text)
		case t.is(groupToken, "[") && literalOf(t.inner) != "":
			path = append(path, literalOf(t.inner))
		default:
			return path, length
		}
	}
	return path, length
}

func (j *jenkins) variable(path []string) string {
	name, scopes := path[0], []variables{j.locals, j.env}
	switch {
	case name == "true" || name == "false" || '0' <= name[0] && name[0] <= '9':
		return strings.Join(path, ".")
	case len(path) > 1 && name == "params":
		name, path, scopes = path[1], path[1:], []variables{j.params}
	case len(path) > 1 && name == "env":
		name, path, scopes = path[1], path[1:], []variables{j.env}
	}
	for _, scope := range scopes {
		if text, ok := scope[name]; ok && len(path) == 1 {
			return text
		} else if ok {
			// The answer of an input step has an entry for each of its parameters.
			return cmp.Or(scope[name+"."+path[1]], j.params[path[1]], j.blend(text))
		}
	}
	return j.unknown()
}

func (j *jenkins) interpolate(t token) string {
	var out strings.Builder
	for _, part := range t.inner {
		out.WriteString(part.text)
		if part.kind == groupToken {
			out.WriteString(j.bounded(j.evaluate(part.inner)))
		}
	}
	return out.String()
}
