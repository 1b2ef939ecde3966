package inventory

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

func TestEveryDefinitionKeepsItsPlace(t *testing.T) {
	inv := load(t, files{
		"inv/hosts": "[web]\nh x=8\n[web:vars]\nx=3\n", "inv/group_vars/all.yml": "x: 4", "group_vars/all.yml": "x: 5",
		"inv/group_vars/web/a.yml": "\nx: 6", "group_vars/web": "x: 7", "inv/host_vars/h.json": `{"x": 9}`, "host_vars/h.yaml": "x: 10",
	}, "inv")
	expect(t, "stack", show(stackOf(loadAll(t, inv, "."), "h", "x")), "3 3 inv/hosts:4, 4 4 inv/group_vars/all.yml:1, "+
		"5 5 group_vars/all.yml:1, 6 6 inv/group_vars/web/a.yml:2, 7 7 group_vars/web:1, 8 8 inv/hosts:2, "+
		"9 9 inv/host_vars/h.json:1, 10 10 host_vars/h.yaml:1")
}

func TestFolderThatIsBothSourceAndPlaybook(t *testing.T) {
	content := files{"hosts": "h", "group_vars/all": "x: 1", "other/hosts": "h", "other/group_vars/all": "x: 2"}
	expect(t, "last source", show(stackOf(loadAll(t, load(t, content, "other", "hosts"), "."), "h", "x")),
		"2 4 other/group_vars/all:1, 1 4 group_vars/all:1")
	expect(t, "earlier source", show(stackOf(loadAll(t, load(t, content, "hosts", "other"), "."), "h", "x")),
		"1 4 group_vars/all:1, 2 4 other/group_vars/all:1, 1 5 group_vars/all:1")
}

func TestColumnsShareStacks(t *testing.T) {
	inv := load(t, files{"h": "[web]\na\nb\nc own=1\n[eu]\nb\n[db]\nd\n[web:vars]\nw=1\n[all:vars]\nx=1\n", "host_vars/d": "late: 1"}, "h")
	vars := inv.Vars("")
	check(t, vars.Load(inv.Members("web")))
	expect(t, "names", strings.Join(vars.Names(), " "), "own w x")
	expect(t, "not loaded", vars.Column("late"), nil)
	expect(t, "w is uniform", vars.Column("w").Uniform(), true)
	expect(t, "own is uniform", vars.Column("own").Uniform(), false)
	expect(t, "across classes", stackOf(vars, "a", "w"), stackOf(vars, "b", "w"))
	expect(t, "definitions", len(stackOf(vars, "a", "w").Definitions), 1)

	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			expect(t, "error", vars.Load(inv.Members("all")), nil)
			expect(t, "w is uniform with db", vars.Column("w").Uniform(), false)
			expect(t, "x is uniform", vars.Column("x").Uniform(), true)
			expect(t, "late", show(stackOf(vars, "d", "late")), "1 9 host_vars/d:1")
		})
	}
	readers.Wait()
}

func TestImplicitLocalhost(t *testing.T) {
	vars := loadAll(t, load(t, files{
		"h": "a\n[all:vars]\nansible_connection=ssh\n", "group_vars/all": "x: 1", "group_vars/ungrouped": "x: 2",
		"host_vars/localhost": "x: 3", "host_vars/127.0.0.1": "x: 4",
	}, "h"), "")
	expect(t, "connection", show(stackOf(vars, "localhost", "ansible_connection")), `"ssh" 3 h:3, "local" 8`)
	expect(t, "x", show(stackOf(vars, "localhost", "x")), "1 4 group_vars/all:1, 3 9 host_vars/localhost:1, 4 9 host_vars/127.0.0.1:1?")
}

