package literal

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/phrase"
)

var stringPrefixes = []string{"", "r", "u", "b", "br", "rb"}

// strings reads one Python string, or several side by side. Ansible turns bytes into text.
func (p *parser) strings() *value.Value {
	var text []byte
	count, wasBytes := 0, false
	for ; ; count++ {
		p.skipBlanks()
		quote := strings.IndexAny(p.rest[:min(3, len(p.rest))], `"'`)
		if quote < 0 {
			break
		}
		prefix := strings.ToLower(p.rest[:quote])
		if !slices.Contains(stringPrefixes, prefix) {
			break
		}
		isBytes := strings.Contains(prefix, "b")
		p.rest = p.rest[quote:]
		body, ok := p.quoted()
		if !ok || count > 0 && isBytes != wasBytes || isBytes && utf8.RuneCountInString(body) != len(body) {
			return nil
		}
		wasBytes = isBytes
		if strings.Contains(prefix, "r") {
			text = append(text, body...)
		} else if text, ok = p.unescape(text, body, isBytes); !ok {
			return nil
		}
	}
	if count == 0 {
		return nil
	}
	return value.NewString(string(text))
}

// quoted takes a string's body from between single or triple quotes.
func (p *parser) quoted() (string, bool) {
	quote := p.rest[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(p.rest, triple) {
		quote = triple
	}
	for i := len(quote); i < len(p.rest); i++ {
		if p.rest[i] == '\\' {
			i++
		} else if p.rest[i] == '\n' && len(quote) == 1 {
			break
		} else if rest, closed := strings.CutPrefix(p.rest[i:], quote); closed {
			body := p.rest[len(quote):i]
			p.rest = rest
			return body, true
		}
	}
	return "", false
}

// unescape appends body to text. A backslash that starts no escape stays.
func (p *parser) unescape(text []byte, body string, isBytes bool) ([]byte, bool) {
	for {
		before, after, found := strings.Cut(body, `\`)
		text = append(text, before...)
		if !found {
			return text, true
		}
		kind, code, size := phrase.Escape(after)
		if isBytes && (after[0] == 'u' || after[0] == 'U') {
			kind, code, size = phrase.NoEscape, '\\', 0
		}
		switch {
		case kind == phrase.Broken || kind == phrase.PastUnicode:
			return nil, false
		case !isBytes && after[0] == 'N':
			if !strings.HasPrefix(after, "N{") {
				return nil, false
			}
			p.refuse(`a \N{...} escape`)
		case isBytes:
			text = append(text, byte(code))
		case utf16.IsSurrogate(code):
			p.refuse("half of a surrogate pair")
		default:
			text = utf8.AppendRune(text, code)
		}
		body = after[size:]
	}
}
