package landing

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/vargate/vargate/gate/internal/lazy"
)

// standIn takes the place of a stretch. As a number it parses inside quotes and outside them.
const standIn = "7070707"

// keepsStructure reports whether a file has the same settings with the stretch as with a plain word in its place.
func keepsStructure(format Format, s Stretch) bool {
	switch format {
	case JSON:
		return json.Valid([]byte(withNumbers(s.before())+s.supplied()+withNumbers(s.after()))) && parsesAlike(s)
	case YAML:
		// Parsers differ on whether "[a:, b]" has a key.
		return parsesAlike(s) && (!strings.HasSuffix(s.supplied(), ":") || strings.IndexAny(s.after(), ",]}") != 0)
	case HTML:
		return isPageText(s)
	default:
		return staysInSetting(format, s.Line())
	}
}

// closedMarkup finds a whole script, style, comment or tag.
var closedMarkup = lazy.Regexp(`(?is)<script\b.*?</script>|<style\b.*?</style>|<!--.*?-->|<(?:[/a-z]|!doctype)(?:[^<>"']|"[^"]*"|'[^']*')*>`)

// isPageText is true of a stretch that a browser only shows.
func isPageText(s Stretch) bool {
	rest := closedMarkup().ReplaceAllStringFunc(strings.ToLower(s.before()), func(markup string) string {
		opensCode := strings.HasPrefix(markup, "<script") || strings.HasPrefix(markup, "<style")
		if opensCode && !strings.HasSuffix(markup, "</script>") && !strings.HasSuffix(markup, "</style>") {
			return markup
		}
		return ""
	})
	return !strings.Contains(rest+s.supplied(), "<")
}

// withNumbers fills the holes of a text with what JSON takes both inside quotes and outside them.
func withNumbers(text string) string { return strings.ReplaceAll(text, Unknown, standIn) }

// IsJSONMap reports whether text is one, once its holes are filled.
func IsJSONMap(text string) bool {
	return strings.HasPrefix(text, "{") && json.Valid([]byte(withNumbers(text)))
}

func parsesAlike(s Stretch) bool {
	without, with := documents(s.before()+standIn+s.after()), documents(s.Text)
	return without != nil && slices.EqualFunc(without, with, alike)
}

// isInYAML reports whether the text is a YAML map of several lines.
func isInYAML(s Stretch) bool {
	if !strings.Contains(strings.TrimSpace(s.Text), "\n") {
		return false
	}
	all := documents(s.Text)
	return len(all) > 0 && len(all[0].Content) > 0 && all[0].Content[0].Kind == yaml.MappingNode
}

// documents is nil for text that does not parse.
func documents(text string) (all []*yaml.Node) {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		node := &yaml.Node{}
		if err := decoder.Decode(node); errors.Is(err, io.EOF) {
			return all
		} else if err != nil {
			return nil
		}
		all = append(all, node)
	}
}

// alike is true where the stand-in is in no key and in no block of text, which would have a syntax of its own, and nothing else differs.
func alike(without, with *yaml.Node) bool {
	if without.Kind != with.Kind || without.Anchor != with.Anchor || (without.Style^with.Style)&yaml.TaggedStyle != 0 {
		return false
	}
	if without.Kind == yaml.ScalarNode {
		isBlock := without.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 || strings.HasPrefix(without.Value, "#!")
		return without.Value == with.Value || strings.Contains(without.Value, standIn) && !isBlock
	}
	for i := 0; without.Kind == yaml.MappingNode && i < len(without.Content); i += 2 {
		if strings.Contains(without.Content[i].Value, standIn) {
			return false
		}
	}
	return slices.EqualFunc(without.Content, with.Content, alike)
}

// staysInSetting reports whether a stretch is only the value, or part of the value, of the key that starts its line.
func staysInSetting(format Format, line Stretch) bool {
	lead, supplied := strings.TrimSpace(line.before()), line.supplied()
	if lead == "" || lead[0] == '[' || !isOneLine(supplied) || strings.HasSuffix(supplied, `\`) || strings.Contains(supplied, "${") || strings.Contains(supplied, "%(") {
		return false
	}
	if quote := openQuote(lead); quote != "" {
		return !strings.ContainsAny(supplied, quote+"\\$`") || quote == `"` && json.Valid([]byte(`"`+supplied+`"`)) && !strings.ContainsAny(supplied, "$`")
	}
	assigns := strings.Contains(lead, "=") || format == INI && strings.Contains(lead, ":")
	switch {
	case !assigns && line.before() == strings.TrimRight(line.before(), " \t") && !strings.ContainsAny(lead, " \t"):
		// It is part of the key.
		return false
	case !assigns:
		return !strings.ContainsAny(supplied, " ;#{}<>\"'\\$`|&")
	case format == INI && strings.HasSuffix(line.before(), "=") && (strings.Contains(supplied, "$(") || strings.Count(supplied, "`") > 1):
		// A shell may read a line with no blanks around its =.
		return false
	case format == INI:
		return strings.TrimSpace(line.after()) == "" || !strings.ContainsAny(supplied, ";#\"'")
	case strings.HasSuffix(line.before(), " ") && strings.TrimSpace(line.after()) == "":
		// No shell reads a line with blanks around its =.
		return !strings.ContainsAny(supplied, ";#{}[]<>\"\\$`") && !strings.HasPrefix(supplied, "'")
	}
	return !strings.ContainsAny(supplied, " ;#{}[]<>()\"'\\$`|&")
}

// openQuote is the quote that text leaves open, if any.
func openQuote(text string) (quote string) {
	for i := 0; i < len(text); i++ {
		switch c := text[i : i+1]; {
		case c == `\`:
			i++
		case c == quote:
			quote = ""
		case quote == "" && (c == `"` || c == "'"):
			quote = c
		}
	}
	return quote
}
