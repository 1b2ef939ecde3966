package inventory

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

func fuzzFormat(f *testing.F, read func(*builder, *source.File, []byte) error) {
	c, err := newConfig(layOut(f, nil, nil))
	check(f, err)
	f.Fuzz(func(t *testing.T, data []byte) {
		b := newBuilder(c)
		err := read(b, &source.File{Path: "/hosts", Name: "hosts"}, data)
		if err == nil {
			b.addUnlistedHosts()
			_, err = b.finish()
		}
		if err != nil {
			_, placed := errors.AsType[*source.Error](err)
			_, limited := errors.AsType[*source.LimitError](err)
			expect(t, err.Error()+" has a place", placed || limited, true)
			return
		}
		for _, id := range b.Members("all") {
			expect(t, "first group", b.GroupsOf(id)[0].Name, "all")
			found, _ := b.Find(b.Name(id))
			expect(t, "host by name", found, id)
		}
	})
}

func FuzzINI(f *testing.F) {
	f.Add([]byte(site))
	f.Add([]byte("h[1:2]:22 a='b c' d=\"\\\"\" # x\r\n[all:vars]\nx={'k': [1]} # y\nansible_group_priority=2"))
	fuzzFormat(f, (*builder).readINI)
}

func FuzzTOML(f *testing.F) {
	f.Add([]byte("[a]\nchildren=['b']\n[b.hosts]\n'h[1:2]'={x=[1.5,{y=\"\"\"z\"\"\"}]}\n[[b.vars.t]]\nd=2020-01-02"))
	fuzzFormat(f, (*builder).readTOML)
}

func FuzzConstructed(f *testing.F) {
	f.Add([]byte("{plugin: constructed, compose: {a: x + 1}, groups: {g: a > 1}, keyed_groups: [{key: m, parent_group: '{{ x }}', default_value: d}]}"))
	fuzzFormat(f, func(b *builder, file *source.File, data []byte) error {
		file.Path += ".yml"
		root, err := value.Parse(file, data, value.ParseOptions{})
		if err != nil || root.Get("plugin") == nil {
			return nil
		}
		return cmp.Or(b.readINI(file, []byte("[web]\nw x=1 m=\"{'k': ''}\"\n")), b.readPlugin(file, root))
	})
}

func FuzzPattern(f *testing.F) {
	for _, pattern := range []string{"site:&web:!w1", "w[!1]*,~l.$", "web[-1] all[1:]", "[::1]:22", `~(?!w)(.)\1`} {
		f.Add(pattern)
	}
	inv := load(f, files{"h": site}, "h")
	f.Fuzz(func(t *testing.T, pattern string) {
		terms := Terms(pattern)
		expect(t, "an empty term", slices.Contains(terms, ""), false)
		hosts, _ := inv.evaluate(terms, func(string) bool { return true })
		expect(t, "distinct hosts", len(slices.Compact(slices.Sorted(slices.Values(hosts)))), len(hosts))
	})
}

func FuzzRange(f *testing.F) {
	for _, name := range []string{"a[01:10:3]b[y:B]:22", "[2001:db8::[1:2]]:22", "a[:3]", "a[3:1]"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, text string) {
		name, _, _ := parseAddress(text)
		expanded, _ := expandRanges(name, source.Pos{})
		expect(t, "within the limit", len(expanded) <= source.HostRange.Max, true)
		expect(t, "a range is left", slices.ContainsFunc(expanded, func(n string) bool { return strings.Contains(n, "[") }), false)
	})
}
