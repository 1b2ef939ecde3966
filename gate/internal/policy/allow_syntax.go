package policy

import (
	"errors"
	"regexp"
	"regexp/syntax"

	"gopkg.in/yaml.v3"
)

var entryTypes = []string{"string", "int", "number", "bool", "list", "map"}

func (p configParser) allowList(node *yaml.Node, list allowList) error {
	list.entries = map[string]entry{}
	p.config.lists = append(p.config.lists, list)
	return p.pairs(node, "allow: {app_version: {}}", nil, func(key, body *yaml.Node) error {
		var e entry
		if err := p.object(body, key.Value+": {values: [a, b]}", p.entryFields(&e)); err != nil {
			return err
		}
		switch bounded := e.min != nil || e.max != nil; {
		case bounded && e.kind != "" && e.kind != "int" && e.kind != "number":
			return p.errorf(key, "min and max are for numbers; use type int or number")
		case e.min != nil && e.max != nil && e.min.number.Cmp(e.max.number) > 0:
			return p.errorf(key, "min is above max, so nothing would fit")
		}
		list.entries[key.Value] = e
		return nil
	})
}

func (p configParser) entryFields(e *entry) fields {
	return fields{
		"type":    p.choiceField(&e.kind, "type", entryTypes...),
		"values":  func(node *yaml.Node) error { return p.values(node, e) },
		"pattern": func(node *yaml.Node) error { return p.pattern(node, e) },
		"min":     p.boundField(&e.min),
		"max":     p.boundField(&e.max),
		"required": func(node *yaml.Node) error {
			if node.Decode(&e.required) != nil || e.required == nil {
				return p.errorf(node, "expected required: true, or false")
			}
			return nil
		},
	}
}

func (p configParser) values(node *yaml.Node, e *entry) error {
	const example = "values: [staging, production]"
	err := p.items(node, example, func(item *yaml.Node) error {
		if item.Kind != yaml.ScalarNode {
			return p.errorf(item, "expected a single value, as in %s; each part of a list or map is compared with them", example)
		}
		e.values = append(e.values, literal{text: item.Value, quoted: item.Style != 0})
		return nil
	})
	if err == nil && len(e.values) == 0 {
		return p.errorf(node, "values is empty, so nothing would fit; list some, as in %s", example)
	}
	return err
}

func (p configParser) pattern(node *yaml.Node, e *entry) error {
	text, err := p.text(node, `pattern: '[a-z]+', with the quotes`)
	if err != nil {
		return err
	}
	if e.pattern, err = compilePattern(text); err != nil {
		if fault, ok := errors.AsType[*syntax.Error](err); ok {
			err = errors.New(fault.Code.String())
		}
		return p.errorf(node, "the pattern is not a regular expression in RE2 syntax: %v", err)
	}
	return nil
}

func compilePattern(text string) (*pattern, error) {
	// It must be whole by itself, or "a)|(b" would slip out of the anchors.
	tree, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return nil, err
	}
	whole, err := regexp.Compile(`\A(?:` + tree.String() + `)\z`)
	return &pattern{text, whole}, err
}

func (p configParser) boundField(target **bound) func(*yaml.Node) error {
	return func(node *yaml.Node) error {
		if *target = newBound(node.Value); *target == nil {
			return p.errorf(node, "expected a number, as in max: 20")
		}
		return nil
	}
}
