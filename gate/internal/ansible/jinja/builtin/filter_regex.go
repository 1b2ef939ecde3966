package builtin

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

func regexFilters() map[string]*routine {
	return map[string]*routine{
		"regex_replace": define(cuts, "?pattern replacement ?ignorecase ?multiline ?count ?mandatory_count", regexReplace),
		"regex_search":  define(cuts, "?regex * ?ignorecase ?multiline", regexSearch),
		"regex_findall": define(cuts, "?regex ?multiline ?ignorecase", regexFindall),
		"regex_escape":  define(cuts, "?re_type", regexEscape),
	}
}

func (c *call) regexTest(how string) bool {
	s := c.search(c.textArg("pattern", "").Text, c.text().Text)
	switch how {
	case "match":
		s.before = `\A`
	case "fullmatch":
		s.before, s.after = `\A`, `\z`
	case "search":
	default:
		c.fail("has a match_type that it does not know")
	}
	matches, _ := s.find(1)
	return len(matches) > 0
}

// group finds a group by its number or name.
func (c *call) group(name string, names []string) int {
	number, err := strconv.Atoi(name)
	if err != nil {
		number = slices.Index(names, name)
	}
	if name == "" || number < 0 || number >= len(names) {
		c.fail("names a group that its pattern lacks")
	}
	return number
}

// insertion is a stretch of a replacement, or else a group of the match.
type insertion struct {
	text  *Value
	group int
}

var replacementEscapes = map[byte]string{'n': "\n", 't': "\t", 'r': "\r", 'a': "\a", 'b': "\b", 'f': "\f", 'v': "\v", '\\': `\`}

func (c *call) insertions(replacement *Value, names []string) (list []insertion) {
	text := c.trace(replacement)
	for s := (&cursor{text: text.text}); s.at < len(s.text); {
		literal, after, found := strings.Cut(s.text[s.at:], `\`)
		if list = append(list, insertion{text: text.cut(s.at, s.at+len(literal))}); !found {
			break
		}
		s.at += len(literal) + 1
		switch digits := min(len(after)-len(strings.TrimLeft(after, digitCharacters)), 3); {
		case strings.HasPrefix(after, "g<"):
			name, _, _ := strings.Cut(after[2:], ">")
			list, s.at = append(list, insertion{group: c.group(name, names)}), s.at+len(name)+3
		case digits == 3 || strings.HasPrefix(after, "0"):
			c.giveUp()
		case digits > 0:
			list, s.at = append(list, insertion{group: c.group(after[:digits], names)}), s.at+digits
		case after != "" && replacementEscapes[after[0]] != "":
			s.at++
			list = append(list, insertion{text: value.NewString(replacementEscapes[after[0]]).With(text.cut(s.at-2, s.at).Marks)})
		case after == "" || 'a' <= after[0]|0x20 && after[0]|0x20 <= 'z':
			c.fail("has a broken escape in its replacement")
		default:
			list = append(list, insertion{text: text.cut(s.at-1, s.at)})
		}
	}
	return list
}

func regexReplace(c *call) *Value {
	text, b, from := c.trace(c.text()), c.builder(), 0
	if (c.arg("count") != nil || c.arg("mandatory_count") != nil) && c.before(17) {
		c.fail("takes no count before Ansible 2.17")
	}
	matches, names := c.search(c.textArg("pattern", "").Text, text.text).find(c.intArg("count", 0))
	if wanted := c.intArg("mandatory_count", 0); wanted != 0 && wanted != len(matches) {
		c.fail("did not match as often as it must")
	}
	insertions := c.insertions(c.textArg("replacement", ""), names)
	for _, match := range matches {
		text.copyTo(b, from, match[0])
		for _, one := range insertions {
			if c.tick(4); one.text != nil {
				b.add(one.text)
			} else {
				text.copyTo(b, match[2*one.group], match[2*one.group+1])
			}
		}
		from = match[1]
	}
	text.copyTo(b, from, len(text.text))
	return b.value()
}

func regexSearch(c *call) *Value {
	text := c.trace(c.text())
	matches, names := c.search(c.Str(c.required("regex")).Text, text.text).find(1)
	if len(matches) == 0 {
		return value.NewNull()
	}
	if len(c.rest) == 0 {
		return text.cut(matches[0][0], matches[0][1])
	}
	groups := value.NewList()
	for _, wanted := range c.rest {
		name, ok := strings.CutPrefix(wanted.Text, `\`)
		if !ok {
			c.fail("has an argument that names no group")
		}
		bounds := matches[0][2*c.group(strings.TrimSuffix(strings.TrimPrefix(name, "g<"), ">"), names):]
		if bounds[0] < 0 {
			groups.Items = append(groups.Items, value.NewNull())
		} else {
			groups.Items = append(groups.Items, text.cut(bounds[0], bounds[1]))
		}
	}
	return groups
}

func regexFindall(c *call) *Value {
	text, found := c.trace(c.text()), value.NewList()
	matches, _ := c.search(c.requiredText("regex"), text.text).find(0)
	for _, match := range matches {
		var groups []*Value
		for i := min(2, len(match)-2); i < len(match); i += 2 {
			groups = append(groups, text.cut(match[i], match[i+1]))
		}
		if len(groups) == 1 {
			found.Items = append(found.Items, groups[0])
		} else {
			found.Items = append(found.Items, c.tuple(groups...))
		}
	}
	return found
}

var regexSpecials = map[string]string{"python": "()[]{}?*+-|^$\\.&~# \t\n\r\v\f", "posix_basic": `].[^$*\`}

func regexEscape(c *call) *Value {
	specials := regexSpecials[c.textArg("re_type", "python").Text]
	if specials == "" {
		c.fail("has a re_type that it does not know")
	}
	return c.piecewise(c.text(), func(text string) string {
		var out strings.Builder
		c.tick(len(text))
		for _, r := range text {
			if strings.ContainsRune(specials, r) {
				out.WriteByte('\\')
			}
			out.WriteRune(r)
		}
		return out.String()
	}, edited)
}
