package builtin

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/phrase"
)

var stringMethods = map[string]*routine{
	"lower": recase(strings.ToLower), "casefold": recase(strings.ToLower), "upper": recase(upper),
	"capitalize": recase(capitalize),
	"title":      recase(func(text string) string { return titleAfter(text, func(r rune) bool { return !unicode.IsLetter(r) }) }),
	"strip":      trimming(true, true), "lstrip": trimming(true, false), "rstrip": trimming(false, true),
	"replace":      define(cuts, "?old new ?count", replace),
	"split":        define(cuts, "?sep ?maxsplit", split),
	"rsplit":       define(cuts, "?sep ?maxsplit", split),
	"splitlines":   define(cuts, "?keepends", splitlines),
	"partition":    define(cuts, "?sep", partition),
	"rpartition":   define(cuts, "?sep", partition),
	"removeprefix": define(cuts, "?affix", removeAffix),
	"removesuffix": define(cuts, "?affix", removeAffix),
	"startswith":   affixTest(strings.HasPrefix),
	"endswith":     affixTest(strings.HasSuffix),
	"find":         define(judges, "sub", find),
	"rfind":        define(judges, "sub", find),
	"index":        define(judges, "sub", find),
	"rindex":       define(judges, "sub", find),
	"count":        define(judges, "sub", func(c *call) *Value { return newInt(strings.Count(c.in.Text, c.requiredText("sub"))) }),
	"join":         define(handles, "items", func(c *call) *Value { return joinMethod(c, c.required("items")) }),
	"format":       define(handles, "* **", formatMethod),
	"zfill":        define(cuts, "?width", zfill),
	"ljust":        define(cuts, "?width fillchar", justify),
	"rjust":        define(cuts, "?width fillchar", justify),
	"center":       define(cuts, "?width fillchar", justify),
	"isdigit":      allRunes(unicode.IsDigit), "isdecimal": allRunes(unicode.IsDigit), "isnumeric": allRunes(unicode.IsNumber),
	"isalpha": allRunes(unicode.IsLetter), "isspace": allRunes(phrase.IsSpace),
	"isalnum": allRunes(func(r rune) bool { return r != '_' && isWord(r) }),
	"islower": inCase(unicode.IsLower, unicode.IsUpper), "isupper": inCase(unicode.IsUpper, unicode.IsLower),
}

var listMethods = map[string]*routine{
	"copy":  define(arranges, "", func(c *call) *Value { return value.NewList(slices.Clone(c.in.Items)...) }),
	"index": define(judges, "item", func(c *call) *Value { return newInt(c.position(c.required("item"))) }),
	"count": define(judges, "item", func(c *call) *Value {
		item := c.required("item")
		return newInt(len(slices.DeleteFunc(slices.Clone(c.in.Items), func(other *Value) bool { return !equal(item, other) })))
	}),
}

var mapMethods = map[string]*routine{
	"get":    define(handles, "?key default", get),
	"keys":   define(arranges, "", func(c *call) *Value { return value.NewList(c.items(c.in)...) }).passing(intact),
	"values": define(arranges, "", mapValues).passing(intact),
	"items":  define(arranges, "", func(c *call) *Value { return value.NewList(c.pairs(c.in)...) }).passing(intact),
	"copy":   define(arranges, "", func(c *call) *Value { return value.NewMap(c.in.Map.Clone()) }).passing(intact),
}

func methodsOf(v *Value) map[string]*routine {
	if isDuration(v) {
		return durationMethods
	}
	switch v.Kind {
	case value.Date:
		return dateMethods
	case value.String:
		return stringMethods
	case value.List:
		return listMethods
	case value.Map, value.Object:
		return mapMethods
	default:
		return nil
	}
}

// hasMethod is false for one that the gate lacks.
func hasMethod(v *Value, name string) bool {
	switch v.Kind {
	case value.Map:
		return slices.Contains([]string{"get", "keys", "values", "items", "copy", "update", "pop", "popitem", "setdefault", "clear"}, name)
	case value.List:
		return Mutator(name) || slices.Contains([]string{"copy", "index", "count"}, name)
	default:
		return false
	}
}

// HarmlessMethod reports whether name is a method of strings that only works on their text.
// format is not: its fields can reach into Python's objects.
func HarmlessMethod(name string) bool { return name != "format" && stringMethods[name] != nil }

// Method calls a method that leaves its receiver as it is. One that the gate lacks gives an Unknown.
func (r *Run) Method(receiver *Value, name string, args Args) *Value {
	method := methodsOf(receiver)[name]
	if gravest(receiver) != nil {
		if method = stringMethods[name]; method == nil {
			method = mapMethods[name]
		}
	} else if method == nil && (receiver.Kind == value.Null || stringMethods[name] != nil && receiver.Kind != value.Date) {
		return like(value.NewUndefined("the method "+name), r.Marks(append(args.All(), receiver)...))
	}
	return r.invoke(method, "method", name, receiver, args)
}

func (c *call) requiredText(name string) string { return c.ofKind(c.required(name), value.String).Text }

