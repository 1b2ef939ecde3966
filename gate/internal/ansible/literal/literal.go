// Package literal reads text as a Python literal, as Ansible does with INI values and, before 2.19, with what a template writes.
package literal

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/source"
)

// maxIntegerDigits is where Python stops reading a decimal integer.
const maxIntegerDigits = 4300

// NoValueError is a literal that has no plain value, such as a set.
type NoValueError struct {
	Holds string
	// Fails says that Python cannot build it either.
	Fails bool
	// AsLists has it with lists for its sets, if it holds nothing else of the kind and no order is in doubt.
	AsLists *value.Value
}

func (e *NoValueError) Error() string { return "a Python literal that holds " + e.Holds }

// Parse returns nil if the whole of text is not one literal. Every part of the result is placed at pos.
// json also takes true, false and null. The error is a *NoValueError or a *source.LimitError.
func Parse(text string, pos source.Pos, json bool) (*value.Value, error) {
	p := parser{rest: text, pos: pos, json: json}
	v := p.tuple()
	switch rest := strings.TrimLeft(p.rest, " \t\f"); {
	case p.limit != nil:
		return nil, p.limit
	case v == nil || strings.TrimLeft(rest, "\r\n") != "" && rest[0] != '#':
		return nil, nil
	}
	v.Walk(func(part *value.Value) { part.Pos = pos })
	switch {
	case p.refused != "":
		return nil, &NoValueError{Holds: p.refused, Fails: p.fails}
	case p.sets:
		return nil, &NoValueError{Holds: "a set", AsLists: v}
	}
	return v, nil
}

// parser's methods return nil for what is no literal.
type parser struct {
	rest          string
	pos           source.Pos
	depth, values int
	limit         error
	json          bool
	// brackets counts those that are open. Within them, a line may end anywhere.
	brackets int
	// refused names a literal that has no plain value. It matters only if the whole text is a literal.
	refused     string
	fails, sets bool
}

func (p *parser) skipBlanks() {
	blanks := " \t\f"
	if p.brackets > 0 {
		blanks += "\r\n"
	}
	p.rest = strings.TrimLeft(p.rest, blanks)
}

func (p *parser) take(token string) bool {
	p.skipBlanks()
	rest, ok := strings.CutPrefix(p.rest, token)
	p.rest = rest
	if ok && len(token) == 1 && strings.ContainsAny(token, "([{") {
		p.brackets++
	} else if ok && len(token) == 1 && strings.ContainsAny(token, ")]}") {
		p.brackets--
	}
	return ok
}

func (p *parser) atEnd() bool {
	p.skipBlanks()
	return p.rest == "" || strings.IndexByte(")]}#", p.rest[0]) >= 0
}

func (p *parser) refuse(what string) *value.Value {
	p.refused = what
	return value.NewNull()
}

// tuple reads one item, or several with commas.
func (p *parser) tuple() *value.Value {
	first := p.item()
	if first == nil || !p.take(",") {
		return first
	}
	list := p.items(first)
	if list != nil {
		list.Tuple = true
	}
	return list
}

func (p *parser) items(items ...*value.Value) *value.Value {
	for more := true; more && !p.atEnd(); more = p.take(",") {
		item := p.item()
		if item == nil {
			return nil
		}
		items = append(items, item)
	}
	return value.NewList(items...)
}

func (p *parser) item() *value.Value {
	p.depth++
	defer func() { p.depth-- }()
	if p.values++; p.values > source.DocumentSize.Max {
		p.limit = source.DocumentSize.Exceeded(p.pos)
	} else if p.depth > source.Nesting.Max {
		p.limit = source.Nesting.Exceeded(p.pos)
	}
	switch {
	case p.limit != nil || p.atEnd():
		return nil
	case p.take("["):
		return p.closedBy("]", p.items())
	case p.take("{"):
		return p.closedBy("}", p.dict())
	case p.take("("):
		if p.take(")") {
			return &value.Value{Kind: value.List, Tuple: true}
		}
		return p.closedBy(")", p.tuple())
	case p.take("True"), p.json && p.take("true"):
		return value.NewBool(true)
	case p.take("False"), p.json && p.take("false"):
		return value.NewBool(false)
	case p.take("None"), p.json && p.take("null"):
		return value.NewNull()
	case p.take("..."):
		return value.NewString("...")
	case p.take("set()"):
		return p.set(value.NewList())
	case strings.IndexByte("+-.0123456789", p.rest[0]) >= 0:
		return p.signedNumber()
	}
	return p.strings()
}

