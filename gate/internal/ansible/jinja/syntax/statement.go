package syntax

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// body reads statements up to one of the closers, which it steps over and returns. With none, it reads to the end.
func (p *parser) body(closers ...string) (nodes []Node, closer string) {
	for {
		switch line, first := p.here(), p.next(); first.kind {
		case tokenText:
			nodes = append(nodes, &Text{line, value.NewString(first.text)})
			continue
		case tokenOutput:
			nodes = append(nodes, &Output{at: line, Value: p.tuple(p.expression)})
		case tokenStatement:
			if slices.ContainsFunc(closers, p.peek().is) {
				return nodes, p.next().text
			}
			nodes = append(nodes, p.statement())
		default:
			if len(closers) > 0 {
				p.expected("'" + closers[len(closers)-1] + "'")
			}
			return nodes, ""
		}
		p.expectKind(tokenEnd)
	}
}

// nested ends the tag that opens a body, and reads that body.
func (p *parser) nested(closers ...string) ([]Node, string) {
	p.enter()
	defer p.leave()
	p.accept(":")
	p.expectKind(tokenEnd)
	return p.body(closers...)
}

func (p *parser) until(closer string) []Node {
	nodes, _ := p.nested(closer)
	return nodes
}

func (p *parser) statement() Node {
	switch line, keyword := p.here(), p.expectKind(tokenName); keyword {
	case "if":
		return p.ifStatement(line, 0)
	case "for":
		return p.forStatement(line)
	case "set":
		return p.setStatement(line)
	case "macro":
		return &Macro{at: line, Name: p.variableName(), Params: p.parameters(), Body: p.until("endmacro")}
	case "call":
		return p.callStatement(line)
	case "filter":
		return &FilterBlock{line, &Capture{at: line, Filter: p.blockFilters(p.filter(nil)), Body: p.until("endfilter")}}
	case "with":
		return p.withStatement(line)
	case "autoescape":
		return &With{at: line, Values: []Node{p.expression()}, Body: p.until("endautoescape")}
	case "include":
		include := &Include{at: line, Template: p.expression(), IgnoreMissing: p.acceptPair("ignore", "missing")}
		p.context()
		return include
	case "import":
		return p.importStatement(line)
	case "from":
		return p.fromStatement(line)
	case "extends":
		return &Extends{line, p.expression()}
	case "block":
		return p.blockStatement(line)
	case "print":
		return &Output{at: line, Value: p.tuple(p.expression), Print: true}
	case "do":
		return &Do{line, p.tuple(p.expression)}
	case "break", "continue":
		return &Jump{line, keyword == "break"}
	default:
		fail(line.Line(), "a tag that is unknown or out of place")
		return nil
	}
}

func (p *parser) ifStatement(line at, length int) Node {
	checkChain(length)
	node := &If{at: line, Test: p.tuple(p.or)}
	var closer string
	switch node.Then, closer = p.nested("elif", "else", "endif"); closer {
	case "elif":
		node.Else = []Node{p.ifStatement(p.here(), length+1)}
	case "else":
		node.Else = p.until("endif")
	}
	return node
}

func (p *parser) forStatement(line at) Node {
	node := &For{at: line, Target: p.tuple(p.target)}
	p.expect("in")
	node.Over = p.tuple(p.or)
	if p.accept("if") {
		node.Test = p.expression()
	}
	node.Recursive = p.accept("recursive")
	var closer string
	if node.Body, closer = p.nested("else", "endfor"); closer == "else" {
		node.Else = p.until("endfor")
	}
	return node
}

func (p *parser) target() Node {
	target := p.primary()
	if !assignable(target) {
		p.fail("only names can be assigned to")
	}
	return target
}

func assignable(target Node) bool {
	if list, ok := target.(*List); ok {
		return list.Tuple && !slices.ContainsFunc(list.Items, func(item Node) bool { return !assignable(item) })
	}
	_, ok := target.(*Name)
	return ok
}

func (p *parser) variableName() string {
	name, ok := p.target().(*Name)
	if !ok {
		p.expected("a name")
	}
	return name.Name
}

func (p *parser) setTarget() Node {
	line, target := p.here(), p.target()
	if _, ok := target.(*Name); ok && p.accept(".") {
		return &Index{at: line, Of: target, Key: &Const{line, value.NewString(p.expectKind(tokenName))}, Dotted: true}
	}
	return target
}

func (p *parser) setStatement(line at) Node {
	target := p.tuple(p.setTarget)
	if p.accept("=") {
		return &Set{line, target, p.tuple(p.expression)}
	}
	return &Set{line, target, &Capture{at: line, Filter: p.blockFilters(nil), Body: p.until("endset")}}
}

func (p *parser) blockFilters(chain Node) Node {
	for length := 0; p.accept("|"); length++ {
		checkChain(length)
		chain = p.filter(chain)
	}
	return chain
}

func (p *parser) parameters() (params []Binding) {
	p.expect("(")
	for !p.accept(")") {
		if params != nil {
			p.expect(",")
		}
		param := Binding{Name: p.variableName()}
		if p.accept("=") {
			param.Value = p.expression()
		} else if params != nil && params[len(params)-1].Value != nil {
			p.fail("a parameter without a default follows one that has a default")
		}
		params = append(params, param)
	}
	return params
}

func (p *parser) callStatement(line at) Node {
	caller := &Macro{at: line, Name: "caller"}
	if p.peek().is("(") {
		caller.Params = p.parameters()
	}
	call, ok := p.expression().(*Call)
	if !ok {
		p.expected("a call")
	}
	caller.Body = p.until("endcall")
	return &CallBlock{line, call, caller}
}

func (p *parser) withStatement(line at) Node {
	node := &With{at: line}
	for p.peek().kind != tokenEnd {
		if node.Targets != nil {
			p.expect(",")
		}
		node.Targets = append(node.Targets, p.tuple(p.target))
		p.expect("=")
		node.Values = append(node.Values, p.expression())
	}
	node.Body = p.until("endwith")
	return node
}

// context steps over "with context" or "without context". Seeing a variable that Jinja would hide loses nothing.
func (p *parser) context() bool {
	return p.acceptPair("with", "context") || p.acceptPair("without", "context")
}

func (p *parser) importStatement(line at) Node {
	node := &Import{at: line, Template: p.expression()}
	p.expect("as")
	node.Alias = p.variableName()
	p.context()
	return node
}

func (p *parser) fromStatement(line at) Node {
	node := &Import{at: line, Template: p.expression()}
	p.expect("import")
	for !p.context() {
		name := p.variableName()
		if strings.HasPrefix(name, "_") {
			p.fail("a name that starts with an underscore cannot be imported")
		}
		imported := Imported{name, name}
		if p.accept("as") {
			imported.Alias = p.variableName()
		}
		node.Names = append(node.Names, imported)
		if p.context() || !p.accept(",") {
			break
		}
	}
	return node
}

func (p *parser) blockStatement(line at) Node {
	node := &Block{at: line, Name: p.expectKind(tokenName)}
	p.accept("scoped")
	p.accept("required")
	node.Body = p.until("endblock")
	p.accept(node.Name)
	return node
}
