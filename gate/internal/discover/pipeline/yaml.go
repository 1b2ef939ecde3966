package pipeline

import (
	"errors"
	"io"
	"strings"

	"gopkg.in/yaml.v3"
)

// documents returns the root of each document. CI systems read YAML 1.2 with tags of their own, which Ansible's reader refuses.
func documents(t *text) (roots []*yaml.Node, ok bool) {
	decoder := yaml.NewDecoder(strings.NewReader(t.content))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); err != nil {
			return roots, errors.Is(err, io.EOF) && len(roots) > 0
		}
		roots = append(roots, document.Content...)
	}
}

func resolved(node *yaml.Node) *yaml.Node {
	if node != nil && node.Alias != nil {
		return node.Alias
	}
	return node
}

type entry struct{ key, value *yaml.Node }

// entries has what a mapping merges in, and then its own.
func (s *scanner) entries(node *yaml.Node) []entry {
	var merged, own []entry
	if node = resolved(node); node == nil || node.Kind != yaml.MappingNode || !s.spend(len(node.Content)/8) {
		return nil
	}
	for i := 0; i+1 < len(node.Content); i += 2 {
		if key := node.Content[i]; key.Value != "<<" {
			own = append(own, entry{key, resolved(node.Content[i+1])})
			continue
		}
		for _, base := range items(node.Content[i+1]) {
			s.descend(base, func() { merged = append(merged, s.entries(base)...) })
		}
	}
	s.spend(len(merged))
	return append(merged, own...)
}

// get follows keys down from a node, and is nil where there is none.
func (s *scanner) get(node *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range keys {
		entries := s.entries(node)
		node = nil
		for _, e := range entries {
			if e.key.Value == key {
				node = e.value
			}
		}
	}
	return node
}

// items takes anything but a sequence as a sequence of one.
func items(node *yaml.Node) (all []*yaml.Node) {
	if node = resolved(node); node == nil {
		return nil
	} else if node.Kind != yaml.SequenceNode {
		return []*yaml.Node{node}
	}
	for _, item := range node.Content {
		all = append(all, resolved(item))
	}
	return all
}

func scalar(node *yaml.Node) string {
	if node == nil || node.Kind != yaml.ScalarNode || node.Tag == "!!null" {
		return ""
	}
	return withoutMarks(node.Value)
}

func scalars(node *yaml.Node) (texts []string) {
	for _, item := range items(node) {
		texts = append(texts, scalar(item))
	}
	return texts
}

func spanOf(t *text, node *yaml.Node) span {
	if node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 {
		return span{t, node.Line, node.Line}
	}
	return span{t, node.Line + 1, node.Line + 1 + strings.Count(node.Value, "\n")}
}
