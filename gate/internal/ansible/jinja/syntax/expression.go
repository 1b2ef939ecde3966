package syntax

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// maxDigits is the longest integer that Python reads.
const maxDigits = 4300

func (p *parser) expression() Node {
	p.enter()
	defer p.leave()
	node := p.or()
	for length := 0; p.accept("if"); length++ {
		checkChain(length)
		conditional := &Conditional{at: at(node.Line()), Then: node, Test: p.or()}
		if p.accept("else") {
			conditional.Else = p.expression()
		}
		node = conditional
	}
	return node
}

func (p *parser) binary(operand func(*parser) Node, operators ...string) Node {
	node := operand(p)
	for length := 0; slices.ContainsFunc(operators, p.peek().is); length++ {
		checkChain(length)
		node = &Binary{at: p.here(), Op: p.next().text, Left: node, Right: operand(p)}
	}
	return node
}

func (p *parser) or() Node      { return p.binary((*parser).and, "or") }
func (p *parser) and() Node     { return p.binary((*parser).not, "and") }
func (p *parser) sum() Node     { return p.binary((*parser).concat, "+", "-") }
func (p *parser) product() Node { return p.binary((*parser).power, "*", "/", "//", "%") }
func (p *parser) power() Node   { return p.binary((*parser).filtered, "**") }

func (p *parser) not() Node {
	if !p.peek().is("not") {
		return p.comparison()
	}
	p.enter()
	defer p.leave()
	return &Unary{at: p.here(), Op: p.next().text, Operand: p.not()}
}

func (p *parser) comparison() Node {
	first := p.sum()
	operator := p.comparator()
	if operator == "" {
		return first
	}
	chain := &Compare{at: at(first.Line()), Operands: []Node{first}}
	for ; operator != ""; operator = p.comparator() {
		chain.Ops, chain.Operands = append(chain.Ops, operator), append(chain.Operands, p.sum())
		checkChain(len(chain.Ops))
	}
	return chain
}

var comparators = []string{"==", "!=", "<", "<=", ">", ">=", "in"}

func (p *parser) comparator() string {
	switch {
	case slices.ContainsFunc(comparators, p.peek().is):
		return p.next().text
	case p.acceptPair("not", "in"):
		return "not in"
	default:
		return ""
	}
}

func (p *parser) concat() Node {
	first := p.product()
	if !p.peek().is("~") {
		return first
	}
	chain := &Concat{at: at(first.Line()), Operands: []Node{first}}
	for p.accept("~") {
		chain.Operands = append(chain.Operands, p.product())
	}
	return chain
}

func (p *parser) filtered() Node {
	node := p.signed()
	for length := 0; ; length++ {
		checkChain(length)
		switch {
		case p.accept("|"):
			node = p.filter(node)
		case p.accept("is"):
			node = p.test(node)
		case p.peek().is("("):
			node = &Call{at: p.here(), Callee: node, Args: p.arguments()}
		default:
			return node
		}
	}
}

func (p *parser) signed() Node {
	if !p.peek().is("-") && !p.peek().is("+") {
		return p.postfix(p.primary())
	}
	p.enter()
	defer p.leave()
	return &Unary{at: p.here(), Op: p.next().text, Operand: p.signed()}
}

func (p *parser) dottedName() string {
	name := p.expectKind(tokenName)
	for length := 0; p.accept("."); length++ {
		checkChain(length)
		name += "." + p.expectKind(tokenName)
	}
	return name
}

func (p *parser) filter(input Node) Node {
	filter := &Filter{at: p.here(), Input: input, Name: p.dottedName()}
	if p.peek().is("(") {
		filter.Args = p.arguments()
	}
	return filter
}

func (p *parser) test(input Node) Node {
	negated := p.accept("not")
	test := &Filter{at: p.here(), Input: input, Name: p.dottedName(), Test: true}
	switch next := p.peek(); {
	case next.is("("):
		test.Args = p.arguments()
	case next.is("is"):
		p.fail("tests cannot be chained with 'is'")
	case next.is("else"), next.is("or"), next.is("and"):
	case next.kind == tokenName, next.kind >= tokenString, next.is("["), next.is("{"):
		test.Args.Positional = []Node{p.postfix(p.primary())}
	}
	if negated {
		return &Unary{at: test.at, Op: "not", Operand: test}
	}
	return test
}

