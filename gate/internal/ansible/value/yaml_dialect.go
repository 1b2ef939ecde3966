package value

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/vargate/vargate/gate/internal/lazy"
)

// standIns bridge the places where yaml.v3 scans otherwise than libyaml, which Ansible uses. A character
// that yaml.v3 would misread is swapped for one that the text lacks, and is put back in each scalar,
// once it is known what kind of scalar it fell in.
type standIns struct {
	// backslash stands before "/" or "'". Only libyaml knows the first escape, and only yaml.v3 the second.
	backslash string
	// question is a "?" that is no indicator. Between brackets, yaml.v3 would end the scalar there.
	question string
	// nothing is the empty scalar between a tag and a comma. yaml.v3 would take the comma into the tag.
	nothing string
}

var (
	errEscape   = errors.New("a double-quoted string has an unknown backslash escape: use single quotes, or double the backslash")
	errFlowText = errors.New(`between brackets, this text must be quoted, or its ":" followed by a space`)
	errQuestion = errors.New("a value that starts with ? must be quoted")
)

var (
	wideEscape     = lazy.Regexp(`(?i)\\U0010[0-9a-f]{4}`)
	tagBeforeComma = lazy.Regexp(`([\s\[{,]![!\w-]*),`)
	laterVersion   = lazy.Regexp(`\A((?:[ ]*(?:#.*)?\r?\n|%TAG.*\n)*%YAML[ \t]+1\.)2\b`)
)

// newStandIns picks private-use characters that the text neither holds nor spells as an escape.
// It returns nil if there are too few.
func newStandIns(data []byte) *standIns {
	const first = 0x100000
	taken := map[string]bool{}
	spell := func(r rune) string { return fmt.Sprintf(`\U%08X`, r) }
	if bytes.Contains(data, []byte(`\U0010`)) || bytes.IndexByte(data, 0xf4) >= 0 {
		for _, escape := range wideEscape().FindAll(data, -1) {
			taken[strings.ToUpper(string(escape))] = true
		}
		for _, r := range string(data) {
			if r >= first {
				taken[spell(r)] = true
			}
		}
	}
	var free []string
	for r := rune(first); r <= unicode.MaxRune; r++ {
		if !taken[spell(r)] {
			if free = append(free, string(r)); len(free) == 3 {
				return &standIns{backslash: free[0], question: free[1], nothing: free[2]}
			}
		}
	}
	return nil
}

func hasDisputedEscape(data []byte) bool {
	return bytes.Contains(data, []byte(`\/`)) || bytes.Contains(data, []byte(`\'`))
}

func (s *standIns) swapEscapes(data []byte) []byte {
	return []byte(strings.NewReplacer(`\\`, `\\`, `\/`, s.backslash+"/", `\'`, s.backslash+"'").Replace(string(data)))
}

func hasCommaInTag(node *yaml.Node) bool {
	return node != nil && (strings.Contains(node.Tag, ",") || slices.ContainsFunc(node.Content, hasCommaInTag))
}

// swapRefused rewrites what makes yaml.v3 fail or find a comma in a tag, so it is needed only for a second try.
func (s *standIns) swapRefused(data []byte) []byte {
	if bytes.Contains(data, []byte("%YAML")) {
		data = laterVersion().ReplaceAll(data, []byte("${1}1"))
	}
	if bytes.IndexByte(data, '!') >= 0 {
		data = tagBeforeComma().ReplaceAll(data, []byte("$1 "+s.nothing+","))
	}
	swapped := make([]byte, 0, len(data))
	lineOpen, previous := true, byte(0)
	for i, c := range data {
		beforeSpace := i+1 == len(data) || data[i+1] <= ' '
		if c == '?' && (!lineOpen || !beforeSpace) && previous != '[' && previous != '{' && previous != ',' {
			swapped = append(swapped, s.question...)
		} else {
			swapped = append(swapped, c)
		}
		if c == '\n' || c == '\r' {
			lineOpen = true
		} else if c > ' ' {
			lineOpen, previous = lineOpen && beforeSpace && (c == '-' || c == '?' || c == ':'), c
		}
	}
	return swapped
}

// restore returns a scalar's text as libyaml would have scanned it.
func (s *standIns) restore(node *yaml.Node, inFlow bool) (string, error) {
	text := node.Value
	if s == nil || strings.IndexByte(text, s.backslash[0]) < 0 {
		return text, nil
	}
	switch {
	case text == s.nothing && inFlow:
		return "", nil
	case node.Style&yaml.DoubleQuotedStyle != 0:
		if strings.Contains(text, s.backslash+"'") {
			return "", errEscape
		}
		text = strings.ReplaceAll(text, s.backslash, "")
	case !isPlain(node):
	case inFlow && strings.Contains(text, ":"+s.question):
		return "", errFlowText
	case strings.HasPrefix(text, s.question) && (inFlow || startsWithSpace(text[len(s.question):])):
		return "", errQuestion
	}
	text = strings.ReplaceAll(text, s.backslash, `\`)
	text = strings.ReplaceAll(text, s.question, "?")
	if text = strings.ReplaceAll(text, " "+s.nothing, ""); strings.Contains(text, s.nothing) {
		return "", errTag
	}
	return text, nil
}

// startsWithSpace is true of the end of the text too.
func startsWithSpace(text string) bool {
	first, size := utf8.DecodeRuneInString(text)
	return size == 0 || unicode.IsSpace(first)
}

func isPlain(node *yaml.Node) bool { return node.Style&^yaml.TaggedStyle == 0 }

// cursor finds the text at a node, for the few things that yaml.v3 leaves out of its nodes.
// It only moves forward, so all its moves together cost one pass.
type cursor struct {
	rest         []byte
	line, column int
}

func (c *cursor) textAt(node *yaml.Node) []byte {
	for len(c.rest) > 0 && (c.line < node.Line-1 || c.line == node.Line-1 && c.column < node.Column-1) {
		r, size := utf8.DecodeRune(c.rest)
		c.rest = c.rest[size:]
		if r == '\n' || r == 0x85 || r == 0x2028 || r == 0x2029 || r == '\r' && !bytes.HasPrefix(c.rest, []byte("\n")) {
			c.line, c.column = c.line+1, 0
		} else {
			c.column++
		}
	}
	if node.Anchor != "" {
		return bytes.TrimLeft(bytes.TrimPrefix(c.rest, []byte("&"+node.Anchor)), " \t\r\n")
	}
	return c.rest
}
