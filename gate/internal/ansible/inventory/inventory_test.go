package inventory

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/document"
	"github.com/vargate/vargate/gate/internal/ansible/settings"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

type files = map[string]string

// sealed is a vault file for which no test has the password.
const sealed = "$ANSIBLE_VAULT;1.1;AES256\n36313631306136323632306136333633\n"

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// layOut writes files. Content that starts with "-> " makes a link, "|" a FIFO, and "#!" a script.
func layOut(tb testing.TB, content files, env map[string]string) *document.Loader {
	tb.Helper()
	dir := tb.TempDir()
	for name, text := range content {
		path := filepath.Join(dir, name)
		check(tb, os.MkdirAll(filepath.Dir(path), 0o700))
		switch target, isLink := strings.CutPrefix(text, "-> "); {
		case isLink:
			check(tb, os.Symlink(target, path))
		case text == "|":
			check(tb, syscall.Mkfifo(path, 0o600))
		case strings.HasPrefix(text, "#!"):
			check(tb, os.WriteFile(path, []byte(text), 0o700))
		default:
			check(tb, os.WriteFile(path, []byte(text), 0o600))
		}
	}
	ws, err := repo.Open(dir, env)
	check(tb, err)
	loaded, err := settings.Load(ws)
	check(tb, err)
	return &document.Loader{Workspace: ws, Settings: loaded}
}

func load(tb testing.TB, content files, sources ...string) *Inventory {
	tb.Helper()
	inv, err := Load(layOut(tb, content, nil), Options{Sources: sources})
	check(tb, err)
	return inv
}

func loadAll(tb testing.TB, inv *Inventory, playbookDir string) *Vars {
	tb.Helper()
	everything, err := inv.Limit("")
	check(tb, err)
	vars := inv.Vars(playbookDir)
	check(tb, vars.Load(everything))
	return vars
}

func namesOf(inv *Inventory, hosts []HostID) string {
	texts := make([]string, len(hosts))
	for i, id := range hosts {
		texts[i] = inv.Name(id)
	}
	return strings.Join(texts, " ")
}

func stackOf(vars *Vars, host, name string) *Stack {
	id, found := vars.inv.Find(host)
	if !found {
		id = vars.inv.standIn
	}
	return vars.Column(name).At(id)
}

