package value

import (
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/vargate/vargate/gate/internal/source"
)

// bytesPerValue is how much aliased text counts as one more value, so that a long string cannot be multiplied.
const bytesPerValue = 64

var (
	errTag       = errors.New("this YAML tag is unknown to Ansible, or does not fit its value: text that starts with ! must be quoted")
	errIndicator = errors.New("a lone = or << means something else in YAML: quote it")
	errVault     = errors.New("!vault must be followed by the encrypted text")
	errKey       = errors.New("a key must be a plain scalar: quote a value that starts with {{")
	errMerge     = errors.New("<< must be followed by a mapping, or a list of mappings")
	errCycle     = errors.New("an alias refers to a value that contains it")
	errDuplicate = errors.New("this key is given twice, and duplicate_dict_key is set to error")
)

// builder turns the nodes of one document into values.
type builder struct {
	file     *source.File
	options  ParseOptions
	standIns *standIns
	cursor   cursor
	hasBang  bool
	anchors  map[string]*anchor
	// size counts the values so far with aliases expanded, and text their bytes. deepest is the nesting reached.
	size, text, deepest int
}

// anchor is a value that aliases share, with what each of them adds to the document.
type anchor struct {
	aliased, merged    bool
	value              *Value
	size, text, height int
}

// scope is what a node inherits.
type scope struct {
	depth  int
	unsafe bool
	// merged says that the node follows a "<<", where Ansible ignores a collection's tag.
	merged bool
}

func (b *builder) pos(node *yaml.Node) source.Pos {
	return source.Pos{File: b.file, Line: int32(node.Line), Column: int32(node.Column)}
}

func (b *builder) wrap(node *yaml.Node, err error) error {
	if err == nil {
		return nil
	}
	return source.Errorf(b.pos(node), "invalid YAML: %s", err)
}

func (b *builder) spend(node *yaml.Node, size, depth int) error {
	b.size, b.deepest = b.size+size, max(b.deepest, depth)
	switch {
	case b.size > source.DocumentSize.Max:
		return source.DocumentSize.Exceeded(b.pos(node))
	case depth > source.Nesting.Max:
		return source.Nesting.Exceeded(b.pos(node))
	}
	return nil
}

func (b *builder) build(node *yaml.Node, in scope) (*Value, error) {
	switch {
	case node.Kind == yaml.AliasNode:
		target := b.anchors[node.Value]
		if target.value == nil {
			return nil, b.wrap(node, errCycle)
		}
		b.text += target.text
		return target.value, b.spend(node, max(target.size, target.text/bytesPerValue), in.depth+target.height)
	case node.Anchor != "" && b.anchors[node.Anchor].aliased:
		return b.buildShared(node, in)
	}
	return b.buildNode(node, in)
}

// buildShared builds a node that has aliases. Ansible builds it once, under whichever mention it comes
// to first, so an enclosing !unsafe cannot be relied on.
func (b *builder) buildShared(node *yaml.Node, in scope) (*Value, error) {
	target := b.anchors[node.Anchor]
	size, text, deepest := b.size, b.text, b.deepest
	b.deepest = in.depth
	built, err := b.buildNode(node, scope{depth: in.depth, merged: target.merged})
	target.value, target.size, target.text, target.height = built, b.size-size, b.text-text, b.deepest-in.depth
	b.deepest = max(b.deepest, deepest)
	return built, err
}

func (b *builder) buildNode(node *yaml.Node, in scope) (*Value, error) {
	if node.Kind != yaml.ScalarNode {
		in.depth++
	}
	if err := b.spend(node, 1, in.depth); err != nil {
		return nil, err
	}
	var built Value
	var err error
	if node.Kind == yaml.ScalarNode {
		b.text += len(node.Value)
		built, err = scalar(node.Tag, node.Value, in.unsafe)
		err = b.wrap(node, err)
	} else {
		built, err = b.collection(node, in)
	}
	if err != nil {
		return nil, err
	}
	built.Pos = b.pos(node)
	return &built, nil
}

func scalar(tag, text string, unsafe bool) (Value, error) {
	switch tag {
	case stringTag, "!!python/unicode":
		return Value{Kind: String, Text: text, Unsafe: unsafe}, nil
	case nullTag:
		return Value{}, nil
	case boolTag:
		return toBool(text)
	case intTag:
		return toInt(text)
	case floatTag:
		return toFloat(text)
	case timestampTag:
		return toDate(text)
	case unsafeTag:
		return scalar(retypedTag(text), text, true)
	case vaultTag, "!vault-encrypted":
		if retypedTag(text) != stringTag {
			return Value{}, errVault
		}
		return Value{Kind: Encrypted, Text: text}, nil
	case "!!binary":
		decoded, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
		if err == nil {
			return Value{Kind: String, Text: strings.ToValidUTF8(string(decoded), "\ufffd")}, nil
		}
	case mergeTag, equalsTag:
		return Value{}, errIndicator
	}
	return Value{}, errTag
}

