package vars_test

import (
	"slices"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/testrepo"
	"github.com/vargate/vargate/gate/internal/vars"
)

// atStart stands at the start of the first play, for the web group, once facts are gathered.
func atStart(t *testing.T, archive string, args ...string) *vars.Scope {
	t.Helper()
	resolver, options := testrepo.Open(t, archive, args...)
	plays, err := resolver.Project.Playbook(resolver.Workspace().Abs("site.yml"))
	if err != nil {
		t.Fatal(err)
	}
	run := resolver.Start(options)
	play, scope := run.Enter(plays[0], nil)
	if play.Hosts, err = run.Select("web"); err != nil {
		t.Fatal(err)
	}
	play.NoteGathering()
	return scope.On(play.Hosts)
}

const ladder = `
- hosts: web
  vars: {a: play, b: play}
-- group_vars/all.yml --
{a: all, b: all, c: all, d: all}
-- group_vars/web.yml --
{c: group}
-- host_vars/web2.example.com.yml --
{c: host}
`

func TestTheHighestDefinitionWins(t *testing.T) {
	s := atStart(t, ladder, "-e", "a=extra")
	for name, want := range map[string]string{"a": "extra", "b": "play", "c": "group", "d": "all"} {
		if got := s.Read(name).Value.Str(); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if was := s.Without("a").Read("a"); was.Value.Str() != "play" || was.Winner.Level != value.PlayVars {
		t.Errorf("without the override, a is %s", was.Value)
	}
}

func TestHostsPartOnlyOverWhatIsRead(t *testing.T) {
	for name, want := range map[string][]string{"d": {"all"}, "c": {"group", "host"}} {
		var got []string
		atStart(t, ladder).Each(func(one *vars.Scope) { got = append(got, one.Read(name).Value.Str()) })
		if !slices.Equal(got, want) {
			t.Errorf("%s gives the classes %v, want %v", name, got, want)
		}
	}
}

func TestWhatOnlyARunCanTellKeepsItsOverrides(t *testing.T) {
	for expression, holds := range map[string]bool{
		`lookup('vars', 'c_' ~ ansible_os_family)`: true,
		`lookup('vars', 'd_' ~ ansible_os_family)`: false,
		`vars['c_' ~ ansible_os_family]`:           true,
		`hostvars[ansible_hostname].on_db`:         true,
		`v | acme.tools.scramble`:                  true,
		`ansible_os_family | upper`:                false,
	} {
		got := atStart(t, `
- hosts: web
  vars: {c_Debian: "{{ v }}", d_Debian: plain, out: "{{ `+expression+` }}"}
-- group_vars/db.yml --
on_db: "{{ v }}"
`, "-e", "v=1").Read("out").Value
		if got.Known() || got.Reason().Cause == 0 || slices.Contains(got.AllMarks().Overrides().Names(), "v") != holds {
			t.Errorf("%s gives %s, with %v", expression, got, got.AllMarks().Names())
		}
	}
}

func TestAnEncryptedFilePutsLowerLevelsInDoubt(t *testing.T) {
	s := atStart(t, ladder+"-- group_vars/web.yml --\n$ANSIBLE_VAULT;1.1;AES256\n3030\n")
	if low, high := s.Read("d"), s.Read("b"); low.Doubt.Cause != value.NoKey || high.InDoubt() {
		t.Errorf("d is in doubt by %v, and b by %v", low.Doubt, high.Doubt)
	}
}