func TestStandInMayHaveEveryVariable(t *testing.T) {
	vars := loadAll(t, load(t, files{
		"inv/a": "[web]\nw x=5\n[web:vars]\nx=1\n", "inv/b.yml": "plugin: aws_ec2", "inv/group_vars/all.yml": "x: 2",
		"inv/group_vars/tag_db.yml": "x: 3", "inv/group_vars/web.yml": "x: 4", "inv/host_vars/i-1.example.com": "x: 6",
		"inv/group_vars/README": "Put variables here.", "inv/host_vars/i-2.yml": sealed,
	}, "inv"), "")
	expect(t, "stack", show(stackOf(vars, standInName, "x")), "1 3 inv/a:4?, 2 4 inv/group_vars/all.yml:1, "+
		"3 6 inv/group_vars/tag_db.yml:1?, 4 6 inv/group_vars/web.yml:1?, 5 8 inv/a:2?, 6 9 inv/host_vars/i-1.example.com:1?")
	expect(t, "connection", stackOf(vars, standInName, "ansible_connection"), nil)
	expect(t, "sealed", len(vars.Sealed(vars.inv.standIn)), 1)
}

func TestSealedFilesAndEntries(t *testing.T) {
	inv := load(t, files{
		"h": "a\n[db]\nb\n", "group_vars/db/vars.yml": "x: 1", "group_vars/db/vault.yml": sealed, "group_vars/db.yml": "",
		"host_vars/gone.example.com.yml": "", "host_vars/.gitkeep": "",
	}, "h")
	vars := loadAll(t, inv, ".")
	expect(t, "of a", len(vars.Sealed(0)), 0)
	if shut := vars.Sealed(1); len(shut) != 1 || shut[0].File.Name != "group_vars/db/vault.yml" || shut[0].Level != value.InventoryGroupVarsFile {
		t.Errorf("of b: %v", shut)
	}
	expect(t, "beside the sealed file", show(stackOf(vars, "b", "x")), "1 6 group_vars/db/vars.yml:1")
	var got string
	for _, entry := range vars.Entries() {
		got += fmt.Sprintln(entry.Name, entry.Group, entry.Shadowed)
	}
	expect(t, "entries", got, "db true false\ndb true true\ngone.example.com false false\n")
}

func TestWith(t *testing.T) {
	inv := load(t, files{"h": "a\nb\n[web]\nw\n", "group_vars/debian": "x: 1", "group_vars/linux": "x: 0", "group_vars/web": "x: 2"}, "h")
	given := &value.Definition{Name: "x", Value: value.NewInt(3), Level: value.InventoryHostVars}
	more := inv.With([]Addition{
		{Host: "a", Groups: []string{"debian"}, Parents: []string{"linux"}, Maybe: true},
		{Host: "b", Groups: []string{"debian"}},
		{Host: "new", Groups: []string{"web"}, Vars: []*value.Definition{given}},
	})
	for pattern, want := range map[string]string{"linux": "a b", "!linux": "new a w b", "ungrouped": "a", "web": "w new"} {
		expect(t, pattern, selected(t, more, pattern), want)
	}
	expect(t, "the original", selected(t, inv, "ungrouped,web,linux"), "a b w")
	vars := loadAll(t, more, "")
	expect(t, "maybe", show(stackOf(vars, "a", "x")), "0 6 group_vars/linux:1?, 1 6 group_vars/debian:1?")
	expect(t, "sure of the child alone", show(stackOf(vars, "b", "x")), "0 6 group_vars/linux:1?, 1 6 group_vars/debian:1")
	expect(t, "given", stackOf(vars, "new", "x").Definitions[1], given)
	expect(t, "shared file", stackOf(vars, "w", "x").Definitions[0], stackOf(loadAll(t, inv, ""), "w", "x").Definitions[0])

	cyclic := inv.With([]Addition{{Host: "a", Groups: []string{"web"}, Parents: []string{"web"}}})
	expect(t, "with a cycle", selected(t, cyclic, "web"), "w a")
}

