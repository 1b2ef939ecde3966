package builtin

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// layout is how one value is formatted, by % or by str.format.
type layout struct {
	fill      string
	align     byte
	sign      string
	alternate bool
	width     int
	// precision is -1 if it is left out.
	precision int
	verb      byte
}

// cursor reads a format.
type cursor struct {
	text string
	at   int
}

// take steps over one byte of set and returns it, or returns 0.
func (s *cursor) take(set string) byte {
	if s.at >= len(s.text) || strings.IndexByte(set, s.text[s.at]) < 0 {
		return 0
	}
	s.at++
	return s.text[s.at-1]
}

func (s *cursor) number() (n int) {
	for digit := s.take(digitCharacters); digit != 0; digit = s.take(digitCharacters) {
		n = min(n*10+int(digit-'0'), math.MaxInt32)
	}
	return n
}

func (s *cursor) sizes(l *layout) {
	if l.width, l.precision = s.number(), -1; s.take(".") != 0 {
		l.precision = s.number()
	}
}

func (c *call) formatted(v *Value, l layout) *Value {
	c.reserve(1, max(l.width, l.precision))
	return c.Apply(v, func(one *Value) *Value {
		switch plain := l.verb == 's' || l.verb == 'r' || l.verb == 0; {
		case l.verb == 's' && l.width == 0 && l.precision < 0, l.verb == 0 && l.width == 0 && l.precision < 0 && l.sign == "":
			return c.Str(one)
		case c.Force(one).Missing() == nil:
			return c.padded(c.converted(c.Force(one), &l), l)
		case l.verb == 'c':
			return like(c.Force(one).Missing(), decoded(c.Marks(one)))
		case plain:
			return like(c.Force(one).Missing(), edited(c.Marks(one)))
		default:
			return like(c.Force(one).Missing(), inert(c.Marks(one)))
		}
	})
}

func (c *call) converted(v *Value, l *layout) *Value {
	if l.verb == 0 && isNumber(v) && v.Kind != value.Bool {
		if l.verb = 'd'; v.Kind == value.Float {
			c.giveUp()
		}
	}
	text := c.Str(v)
	switch l.verb {
	case 'r':
		text = value.NewString(v.Repr()).With(v.AllMarks())
	case 'c':
		code, err := strconv.ParseInt(v.Str(), 10, 32)
		if v.Kind != value.Int || err != nil || !utf8.ValidRune(rune(code)) || l.width > 0 {
			c.giveUpDecoding()
		}
		return value.NewString(string(rune(code))).With(decoded(v.Marks))
	case 0, 's':
	default:
		if l.align == 0 {
			l.align = '>'
		}
		return value.NewString(c.numeral(v, *l)).With(v.Marks)
	}
	if spans := c.characters(text.Text); 0 <= l.precision && l.precision < len(spans) {
		return c.trace(text).cut(0, spans[l.precision].from)
	}
	return text
}

var radixes = map[byte]int{'d': 10, 'i': 10, 'u': 10, 'x': 16, 'X': 16, 'o': 8, 'b': 2}

func (c *call) numeral(v *Value, l layout) string {
	number, sign, digits := c.finite(c.number(v)), l.sign, ""
	if number < 0 {
		sign = "-"
	}
	if radix := radixes[l.verb]; radix > 0 {
		if v.Kind == value.Float {
			v = truncate(number)
		}
		digits = new(big.Int).Abs(bigInt(v)).Text(radix)
		if digits = strings.Repeat("0", max(l.precision-len(digits), 0)) + digits; l.alternate {
			sign += radixPrefixes[radix]
		}
	} else {
		if l.precision < 0 {
			l.precision = 6
		}
		c.tick(l.precision)
		digits = strconv.FormatFloat(math.Abs(number), l.verb|0x20, l.precision, 64)
	}
	if l.align == '=' {
		digits = strings.Repeat(l.fill, max(l.width-len(sign)-len(digits), 0)) + digits
	}
	if l.verb <= 'Z' {
		return strings.ToUpper(sign + digits)
	}
	return sign + digits
}

func (c *call) padded(text *Value, l layout) *Value {
	room := max(l.width-utf8.RuneCountInString(text.Text), 0)
	left := 0
	switch l.align {
	case '>', '=':
		left = room
	case '^':
		left = room / 2
	}
	return c.pad(text, value.NewString(l.fill), left, room-left)
}

func (c *call) pad(text, fill *Value, left, right int) *Value {
	b := c.builder()
	b.repeat(fill, left)
	b.add(text)
	b.repeat(fill, right)
	return b.value()
}

func formatFilter(c *call) *Value {
	if c.named == nil {
		return c.percent(c.text(), c.tuple(c.rest...))
	}
	if len(c.rest) > 0 {
		c.fail("takes positional or named arguments, and not both")
	}
	return c.percent(c.text(), value.NewMap(c.named))
}

