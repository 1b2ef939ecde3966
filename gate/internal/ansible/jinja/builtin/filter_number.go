package builtin

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/phrase"
)

// maxDigits is the longest integer that Python reads.
const maxDigits = 4300

func numberFilters() map[string]*routine {
	numeric := func(params string, run func(*call) *Value) *routine {
		return define(transforms, params, run).passing(inert)
	}
	return map[string]*routine{
		"int":            numeric("default ?base", intFilter),
		"float":          numeric("default", floatFilter),
		"abs":            numeric("", abs),
		"round":          numeric("?precision ?method", round),
		"pow":            numeric("y", func(c *call) *Value { return c.power(c.number(c.required("y"))) }),
		"root":           numeric("base", func(c *call) *Value { return c.power(1 / c.floatArg("base", 2)) }),
		"log":            numeric("base", logarithm),
		"human_readable": numeric("?isbits ?unit", humanReadable),
		"human_to_bytes": numeric("?default_unit ?isbits", humanToBytes),
		"filesizeformat": numeric("?binary", filesizeformat),
	}
}

var radixPrefixes = map[int]string{2: "0b", 8: "0o", 16: "0x"}

// withoutSeparators drops the underscores between a number's digits. It is false if one stands elsewhere.
func withoutSeparators(text string) (string, bool) {
	ok := len(text) <= maxDigits && !strings.HasPrefix(text, "_") && !strings.HasSuffix(text, "_") && !strings.Contains(text, "__")
	return strings.ReplaceAll(text, "_", ""), ok
}

// parseInt is Python's int of a string, or nil.
func parseInt(text string, base int) *Value {
	text, ok := withoutSeparators(strings.ToLower(strings.TrimFunc(text, phrase.IsSpace)))
	if !ok || base < 0 || base == 1 || base > 36 {
		return nil
	}
	if digits := strings.TrimLeft(text, "+-"); base != 0 {
		text = text[:len(text)-len(digits)] + strings.TrimPrefix(digits, radixPrefixes[base])
	}
	if number, ok := new(big.Int).SetString(text, base); ok {
		return value.NewBigInt(number)
	}
	return nil
}

// toFloat is Python's float.
func toFloat(v *Value) (float64, bool) {
	if v.Kind != value.String {
		return float(v), isNumber(v)
	}
	text, ok := withoutSeparators(strings.TrimFunc(v.Text, phrase.IsSpace))
	number, err := strconv.ParseFloat(text, 64)
	return number, ok && !strings.ContainsAny(text, "xX") && (err == nil || errors.Is(err, strconv.ErrRange))
}

func truncate(number float64) *Value {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return nil
	}
	whole, _ := big.NewFloat(number).Int(nil)
	return value.NewBigInt(whole)
}

func (c *call) fallback(zero *Value) *Value {
	if given := c.arg("default"); given != nil {
		return given
	}
	return zero
}

func intFilter(c *call) *Value {
	c.tick(4 * min(len(c.in.Text), maxDigits))
	if isInteger(c.in) {
		return value.NewBigInt(bigInt(c.in))
	}
	if c.in.Kind == value.String {
		if number := parseInt(c.in.Text, c.intArg("base", 10)); number != nil {
			return number
		}
	}
	if number, ok := toFloat(c.in); ok && truncate(number) != nil {
		return truncate(number)
	}
	return c.fallback(value.NewInt(0))
}

func floatFilter(c *call) *Value {
	if number, ok := toFloat(c.in); ok {
		return value.NewFloat(number)
	}
	return c.fallback(value.NewFloat(0))
}

func (c *call) number(v *Value) float64 {
	if !isNumber(v) {
		c.fail("needs a number, and got a value of type " + v.Kind.String())
	}
	return float(v)
}

func (c *call) floatArg(name string, fallback float64) float64 {
	if c.given(name) == nil {
		return fallback
	}
	return c.number(c.arg(name))
}

