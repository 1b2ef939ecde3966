package settings

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vargate/vargate/gate/internal/repo"
)

// load writes the config to conf/ansible.cfg. In what it returns, the working folder is spelt ".".
func load(t *testing.T, config string, env map[string]string, pick func(*Settings) any) string {
	t.Helper()
	ws, err := repo.Open(t.TempDir(), map[string]string{"HOME": "/home/ci", "ANSIBLE_CONFIG": "conf"})
	if err != nil {
		t.Fatal(err)
	}
	maps.Copy(ws.Env, env)
	if err := os.CopyFS(ws.Dir, fstest.MapFS{"conf/ansible.cfg": {Data: []byte(config)}}); err != nil {
		t.Fatal(err)
	}
	s, err := Load(ws)
	if err != nil {
		return err.Error()
	}
	return strings.ReplaceAll(fmt.Sprint(pick(s)), ws.Dir, ".")
}

func TestLoad(t *testing.T) {
	inventory := func(s *Settings) any { return s.Inventory }
	transport := func(s *Settings) any { return s.Transport }
	for _, test := range []struct {
		config string
		env    map[string]string
		pick   func(*Settings) any
		want   string
	}{
		{"", nil, func(s *Settings) any {
			return []any{s.InventoryIsDefault, s.InjectFacts, s.MergeHashes, s.RolesPath[0]}
		}, "[true true false /home/ci/.ansible/roles]"},
		{"[defaults]\r\nInventory: a,\r\n\r\n  # note\r\n  ~/b, $HOME/c;d ; note\r\n", nil, inventory, "[./conf/a /home/ci/b /home/ci/c;d]"},
		{"[defaults]\ninventory=a", map[string]string{"ANSIBLE_INVENTORY": "b,$UNSET"}, inventory, "[./b ./$UNSET]"},
		{"[defaults]\nroles_path=r:{{CWD}}/s", nil, func(s *Settings) any { return s.RolesPath }, "[./conf/r ./s]"},
		{"[defaults]\nhash_behaviour = \"merge\"", nil, func(s *Settings) any { return s.MergeHashes }, "true"},
		{"[defaults]\ninject_facts_as_vars=junk", nil, func(s *Settings) any { return s.InjectFacts }, "false"},
		{"[tags]\nskip = a, 'b'", nil, func(s *Settings) any { return s.SkipTags }, "[a b]"},
		{"[DEFAULT]\ntransport=local\n[defaults] junk", nil, transport, "local"},
		{"[DEFAULT]\ntransport=local", nil, transport, "ssh"},
		{"[defaults]\nhash_behaviour=merge # why", nil, transport, "conf/ansible.cfg:2: hash_behaviour must be one of replace, merge; a # after"},
		{"", map[string]string{"ANSIBLE_GATHERING": ""}, transport, "ANSIBLE_GATHERING must be one of"},
		{"\ufeff[defaults]", nil, transport, "conf/ansible.cfg:1: the file starts with a byte order mark"},
		{"[defaults]\na=1\nA=2", nil, transport, "conf/ansible.cfg:3: this key is already given on line 2"},
		{"[defaults]\rtransport=local\r", nil, transport, "conf/ansible.cfg:1: lines end in a lone carriage return"},
		{"a=1", nil, transport, "conf/ansible.cfg:1: this line comes before any section"},
	} {
		if got := load(t, test.config, test.env, test.pick); !strings.HasPrefix(got, test.want) {
			t.Errorf("%q: got %s, want %s", test.config, got, test.want)
		}
	}
}

func TestConfigOfAWorldWritableFolderIsIgnored(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, fileName), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for mode, want := range map[os.FileMode]bool{0o755: true, 0o777: false} {
		if err := os.Chmod(dir, mode); err != nil {
			t.Fatal(err)
		}
		if got := locate(&repo.Workspace{Dir: dir}) == filepath.Join(dir, fileName); got != want {
			t.Errorf("mode %o: read is %v", mode, got)
		}
	}
}

func FuzzParseSections(f *testing.F) {
	f.Add("[defaults]\na = 1 ; note\n  more\n[DEFAULT]\nb: 2\n")
	f.Fuzz(func(t *testing.T, text string) {
		_, err := parseSections(nil, text)
		if _, withCRLF := parseSections(nil, strings.ReplaceAll(text, "\n", "\r\n")); (err == nil) != (withCRLF == nil) {
			t.Fatalf("line ends change the result: %v, %v", err, withCRLF)
		}
	})
}

func TestEverySettingIsClassed(t *testing.T) {
	for name, d := range definitions() {
		if !slices.Contains([]string{"modelled", "deciding", "connection", "not-modelled", "not-modelled-code", "harmless"}, d.support) {
			t.Errorf("support.txt does not say how the gate stands to %s", name)
		}
	}
}

func TestWhatIsNotModelledIsAGap(t *testing.T) {
	for given, want := range map[string]int{
		"ANSIBLE_JINJA2_EXTENSIONS=acme.ext": 1, "ANSIBLE_PLAYBOOK_VARS_ROOT=top": 0, "ANSIBLE_FORKS=50": 0,
		"ANSIBLE_ERROR_ON_UNDEFINED_VARS=no": 1, "ANSIBLE_ERROR_ON_UNDEFINED_VARS=Yes": 0, "ANSIBLE_JINJA2_EXTENSIONS=jinja2.ext.do": 0,
	} {
		name, text, _ := strings.Cut(given, "=")
		ws, err := repo.Open(t.TempDir(), map[string]string{name: text, "HOME": t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		if s, err := Load(ws); err != nil || len(s.Gaps) != want {
			t.Errorf("%s: got %v, %v", given, s, err)
		}
	}
}