// percent is Python's % on a string.
func (c *call) percent(format, given *Value) *Value {
	text, values := c.trace(c.known(format)), []*Value{given}
	if given.Tuple {
		values = given.Items
	}
	var pieces []*Value
	for s := (&cursor{text: text.text}); s.at < len(s.text); {
		literal, _, found := strings.Cut(s.text[s.at:], "%")
		if pieces = append(pieces, text.cut(s.at, s.at+len(literal))); !found {
			break
		}
		var piece *Value
		s.at += len(literal) + 1
		switch {
		case s.take("%") != 0:
			piece = text.cut(s.at-1, s.at)
		case s.take("(") != 0:
			key, _, _ := strings.Cut(s.text[s.at:], ")")
			s.at += len(key) + 1
			piece = c.formatted(c.Index(given, value.NewString(key)), c.percentLayout(s))
		case len(values) > 0:
			piece, values = c.formatted(values[0], c.percentLayout(s)), values[1:]
		default:
			c.outside(given)
			c.fail("has too few values for its format")
		}
		pieces = append(pieces, piece)
	}
	if len(values) > 0 && given.Known() && given.Kind != value.Map && (given.Tuple || given.Kind != value.List) {
		c.fail("has more values than its format uses")
	}
	return c.shapedBy(c.Concat(pieces...), c.Union(format.Marks, given.Marks))
}

func (c *call) percentLayout(s *cursor) layout {
	l, zeros := layout{fill: " ", align: '>'}, false
	for flag := s.take("-+ #0"); flag != 0; flag = s.take("-+ #0") {
		switch flag {
		case '-':
			l.align = '<'
		case '#':
			l.alternate = true
		case '0':
			zeros = true
		default:
			l.sign = max(l.sign, string(rune(flag)))
		}
	}
	s.sizes(&l)
	if l.verb = s.take("srcdiuxXoeEfFgG"); l.verb == 0 {
		c.giveUpDecoding()
	}
	if zeros && l.align == '>' && l.verb != 's' && l.verb != 'r' {
		l.fill, l.align = "0", '='
	}
	return l
}

// giveUpDecoding is giveUp for a call that could turn a number or a hash back into any text.
func (c *call) giveUpDecoding() {
	panic(abandoned{kind: value.Unknown, reason: value.NotModelled.Because(c.title()), decodes: true})
}

// formatMethod is Python's str.format.
func formatMethod(c *call) *Value {
	text, next := c.trace(c.known(c.self())), 0
	var pieces []*Value
	for s := (&cursor{text: text.text}); s.at < len(s.text); {
		size := strings.IndexAny(s.text[s.at:], "{}")
		if size < 0 {
			size = len(s.text) - s.at
		}
		pieces = append(pieces, text.cut(s.at, s.at+size))
		s.at += size
		switch brace := s.take("{}"); {
		case brace == 0:
		case s.take(string(rune(brace))) != 0:
			pieces = append(pieces, text.cut(s.at-1, s.at))
		default:
			field, _, closed := strings.Cut(s.text[s.at:], "}")
			if s.at += len(field) + 1; !closed || brace == '}' {
				c.fail("has a brace with no partner")
			}
			pieces = append(pieces, c.field(field, &next, c.in.Marks))
		}
	}
	return c.shapedBy(c.Concat(pieces...), c.in.Marks)
}

func (c *call) field(field string, next *int, marks value.Marks) *Value {
	name, spec, _ := strings.Cut(field, ":")
	if strings.ContainsAny(name, ".[!") || strings.Contains(spec, "{") {
		c.giveUpDecoding()
	}
	if name == "" {
		name = fmt.Sprint(*next)
		*next++
	}
	v := c.named.Get(name)
	if i, err := strconv.Atoi(name); err == nil && 0 <= i && i < len(c.rest) {
		v = c.rest[i]
	}
	if v == nil {
		c.fail("has no value for a field")
	}
	l := c.fieldLayout(spec)
	if l.fill != " " && l.fill != "0" {
		// The filler is text of the format's own.
		return c.Mark(c.formatted(v, l), marks)
	}
	return c.formatted(v, l)
}

func (c *call) fieldLayout(spec string) layout {
	l, s := layout{fill: " "}, &cursor{text: spec}
	if len(spec) > 1 && strings.ContainsAny(spec[1:2], "<>^=") {
		l.fill, s.at = spec[:1], 1
	}
	l.align = s.take("<>^=")
	if sign := s.take("+- "); sign == '+' || sign == ' ' {
		l.sign = string(rune(sign))
	}
	l.alternate = s.take("#") != 0
	zeros := s.take("0") != 0
	s.sizes(&l)
	if l.verb = s.take("scdxXobeEfFgG"); s.at < len(spec) {
		c.giveUpDecoding()
	}
	if zeros {
		if l.fill = "0"; l.align == 0 && l.verb != 's' {
			l.align = '='
		}
	}
	return l
}
