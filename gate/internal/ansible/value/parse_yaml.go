package value

import (
	"bytes"
	"errors"
	"io"

	"gopkg.in/yaml.v3"

	"github.com/vargate/vargate/gate/internal/source"
)

func parseYAML(file *source.File, data []byte, options ParseOptions) (*Value, error) {
	data = bytes.TrimPrefix(data, []byte(byteOrderMark))
	if err := screen(file, data); err != nil {
		return nil, err
	}
	b := builder{file: file, options: options}
	space := flatSpaces.Get().(*flatSpace)
	defer flatSpaces.Put(space)
	root, err := b.scan(data, space)
	if err != nil {
		return nil, err
	}
	if root == nil {
		return &Value{Pos: source.Pos{File: file, Line: 1, Column: 1}}, nil
	}
	if err := b.survey(root, false); err != nil {
		return nil, err
	}
	return b.build(root, scope{})
}

// scan returns the nodes of the only document, or nil if there is none.
func (b *builder) scan(data []byte, space *flatSpace) (*yaml.Node, error) {
	if root := flatNodes(data, space); root != nil {
		return root, nil
	}
	if hasDisputedEscape(data) {
		if b.standIns = newStandIns(data); b.standIns == nil {
			return nil, source.Errorf(source.Pos{File: b.file}, "the text holds too many private-use characters")
		}
		data = b.standIns.swapEscapes(data)
	}
	root, err := b.decode(data)
	if _, isSyntax := errors.AsType[*source.Error](err); !isSyntax && (!b.hasBang || !hasCommaInTag(root)) {
		return root, err
	}
	if b.standIns == nil {
		b.standIns = newStandIns(data)
	}
	if b.standIns != nil {
		if swapped := b.standIns.swapRefused(data); !bytes.Equal(swapped, data) {
			return b.decode(swapped)
		}
	}
	return root, err
}

func (b *builder) decode(data []byte) (*yaml.Node, error) {
	b.cursor = cursor{rest: data}
	b.hasBang = bytes.IndexByte(data, '!') >= 0
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var document, second yaml.Node
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	if err == nil {
		err = decoder.Decode(&second)
	}
	switch {
	case err == nil:
		return nil, source.Errorf(b.pos(&second), "a second YAML document starts here, and Ansible reads only one: remove the ---")
	case errors.Is(err, io.EOF):
		return document.Content[0], nil
	}
	return nil, syntaxError(b.file, data, decoder, err)
}

// survey goes over the nodes once, in order. It makes each scalar's text and tag what libyaml
// would report, and notes how each anchor is used.
func (b *builder) survey(node *yaml.Node, inFlow bool) error {
	if node.Anchor != "" {
		if b.anchors[node.Anchor] != nil {
			return source.Errorf(b.pos(node), "an anchor of this name is already defined, which Ansible refuses")
		}
		if b.anchors == nil {
			b.anchors = map[string]*anchor{}
		}
		b.anchors[node.Anchor] = &anchor{}
	}
	switch node.Kind {
	case yaml.ScalarNode:
		return b.wrap(node, b.surveyScalar(node, inFlow))
	case yaml.AliasNode:
		b.anchors[node.Value].aliased = true
	default:
	}
	for i, child := range node.Content {
		if err := b.survey(child, node.Style&yaml.FlowStyle != 0); err != nil {
			return err
		}
		if node.Kind == yaml.MappingNode && i%2 == 1 && isMergeKey(node.Content[i-1]) {
			b.noteMerged(child)
		}
	}
	return nil
}

func (b *builder) surveyScalar(node *yaml.Node, inFlow bool) (err error) {
	plain, tagged := isPlain(node), node.Style&yaml.TaggedStyle != 0
	// yaml.v3 reads {a:} as the key "a:", which libyaml refuses.
	if n := len(node.Value); inFlow && plain && n > 0 && node.Value[n-1] == ':' &&
		!bytes.HasPrefix(b.cursor.textAt(node), []byte(node.Value+":")) {
		return errFlowText
	}
	if node.Value, err = b.standIns.restore(node, inFlow); err != nil || tagged {
		return err
	}
	// A bare "!" asks for a quoted scalar to be typed as a plain one, and makes an empty one a string.
	switch bare := b.hasBang && (!plain || node.Value == "") && bytes.HasPrefix(b.cursor.textAt(node), []byte("!")); {
	case plain == bare:
		node.Tag = stringTag
	case plain:
		node.Tag = implicitTag(node.Value)
	default:
		node.Tag = retypedTag(node.Value)
	}
	return nil
}

// noteMerged records that what follows a "<<" is taken apart, so that a tag on it may count for nothing.
func (b *builder) noteMerged(node *yaml.Node) {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node.Anchor != "" {
		if b.anchors[node.Anchor].merged {
			return
		}
		b.anchors[node.Anchor].merged = true
	}
	if node.Kind == yaml.SequenceNode {
		for _, item := range node.Content {
			b.noteMerged(item)
		}
	}
}