func splitlines(c *call) *Value {
	return c.trace(c.in).cutAll(c.lines(c.in.Text, c.flag("keepends", false)))
}

func partition(c *call) *Value {
	text, separator := c.in.Text, c.requiredText("sep")
	i, absent := strings.Index(text, separator), len(text)
	if c.name == "rpartition" {
		i, absent = strings.LastIndex(text, separator), 0
	}
	middle := span{i, i + len(separator)}
	if i < 0 {
		middle = span{absent, absent}
	}
	return c.tuple(c.trace(c.in).cutAll([]span{{0, middle.from}, middle, {middle.to, len(text)}}).Items...)
}

func removeAffix(c *call) *Value {
	text, affix := c.in.Text, c.requiredText("affix")
	if c.name == "removeprefix" {
		return c.trace(c.in).cut(len(text)-len(strings.TrimPrefix(text, affix)), len(text))
	}
	return c.trace(c.in).cut(0, len(strings.TrimSuffix(text, affix)))
}

func affixTest(has func(text, affix string) bool) *routine {
	return define(judges, "affix", func(c *call) *Value {
		affixes := []*Value{c.required("affix")}
		if affixes[0].Tuple {
			affixes = affixes[0].Items
		}
		return value.NewBool(slices.ContainsFunc(affixes, func(affix *Value) bool { return has(c.in.Text, c.ofKind(affix, value.String).Text) }))
	})
}

func find(c *call) *Value {
	search := strings.Index
	if c.name[0] == 'r' {
		search = strings.LastIndex
	}
	i := search(c.in.Text, c.requiredText("sub"))
	if i >= 0 {
		return newInt(utf8.RuneCountInString(c.in.Text[:i]))
	}
	if strings.HasSuffix(c.name, "index") {
		c.fail("found nothing")
	}
	return newInt(-1)
}

func joinMethod(c *call, sequence *Value) *Value {
	if sequence = sequence.Forced(); !sequence.Known() {
		return like(sequence, c.Marks(c.in, sequence))
	}
	items := c.items(sequence)
	if slices.ContainsFunc(items, func(item *Value) bool { return item.Known() && item.Kind != value.String }) {
		c.fail("needs strings")
	}
	return c.shapedBy(c.join(items, c.in), sequence.Marks)
}

func zfill(c *call) *Value {
	text, b := c.trace(c.in), c.builder()
	sign := min(len(text.text)-len(strings.TrimLeft(text.text, "+-")), 1)
	text.copyTo(b, 0, sign)
	b.repeat(value.NewString("0"), c.integer(c.required("width"))-utf8.RuneCountInString(text.text))
	text.copyTo(b, sign, len(text.text))
	return b.value()
}

func justify(c *call) *Value {
	text, width := c.text(), c.intArg("width", 80)
	room, left := max(width-utf8.RuneCountInString(text.Text), 0), 0
	switch c.name {
	case "rjust":
		left = room
	case "center":
		left = room/2 + room&width&1
	}
	return c.pad(text, c.textArg("fillchar", " "), left, room-left)
}

func allRunes(is func(rune) bool) *routine {
	return define(judges, "", func(c *call) *Value {
		c.tick(len(c.in.Text) / 2)
		return value.NewBool(c.in.Text != "" && !strings.ContainsFunc(c.in.Text, func(r rune) bool { return !is(r) }))
	})
}

func inCase(wanted, other func(rune) bool) *routine {
	return define(judges, "", func(c *call) *Value {
		text := c.text().Text
		c.tick(len(text) / 2)
		return value.NewBool(strings.ContainsFunc(text, wanted) && !strings.ContainsFunc(text, other))
	})
}

func (c *call) position(item *Value) int {
	item = c.known(item)
	i := slices.IndexFunc(c.in.Items, func(other *Value) bool { return equal(item, c.known(other)) })
	if i < 0 {
		c.fail("found nothing")
	}
	return i
}

func mapValues(c *call) *Value {
	values := make([]*Value, c.in.Map.Len())
	for i, entry := range c.in.Entries() {
		values[i] = entry.Value
	}
	return value.NewList(values...)
}

func get(c *call) *Value {
	key, fallback := c.required("key"), c.arg("default")
	if fallback == nil {
		fallback = value.NewNull()
	}
	if Failed(c.in) || Failed(key) {
		return c.Mark(c.Index(c.in, key), c.Marks(fallback))
	}
	if c.in.Kind == value.Map && key.Known() {
		if c.Weigh(key); c.in.Map.Lookup(key) == nil && key.Missing() == nil {
			return c.Chosen(fallback, c.Union(c.in.Marks.Union(c.in.TestedMarks()), key.AllMarks()))
		}
		if key.Missing() == nil {
			return c.Index(c.in, key)
		}
	}
	return c.Apply(c.Index(c.in, key), func(found *Value) *Value {
		switch {
		case found.Kind == value.Undefined:
			return c.Chosen(fallback, found.Marks)
		case found.Kind == value.Unknown && found.Parts == nil:
			return c.Either(found.Reason(), found.Marks, found, fallback)
		default:
			return found
		}
	})
}
