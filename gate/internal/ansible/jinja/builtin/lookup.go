package builtin

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// lookupRoutine returns a lookup that needs nothing but its terms, which are its input.
func lookupRoutine(name string) *routine {
	var run func(*call) *Value
	params := "?wantlist ?errors"
	switch ShortName(name) {
	case "list":
		run = func(c *call) *Value { return c.in }
	case "items":
		run = func(c *call) *Value { return c.flatten(c.in.Items, 1, false) }
	case "flattened", "community.general.flattened":
		run = func(c *call) *Value { return c.flatten(c.in.Items, -1, true) }
	case "indexed_items":
		run = indexedItems
	case "dict":
		return define(arranges, params, dictLookup).passing(intact).keeping(valuesAsItems)
	case "nested", "cartesian", "community.general.cartesian":
		run = func(c *call) *Value { return c.rows(c.product(c.termLists())) }
	case "together":
		run = func(c *call) *Value {
			lists := c.termLists()
			return c.rows(c.zipped(lists, len(slices.MaxFunc(lists, byLength)), value.NewNull()))
		}
	case "subelements":
		run = subelementsLookup
	case "sequence":
		return define(transforms, params+" **", sequenceLookup)
	default:
		return nil
	}
	return define(arranges, params, run).passing(intact)
}

// PureLookup reports whether Lookup can answer for a plugin.
func PureLookup(name string) bool { return lookupRoutine(name) != nil }

// Lookup returns the list of results of a PureLookup.
func (r *Run) Lookup(name string, terms []*Value, options *value.Mapping) *Value {
	return r.each(terms, func(terms []*Value) *Value {
		results := r.invoke(lookupRoutine(name), "lookup", ShortName(name), value.NewList(terms...), Args{Named: options})
		for _, term := range terms {
			if isCollection(term) && ShortName(name) != "list" {
				results = r.Chosen(results, term.Marks)
			}
		}
		return results
	})
}

func indexedItems(c *call) *Value {
	return c.Apply(c.flatten(c.in.Items, 1, false), func(flat *Value) *Value {
		if !flat.Known() {
			return flat
		}
		pairs := make([]*Value, len(flat.Items))
		for i, item := range flat.Items {
			pairs[i] = c.tuple(newInt(i), item)
		}
		return c.Chosen(value.NewList(pairs...), flat.Marks)
	})
}

func dictLookup(c *call) *Value {
	results := value.NewList()
	for _, term := range c.in.Items {
		results = c.joinLists(results, c.entryMaps(term.Forced(), value.NewString("key"), value.NewString("value")))
	}
	return results
}

func (c *call) termLists() [][]*Value {
	if len(c.in.Items) == 0 {
		c.fail("needs a list")
	}
	lists := make([][]*Value, len(c.in.Items))
	for i, term := range c.in.Items {
		if lists[i] = c.items(term); term.Kind == value.String && c.olderTemplating() {
			lists[i] = []*Value{term}
		}
	}
	return lists
}

// rows opens the lists within each row, one level deep.
func (c *call) rows(table *Value) *Value {
	for i, row := range table.Items {
		opened := value.NewList()
		for _, item := range row.Items {
			if item.Kind == value.List {
				opened.Items, opened.Marks = append(opened.Items, item.Items...), c.Union(opened.Marks, item.Marks)
			} else {
				opened.Items = append(opened.Items, item)
			}
		}
		c.tick(len(opened.Items))
		table.Items[i] = opened
	}
	return table
}

func subelementsLookup(c *call) *Value {
	terms := c.in.Items
	if len(terms) < 2 || len(terms) > 3 {
		c.fail("takes a list, a key and perhaps flags")
	}
	skipMissing := false
	if len(terms) == 3 {
		if flag := c.known(terms[2]).Get("skip_missing"); flag != nil {
			skipMissing = c.Filter("bool", flag, Args{}).Bool
		}
	}
	skipped := func(item *Value) bool { return item.Get("skipped") != nil && c.outside(item.Get("skipped")).Truthy() }
	if skipped(terms[0]) {
		return value.NewList()
	}
	items := slices.DeleteFunc(slices.Clone(c.valuesOrItems(c.outside(terms[0]))), skipped)
	pairs := c.subelements(value.NewList(items...), c.ofKind(terms[1], value.String), skipMissing)
	for _, pair := range pairs.Items {
		// Unlike the filter, the lookup takes the inner list out of the element that it pairs.
		pair.Items[0] = c.withoutPath(pair.Items[0], strings.Split(terms[1].Text, "."))
	}
	return c.Chosen(pairs, c.Marks(terms[1:]...))
}

func (c *call) withoutPath(v *Value, keys []string) *Value {
	if v.Kind != value.Map {
		return v
	}
	c.allocate(1 + v.Map.Len()/8)
	kept := value.NewMapping(v.Map.Len())
	for _, entry := range v.Entries() {
		if entry.Key.Text != keys[0] {
			kept.Set(entry.Key, entry.Value)
		} else if len(keys) > 1 {
			kept.Set(entry.Key, c.withoutPath(entry.Value, keys[1:]))
		}
	}
	return &Value{Kind: value.Map, Map: kept, Marks: v.Marks}
}

func sequenceLookup(c *call) *Value {
	terms, results := c.in.Items, value.NewList()
	if len(terms) == 0 {
		if c.olderTemplating() {
			// 2.16 makes nothing of options alone.
			c.giveUp()
		}
		terms = []*Value{value.NewString("")}
	}
	for _, term := range terms {
		settings := c.sequenceSettings(c.Str(term).Text)
		for _, number := range c.count(c.sequenceBounds(settings)) {
			results.Items = append(results.Items, c.percent(value.NewString(settings["format"]), number))
		}
	}
	return results
}

// sequenceSettings reads "start=1 end=9 stride=2 format=%d", or its short form "1-9/2:%d".
func (c *call) sequenceSettings(term string) map[string]string {
	settings := map[string]string{"start": "1", "stride": "1", "format": "%d"}
	for _, option := range c.named.Entries() {
		settings[option.Key.Text] = option.Value.Str()
	}
	if strings.ContainsAny(term, `"'`) {
		c.giveUp()
	}
	if term == "" || strings.Contains(term, "=") {
		for field := range strings.FieldsSeq(term) {
			key, setting, _ := strings.Cut(field, "=")
			settings[key] = setting
		}
		return settings
	}
	for _, tail := range [][2]string{{":", "format"}, {"/", "stride"}} {
		if before, after, found := strings.Cut(term, tail[0]); found {
			term, settings[tail[1]] = before, after
		}
	}
	if before, after, found := strings.Cut(term, "-"); found {
		settings["start"], term = before, after
	}
	settings["end"] = term
	return settings
}

func (c *call) sequenceBounds(settings map[string]string) (start, stop, stride int64) {
	number := func(key string) int64 {
		parsed := parseInt(settings[key], 0)
		if parsed == nil {
			c.fail("needs an integer for " + key)
		}
		return int64(c.integer(parsed))
	}
	if start, stride = number("start"), number("stride"); stride == 0 {
		c.giveUp()
	}
	if settings["count"] != "" && settings["end"] == "" {
		return start, start + number("count")*stride, stride
	}
	end := number("end")
	if settings["count"] != "" || (end-start)*stride < 0 {
		c.fail("has bounds that do not fit together")
	}
	return start, end + stride/max(stride, -stride), stride
}
