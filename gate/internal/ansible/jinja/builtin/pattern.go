package builtin

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/phrase"
	"github.com/vargate/vargate/gate/internal/source"
)

const (
	maxCachedPatterns = 1000
)

// pattern is a compiled expression, with the size of its program as a measure of its cost.
type pattern struct {
	*regexp.Regexp
	size int
}

var (
	patterns       sync.Map
	cachedPatterns atomic.Int32
)

// compile gives up on what Go cannot express, such as a lookahead.
func (c *call) compile(expression string) pattern {
	c.Step(8 + len(expression))
	if cached, ok := patterns.Load(expression); ok {
		c.tick(cached.(pattern).size * 8)
		return cached.(pattern)
	}
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		c.giveUp()
	}
	size := programSize(tree)
	c.tick(size * 8)
	compiled, err := regexp.Compile(expression)
	if err != nil {
		c.giveUp()
	}
	if size < 2000 && cachedPatterns.Load() < maxCachedPatterns {
		cachedPatterns.Add(1)
		patterns.Store(expression, pattern{compiled, size})
	}
	return pattern{compiled, size}
}

func programSize(tree *syntax.Regexp) int {
	size := 1
	if tree.Op == syntax.OpLiteral {
		size = len(tree.Rune)
	}
	for _, sub := range tree.Sub {
		size += programSize(sub)
	}
	return size * max(1, tree.Min, tree.Max)
}

// translate turns Python's spelling of a regular expression into Go's, with end in place of each $.
func (c *call) translate(python, text, end string) string {
	var out strings.Builder
	classStart := -1
	for i := 0; i < len(python); i++ {
		piece := python[i : i+1]
		switch inClass := classStart >= 0; {
		case piece == `\` && i+1 < len(python):
			i++
			piece = c.translateEscape(python[i], text)
		case inClass && piece == "[":
			piece = `\[`
		case inClass:
			if piece == "]" && i > classStart {
				classStart = -1
			}
		case piece == "[":
			if classStart = i + 1; strings.HasPrefix(python[classStart:], "^") {
				classStart++
			}
		case piece == "$":
			piece = end
		case strings.HasPrefix(python[i:], "{,"):
			piece = "{0"
		}
		out.WriteString(piece)
	}
	return out.String()
}

func (c *call) translateEscape(letter byte, text string) string {
	switch {
	case letter == 'Z':
		return `\z`
	case strings.IndexByte("123456789pPQEC", letter) >= 0:
		c.giveUp()
	case strings.IndexByte("wWdDsSbB", letter) >= 0:
		// Go's classes are of ASCII alone.
		c.tick(len(text) / bytesPerTick)
		if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && (isWord(r) || phrase.IsSpace(r)) }) {
			c.giveUp()
		}
	}
	return string([]byte{'\\', letter})
}

// search is a Python pattern set against one text.
type search struct {
	*call
	python, text string
	// before and after go around the pattern, and flags before all.
	flags, before, after string
}

func (c *call) search(python, text string) search {
	s := search{call: c, python: python, text: text}
	if c.flag("ignorecase", false) {
		s.flags += "(?i)"
	}
	if c.flag("multiline", false) {
		s.flags += "(?m)"
	}
	return s
}

func (s search) compiled(end string) pattern {
	p := s.compile(s.flags + s.before + "(?:" + s.translate(s.python, s.text, end) + ")" + s.after)
	s.tick(len(s.text) * p.size / 2)
	return p
}

// find returns up to limit matches, or all of them if limit is not positive, with the names of the groups.
func (s search) find(limit int) (matches [][]int, names []string) {
	end := "$"
	// Python's $ also matches before a last newline. The end of any line is the same thing, if no earlier one matters.
	if strings.HasSuffix(s.text, "\n") && !strings.Contains(s.flags+s.python, "(?m") && strings.Contains(s.python, "$") {
		end = "(?m:$)"
	}
	p := s.compiled(end)
	// Finding one match may take a scan of all that is left.
	affordable := source.RegexWork.Max/((len(s.text)+1)*(1+p.size/16)) + 1
	if limit <= 0 || limit > affordable {
		limit = affordable + 1
	}
	matches = p.FindAllStringSubmatchIndex(s.text, limit)
	s.tick(len(matches) * (ticksPerStep + len(s.text)*(1+p.size/16)/2))
	if len(matches) > affordable {
		panic(abandoned{kind: value.Unknown, reason: value.PastCap(source.RegexWork)})
	}
	if end != "$" && len(matches) > 0 && matches[0][1] < len(s.text)-1 && strings.Count(s.text, "\n") > 1 {
		s.giveUp()
	}
	if limit > 1 {
		matches = s.withAdjacentEmpty(matches, end)
	}
	return matches[:min(limit, len(matches))], p.SubexpNames()
}

// withAdjacentEmpty adds the empty matches straight after another, which Python finds and Go skips.
func (s search) withAdjacentEmpty(matches [][]int, end string) (all [][]int) {
	if len(matches) == 0 {
		return nil
	}
	s.before = `\A(?s:.)`
	next := s.compiled(end)
	for i, match := range matches {
		all = append(all, match)
		if match[0] == match[1] || i+1 < len(matches) && matches[i+1][0] == match[1] {
			continue
		}
		_, size := utf8.DecodeLastRuneInString(s.text[:match[1]])
		if empty := next.FindStringSubmatchIndex(s.text[match[1]-size:]); empty != nil && empty[1] == size {
			for j := range empty {
				if empty[j] >= 0 {
					empty[j] = match[1]
				}
			}
			all = append(all, empty)
		}
	}
	return all
}