// show prints a stack as "value level file:line" for each definition, with a ? after one that is Maybe.
func show(stack *Stack) string {
	if stack == nil {
		return ""
	}
	var parts []string
	for _, d := range stack.Definitions {
		part := strings.TrimSpace(fmt.Sprintf("%s %d %s", d.Value, d.Level, d.Pos))
		if d.Maybe {
			part += "?"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

func expect[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if got != want {
		tb.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"h.ini", "\ufeff[web]\nh\n", "h.ini:1: the file starts with a byte order mark"},
		{"h.toml", "\ufeff[web]\n", "byte order mark"},
		{"h", "\xff\xfe[\x00a\x00]\x00", "UTF-16"},
		{"h.yml", "\xff\xfea\x00:\x00\n\x00", "UTF-16"},
		{"h.toml", "\xff\xfe[\x00a\x00]\x00", "UTF-16"},
		{"h.ini", "a\r\nb x=hunter2\xe9\r\n", "h.ini:2: the line is not valid UTF-8"},
		{"h.YML", "all:\n", "not in lower case"},
		{"h.yml", "```yaml\nall:\n```\n", "h.yml:1: the line is a Markdown code fence"},
		{"h.toml", "[g.vars]\nx =\u00a0'hunter2'\n", "no-break space"},
		{"h.toml", "[g.vars]\nx = hunter2\n", "h.toml:2: not valid TOML"},
		{"h.json", `{"all":{"hosts":{"hunter2":null}}`, "h.json:1"},
		{"h", "a pass=x hunter2\n", "h:1: word 3"},
		{"h", "a\n[p:children]\nall\n", "groups contain each other"},
		{"h", "|", "not a regular file"},
	} {
		_, err := Load(layOut(t, files{c.file: c.text}, nil), Options{Sources: []string{c.file}})
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s holding %q: got %v, want %q", c.file, c.text, err, c.want)
		}
	}
}

func TestLimitsTrip(t *testing.T) {
	var chain strings.Builder
	for i := range 200 {
		fmt.Fprintf(&chain, "[g%d:children]\ng%d\n", i, i+1)
	}
	for _, c := range []struct {
		file, text string
		want       source.Limit
	}{
		{"h.ini", "h[1:999999999999]", source.HostRange},
		{"h.ini", "h[1:99999999999999999999999]", source.HostRange},
		{"h.ini", "h[1:1000]-[1:1000]", source.HostRange},
		{"h.ini", "a[1:130000]\nb[1:130000]", source.HostRange},
		{"h.ini", "a[1:100000]" + strings.Repeat(" x=1", 20), source.DocumentSize},
		{"h.ini", "h x=" + strings.Repeat("[", 5000), source.Nesting},
		{"h.ini", chain.String() + "[g200]", source.Nesting},
		{"h.toml", "x=" + strings.Repeat("[", 5000), source.Nesting},
	} {
		_, err := Load(layOut(t, files{c.file: c.text}, nil), Options{Sources: []string{c.file}})
		if limit, ok := errors.AsType[*source.LimitError](err); !ok || limit.Limit != c.want {
			t.Errorf("%.30q: got %v, want the %s limit", c.text, err, c.want.Name)
		}
	}
}

func TestLinksAndFIFOsNeverHang(t *testing.T) {
	for want, content := range map[string]files{
		"inv/loop: the link leads back":                {"inv/hosts": "h", "inv/loop": "-> ."},
		"inv/group_vars/all/loop: the link leads back": {"inv/hosts": "h", "inv/group_vars/all/loop": "-> ."},
		"inv/host_vars/h.yml: not a regular file":      {"inv/hosts": "h", "inv/host_vars/h.yml": "|", "inv/group_vars": "|"},
	} {
		inv, err := Load(layOut(t, content, nil), Options{Sources: []string{"inv"}})
		if err == nil {
			err = inv.Vars("").Load(inv.Members("all"))
		}
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestMissingDefaultIsEmpty(t *testing.T) {
	docs := layOut(t, nil, nil)
	docs.Settings.Inventory = []string{docs.Workspace.Abs("absent")}
	inv, err := Load(docs, Options{})
	check(t, err)
	expect(t, "size", inv.Size(), 1)
	expect(t, "localhost is listed", inv.Listed(inv.Localhost()), false)

	docs.Settings.InventoryIsDefault = false
	if _, err := Load(docs, Options{}); err == nil {
		t.Error("a configured inventory that is missing was accepted")
	}
}

func TestSettingsThatChangeReading(t *testing.T) {
	docs := layOut(t, files{"inv/a": "[a-b]\na\n", "inv/b.txt": "b", "inv/c.old": "c", "inv/draft1": "d"}, map[string]string{
		"ANSIBLE_INVENTORY_IGNORE": ".old", "ANSIBLE_INVENTORY_IGNORE_REGEX": "aft",
		"ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS": "always", "ANSIBLE_INVENTORY_ENABLED": "advanced_host_list,ini",
	})
	inv, err := Load(docs, Options{Sources: []string{"inv", "w[1:2],"}})
	check(t, err)
	expect(t, "all", namesOf(inv, inv.Members("all")), "b w1 w2 a")
	expect(t, "a_b", namesOf(inv, inv.Members("a_b")), "a")
}

func TestTOMLKeepsOrderAndLines(t *testing.T) {
	inv := load(t, files{"h.toml": `# a = [
[web.vars]
text = """
[not.a.table]
b = 1"""
list = [
  { k = "=" },
]
day = 2020-01-02

[web.hosts]
z = { port = 1 }
a.port = 2
`}, "h.toml")
	vars := loadAll(t, inv, "")
	expect(t, "order", namesOf(inv, inv.Members("web")), "z a")
	expect(t, "list", show(stackOf(vars, "a", "list")), `[{"k":"="}] 3 h.toml:6`)
	expect(t, "day", show(stackOf(vars, "a", "day")), `"2020-01-02" 3 h.toml:9`)
	expect(t, "inline", show(stackOf(vars, "z", "port")), "1 8 h.toml:12")
	expect(t, "dotted", show(stackOf(vars, "a", "port")), "2 8 h.toml:13")
}

func TestComments(t *testing.T) {
	inv := load(t, files{"h": `[all:vars]
a=deploy # note
b=22 # note
c="x # y"
d=#fff
e={{ x | default(' # ') }}
f=22 ; note
g=it's # note
`}, "h")
	var got []string
	for _, definition := range inv.Comments() {
		got = append(got, definition.Name)
	}
	if want := []string{"a", "f", "g"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
