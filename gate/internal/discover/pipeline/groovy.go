package pipeline

import (
	"slices"
	"strings"
)

type tokenKind uint8

const (
	nameToken tokenKind = iota
	stringToken
	// symbolToken is an operator or the end of a line.
	symbolToken
	// groupToken is a pair of brackets, and its text is the opening one.
	groupToken
)

// token is a piece of Groovy. A string's inner tokens are its literal stretches and the groups of its ${...}.
type token struct {
	kind       tokenKind
	text       string
	inner      []token
	line, last int
}

func (t token) is(kind tokenKind, texts ...string) bool {
	return t.kind == kind && slices.Contains(texts, t.text)
}

const deepestGroup = 100

var groovyOperators = []string{"==~", "==", "!=", "=~", "<=", ">=", "+=", "<<", "&&", "||", "?:", "?.", "->"}

// groovyLexer knows enough of Groovy to tell code from strings and comments.
type groovyLexer struct {
	rest        string
	line, depth int
	failed      bool
}

func lexGroovy(content string) (tokens []token, ok bool) {
	l := &groovyLexer{rest: content, line: 1}
	tokens = l.until(0)
	return tokens, !l.failed
}

func (l *groovyLexer) take(length int) string {
	taken := l.rest[:min(length, len(l.rest))]
	l.rest, l.line = l.rest[len(taken):], l.line+strings.Count(taken, "\n")
	return taken
}

func (l *groovyLexer) takeWhile(keep func(rune) bool) string {
	if end := strings.IndexFunc(l.rest, func(r rune) bool { return !keep(r) }); end >= 0 {
		return l.take(end)
	}
	return l.take(len(l.rest))
}

// until reads up to a closing bracket, or for 0 to the end.
func (l *groovyLexer) until(closing byte) (tokens []token) {
	l.depth++
	defer func() { l.depth-- }()
	l.failed = l.failed || l.depth > deepestGroup
	for l.rest != "" && !l.failed {
		switch c := l.rest[0]; {
		case c == ')' || c == ']' || c == '}':
			l.take(1)
			l.failed = c != closing
			return tokens
		case c == ' ' || c == '\t':
			l.take(1)
		case strings.HasPrefix(l.rest, "\\\n"):
			l.take(2)
		case strings.HasPrefix(l.rest, "//"), strings.HasPrefix(l.rest, "#!"):
			l.takeWhile(func(r rune) bool { return r != '\n' })
		case strings.HasPrefix(l.rest, "/*"):
			comment, _, _ := strings.Cut(l.rest[2:], "*/")
			l.take(len(comment) + 4)
		default:
			tokens = append(tokens, l.token(tokens))
		}
	}
	l.failed = l.failed || closing != 0
	return tokens
}

func (l *groovyLexer) token(before []token) token {
	t := token{kind: symbolToken, line: l.line}
	opening, closing := l.quotes(before)
	switch bracket := strings.IndexByte("([{", l.rest[0]); {
	case opening != "":
		l.take(len(opening))
		t.kind, t.inner = stringToken, l.stringUntil(closing)
	case bracket >= 0:
		t.kind, t.text = groupToken, l.take(1)
		t.inner = l.until(")]}"[bracket])
	case isNameRune(rune(l.rest[0])):
		t.kind, t.text = nameToken, l.takeWhile(isNameRune)
	default:
		length := 1
		if i := slices.IndexFunc(groovyOperators, func(operator string) bool { return strings.HasPrefix(l.rest, operator) }); i >= 0 {
			length = len(groovyOperators[i])
		}
		t.text = strings.Replace(l.take(length), "?.", ".", 1)
	}
	t.last = l.line
	return t
}

// quotes returns those of the string that starts here, if one does. A slash after a value divides.
func (l *groovyLexer) quotes(before []token) (opening, closing string) {
	for _, quote := range []string{`'''`, `"""`, `'`, `"`} {
		if strings.HasPrefix(l.rest, quote) {
			return quote, quote
		}
	}
	last := token{kind: symbolToken}
	if len(before) > 0 {
		last = before[len(before)-1]
	}
	switch {
	case strings.HasPrefix(l.rest, "$/"):
		return "$/", "/$"
	case l.rest[0] == '/' && (last.kind == symbolToken || last.is(nameToken, "sh")):
		return "/", "/"
	}
	return "", ""
}

