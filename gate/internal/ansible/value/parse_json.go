package value

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/source"
)

// The keys that give a JSON object a meaning of its own.
const (
	UnsafeKey = "__ansible_unsafe"
	vaultKey  = "__ansible_vault"
	typeKey   = "__ansible_type"
)

// ErrNotJSON says that Ansible would read the whole text as YAML.
var ErrNotJSON = errors.New("not JSON")

// jsonParser reads Python's dialect, which has NaN and Infinity, and keeps positions; encoding/json does neither.
type jsonParser struct {
	data []byte
	at   int
	// pos is the place of the byte at counted.
	pos        source.Pos
	counted    int
	size       int
	duplicates [][2]*Value
}

func parseJSON(file *source.File, data []byte, options ParseOptions) (*Value, error) {
	p := jsonParser{data: data, pos: source.Pos{File: file, Line: 1, Column: 1}}
	parsed, err := p.value(0)
	if err != nil {
		return nil, err
	}
	if err := p.end(); err != nil {
		return nil, err
	}
	if options.OnDuplicate != nil {
		for _, keys := range p.duplicates {
			options.OnDuplicate(keys[0], keys[1])
		}
	}
	return parsed, nil
}

func (p *jsonParser) end() error {
	if p.skipSpace(); p.at < len(p.data) {
		return ErrNotJSON
	}
	return nil
}

func (p *jsonParser) skipSpace() {
	for ; p.at < len(p.data); p.at++ {
		switch p.data[p.at] {
		case '\n':
			p.pos.Line++
			p.pos.Column, p.counted = 1, p.at+1
		case ' ', '\t', '\r':
		default:
			return
		}
	}
}

func (p *jsonParser) here() source.Pos {
	p.pos.Column += int32(utf8.RuneCount(p.data[p.counted:p.at]))
	p.counted = p.at
	return p.pos
}

// take steps over one of the given bytes.
func (p *jsonParser) take(oneOf string) bool {
	if p.at < len(p.data) && strings.IndexByte(oneOf, p.data[p.at]) >= 0 {
		p.at++
		return true
	}
	return false
}

func (p *jsonParser) token(mark string) bool {
	p.skipSpace()
	return p.take(mark)
}

func (p *jsonParser) value(depth int) (*Value, error) {
	p.skipSpace()
	pos := p.here()
	if p.size++; p.size > source.DocumentSize.Max {
		return nil, source.DocumentSize.Exceeded(pos)
	}
	var parsed Value
	var err error
	switch {
	case p.take(`"`):
		parsed, err = p.text()
	case !p.take("[{"):
		parsed, err = p.literal()
	case depth >= source.Nesting.Max:
		err = source.Nesting.Exceeded(pos)
	case p.data[p.at-1] == '[':
		parsed, err = p.list(depth + 1)
	default:
		parsed, err = p.object(depth + 1)
	}
	if err != nil {
		return nil, err
	}
	parsed.Pos = pos
	return &parsed, nil
}

