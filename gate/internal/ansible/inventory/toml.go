package inventory

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

func (b *builder) readTOML(file *source.File, data []byte) error {
	root, err := parseTOML(file, data)
	if err != nil {
		return err
	}
	if root.Map.Len() == 0 {
		return source.Errorf(source.Pos{File: file, Line: 1}, "a TOML inventory must have at least one group")
	}
	return b.readTree(file, root, true)
}

func parseTOML(file *source.File, data []byte) (*value.Value, error) {
	if err := requirePlainUTF8(file, data); err != nil {
		return nil, err
	}
	text := string(data)
	if !utf8.Valid(data) {
		for number, line := range lines(text) {
			if err := requireUTF8(source.Pos{File: file, Line: number}, line); err != nil {
				return nil, err
			}
		}
	}
	keyLines, err := findKeyLines(file, text)
	if err != nil {
		return nil, err
	}
	var decoded map[string]any
	meta, err := toml.Decode(text, &decoded)
	if err != nil {
		return nil, describeTOML(file, text, err)
	}
	root := &tomlKey{pos: source.Pos{File: file, Line: 1}}
	for i, path := range meta.Keys() {
		key, pos := root, source.Pos{File: file, Line: keyLines[min(i, len(keyLines)-1)]}
		for _, name := range path {
			key = key.child(name, pos)
		}
	}
	return root.convert(decoded), nil
}

// describeTOML words the error anew, since the library's may quote a value.
func describeTOML(file *source.File, text string, err error) error {
	failure, _ := errors.AsType[toml.ParseError](err)
	pos := source.Pos{File: file, Line: int32(failure.Position.Line)}
	switch {
	case strings.Count(text, "\r") > strings.Count(text, "\r\n"):
		return source.Errorf(pos, "a line ends in a carriage return alone, which TOML does not allow")
	case strings.Contains(failure.Message, "already"):
		return source.Errorf(pos, "a key or table is defined twice")
	case strings.Contains(failure.Message, "expected value"):
		return source.Errorf(pos, "not valid TOML: a value is missing, or text needs straight quotes")
	}
	return source.Errorf(pos, "not valid TOML")
}

// tomlKey holds what decoding into maps loses: the order of keys, and their lines.
type tomlKey struct {
	pos      source.Pos
	order    int
	children map[string]*tomlKey
}

func (k *tomlKey) child(name string, pos source.Pos) *tomlKey {
	if k.children == nil {
		k.children = map[string]*tomlKey{}
	}
	if k.children[name] == nil {
		k.children[name] = &tomlKey{pos: pos, order: len(k.children)}
	}
	return k.children[name]
}

func (k *tomlKey) convert(decoded any) *value.Value {
	v := value.NewNull()
	switch decoded := decoded.(type) {
	case map[string]any:
		v = k.convertTable(decoded)
	case []map[string]any:
		v = convertList(k, decoded)
	case []any:
		v = convertList(k, decoded)
	case string:
		v = value.NewString(decoded)
	case bool:
		v = value.NewBool(decoded)
	case int64:
		v = value.NewInt(decoded)
	case float64:
		v = value.NewFloat(decoded)
	case time.Time:
		v = &value.Value{Kind: value.Date, Text: isoTime(decoded)}
	}
	v.Pos = k.pos
	return v
}

func convertList[T any](k *tomlKey, decoded []T) *value.Value {
	items := make([]*value.Value, len(decoded))
	for i, item := range decoded {
		items[i] = k.convert(item)
	}
	return value.NewList(items...)
}

func (k *tomlKey) convertTable(decoded map[string]any) *value.Value {
	names := slices.Sorted(maps.Keys(decoded))
	for _, name := range names {
		k.child(name, k.pos)
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(k.children[a].order, k.children[b].order) })
	mapping := value.NewMapping(len(names))
	for _, name := range names {
		mapping.Set(k.children[name].convert(name), k.children[name].convert(decoded[name]))
	}
	return value.NewMap(mapping)
}

// isoTime prints as Python does. The library tells TOML's local types apart by the name of the zone.
func isoTime(t time.Time) string {
	clock := "15:04:05"
	if t.Nanosecond() >= 1000 {
		clock += ".000000"
	}
	switch t.Location().String() {
	case "date-local":
		return t.Format(time.DateOnly)
	case "time-local":
		return t.Format(clock)
	case "datetime-local":
		return t.Format("2006-01-02T" + clock)
	}
	return t.Format("2006-01-02T" + clock + "-07:00")
}