func (p *parser) closedBy(bracket string, v *value.Value) *value.Value {
	if v == nil || !p.take(bracket) {
		return nil
	}
	return v
}

func (p *parser) set(members *value.Value) *value.Value {
	for _, member := range members.Items {
		p.needHashable(member)
	}
	if p.sets = true; len(members.Items) > 1 || p.fails {
		p.refuse("a set")
	}
	return members
}

func (p *parser) needHashable(v *value.Value) {
	p.fails = p.fails || v.Any(func(part *value.Value) bool { return part.Kind == value.Map || part.Kind == value.List && !part.Tuple })
}

func (p *parser) dict() *value.Value {
	mapping := value.NewMapping(0)
	for more := true; more && !p.atEnd(); more = p.take(",") {
		key := p.item()
		if key == nil {
			return nil
		}
		if !p.take(":") {
			members := value.NewList(key)
			if p.take(",") {
				members = p.items(key)
			}
			if mapping.Len() > 0 || members == nil {
				return nil
			}
			return p.set(members)
		}
		item := p.item()
		if item == nil {
			return nil
		}
		if key.Kind == value.List || key.Kind == value.Map {
			p.needHashable(key)
			key = p.refuse("a key that is a list or a map")
		}
		mapping.Set(key, item)
	}
	return value.NewMap(mapping)
}

func (p *parser) signedNumber() *value.Value {
	start := p.rest
	negative := p.take("-")
	brackets := 0
	if negative || p.take("+") {
		for p.take("(") {
			brackets++
		}
	}
	number := p.number(negative)
	for range brackets {
		number = p.closedBy(")", number)
	}
	if number == nil {
		return nil
	}
	number.Text = start[:len(start)-len(p.rest)]
	if imaginary := imaginaryPart().FindString(p.rest); imaginary != "" {
		p.rest = p.rest[len(imaginary):]
		// A whole imaginary number prints as it is written, and Ansible keeps that text.
		if imaginary == "j" && isDigits(number.Text) && number.Text[0] != '0' && len(number.Text) < 16 {
			return value.NewString(number.Text + "j")
		}
		return p.refuse("a complex number")
	}
	return number
}

const (
	digitsPattern = `[0-9](?:_?[0-9])*`
	floatPattern  = `(?:` + digitsPattern + `(?:\.(?:` + digitsPattern + `)?)?|\.` + digitsPattern + `)(?:e[+-]?` + digitsPattern + `)?`
)

var (
	numberToken   = lazy.Regexp(`^(?i:0x(?:_?[0-9a-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+|` + floatPattern + `)`)
	imaginaryPart = lazy.Regexp(`^(?i:(?:[ \t]*[+-][ \t]*` + floatPattern + `)?j)`)
)

func (p *parser) number(negative bool) *value.Value {
	p.skipBlanks()
	token := numberToken().FindString(p.rest)
	p.rest = p.rest[len(token):]
	digits := strings.ReplaceAll(token, "_", "")
	prefixed := len(digits) > 1 && strings.IndexByte("xXoObB", digits[1]) >= 0
	switch {
	case digits == "":
		return nil
	case !prefixed && !isDigits(digits):
		// The only error is one of range, for which Python also gives infinity.
		f, _ := strconv.ParseFloat(digits, 64)
		if negative {
			f = -f
		}
		return value.NewFloat(f)
	case len(digits) > maxIntegerDigits || !prefixed && digits[0] == '0' && strings.Trim(digits, "0") != "":
		return nil
	}
	n, _ := new(big.Int).SetString(digits, 0)
	if negative {
		n.Neg(n)
	}
	return value.NewBigInt(n)
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