func (p *parser) arguments() (args Args) {
	p.expect("(")
	p.commaList(")", func() {
		switch named := p.peek().kind == tokenName && p.second().is("="); {
		case args.DoubleStar != nil:
			p.fail("an argument follows **")
		case p.accept("**"):
			args.DoubleStar = p.expression()
		case named:
			name := p.next().text
			p.next()
			args.Named = append(args.Named, Binding{name, p.expression()})
		case args.Star == nil && p.accept("*"):
			args.Star = p.expression()
		case args.Star != nil || args.Named != nil:
			p.fail("a positional argument follows a named one")
		default:
			args.Positional = append(args.Positional, p.expression())
		}
	})
	return args
}

func (p *parser) postfix(node Node) Node {
	for length := 0; ; length++ {
		checkChain(length)
		switch line := p.here(); {
		case p.accept("."):
			if p.peek().kind == tokenInt {
				node = &Index{at: line, Of: node, Key: p.primary()}
			} else {
				node = &Index{at: line, Of: node, Key: &Const{line, value.NewString(p.expectKind(tokenName))}, Dotted: true}
			}
		case p.accept("["):
			node = p.subscript(node)
		case p.peek().is("("):
			node = &Call{at: line, Callee: node, Args: p.arguments()}
		default:
			return node
		}
	}
}

func (p *parser) subscript(of Node) Node {
	line := p.here()
	var keys []Node
	for !p.accept("]") {
		if keys != nil {
			p.expect(",")
		}
		var bounds [3]Node
		if !p.peek().is(":") {
			bounds[0] = p.expression()
		}
		if p.peek().is(":") {
			return p.slice(&Slice{at: line, Of: of, Bounds: bounds})
		}
		keys = append(keys, bounds[0])
	}
	if len(keys) == 1 {
		return &Index{at: line, Of: of, Key: keys[0]}
	}
	return &Index{at: line, Of: of, Key: &List{at: line, Items: keys, Tuple: true}}
}

func (p *parser) slice(slice *Slice) Node {
	for i := 1; i < len(slice.Bounds) && p.accept(":"); i++ {
		if !p.peek().is(":") && !p.peek().is("]") {
			slice.Bounds[i] = p.expression()
		}
	}
	p.expect("]")
	return slice
}

func (p *parser) primary() Node {
	switch line, kind := p.here(), p.peek().kind; {
	case kind == tokenName:
		return word(line, p.next().text)
	case kind >= tokenString:
		return &Const{line, p.literal()}
	case p.accept("("):
		if p.accept(")") {
			return &List{at: line, Tuple: true}
		}
		node := p.tuple(p.expression)
		p.expect(")")
		return node
	case p.accept("["):
		list := &List{at: line}
		p.commaList("]", func() { list.Items = append(list.Items, p.expression()) })
		return list
	case p.accept("{"):
		dict := &Dict{at: line}
		p.commaList("}", func() {
			dict.Keys = append(dict.Keys, p.expression())
			p.expect(":")
			dict.Values = append(dict.Values, p.expression())
		})
		return dict
	}
	p.expected("an expression")
	return nil
}

func word(line at, name string) Node {
	switch name {
	case "true", "True":
		return &Const{line, value.NewBool(true)}
	case "false", "False":
		return &Const{line, value.NewBool(false)}
	case "none", "None":
		return &Const{line, value.NewNull()}
	default:
		return &Name{line, name}
	}
}

func (p *parser) literal() *value.Value {
	if p.peek().kind == tokenString {
		var text strings.Builder
		for p.peek().kind == tokenString {
			text.WriteString(p.next().text)
		}
		return value.NewString(text.String())
	}
	if len(p.peek().text) > maxDigits {
		p.fail("a number is too long")
	}
	number := p.next()
	spelling := strings.ReplaceAll(number.text, "_", "")
	// The lexer has checked the spelling, and a float out of range is infinite in Python too.
	if number.kind == tokenFloat {
		float, _ := strconv.ParseFloat(spelling, 64)
		return value.NewFloat(float)
	}
	integer, _ := new(big.Int).SetString(spelling, 0)
	return value.NewBigInt(integer)
}

// tuple reads one item, or several with commas and no brackets.
func (p *parser) tuple(item func() Node) Node {
	first := item()
	if !p.peek().is(",") {
		return first
	}
	tuple := &List{at: at(first.Line()), Items: []Node{first}, Tuple: true}
	for p.accept(",") && p.peek().kind != tokenEnd && !p.peek().is(")") {
		tuple.Items = append(tuple.Items, item())
	}
	return tuple
}
