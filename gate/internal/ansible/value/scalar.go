package value

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// maxDigits is where Python refuses to read an integer.
const maxDigits = 4300

// YAML's core tags, and Ansible's own.
const (
	nullTag      = "!!null"
	boolTag      = "!!bool"
	intTag       = "!!int"
	floatTag     = "!!float"
	stringTag    = "!!str"
	timestampTag = "!!timestamp"
	listTag      = "!!seq"
	mapTag       = "!!map"
	mergeTag     = "!!merge"
	equalsTag    = "!!value"
	unsafeTag    = "!unsafe"
	vaultTag     = "!vault"
)

var (
	errInteger = errors.New("this is not a valid integer: quote it if it is text")
	errFloat   = errors.New("this is not a valid number: quote it if it is text")
	errBool    = errors.New("this is not a valid boolean")
)

// implicitTag is the type that YAML 1.1 gives to unquoted text.
func implicitTag(text string) string {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return nullTag
	case "yes", "Yes", "YES", "no", "No", "NO", "on", "On", "ON", "off", "Off", "OFF",
		"true", "True", "TRUE", "false", "False", "FALSE":
		return boolTag
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF", "-.inf", "-.Inf", "-.INF", ".nan", ".NaN", ".NAN":
		return floatTag
	case "<<":
		return mergeTag
	case "=":
		return equalsTag
	}
	switch first := text[0]; {
	case first == '.' && len(text) > 1 && isDigit(text[1]) && isFraction(text[1:]):
		return floatTag
	case first == '+' || first == '-':
		return numberTag(text[1:])
	case !isDigit(first):
		return stringTag
	case isTimestamp(text):
		return timestampTag
	}
	return numberTag(text)
}

// numberTag types text that has lost its sign.
func numberTag(text string) string {
	if text == "" || !isDigit(text[0]) {
		return stringTag
	}
	rest := skipDigits(text)
	grouped := strings.HasPrefix(rest, ":")
	for len(rest) > 1 && rest[0] == ':' && isDigit(rest[1]) {
		if len(rest) > 2 && rest[1] <= '5' && isDigit(rest[2]) {
			rest = rest[1:]
		}
		rest = rest[2:]
	}
	fraction, hasPoint := strings.CutPrefix(rest, ".")
	switch {
	case hasPoint && (skipDigits(fraction) == "" || !grouped && isFraction(fraction)):
		return floatTag
	case text[0] != '0' && rest == "", text[0] == '0' && isPrefixedInteger(text):
		return intTag
	}
	return stringTag
}

func isPrefixedInteger(text string) bool {
	if digits, ok := strings.CutPrefix(text, "0x"); ok {
		return digits != "" && strings.TrimLeft(digits, "0123456789abcdefABCDEF_") == ""
	}
	if digits, ok := strings.CutPrefix(text, "0b"); ok {
		return digits != "" && strings.TrimLeft(digits, "01_") == ""
	}
	return strings.TrimLeft(text, "01234567_") == ""
}

// isFraction accepts what may follow a float's point: digits, then an exponent that has a sign.
func isFraction(text string) bool {
	exponent := skipDigits(text)
	return exponent == "" || len(exponent) > 2 && (exponent[0] == 'e' || exponent[0] == 'E') &&
		(exponent[1] == '+' || exponent[1] == '-') && strings.TrimLeft(exponent[2:], "0123456789") == ""
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func skipDigits(text string) string {
	for text != "" && (isDigit(text[0]) || text[0] == '_') {
		text = text[1:]
	}
	return text
}

func toBool(text string) (Value, error) {
	switch strings.ToLower(text) {
	case "yes", "on", "true":
		return Value{Kind: Bool, Bool: true}, nil
	case "no", "off", "false":
		return Value{Kind: Bool}, nil
	}
	return Value{}, errBool
}

// unsigned strips a number of its sign, underscores and surrounding space.
func unsigned(text string) (digits string, negative bool) {
	digits = strings.ReplaceAll(strings.TrimSpace(text), "_", "")
	if digits, negative = strings.CutPrefix(digits, "-"); !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	return digits, negative
}

func toInt(text string) (Value, error) {
	// Base 0 knows the same prefixes as YAML 1.1: 0x, 0b, and 0 for octal.
	if small, err := strconv.ParseInt(text, 0, 64); err == nil {
		return Value{Kind: Int, Int: small, Text: text}, nil
	}
	digits, negative := unsigned(text)
	if len(digits) > maxDigits {
		return Value{}, errInteger
	}
	base, total := 0, new(big.Int)
	if strings.Contains(digits, ":") {
		base = 10
	}
	for group := range strings.SplitSeq(digits, ":") {
		part, ok := new(big.Int).SetString(group, base)
		if !ok {
			return Value{}, errInteger
		}
		total.Mul(total, big.NewInt(60)).Add(total, part)
	}
	if negative {
		total.Neg(total)
	}
	number := NewBigInt(total)
	number.Text = text
	return *number, nil
}

func toFloat(text string) (Value, error) {
	digits, negative := unsigned(text)
	if strings.EqualFold(digits, ".inf") || strings.EqualFold(digits, ".nan") {
		digits = digits[1:]
	}
	// The groups of base 60 are summed from the right, as Python sums them, to round alike.
	total := 0.0
	for weight, more := 1.0, true; more; weight *= 60 {
		colon := strings.LastIndexByte(digits, ':')
		part, err := strconv.ParseFloat(digits[colon+1:], 64)
		if err != nil && !errors.Is(err, strconv.ErrRange) || math.IsInf(weight, 0) {
			return Value{}, errFloat
		}
		total += float64(part * weight)
		digits, more = digits[:max(colon, 0)], colon >= 0
	}
	if negative {
		total = -total
	}
	return Value{Kind: Float, Float: total, Text: text}, nil
}
