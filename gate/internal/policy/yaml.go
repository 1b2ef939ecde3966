package policy

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// configParser fills a Config from YAML nodes. It reads to a fixed depth, so an alias cannot loop.
type configParser struct {
	config *Config
	file   *source.File
}

// fields maps each key of a mapping to what reads its value.
type fields map[string]func(*yaml.Node) error

// document returns the file's one document, or nil if it is empty.
func (p configParser) document(data []byte) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var root *yaml.Node
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, p.checkSize(root)
		case err != nil:
			return nil, p.syntaxError(data, err)
		case isNull(document.Content[0]):
		case root != nil:
			return nil, p.errorf(&document, "a second YAML document starts here; remove the ---")
		default:
			root = document.Content[0]
		}
	}
}

// checkSize bounds what aliases expand to.
func (p configParser) checkSize(root *yaml.Node) error {
	budget := source.DocumentSize.Max
	var visit func(node *yaml.Node, depth int) error
	visit = func(node *yaml.Node, depth int) error {
		if budget--; budget < 0 {
			return source.DocumentSize.Exceeded(p.pos(node))
		}
		if depth > source.Nesting.Max {
			return source.Nesting.Exceeded(p.pos(node))
		}
		for _, child := range resolved(node).Content {
			if err := visit(child, depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	if root == nil {
		return nil
	}
	return visit(root, 0)
}

func (p configParser) syntaxError(data []byte, err error) error {
	pos, message := source.Pos{File: p.file}, strings.TrimPrefix(err.Error(), "yaml: ")
	if number, rest, ok := strings.Cut(strings.TrimPrefix(message, "line "), ": "); ok {
		if line, err := strconv.ParseInt(number, 10, 32); err == nil {
			pos.Line, message = int32(line), rest
		}
	}
	switch {
	case strings.Contains(message, "unknown anchor"), strings.Contains(message, "alphabetic or numeric"):
		message = "a value that starts with * is read as an alias; put it in quotes"
	case strings.Contains(message, "escape"):
		message += "; write a pattern in 'single quotes'"
	default:
		// The reader of Ansible's YAML knows the usual causes, such as a tab or another encoding.
		if _, worded := value.Parse(p.file, data, value.ParseOptions{}); worded != nil {
			return worded
		}
	}
	return source.Errorf(pos, "not valid YAML: %s", message)
}

func (p configParser) pos(node *yaml.Node) source.Pos {
	return source.Pos{File: p.file, Line: int32(node.Line), Column: int32(node.Column)}
}

func (p configParser) errorf(node *yaml.Node, format string, args ...any) error {
	return source.Errorf(p.pos(node), format, args...)
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }

// pairs visits a mapping. Null is an empty one. Only the keys in repeatable may be written twice.
func (p configParser) pairs(node *yaml.Node, example string, repeatable []string, visit func(key, value *yaml.Node) error) error {
	if node.Kind != yaml.MappingNode && !isNull(node) {
		return p.errorf(node, "expected keys with values, as in %s", example)
	}
	lines := map[string]int{}
	for i := 0; i < len(node.Content); i += 2 {
		key := resolved(node.Content[i])
		switch first, seen := lines[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			return p.errorf(key, "expected a name, as in %s", example)
		case key.Tag == "!!merge":
			return p.errorf(key, "<< is not read here; write the keys out, or alias a whole value")
		case seen && !slices.Contains(repeatable, key.Value):
			return p.errorf(key, "%q is already on line %d; keep one of the two", key.Value, first)
		}
		lines[key.Value] = key.Line
		if err := visit(key, resolved(node.Content[i+1])); err != nil {
			return err
		}
	}
	return nil
}

// object reads a mapping whose keys are fixed.
func (p configParser) object(node *yaml.Node, example string, known fields, repeatable ...string) error {
	return p.pairs(node, example, repeatable, func(key, value *yaml.Node) error {
		if read, ok := known[key.Value]; ok {
			return read(value)
		}
		return p.errorf(key, "unknown key %q; %s", key.Value, suggest(key.Value, sortedKeys(known)))
	})
}

// items visits a list. Null is an empty one.
func (p configParser) items(node *yaml.Node, example string, visit func(*yaml.Node) error) error {
	if node.Kind != yaml.SequenceNode && !isNull(node) {
		return p.errorf(node, "expected a list, as in %s", example)
	}
	for _, item := range node.Content {
		if err := visit(resolved(item)); err != nil {
			return err
		}
	}
	return nil
}

func (p configParser) text(node *yaml.Node, example string) (string, error) {
	if node.Kind != yaml.ScalarNode || isNull(node) || strings.TrimSpace(node.Value) == "" {
		return "", p.errorf(node, "expected text, as in %s", example)
	}
	return node.Value, nil
}

// texts visits a list of texts.
func (p configParser) texts(node *yaml.Node, example string, visit func(string, *yaml.Node) error) error {
	return p.items(node, example, func(item *yaml.Node) error {
		text, err := p.text(item, example)
		if err != nil {
			return err
		}
		return visit(text, item)
	})
}

// textField reads one text into target.
func (p configParser) textField(target *string, example string) func(*yaml.Node) error {
	return func(node *yaml.Node) (err error) {
		*target, err = p.text(node, example)
		return err
	}
}

// choiceField reads one of a few words into target.
func (p configParser) choiceField(target *string, what string, choices ...string) func(*yaml.Node) error {
	return func(node *yaml.Node) error {
		if *target = node.Value; node.Kind != yaml.ScalarNode || !slices.Contains(choices, node.Value) {
			return p.errorf(node, "unknown %s %q; %s", what, node.Value, suggest(node.Value, choices))
		}
		return nil
	}
}