func (p *jsonParser) list(depth int) (Value, error) {
	list := Value{Kind: List}
	for !p.token("]") {
		if len(list.Items) > 0 && !p.token(",") {
			return list, ErrNotJSON
		}
		item, err := p.value(depth)
		if err != nil {
			return list, err
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

func (p *jsonParser) object(depth int) (Value, error) {
	mapping := &Mapping{}
	for !p.token("}") {
		if mapping.Len() > 0 && !p.token(",") {
			return Value{}, ErrNotJSON
		}
		entry, err := p.member(depth)
		if err != nil {
			return Value{}, err
		}
		if first := mapping.Entry(entry.Key.Text).Key; first != nil {
			p.duplicates = append(p.duplicates, [2]*Value{first, entry.Key})
		}
		mapping.Set(entry.Key, entry.Value)
	}
	return unwrapMarker(mapping)
}

func (p *jsonParser) member(depth int) (entry Entry, err error) {
	if p.skipSpace(); p.at == len(p.data) || p.data[p.at] != '"' {
		return entry, ErrNotJSON
	}
	if entry.Key, err = p.value(depth); err != nil {
		return entry, err
	}
	if !p.token(":") {
		return entry, ErrNotJSON
	}
	entry.Value, err = p.value(depth)
	return entry, err
}

// unwrapMarker gives a marked object its meaning. One bad marker makes Ansible read the whole text as YAML.
func unwrapMarker(mapping *Mapping) (Value, error) {
	plainText := func(v *Value) bool { return v.Kind == String && !v.Unsafe }
	switch unsafe, vault := mapping.Get(UnsafeKey), mapping.Get(vaultKey); {
	case unsafe != nil && plainText(unsafe):
		return Value{Kind: String, Text: unsafe.Text, Unsafe: true}, nil
	case unsafe == nil && vault != nil && plainText(vault):
		return Value{Kind: Encrypted, Text: vault.Text}, nil
	case unsafe != nil || vault != nil || mapping.Get(typeKey) != nil:
		return Value{}, ErrNotJSON
	}
	return Value{Kind: Map, Map: mapping}, nil
}

// text reads a string whose opening quote has been taken.
func (p *jsonParser) text() (Value, error) {
	content, err := p.content()
	return Value{Kind: String, Text: string(content)}, err
}

// content is text, as bytes that may be the parser's own.
func (p *jsonParser) content() ([]byte, error) {
	start, escaped := p.at, false
	for ; p.at < len(p.data) && p.data[p.at] >= ' '; p.at++ {
		switch p.data[p.at] {
		case '\\':
			escaped = true
			p.at++
		case '"':
			p.at++
			if escaped {
				return unescapeJSON(p.data[start-1 : p.at])
			}
			return p.data[start : p.at-1], nil
		}
	}
	return nil, ErrNotJSON
}

func unescapeJSON(quoted []byte) ([]byte, error) {
	var text string
	if json.Unmarshal(quoted, &text) != nil || hasLoneSurrogate(quoted) {
		return nil, ErrNotJSON
	}
	return []byte(text), nil
}

// hasLoneSurrogate finds, in a valid JSON string, what encoding/json would turn into U+FFFD.
func hasLoneSurrogate(quoted []byte) bool {
	unit := func(at int) rune {
		if !bytes.HasPrefix(quoted[at:], []byte(`\u`)) {
			return 0
		}
		code, _ := strconv.ParseUint(string(quoted[at+2:at+6]), 16, 16)
		return rune(code)
	}
	for i := 0; i < len(quoted); i++ {
		if quoted[i] != '\\' {
			continue
		}
		if first := unit(i); utf16.IsSurrogate(first) {
			if i += len(`\uD800`); utf16.DecodeRune(first, unit(i)) == utf8.RuneError {
				return true
			}
		}
		i++
	}
	return false
}

func (p *jsonParser) word(word string) bool {
	if !bytes.HasPrefix(p.data[p.at:], []byte(word)) {
		return false
	}
	p.at += len(word)
	return true
}

func (p *jsonParser) literal() (Value, error) {
	switch {
	case p.word("null"):
		return Value{}, nil
	case p.word("true"):
		return Value{Kind: Bool, Bool: true}, nil
	case p.word("false"):
		return Value{Kind: Bool}, nil
	case p.word("NaN"):
		return Value{Kind: Float, Float: math.NaN(), Text: "NaN"}, nil
	case p.word("Infinity"):
		return Value{Kind: Float, Float: math.Inf(1), Text: "Infinity"}, nil
	case p.word("-Infinity"):
		return Value{Kind: Float, Float: math.Inf(-1), Text: "-Infinity"}, nil
	}
	return p.number()
}

func (p *jsonParser) digits() bool {
	start := p.at
	for p.at < len(p.data) && isDigit(p.data[p.at]) {
		p.at++
	}
	return p.at > start
}

func (p *jsonParser) number() (Value, error) {
	start := p.at
	p.take("-")
	valid := p.take("0") || p.digits()
	wholeEnd := p.at
	if p.take(".") {
		valid = valid && p.digits()
	}
	if p.take("eE") {
		p.take("+-")
		valid = valid && p.digits()
	}
	if !valid {
		return Value{}, ErrNotJSON
	}
	convert := toFloat
	if p.at == wholeEnd {
		convert = toInt
	}
	number, err := convert(string(p.data[start:p.at]))
	if err != nil {
		return number, ErrNotJSON
	}
	return number, nil
}