func abs(c *call) *Value {
	if isInteger(c.in) {
		return value.NewBigInt(new(big.Int).Abs(bigInt(c.in)))
	}
	return value.NewFloat(math.Abs(c.number(c.in)))
}

func round(c *call) *Value {
	number, precision := c.finite(c.number(c.in)), min(c.intArg("precision", 0), 300)
	scale := math.Pow10(precision)
	switch c.textArg("method", "common").Text {
	case "ceil":
		return value.NewFloat(math.Ceil(number*scale)/scale + 0)
	case "floor":
		return value.NewFloat(math.Floor(number*scale) / scale)
	case "common":
	default:
		c.fail("has a method that it does not know")
	}
	if precision < 0 {
		unit := math.Pow10(-precision)
		number = c.finite(math.RoundToEven(number/unit) * unit)
	}
	switch {
	case isInteger(c.in) && precision >= 0:
		return value.NewBigInt(bigInt(c.in))
	case isInteger(c.in):
		return truncate(number)
	}
	// Formatting rounds the exact binary value, as Python does, and its result always parses.
	c.Step(precision)
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'f', max(precision, 0), 64), 64)
	return value.NewFloat(rounded)
}

func (c *call) power(exponent float64) *Value {
	return value.NewFloat(c.finite(math.Pow(c.number(c.in), exponent)))
}

func logarithm(c *call) *Value {
	number, base := c.number(c.in), c.floatArg("base", math.E)
	result := math.Log(number) / math.Log(base)
	if exact := math.Round(result); base == 10 && math.Pow(10, exact) == number {
		result = exact
	}
	return value.NewFloat(c.finite(result))
}

// sizePrefixes are in order of their power of 1024.
const sizePrefixes = "BKMGTPEZY"

func humanReadable(c *call) *Value {
	size, unit := c.number(c.in), c.textArg("unit", "").Text
	power := 0
	for power < len(sizePrefixes)-1 && size >= math.Pow(1024, float64(power+1)) {
		power++
	}
	if unit != "" {
		if power = strings.Index(sizePrefixes, strings.ToUpper(unit[:1])); power < 0 {
			c.giveUp()
		}
	}
	suffix := "Bytes"
	if c.flag("isbits", false) {
		suffix = "bits"
	}
	if power > 0 {
		suffix = sizePrefixes[power:power+1] + suffix[:1]
	}
	return value.NewString(strconv.FormatFloat(size/math.Pow(1024, float64(power)), 'f', 2, 64) + " " + suffix)
}

func humanToBytes(c *call) *Value {
	text := strings.TrimSpace(c.text().Text)
	unit := strings.TrimLeft(text, digitCharacters+".")
	number, err := strconv.ParseFloat(text[:len(text)-len(unit)], 64)
	if err != nil {
		c.fail("needs a size")
	}
	if unit = strings.TrimSpace(unit); unit == "" {
		unit = c.textArg("default_unit", "B").Text
	}
	class := "B"
	if c.flag("isbits", false) {
		class = "b"
	}
	power := strings.Index(sizePrefixes, strings.ToUpper(unit[:min(1, len(unit))]))
	if power < 0 || len(unit) > 1 && unit[1:] != class {
		c.giveUp()
	}
	return truncate(c.finite(math.RoundToEven(number * math.Pow(1024, float64(power)))))
}

func filesizeformat(c *call) *Value {
	size, ok := toFloat(c.in)
	if !ok {
		c.fail("needs a number")
	}
	base, prefixes, suffix := 1000.0, "kMGTPEZY", "B"
	if c.flag("binary", false) {
		base, prefixes, suffix = 1024, sizePrefixes[1:], "iB"
	}
	if c.finite(size) == 1 {
		return value.NewString("1 Byte")
	}
	if size < base {
		return value.NewString(truncate(size).Str() + " Bytes")
	}
	power := 0
	for size /= base; size >= base && power < len(prefixes)-1; power++ {
		size /= base
	}
	return value.NewString(strconv.FormatFloat(size, 'f', 1, 64) + " " + prefixes[power:power+1] + suffix)
}