// retypedTag types text of any style as if it were plain. Ansible's patterns overlook one final newline.
func retypedTag(text string) string {
	if text == "\n" {
		return stringTag
	}
	return implicitTag(strings.TrimSuffix(text, "\n"))
}

func (b *builder) collection(node *yaml.Node, in scope) (Value, error) {
	tag, isList := node.Tag, node.Kind == yaml.SequenceNode
	untagged := in.merged || tag == unsafeTag
	in.unsafe = in.unsafe || tag == unsafeTag && !in.merged
	in.merged = in.merged && isList
	switch {
	case isList && (untagged || tag == listTag):
		return b.list(node, in)
	case isList && (tag == "!!omap" || tag == "!!pairs"):
		return b.pairs(node, in)
	case !isList && (untagged || tag == mapTag || tag == "!!python/dict"):
		return b.mapping(node, in)
	case !isList && tag == "!!set":
		members, err := b.mapping(node, in)
		set := Value{Kind: List}
		for _, entry := range members.Entries() {
			set.Items = append(set.Items, entry.Key)
		}
		return set, err
	}
	return Value{}, b.wrap(node, errTag)
}

func (b *builder) list(node *yaml.Node, in scope) (list Value, err error) {
	list = Value{Kind: List, Items: make([]*Value, len(node.Content))}
	for i, child := range node.Content {
		if list.Items[i], err = b.build(child, in); err != nil {
			break
		}
	}
	return list, err
}

func (b *builder) pairs(node *yaml.Node, in scope) (Value, error) {
	list, err := b.list(node, in)
	if err != nil {
		return list, err
	}
	for i, item := range list.Items {
		entries := item.Entries()
		if len(entries) != 1 {
			return list, b.wrap(node, errTag)
		}
		list.Items[i] = &Value{Kind: List, Tuple: true, Items: []*Value{entries[0].Key, entries[0].Value}, Pos: item.Pos}
	}
	return list, nil
}

func isMergeKey(node *yaml.Node) bool {
	return node.Tag == mergeTag || node.Kind == yaml.AliasNode && node.Alias.Tag == mergeTag
}

func (b *builder) mapping(node *yaml.Node, in scope) (Value, error) {
	own := NewMapping(len(node.Content) / 2)
	var layers []*Value
	for i := 0; i < len(node.Content); i += 2 {
		var err error
		if key := node.Content[i]; isMergeKey(key) {
			layers, err = b.addLayers(layers, node.Content[i+1], in)
		} else {
			err = b.addEntry(own, key, node.Content[i+1], in)
		}
		if err != nil {
			return Value{}, err
		}
	}
	if layers == nil {
		return Value{Kind: Map, Map: own}, nil
	}
	merged := NewMapping(own.Len())
	for _, layer := range append(layers, NewMap(own)) {
		for _, entry := range layer.Entries() {
			if b.options.RejectDuplicates && merged.Lookup(entry.Key) != nil {
				return Value{}, b.wrap(node, errDuplicate)
			}
			merged.Set(entry.Key, entry.Value)
		}
	}
	return Value{Kind: Map, Map: merged}, nil
}

// addLayers appends the mappings that follow a "<<", weakest first.
func (b *builder) addLayers(layers []*Value, node *yaml.Node, in scope) ([]*Value, error) {
	in.merged = true
	built, err := b.build(node, in)
	switch {
	case err != nil:
		return nil, err
	case built.Kind == Map:
		return append(layers, built), nil
	case built.Kind != List || slices.ContainsFunc(built.Items, func(item *Value) bool { return item.Kind != Map }):
		return nil, b.wrap(node, errMerge)
	}
	for _, item := range slices.Backward(built.Items) {
		layers = append(layers, item)
	}
	return layers, nil
}

func (b *builder) addEntry(mapping *Mapping, keyNode, valueNode *yaml.Node, in scope) error {
	if keyNode.Tag == equalsTag {
		keyNode.Tag = stringTag
	}
	key, err := b.build(keyNode, in)
	if err != nil {
		return err
	}
	if key.Kind >= List {
		return b.wrap(keyNode, errKey)
	}
	if b.options.RejectDuplicates || b.options.OnDuplicate != nil {
		if first := mapping.Entry(identity(key)).Key; first != nil && b.options.RejectDuplicates {
			return b.wrap(keyNode, errDuplicate)
		} else if first != nil {
			b.options.OnDuplicate(first, key)
		}
	}
	built, err := b.build(valueNode, in)
	if err == nil {
		mapping.Set(key, built)
	}
	return err
}
