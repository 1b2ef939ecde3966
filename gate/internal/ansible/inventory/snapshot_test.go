package inventory

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// outlineOf writes out all that a value holds, with its lines.
func outlineOf(v *value.Value) (text string) {
	v.Walk(func(part *value.Value) {
		text += fmt.Sprintln(part.Kind, part.Text, part.Bool, part.Unsafe, len(part.Items), part.Pos.Line)
	})
	return text
}

// FuzzSnapshot holds the stream to what the general parser makes of the same text.
func FuzzSnapshot(f *testing.F) {
	f.Add([]byte(`{"_meta": {"hostvars": {"h": {"a": [1, NaN, {"b": null}], "u": {"__ansible_unsafe": "{{ x }}"}, "a": "\u00e9\""}, "i": {}}, "profile": 1},
		"all": {"children": ["web"]}, "web": {"hosts": ["h"], "vars": {"x": 1.5}}}`))
	f.Add([]byte("{\r\n  \"_meta\": {\n    \"hostvars\": {\n      \"h\": {\n        \"v\": {\n  \"k\": 1, \"__ansible_vault\": \"x\"}\n}}}}\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file := &source.File{Name: "saved.json"}
		s, err := streamSnapshot(value.NewJSONStream(file, iotest.OneByteReader(bytes.NewReader(data)), source.SnapshotEntry))
		if err != nil {
			return
		}
		whole, err := value.Parse(file, bytes.TrimPrefix(data, []byte("\ufeff")), value.ParseOptions{})
		check(t, err)
		expect(t, "groups", s.root.Map.Len(), whole.Map.Len())
		for _, group := range s.root.Entries() {
			if group.Key.Text != "_meta" {
				expect(t, "a group", outlineOf(group.Value), outlineOf(whole.Get(group.Key.Text)))
			}
		}
		hosts, cells := whole.Get("_meta").Get("hostvars").Entries(), 0
		expect(t, "hosts", len(s.hosts), len(hosts))
		for name, a := range s.attributes {
			for _, c := range a.cells {
				got, pos := s.hosts[c.host].text.Member(c.place)
				want := hosts[c.host].Value.Map.Entry(name)
				expect(t, "a host", s.hosts[c.host].name, hosts[c.host].Key.Text)
				expect(t, "a value", outlineOf(got), outlineOf(want.Value))
				expect(t, "a line", pos.Line, want.Key.Pos.Line)
				refers := got.Any(func(v *value.Value) bool { return v.Kind == value.Encrypted || strings.Contains(v.Text, "{{") })
				expect(t, "a reference is missed", refers && !a.active, false)
				cells++
			}
		}
		for _, host := range hosts {
			cells -= host.Value.Map.Len()
		}
		expect(t, "variables left over", cells, 0)
	})
}

func TestSnapshotPastTheFileSize(t *testing.T) {
	text := "\ufeff{" + strings.Repeat(" ", source.FileSize.Max) + `"web": {"hosts": ["a", "b"]},
		"_meta": {"hostvars": {"a": {"zone": 1, "url": "{{ v }}"},
		"b": {"zone": 2, "disk": 3}}}}`
	docs := layOut(t, files{"ec2.yml": "plugin: aws_ec2", "saved.json": text, "cut.json": text[:len(text)-1]}, nil)
	inv, err := Load(docs, Options{Sources: []string{"ec2.yml"}, Snapshot: "saved.json"})
	check(t, err)
	expect(t, "sum", docs.Workspace.Ledger()["saved.json"], sha256.Sum256([]byte(text)))
	vars := inv.Vars("")
	check(t, vars.Load(inv.Members("web")[:1]))
	expect(t, "names of a", strings.Join(vars.Names(), " "), "url zone")
	expect(t, "active", len(slices.Collect(vars.ActiveDefinitions())), 1)
	expect(t, "zone of a", show(stackOf(vars, "a", "zone")), "1 8 saved.json:2")
	check(t, vars.Load(inv.Members("web")))
	expect(t, "zone of b", show(stackOf(vars, "b", "zone")), "2 8 saved.json:3")
	expect(t, "all", len(slices.Collect(vars.Definitions())), 4)

	_, err = Load(docs, Options{Sources: []string{"ec2.yml"}, Snapshot: "cut.json"})
	expect(t, "a cut file", strings.HasPrefix(fmt.Sprint(err), "cut.json:3: a snapshot of over"), true)
}

func TestSnapshotRanksBetweenSourcesAndAddedVariables(t *testing.T) {
	inv, err := Load(layOut(t, files{"h": "a x=1", "saved.json": `{"_meta": {"hostvars": {"a": {"x": 2}}}}`}, nil), Options{Sources: []string{"h"}, Snapshot: "saved.json"})
	check(t, err)
	inv = inv.With([]Addition{{Host: "a", Vars: []*value.Definition{{Name: "x", Value: value.NewInt(3), Level: value.InventoryHostVars}}}})
	var values []int64
	for _, definition := range stackOf(loadAll(t, inv, ""), "a", "x").Definitions {
		values = append(values, definition.Value.Int)
	}
	expect(t, "order", fmt.Sprint(values), "[1 2 3]")
}