func (l *groovyLexer) stringUntil(closing string) (parts []token) {
	var literal strings.Builder
	flush := func(more ...token) {
		parts = append(append(parts, token{kind: stringToken, text: literal.String()}), more...)
		literal.Reset()
	}
	interpolates, slashy, inShellQuotes := closing[0] != '\'', closing[0] == '/', false
	for !strings.HasPrefix(l.rest, closing) {
		switch line := l.line; {
		case l.rest == "" || l.failed:
			l.failed = true
			return nil
		case strings.HasPrefix(l.rest, "\\\n"):
			// The shell joins the lines as Groovy does, and so keeps their numbers, except between its single quotes.
			if joint := l.take(2); !inShellQuotes {
				literal.WriteString(joint)
			}
		case l.rest[0] == '\\' && (!slashy || closing == "/" && strings.HasPrefix(l.rest, `\/`)):
			literal.WriteString(groovyEscape(l.take(2)[1:]))
		case closing == "/$" && strings.HasPrefix(l.rest, "$$"):
			literal.WriteString(l.take(2)[1:])
		case interpolates && strings.HasPrefix(l.rest, "${"):
			l.take(2)
			flush(token{kind: groupToken, line: line, inner: l.until('}')})
		case interpolates && len(l.rest) > 1 && l.rest[0] == '$' && isNameRune(rune(l.rest[1])):
			flush(token{kind: groupToken, line: line, inner: l.dottedName()})
		default:
			inShellQuotes = l.rest[0] != '\n' && inShellQuotes != (l.rest[0] == '\'')
			literal.WriteString(l.take(1))
		}
	}
	l.take(len(closing))
	flush()
	return parts
}

// dottedName reads $a.b.c.
func (l *groovyLexer) dottedName() (tokens []token) {
	for len(l.rest) > 1 && (tokens == nil || l.rest[0] == '.') && isNameRune(rune(l.rest[1])) {
		tokens = append(tokens, token{kind: symbolToken, text: l.take(1)}, token{kind: nameToken, text: l.takeWhile(isNameRune), line: l.line})
	}
	return tokens[1:]
}

func groovyEscape(letter string) string {
	switch letter {
	case "n":
		return "\n"
	case "t":
		return "\t"
	}
	return letter
}

// splitTokens cuts at each of the symbols.
func splitTokens(tokens []token, symbols ...string) (parts [][]token) {
	start := 0
	for i, t := range tokens {
		if t.is(symbolToken, symbols...) {
			parts, start = append(parts, tokens[start:i]), i+1
		}
	}
	return append(parts, tokens[start:])
}

func withoutLineEnds(tokens []token) []token {
	return slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return t.is(symbolToken, "\n") })
}

// statementsOf cuts at each end of a line where the statement does not plainly go on.
func statementsOf(tokens []token) (statements [][]token) {
	var current []token
	for i, t := range tokens {
		if !t.is(symbolToken, "\n", ";") {
			current = append(current, t)
			continue
		}
		if len(current) == 0 {
			continue
		}
		last := current[len(current)-1]
		endsInOperator := last.kind == symbolToken && !last.is(symbolToken, "*", "->")
		nextGoesOn := i+1 < len(tokens) && (tokens[i+1].is(symbolToken, ".", "?", ":", "?:") || tokens[i+1].is(groupToken, "{"))
		if t.text == ";" || !endsInOperator && !nextGoesOn {
			statements, current = append(statements, current), nil
		}
	}
	if len(current) > 0 {
		statements = append(statements, current)
	}
	return statements
}

// arguments are those of a call, or the entries of a list or map. One without a name has "".
type arguments []argument

type argument struct {
	name  string
	value []token
}

func argumentsOf(tokens []token) (all arguments) {
	for _, part := range splitTokens(withoutLineEnds(tokens), ",") {
		if len(part) > 0 && part[0].is(symbolToken, "$") {
			part = part[1:]
		}
		if len(part) > 2 && part[1].is(symbolToken, ":") {
			all = append(all, argument{part[0].text + literalOf(part[:1]), part[2:]})
		} else if len(part) > 0 {
			all = append(all, argument{"", part})
		}
	}
	return all
}

// get returns the first argument with one of the names.
func (a arguments) get(names ...string) []token {
	if i := slices.IndexFunc(a, func(arg argument) bool { return slices.Contains(names, arg.name) }); i >= 0 {
		return a[i].value
	}
	return nil
}

// literalOf is the text of a lone string that holds no code.
func literalOf(tokens []token) string {
	if len(tokens) == 1 && tokens[0].kind == stringToken && len(tokens[0].inner) == 1 {
		return tokens[0].inner[0].text
	}
	return ""
}

// entriesOf is the content of a list or map.
func entriesOf(tokens []token) arguments {
	if len(tokens) > 0 && tokens[0].is(groupToken, "[") {
		return argumentsOf(tokens[0].inner)
	}
	return nil
}

// callArguments are those in the brackets after a name, or else the rest of its statement.
func callArguments(rest []token) arguments {
	if len(rest) > 0 && rest[0].is(groupToken, "(") {
		rest = rest[0].inner
	}
	all := argumentsOf(rest)
	if len(all) == 1 && all[0].name == "" {
		if entries := entriesOf(all[0].value); len(entries) > 0 && entries[0].name != "" {
			return entries
		}
	}
	return all
}