func TestWhy(t *testing.T) {
	inv := load(t, files{
		"one/hosts":              "[a]\nh line=1 line=2 later=1\n[b]\nh\n[c]\nh\n[top:children]\nc\n[top:vars]\nansible_group_priority=5\n",
		"one/group_vars/a/1.yml": "{file: 1, name: 1, priority: 1}", "one/group_vars/a/2.yml": "file: 2",
		"one/group_vars/b": "name: 2", "one/group_vars/top": "{priority: 2, depth: 1}", "one/group_vars/c": "{depth: 2, folder: 1}",
		"two/hosts": "h later=2", "two/group_vars/a": "folder: 2",
	}, "one", "two")
	vars := loadAll(t, inv, "")
	for name, want := range map[string]string{
		"line":     "the later definition in the file wins",
		"later":    "a later inventory source wins",
		"folder":   "a later inventory source wins",
		"file":     "files go by name, and the later wins",
		"name":     "sibling groups go by name, and b sorts after a",
		"priority": "group top has a higher ansible_group_priority than a (5 over 1)",
		"depth":    "group c is nested deeper than top",
	} {
		stack := stackOf(vars, "h", name).Definitions
		expect(t, name, inv.Why(stack[1], stack[0]), want)
	}
}

func TestSnapshot(t *testing.T) {
	const own = `"ip": {"__ansible_unsafe": "{{ a }}"}, "tier": "host"`
	for kind, text := range map[string]string{
		"plain": `{"_meta": {"hostvars": {"h": {` + own + `, "env": "inv", "day": "2020-01-02", "cwd": 1}}},
			"all": {"children": ["web"]}, "web": {"hosts": ["h"]}}`,
		"export": `{"_meta": {"hostvars": {"h": {` + own + `}}},
			"all": {"children": ["web"]}, "web": {"hosts": ["h"], "vars": {"env": "inv", "day": "2020-01-02", "tier": "group"}}}`,
	} {
		inv, err := Load(layOut(t, files{
			"inv/ec2.yml": "plugin: aws_ec2", "inv/group_vars/web.yml": "env: inv\nday: 2020-01-02\ntier: group",
			"play/group_vars/web.yml": "env: play", "group_vars/all.yml": "cwd: 1", "saved.json": text,
		}, nil), Options{Sources: []string{"inv"}, Snapshot: "saved.json"})
		check(t, err)
		expect(t, kind+" hosts", selected(t, inv, "web"), "h")
		vars := loadAll(t, inv, "play")
		expect(t, kind+" env", show(stackOf(vars, "h", "env")), `"inv" 6 inv/group_vars/web.yml:1, "play" 7 play/group_vars/web.yml:1`)
		expect(t, kind+" day", show(stackOf(vars, "h", "day")), `"2020-01-02" 6 inv/group_vars/web.yml:2`)
		expect(t, kind+" tier", show(stackOf(vars, "h", "tier")), `"group" 6 inv/group_vars/web.yml:3, "host" 8 saved.json:1`)
		expect(t, kind+" cwd", stackOf(vars, "h", "cwd"), nil)
		expect(t, kind+" unsafe", stackOf(vars, "h", "ip").Value.Unsafe, true)
	}
}

func TestPlainSnapshotAgainstPlaybookGroupVars(t *testing.T) {
	inv, err := Load(layOut(t, files{
		"inv/ec2.yml": "plugin: aws_ec2", "group_vars/all": "x: 1", "play/group_vars/all": "x: 2",
		"saved.json": `{"_meta": {"hostvars": {"h": {"x": 3}}}, "web": {"hosts": ["h"]}}`,
	}, nil), Options{Sources: []string{"inv"}, Snapshot: "saved.json"})
	check(t, err)
	expect(t, "in the working folder", show(stackOf(loadAll(t, inv, "."), "h", "x")), "1 5 group_vars/all:1, 3 8 saved.json:1")
	expect(t, "elsewhere", show(stackOf(loadAll(t, inv, "play"), "h", "x")), "2 5 play/group_vars/all:1, 3 8 saved.json:1?")
}
