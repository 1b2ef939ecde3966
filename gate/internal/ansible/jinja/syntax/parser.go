package syntax

import "github.com/vargate/vargate/gate/internal/source"

// maxChain bounds a row of operators, filters or elifs, each of which deepens the tree. Python gives up far sooner.
const maxChain = 2000

type parser struct {
	tokens []token
	depth  int
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) second() token { return p.tokens[min(1, len(p.tokens)-1)] }

func (p *parser) here() at { return at(p.peek().line) }

func (p *parser) next() token {
	first := p.tokens[0]
	if first.kind != tokenEOF {
		p.tokens = p.tokens[1:]
	}
	return first
}

// is reports whether the token is this keyword or operator.
func (t token) is(word string) bool {
	return t.text == word && (t.kind == tokenName || t.kind == tokenOperator)
}

func (p *parser) accept(word string) bool {
	found := p.peek().is(word)
	if found {
		p.next()
	}
	return found
}

func (p *parser) acceptPair(first, second string) bool {
	return p.second().is(second) && p.accept(first) && p.accept(second)
}

func (p *parser) expect(word string) {
	if !p.accept(word) {
		p.expected("'" + word + "'")
	}
}

func (p *parser) expectKind(kind tokenKind) string {
	if p.peek().kind != kind {
		p.expected(tokenNames[kind])
	}
	return p.next().text
}

func (p *parser) expected(what string) {
	p.fail("expected " + what + ", found " + tokenNames[p.peek().kind])
}

func (p *parser) fail(message string) { fail(p.here().Line(), message) }

func (p *parser) enter() {
	if p.depth++; p.depth > source.Nesting.Max {
		exceed(source.Nesting)
	}
}

func (p *parser) leave() { p.depth-- }

func checkChain(length int) {
	if length > maxChain {
		exceed(source.Nesting)
	}
}

// commaList reads items up to and including closer. A comma may follow the last.
func (p *parser) commaList(closer string, item func()) {
	for !p.accept(closer) {
		if item(); !p.peek().is(closer) {
			p.expect(",")
		}
	}
}
