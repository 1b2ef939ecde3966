package builtin

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

func pathFilters() map[string]*routine {
	return map[string]*routine{
		"basename":       define(cuts, "", func(c *call) *Value { return c.splitPath(0, "/")[1] }),
		"dirname":        define(cuts, "", func(c *call) *Value { return c.splitPath(0, "/")[0] }),
		"win_basename":   define(cuts, "", func(c *call) *Value { return c.splitPath(c.drive(), `/\`)[1] }),
		"win_dirname":    define(cuts, "", func(c *call) *Value { return c.splitPath(c.drive(), `/\`)[0] }),
		"win_splitdrive": define(cuts, "", func(c *call) *Value { return c.splitAt(c.drive()) }),
		"splitext":       define(cuts, "", splitext),
		"path_join":      define(arranges, "", pathJoin),
		"normpath":       define(cuts, "", normpath),
		"relpath":        define(transforms, "start", relpath),
		"commonpath":     define(transforms, "", commonpath),
		"urlsplit":       define(cuts, "?query", urlsplit),
	}
}

func (c *call) splitAt(i int) *Value {
	text := c.trace(c.self())
	return c.tuple(text.cut(0, i), text.cut(i, len(text.text)))
}

// splitPath returns the folder and the last name of a path whose first bytes are a drive.
func (c *call) splitPath(drive int, separators string) [2]*Value {
	text := c.trace(c.self())
	name := drive + strings.LastIndexAny(text.text[drive:], separators) + 1
	folder := name
	if trimmed := strings.TrimRight(text.text[drive:name], separators); trimmed != "" {
		folder = drive + len(trimmed)
	}
	return [2]*Value{text.cut(0, folder), text.cut(name, len(text.text))}
}

func (c *call) drive() int {
	text := strings.ReplaceAll(c.self().Text, "/", `\`)
	if strings.HasPrefix(text, `\\`) {
		c.giveUp()
	}
	if strings.Index(text, ":") == 1 {
		return 2
	}
	return 0
}

func splitext(c *call) *Value {
	text := c.self().Text
	name := strings.TrimLeft(text[strings.LastIndexByte(text, '/')+1:], ".")
	return c.splitAt(len(text) - len(path.Ext(name)))
}

func pathJoin(c *call) *Value {
	if c.in.Kind == value.String {
		return c.in
	}
	joined := value.NewString("")
	for _, item := range c.ofKind(c.in, value.List).Items {
		joined = c.each([]*Value{joined, item}, func(pair []*Value) *Value { return c.joinPath(pair[0], pair[1]) })
	}
	return joined
}

func (c *call) joinPath(folder, name *Value) *Value {
	if name.Known() {
		c.ofKind(name, value.String)
	}
	before, after := folder.TextParts(), name.TextParts()
	if len(after) > 0 && strings.HasPrefix(after[0].Text, "/") || folder.Known() && folder.Text == "" {
		return name
	}
	separator := value.NewString("/")
	if len(before) > 0 && strings.HasSuffix(before[len(before)-1].Text, "/") {
		separator = value.NewString("")
	}
	joined := c.Concat(folder, separator, name)
	if len(after) > 0 && after[0].Hole {
		// A name that turns out to be absolute replaces all before it.
		return c.Undecided(name, joined, name)
	}
	return joined
}

func normpath(c *call) *Value {
	text := c.trace(c.self())
	root := len(text.text) - len(strings.TrimLeft(text.text, "/"))
	if root > 2 {
		root = 1
	}
	var kept []span
	for _, name := range between(c.occurrences(text.text, "/", -1), len(text.text)) {
		last := len(kept) - 1
		switch word := text.text[name.from:name.to]; {
		case word == ".." && last >= 0 && text.text[kept[last].from:kept[last].to] != "..":
			kept = kept[:last]
		case word != "" && word != "." && (word != ".." || root == 0):
			kept = append(kept, name)
		}
	}
	if root == 0 && len(kept) == 0 {
		return value.NewString(".")
	}
	return c.Concat(text.cut(0, root), c.join(text.cutAll(kept).Items, value.NewString("/")))
}

func pathNames(text string) []string {
	return slices.DeleteFunc(strings.Split(text, "/"), func(name string) bool { return name == "" || name == "." })
}

func sharedLength(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func relpath(c *call) *Value {
	target, start := c.self().Text, c.textArg("start", "").Text
	if !path.IsAbs(target) || !path.IsAbs(start) {
		// The answer depends on the working folder.
		c.giveUp()
	}
	c.tick(2 * (len(target) + len(start)))
	to, from := pathNames(path.Clean(target)), pathNames(path.Clean(start))
	shared := sharedLength(to, from)
	return value.NewString(path.Clean(strings.Repeat("../", len(from)-shared) + strings.Join(to[shared:], "/")))
}

func commonpath(c *call) *Value {
	paths := c.ofKind(c.in, value.List).Items
	if len(paths) == 0 {
		c.fail("needs a path")
	}
	c.tick(2 * c.Weigh(c.in))
	common, root := pathNames(paths[0].Text), ""
	for _, other := range paths {
		if path.IsAbs(c.ofKind(other, value.String).Text) != path.IsAbs(paths[0].Text) {
			c.fail("got both absolute and relative paths")
		}
		common = common[:sharedLength(common, pathNames(other.Text))]
	}
	if path.IsAbs(paths[0].Text) {
		root = "/"
	}
	return value.NewString(root + strings.Join(common, "/"))
}

// splitURL finds the parts of the input. A user, password, host or port that is absent has no entry.
func (c *call) splitURL() map[string]span {
	text := c.self().Text
	rest, parts := span{0, len(text)}, map[string]span{}
	cut := func(whole span, i int) (before, after span) {
		if i < 0 {
			return whole, span{whole.to, whole.to}
		}
		return span{whole.from, whole.from + i}, span{whole.from + i + 1, whole.to}
	}
	of := func(s span) string { return text[s.from:s.to] }
	notInScheme := func(r rune) bool { return r > 'z' || r == '_' || !isWord(r) && !strings.ContainsRune("+-.", r) }
	if i := strings.IndexFunc(text, notInScheme); i > 0 && text[i] == ':' && text[0] > '9' {
		parts["scheme"], rest = cut(rest, i)
	}
	rest, parts["fragment"] = cut(rest, strings.IndexByte(of(rest), '#'))
	rest, parts["query"] = cut(rest, strings.IndexByte(of(rest), '?'))
	if parts["path"] = rest; !strings.HasPrefix(of(rest), "//") {
		return parts
	}
	rest.from += 2
	host, _ := cut(rest, strings.IndexByte(of(rest), '/'))
	parts["netloc"], parts["path"] = host, span{host.to, rest.to}
	if i := strings.LastIndexByte(of(host), '@'); i >= 0 {
		parts["username"], host = cut(host, i)
		if colon := strings.IndexByte(of(parts["username"]), ':'); colon >= 0 {
			parts["username"], parts["password"] = cut(parts["username"], colon)
		}
	}
	if colon := strings.LastIndexByte(of(host), ':'); colon > strings.LastIndexByte(of(host), ']') {
		host, parts["port"] = cut(host, colon)
	}
	if strings.HasPrefix(of(host), "[") && strings.HasSuffix(of(host), "]") {
		host = span{host.from + 1, host.to - 1}
	}
	if host.to > host.from {
		parts["hostname"] = host
	}
	return parts
}

func (c *call) hasScheme() bool {
	scheme := c.splitURL()["scheme"]
	if c.given("schemes") == nil {
		return scheme.to > 0
	}
	return c.contains(c.arg("schemes"), value.NewString(strings.ToLower(c.in.Text[:scheme.to]))).Bool
}

func urlsplit(c *call) *Value {
	spans, text, parts := c.splitURL(), c.trace(c.in), value.NewMapping(9)
	for name := range strings.FieldsSeq("fragment hostname netloc password path port query scheme username") {
		found, ok := spans[name]
		part := text.cut(found.from, found.to)
		switch {
		case !ok && (name == "hostname" || name == "password" || name == "username"), name == "port" && part.Text == "":
			part = value.NewNull()
		case name == "hostname" || name == "scheme":
			part = c.piecewise(part, strings.ToLower, intact)
		case name == "port":
			number, err := strconv.ParseUint(part.Text, 10, 16)
			if err != nil {
				c.fail("got a port that is no number up to 65535")
			}
			part = newInt(int(number)).With(part.Marks)
		}
		parts.Put(name, part)
	}
	wanted := c.textArg("query", "").Text
	if wanted == "" {
		return value.NewMap(parts)
	}
	if parts.Get(wanted) == nil {
		c.fail("is asked for a part that no URL has")
	}
	return parts.Get(wanted)
}
