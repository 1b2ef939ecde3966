package value

import (
	"fmt"
	"testing"

	"gopkg.in/yaml.v3"
)

func FuzzFlatNodes(f *testing.F) {
	for _, seed := range []string{"a: b", "---\n\nrack: r1\nid: 1\n\nip: 10.0.0.1\ndir: /opt/a-b\n", "a: 1\na: null\n"} {
		if flatNodes([]byte(seed), new(flatSpace)) == nil {
			f.Fatalf("%q is not read as flat", seed)
		}
		f.Add(seed)
	}
	for _, seed := range []string{"", "a: b\n c\n", "a: b c", "a: -", "a: b\n---\nc: d", "a: b # c", "a: b\r\n", "a: b: c"} {
		f.Add(seed)
	}
	describe := func(root *yaml.Node) string {
		text := fmt.Sprintln(root.Kind, root.Tag, root.Style, root.Line, root.Column)
		for _, node := range root.Content {
			text += fmt.Sprintln(node.Kind, node.Value, node.Style, node.Line, node.Column)
		}
		return text
	}
	f.Fuzz(func(t *testing.T, text string) {
		flat := flatNodes([]byte(text), new(flatSpace))
		if flat == nil {
			return
		}
		full, err := new(builder).decode([]byte(text))
		if err != nil || describe(flat) != describe(full) {
			t.Errorf("%q: yaml.v3 does not give these nodes (%v):\n%s", text, err, describe(flat))
		}
	})
}
