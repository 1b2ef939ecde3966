package policy

import (
	"errors"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// glob matches names from the repo's root. * and ? stay within a folder, ** crosses any number
// of them, and a folder named outright matches all that it holds.
type glob struct {
	// text is as the config has it, and pattern as doublestar takes it.
	text, pattern string
}

var (
	globEscapes = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)
	// Braces are ordinary characters in the config's globs.
	braceEscapes = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, `{`, `\{`, `}`, `\}`)
)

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
	if !doublestar.ValidatePattern(braceEscapes.Replace(rest)) {
		// A bracket that is never closed stands for itself.
		rest = strings.ReplaceAll(rest, "[", `\[`)
	}
	pattern := path.Join("/", globEscapes.Replace(base[len(c.workspace.Root):]), rest)
	if !strings.ContainsAny(path.Base(rest), "*?[") {
		pattern = path.Join(pattern, "**")
	}
	return glob{text, braceEscapes.Replace(pattern[1:])}, nil
}

// matches takes a name from the repo's root.
func (g glob) matches(name string) bool {
	return name != "" && !strings.HasPrefix(name, "../") && !path.IsAbs(name) && doublestar.MatchUnvalidated(g.pattern, name)
}

// globFor spells a name from the repo's root as a glob in the config that matches it alone.
func (c *Config) globFor(name string) string {
	relative, err := filepath.Rel(c.globBase(), c.workspace.Join(c.workspace.Root, name))
	if err != nil {
		relative = name
	}
	return globEscapes.Replace(relative)
}
