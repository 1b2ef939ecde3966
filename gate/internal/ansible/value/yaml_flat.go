package value

import (
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
)

// flatSpace is room for one document's nodes, which nothing keeps once its value is built.
type flatSpace struct{ nodes []yaml.Node }

var flatSpaces = sync.Pool{New: func() any { return new(flatSpace) }}

// flatNodes gives the nodes of a document whose lines are all "word: word", or nil for any other.
// A fleet has thousands of such files, and setting up yaml.v3 costs several times what reading one does.
func flatNodes(data []byte, space *flatSpace) *yaml.Node {
	const largest, longestKey = 4 << 10, 200
	if len(data) > largest {
		return nil
	}
	text := string(data)
	nodes := space.nodes[:0]
	number := 0
	for line := range strings.Lines(text) {
		number++
		if line == "\n" || line == "---\n" && number == 1 {
			continue
		}
		key, word, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": ")
		if !isFlatWord(key) || !isFlatWord(word) || len(key) > longestKey {
			return nil
		}
		nodes = append(nodes,
			yaml.Node{Kind: yaml.ScalarNode, Value: key, Line: number, Column: 1},
			yaml.Node{Kind: yaml.ScalarNode, Value: word, Line: number, Column: len(key) + len(": ") + 1})
	}
	if space.nodes = nodes; len(nodes) == 0 {
		return nil
	}
	root := &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map", Line: nodes[0].Line, Column: 1, Content: make([]*yaml.Node, len(nodes))}
	for i := range nodes {
		root.Content[i] = &nodes[i]
	}
	return root
}

// isFlatWord is true of text that can only be a plain scalar.
func isFlatWord(text string) bool {
	for i, c := range []byte(text) {
		starts := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '/'
		if !starts && (i == 0 || c != '.' && c != '-') {
			return false
		}
	}
	return text != ""
}
