package policy

import (
	"errors"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// glob matches names from the repo's root. * and ? stay within a folder, ** crosses any number
// of them, and a folder named outright matches all that it holds.
type glob struct {
	text    string
	pattern *regexp.Regexp
}

func (c *Config) compileGlob(text string) (glob, error) {
	if text == "" || path.IsAbs(text) {
		return glob{}, errors.New("give a path from the folder of this file, such as vars/*.yml")
	}
	base := c.globBase()
	rest := path.Clean(text)
	for rest == ".." || strings.HasPrefix(rest, "../") {
		base, rest = filepath.Dir(base), path.Clean("."+rest[2:])
	}
	if !c.inRepo(base) {
		return glob{}, errors.New("this path leaves the repo")
	}
	expression := regexp.QuoteMeta(base[len(c.workspace.Root):])
	if rest != "." {
		expression += globExpression(rest)
	}
	if !strings.ContainsAny(path.Base(rest), "*?[") {
		expression += `(?:/.*)?`
	}
	pattern, err := regexp.Compile(`(?s)\A` + expression + `\z`)
	if err != nil {
		return glob{}, errors.New("this is not a valid glob; check its [brackets]")
	}
	return glob{text, pattern}, nil
}

// matches takes a name from the repo's root. The pattern sees it with a leading slash.
func (g glob) matches(name string) bool {
	return name != "" && !strings.HasPrefix(name, "../") && !path.IsAbs(name) && g.pattern.MatchString("/"+name)
}

func globExpression(text string) string {
	var out strings.Builder
	for segment := range strings.SplitSeq(text, "/") {
		if segment == "**" {
			out.WriteString(`(?:/[^/]+)*`)
		} else {
			out.WriteString("/" + segmentExpression(segment))
		}
	}
	return out.String()
}

func segmentExpression(segment string) string {
	var out strings.Builder
	for i := 0; i < len(segment); i++ {
		switch end := strings.IndexByte(segment[i:], ']'); {
		case segment[i] == '*':
			out.WriteString(`[^/]*`)
		case segment[i] == '?':
			out.WriteString(`[^/]`)
		case segment[i] == '[' && end > 1:
			class, negated := strings.CutPrefix(regexp.QuoteMeta(segment[i+1:i+end]), "!")
			if negated {
				class = "^" + class + "/"
			}
			out.WriteString("[" + class + "]")
			i += end
		case segment[i] == '\\' && i+1 < len(segment):
			i++
			fallthrough
		default:
			out.WriteString(regexp.QuoteMeta(segment[i : i+1]))
		}
	}
	return out.String()
}

var globEscapes = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)

// globFor spells a name from the repo's root as a glob in the config that matches it alone.
func (c *Config) globFor(name string) string {
	relative, err := filepath.Rel(c.globBase(), c.workspace.Join(c.workspace.Root, name))
	if err != nil {
		relative = name
	}
	return globEscapes.Replace(relative)
}
