package builtin

import (
	"math"
	"math/big"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// maxBits bounds an integer. Python refuses to print one of a quarter of this size.
const maxBits = 1 << 16

func isNumber(v *Value) bool { return v.Kind == value.Float || isInteger(v) }

func isInteger(v *Value) bool { return v.Kind == value.Int || v.Kind == value.Bool }

func smallInt(v *Value) int64 {
	if v.Kind == value.Bool && v.Bool {
		return 1
	}
	return v.Int
}

func bigInt(v *Value) *big.Int {
	if v.Big != nil {
		return v.Big
	}
	return big.NewInt(smallInt(v))
}

func float(v *Value) float64 {
	switch {
	case v.Kind == value.Float:
		return v.Float
	case v.Big != nil:
		nearest, _ := v.Big.Float64()
		return nearest
	default:
		return float64(smallInt(v))
	}
}

var (
	numericOperator = define(transforms, "other", func(c *call) *Value { return c.arithmetic(c.name, c.in, c.arg("other")) })
	repeatOperator  = define(arranges, "?times", repeat)
	percentOperator = define(handles, "values", func(c *call) *Value { return c.percent(c.in, c.arg("values")) })
)

// Binary applies an arithmetic operator.
func (r *Run) Binary(operator string, left, right *Value) *Value {
	return r.each([]*Value{left, right}, func(pair []*Value) *Value {
		return PastDefault(r.binary(operator, pair[0].Forced(), pair[1].Forced()))
	})
}

func isText(v *Value) bool { return v.Kind == value.String || !v.Known() && v.Parts != nil }

func (r *Run) binary(operator string, left, right *Value) *Value {
	apply := func(t *routine) *Value {
		return r.invoke(t, "operator", operator, left, Args{Positional: []*Value{right}})
	}
	either := func(is func(*Value) bool) bool { return is(left) || is(right) }
	both := func(is func(*Value) bool) bool { return (is(left) || !left.Known()) && (is(right) || !right.Known()) }
	isList := func(v *Value) bool { return v.Kind == value.List }
	switch {
	case operator == "+" && either(isText) && both(isText):
		return r.Concat(left, right)
	case operator == "+" && either(isList) && both(isList):
		return r.joinLists(left, right)
	case operator == "+" && !left.Known() && !right.Known():
		return like(gravest(left, right), r.Marks(left, right))
	case operator == "%" && left.Kind == value.String:
		return apply(percentOperator)
	case operator == "*" && (either(isText) || either(isList)):
		if isText(right) || isList(right) {
			left, right = right, left
		}
		return apply(repeatOperator)
	}
	result := apply(numericOperator)
	// Text can be repeated or formatted, and sets can be subtracted. Anything else gives a number.
	if result.Kind == value.Unknown && operator != "*" && operator != "%" && (operator != "-" || either(isNumber)) {
		return like(result, inert(result.Marks))
	}
	return result
}

func (r *Run) joinLists(left, right *Value) *Value {
	cause := gravest(left, right)
	if cause == nil {
		joined := &Value{Kind: value.List, Tuple: left.Tuple, Items: slices.Concat(left.Items, right.Items)}
		r.Weigh(joined)
		return r.Chosen(joined, r.Union(left.Marks, right.Marks))
	}
	if !left.Known() {
		left, right = right, left
	}
	return r.atLeast(left, cause, right)
}

// atLeast is a list or map to which something that is not known may have added. What is known stays in sight.
func (r *Run) atLeast(known, cause *Value, added ...*Value) *Value {
	whole := like(cause, r.Union(r.Marks(known), r.Marks(added...)))
	if Failed(whole) {
		return whole
	}
	return r.Either(whole.Reason(), nil, known, whole.MadeOf(r.Force(value.NewList(append(added, known)...))))
}

func repeat(c *call) *Value {
	times := max(c.integer(c.arg("times")), 0)
	if c.in.Kind == value.List {
		c.allocate(times * len(c.in.Items))
		return &Value{Kind: value.List, Tuple: c.in.Tuple, Items: slices.Repeat(c.in.Items, times)}
	}
	b := c.builder()
	b.repeat(c.in, times)
	return b.value()
}

// Sign applies a leading - or +.
func (r *Run) Sign(operator string, operand *Value) *Value {
	factor := int64(1)
	if operator == "-" {
		factor = -1
	}
	return r.Apply(operand, func(one *Value) *Value {
		signed := r.invoke(numericOperator, "operator", "*", one, Args{Positional: []*Value{value.NewInt(factor)}})
		if !signed.Known() {
			return PastDefault(like(signed, inert(signed.Marks)))
		}
		return signed
	})
}

func (c *call) arithmetic(operator string, left, right *Value) *Value {
	switch {
	case left.Kind == value.Date && right.Kind == value.Date && operator == "-":
		return c.subtractDates(left, right)
	case left.Kind == value.Date || right.Kind == value.Date, operator == "-" && left.Kind == value.List:
		// A list may stand for a set or for the keys of a map, which Python can subtract.
		c.giveUp()
	case !isNumber(left) || !isNumber(right):
		c.fail("does not apply to the types " + left.Kind.String() + " and " + right.Kind.String())
	case !right.Truthy() && (operator == "/" || operator == "//" || operator == "%"),
		operator == "**" && !left.Truthy() && float(right) < 0:
		c.fail("divides by zero")
	}
	if isInteger(left) && isInteger(right) && operator != "/" && (operator != "**" || float(right) >= 0) {
		return value.NewBigInt(c.integerArithmetic(operator, bigInt(left), bigInt(right)))
	}
	return value.NewFloat(c.floatArithmetic(operator, float(left), float(right)))
}

func (c *call) integerArithmetic(operator string, a, b *big.Int) *big.Int {
	result := new(big.Int)
	switch operator {
	case "+":
		result.Add(a, b)
	case "-":
		result.Sub(a, b)
	case "*":
		result.Mul(a, b)
	case "**":
		if a.BitLen() > 1 && (b.BitLen() > 32 || int64(a.BitLen()-1)*b.Int64() > maxBits) {
			Exceed(source.TemplateOutput)
		}
		result.Exp(a, b, nil)
	default:
		quotient, remainder := new(big.Int).QuoRem(a, b, new(big.Int))
		if remainder.Sign() != 0 && remainder.Sign() != b.Sign() {
			quotient.Sub(quotient, big.NewInt(1))
			remainder.Add(remainder, b)
		}
		if result = remainder; operator == "//" {
			result = quotient
		}
	}
	if result.BitLen() > maxBits {
		Exceed(source.TemplateOutput)
	}
	c.tick((a.BitLen() + b.BitLen() + result.BitLen()) / 8)
	return result
}

func (c *call) floatArithmetic(operator string, a, b float64) float64 {
	switch operator {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return a / b
	case "**":
		return c.finite(math.Pow(a, b))
	}
	remainder := math.Mod(a, b)
	if remainder != 0 && (remainder < 0) != (b < 0) {
		remainder += b
	}
	if operator == "%" {
		return remainder
	}
	return math.Round((a - remainder) / b)
}

func (c *call) finite(number float64) float64 {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		c.giveUp()
	}
	return number
}
