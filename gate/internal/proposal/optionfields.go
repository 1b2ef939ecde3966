package proposal

import (
	"errors"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/document"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/source"
)

// OptionFieldNames are the options that a form may fill, without their dashes.
var OptionFieldNames = []string{"limit", "tags", "skip-tags"}

// OptionField is a field of a form that fills an option.
type OptionField struct {
	Name string
	// Items are its tags, or the terms of its limit.
	Items []string
}

// plainItem has no shell or Jinja syntax beyond a host pattern's. A play can read both options as variables.
var plainItem = lazy.Regexp(`^[&!]?[\pL\d_.*:/+\[\]-]+$`)

// NamesFile reports whether the field has Ansible read its hosts from a file.
func (f OptionField) NamesFile() bool {
	return f.Name == "limit" && slices.ContainsFunc(f.Items, isFileTerm)
}

// IsPlain is true of names and wildcards alone.
func (f OptionField) IsPlain() bool {
	return !slices.ContainsFunc(f.Items, func(item string) bool { return !plainItem().MatchString(item) })
}

func isFileTerm(term string) bool { return strings.HasPrefix(term, "@") }

// Field returns the field that fills an option. It has no items if there is none.
func (c *Command) Field(name string) OptionField {
	if i := slices.IndexFunc(c.Fields, func(f OptionField) bool { return f.Name == name }); i >= 0 {
		return c.Fields[i]
	}
	return OptionField{}
}

// Narrow puts a form's fields among the options, so that the command is what Ansible is to be given.
// hosts says where the inventory is, for a limit that can only be worked out from it.
func (c *Command) Narrow(docs *document.Loader, hosts inventory.Options, texts map[string]string) error {
	for name, text := range texts {
		if !slices.Contains(OptionFieldNames, name) {
			return errors.New("a field can fill the options limit, tags and skip-tags, and no other")
		}
		if len(text) > source.OptionField.Max {
			return source.OptionField.Exceeded(source.Pos{File: &source.File{Name: "the field for " + name}})
		}
	}
	c.OwnTags = c.Values("--tags")
	for _, name := range OptionFieldNames {
		field := OptionField{name, itemsOf(name, texts[name])}
		if len(field.Items) == 0 {
			continue
		}
		items := field.Items
		c.Fields = append(c.Fields, field)
		if name == "limit" {
			var err error
			if items, err = c.withinLimit(docs, hosts, withoutOutsideFiles(docs, items)); err != nil {
				return err
			}
		}
		if name != "skip-tags" {
			// Ansible would add the tags to the command's own, and take only the last limit.
			c.Options = slices.DeleteFunc(c.Options, func(option Option) bool { return option.Name == "--"+name })
		}
		c.Options = append(c.Options, Option{Name: "--" + name, Value: strings.Join(items, ","), HasValue: true})
	}
	return nil
}

// WithOwnTags returns the command as it would be without a field's tags.
func (c *Command) WithOwnTags() *Command {
	own := *c
	own.Options = slices.DeleteFunc(slices.Clone(c.Options), func(option Option) bool { return option.Name == "--tags" })
	for _, tags := range c.OwnTags {
		own.Options = append(own.Options, Option{Name: "--tags", Value: tags, HasValue: true})
	}
	return &own
}

func itemsOf(name, text string) []string {
	text = strings.NewReplacer("\r", ",", "\n", ",").Replace(strings.TrimSpace(text))
	if name == "limit" {
		return inventory.Terms(text)
	}
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' || r == '\t' })
}

// withoutOutsideFiles keeps the gate from opening what a field names outside the repo. Such a term matches no host.
func withoutOutsideFiles(docs *document.Loader, terms []string) []string {
	ws, terms := docs.Workspace, slices.Clone(terms)
	for i, term := range terms {
		if !isFileTerm(term) {
			continue
		}
		if path := ws.Real(ws.Abs(term[1:])); !ws.Contains(path) || !ws.IsFile(path) {
			terms[i] = "(no-file-of-the-repo)"
		}
	}
	return terms
}

// withinLimit returns the terms of a pattern for the hosts that both terms and the command's own limit have.
func (c *Command) withinLimit(docs *document.Loader, hosts inventory.Options, terms []string) ([]string, error) {
	own := inventory.Terms(c.Value("--limit"))
	if len(own) == 0 {
		return terms, nil
	}
	for _, sides := range [][2][]string{{terms, own}, {own, terms}} {
		if filters, ok := asFilters(sides[1]); ok {
			return slices.Concat(sides[0], filters), nil
		}
	}
	// A pattern cannot take the common part of two unions, so the hosts are named.
	listed, err := inventory.Load(docs, hosts)
	if err != nil {
		return nil, err
	}
	if _, dynamic := listed.StandIn(); dynamic {
		return nil, errors.New("the limit field and the command's --limit both list several names, and the inventory is dynamic. " +
			"Give one name in the field, or an --inventory-snapshot")
	}
	allowed, err := listed.Limit(strings.Join(own, ",") + ",")
	asked, askedErr := listed.Limit(strings.Join(terms, ",") + ",")
	if err := errors.Join(err, askedErr); err != nil {
		return nil, err
	}
	if names := listed.Names(inventory.NewHostSet(asked...).Within(inventory.NewHostSet(allowed...))); len(names) > 0 {
		return names, nil
	}
	return nil, errors.New("the limit field names no host within the command's own --limit")
}

// asFilters rewrites a pattern as terms that only take hosts away. A union of several has no such form.
func asFilters(terms []string) (filters []string, ok bool) {
	plain := 0
	for _, term := range terms {
		if term[0] != '&' && term[0] != '!' {
			plain, term = plain+1, "&"+term
		}
		filters = append(filters, term)
	}
	return filters, plain <= 1 && !slices.ContainsFunc(terms, isFileTerm)
}
