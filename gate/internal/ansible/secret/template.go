package secret

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/lazy"
)

// hole stands for what a template takes from elsewhere.
const hole = "\x00"

var (
	// A block that is never closed takes the rest, which keeps the search linear.
	templateBlock = lazy.Regexp(`(?s)\{\{.*?(\}\}|$)|\{%.*?(%\}|$)|\{#.*?(#\}|$)`)
	templateToken = lazy.Regexp(`(?s)'(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?|\w+|[=!<>]=|\S`)
)

const (
	keywords wordList = " if elif else endif for endfor set endset raw endraw and or not in is true false none True False None "
	// comparers stand beside a literal that is tested and not put out.
	comparers wordList = " == != < > <= >= in is "
	// choosers put out one of their arguments.
	choosers wordList = " default d ternary "
	// digests make a new secret from another one and a label that is none.
	digests wordList = " hash password_hash to_uuid sha1 md5 checksum "
)

// written returns the text that a template itself supplies, with a hole for each thing that it refers to.
// It reads tokens and not a syntax tree, because it must also serve for broken templates and single lines of a file.
func written(text string) string {
	if !strings.Contains(text, "{") {
		return text
	}
	if before, rest, found := strings.Cut(text, "{{"); found && !strings.Contains(before, "{") {
		// Most templates are one reference and some text, and need no regular expression.
		inner, after, closed := strings.Cut(rest, "}}")
		if closed && isName(strings.TrimSpace(inner)) && isPlainReference(inner) && !strings.Contains(after, "{") {
			return before + hole + after
		}
	}
	return templateBlock().ReplaceAllStringFunc(text, func(block string) string {
		closer := strings.Replace(block[1:2], "{", "}", 1) + "}"
		if !strings.HasSuffix(block[2:], closer) {
			return block
		}
		tokens := templateToken().FindAllString(block[2:len(block)-2], -1)
		switch {
		case block[1] == '{':
			return writtenBy(tokens)
		case block[1] == '%' && slices.Contains(tokens, "set"):
			return writtenBy(tokens)
		}
		return ""
	})
}

func writtenBy(tokens []string) string {
	if !refers(tokens) {
		return constants(tokens)
	}
	var text strings.Builder
	text.WriteString(hole)
	// closed says, for each open bracket, whether the literals in it are arguments or subscripts.
	closed := []bool{false}
	derived := slices.ContainsFunc(tokens, digests.has)
	for i, token := range tokens {
		before, after := tokenAt(tokens, i-1), tokenAt(tokens, i+1)
		inside := closed[len(closed)-1]
		switch {
		case token == "(" || token == "[" || token == "{":
			applied := isName(before) && !choosers.has(before) || before == ")" || before == "]" || comparers.has(before)
			closed = append(closed, inside || applied || token == "{")
		case (token == ")" || token == "]" || token == "}") && len(closed) > 1:
			closed = closed[:len(closed)-1]
		case inside || comparers.has(before) || comparers.has(after) || after == "not":
		case derived && !choosers.has(tokenAt(tokens, i-2)):
		case isString(token) && !isFrame(token[1:len(token)-1]):
			text.WriteString(token[1 : len(token)-1])
		}
	}
	return text.String()
}

// isFrame reports whether a literal only frames what a template refers to: a format, a label or a boolean.
func isFrame(literal string) bool {
	return strings.Contains(literal, "%s") || strings.HasSuffix(literal, ":") || noValue.has(strings.ToLower(literal))
}

// refers reports whether an expression reads a variable or calls a function.
func refers(tokens []string) bool {
	for i, token := range tokens {
		if before := tokenAt(tokens, i-1); isName(token) && before != "|" && before != "." && tokenAt(tokens, i+1) != "=" {
			return true
		}
	}
	return false
}

func constants(tokens []string) string {
	var text strings.Builder
	for _, token := range tokens {
		switch {
		case isString(token):
			text.WriteString(token[1 : len(token)-1])
		case classOf(rune(token[0])) == '0':
			text.WriteString(token)
		}
	}
	return text.String()
}

func tokenAt(tokens []string, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i]
}

func isString(token string) bool { return len(token) > 1 && (token[0] == '\'' || token[0] == '"') }

func isName(token string) bool {
	return token != "" && (token[0] == '_' || isASCIILetter(token[0])) && !keywords.has(token)
}

func isASCIILetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// isPlainReference is true of a name with nothing after it but attributes and filters that take no argument.
func isPlainReference(expression string) bool {
	words := strings.FieldsFunc(expression, func(r rune) bool { return r == ' ' || r == '|' || r == '.' })
	return !slices.ContainsFunc(words, func(word string) bool {
		return !isName(word) || strings.ContainsFunc(word, func(r rune) bool { return r != '_' && (r > unicode.MaxASCII || classOf(r) == '!') })
	})
}
