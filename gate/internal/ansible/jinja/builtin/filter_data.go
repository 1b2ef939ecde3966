package builtin

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

func dataFilters() map[string]*routine {
	const jsonParams = "indent ?sort_keys ?ensure_ascii separators ?vault_to_text ?preprocess_unsafe"
	const yamlParams = "?indent ?width ?sort_keys ?default_flow_style ?explicit_start"
	return map[string]*routine{
		"to_json":       define(arranges, jsonParams, func(c *call) *Value { return c.toJSON(nil, false) }),
		"to_nice_json":  define(arranges, jsonParams, func(c *call) *Value { return c.toJSON(value.NewInt(4), true) }),
		"tojson":        define(arranges, jsonParams, htmlSafeJSON),
		"to_yaml":       define(arranges, yamlParams, func(c *call) *Value { return c.toYAML(2, false) }),
		"to_nice_yaml":  define(arranges, yamlParams, func(c *call) *Value { return c.toYAML(4, true) }),
		"from_json":     define(cuts, "", fromJSON),
		"from_yaml":     define(handles, "", fromYAML),
		"from_yaml_all": define(cuts, "", fromYAMLAll),
	}
}

func fromJSON(c *call) *Value {
	if !json.Valid([]byte(c.self().Text)) {
		c.fail("got text that is not JSON")
	}
	return c.load()
}

func fromYAML(c *call) *Value {
	if c.outside(c.in).Kind != value.String {
		return c.in
	}
	c.Weigh(c.in)
	return c.shapedBy(c.load(), c.in.Marks)
}

func fromYAMLAll(c *call) *Value {
	if c.in.Kind == value.Null {
		if c.olderTemplating() {
			return value.NewNull()
		}
		return value.NewList()
	}
	if c.in.Kind != value.String || strings.Contains(c.in.Text, "\n---") || strings.TrimSpace(c.in.Text) == "" {
		c.giveUp()
	}
	return value.NewList(c.load())
}

// parse returns nil for text that is not YAML.
func (r *Run) parse(text string) *Value {
	r.tick(4*len(text) + 20*ticksPerStep)
	parsed, err := value.Parse(nil, []byte(text), value.ParseOptions{})
	if limit, ok := errors.AsType[*source.LimitError](err); ok {
		Exceed(limit.Limit)
	}
	if err != nil {
		return nil
	}
	r.weigh(parsed, ticksPerStep, 0)
	return parsed
}

// load parses the input. To learn where each marked stretch went, it parses the text again with a token in
// the place of each. If that changes the shape, the marked text was structure, and marks all of the result.
func (c *call) load() *Value {
	parsed, marks := c.parse(c.in.Text), c.in.Marks.Flowing()
	if parsed == nil {
		c.fail("got text that is not YAML")
	}
	if len(marks) == 0 || len(c.in.Parts) < 2 || strings.Contains(c.in.Text, tokenEdge) {
		return c.Mark(parsed, marks)
	}
	var probe strings.Builder
	for i, part := range c.in.Parts {
		if len(part.Marks.Flowing()) > 0 {
			part.Text = tokenEdge + strconv.Itoa(i) + tokenEdge
		}
		probe.WriteString(part.Text)
	}
	if twin := c.parse(probe.String()); twin != nil {
		if placed := c.placeMarks(parsed, twin); placed != nil {
			return placed
		}
	}
	return c.Mark(parsed, marks)
}

const tokenEdge = "qVg7Zx"

// placeMarks returns v with the marks of the tokens that twin holds at each place, or nil if they differ elsewhere.
func (c *call) placeMarks(v, twin *Value) *Value {
	switch {
	case twin.Kind == value.String && strings.Contains(twin.Text, tokenEdge):
		for field := range strings.SplitSeq(twin.Text, tokenEdge) {
			if i, err := strconv.Atoi(field); err == nil && 0 <= i && i < len(c.in.Parts) {
				v = c.Mark(v, c.in.Parts[i].Marks)
			}
		}
		return v
	case v.Kind != twin.Kind || len(v.Items) != len(twin.Items) || v.Map.Len() != twin.Map.Len():
		return nil
	case v.Kind == value.List:
		items := make([]*Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = c.placeMarks(item, twin.Items[i])
		}
		if slices.Contains(items, nil) {
			return nil
		}
		return value.NewList(items...)
	case v.Kind == value.Map:
		placed := value.NewMapping(v.Map.Len())
		for i, entry := range v.Entries() {
			key, element := c.placeMarks(entry.Key, twin.Entries()[i].Key), c.placeMarks(entry.Value, twin.Entries()[i].Value)
			if key == nil || element == nil {
				return nil
			}
			placed.Set(key, element)
		}
		return value.NewMap(placed)
	case value.Same(v, twin):
		return v
	default:
		return nil
	}
}

func (c *call) sortedEntries(v *Value, sorted bool) []value.Entry {
	if !sorted {
		return v.Entries()
	}
	entries := slices.Clone(v.Entries())
	slices.SortStableFunc(entries, func(a, b value.Entry) int { return c.order(a.Key, b.Key) })
	return entries
}
