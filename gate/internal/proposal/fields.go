package proposal

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// fields sets one variable from each field of a form that is not blank. Each is one literal string.
func (r *reader) fields(texts map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		text, pos := texts[name], source.Pos{File: &source.File{Name: "the field for " + name}}
		switch {
		case !isIdentifier(name):
			return errors.New("a field must fill a variable, whose name has only letters, digits and _")
		case strings.TrimSpace(text) == "":
			continue
		case len(text) > source.FileSize.Max:
			return source.FileSize.Exceeded(pos)
		case !utf8.ValidString(text):
			return source.Errorf(pos, "it is not UTF-8 text")
		case slices.ContainsFunc(r.Overrides, func(o *Override) bool { return o.Source == FromBox && o.Name == name }):
			return fmt.Errorf("both the box and a field of its own set %s; leave one of them out", name)
		}
		o := r.add(name, pos)
		o.IsField = true
		if err := r.inspect(o, &value.Value{Kind: value.String, Text: text, Unsafe: jinja.Contains(text), Pos: pos}, ""); err != nil {
			return err
		}
	}
	return nil
}
