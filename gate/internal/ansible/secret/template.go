package secret

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// hole stands for what a template takes from elsewhere.
const hole = "\x00"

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
	var out strings.Builder
	for {
		before, block, after := cutBlock(text)
		if block == "" {
			return out.String() + text
		}
		out.WriteString(before)
		if tokens := tokensOf(block[2 : len(block)-2]); block[1] == '{' || block[1] == '%' && slices.Contains(tokens, "set") {
			out.WriteString(writtenBy(tokens))
		}
		text = after
	}
}

// cutBlock finds the first expression, statement or comment. One that is never closed is plain text, with all after it.
func cutBlock(text string) (before, block, after string) {
	for start := 0; start+1 < len(text); start++ {
		if text[start] != '{' {
			continue
		}
		kind := strings.IndexByte("{%#", text[start+1])
		if kind < 0 {
			continue
		}
		length := strings.Index(text[start+2:], "}%#"[kind:kind+1]+"}")
		if length < 0 {
			break
		}
		return text[:start], text[start : start+length+4], text[start+length+4:]
	}
	return text, "", ""
}

// tokensOf splits the inside of a block into strings, words, comparisons and single marks.
func tokensOf(text string) (tokens []string) {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		_, end := utf8.DecodeRuneInString(text)
		switch first := text[0]; {
		case first == '\'' || first == '"':
			for ; end < len(text) && text[end] != first; end++ {
				if text[end] == '\\' {
					end++
				}
			}
			end = min(end+1, len(text))
		case isWordByte(first):
			for end < len(text) && isWordByte(text[end]) {
				end++
			}
		case strings.IndexByte("=!<>", first) >= 0 && strings.HasPrefix(text[1:], "="):
			end = 2
		}
		tokens, text = append(tokens, text[:end]), text[end:]
	}
	return tokens
}

func isWordByte(c byte) bool { return c == '_' || isASCIILetter(c) || '0' <= c && c <= '9' }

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
