package proposal

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestParseCommand(t *testing.T) {
	c, err := ParseCommand(strings.Fields("/bin/ansible-playbook -vbihosts --lim a -l=b --p key -e x=1 --playbook-dir . -- -site.yml"))
	if err != nil {
		t.Fatal(err)
	}
	want := strings.Fields("--verbose --become --inventory=hosts --limit=a --limit=b --private-key=key --playbook-dir=. ./-site.yml")
	if !slices.Equal(c.Args(), want) || !slices.Equal(c.Program, []string{"/bin/ansible-playbook"}) || c.Value("--limit") != "b" || !slices.Equal(c.ExtraVars, []string{"x=1"}) {
		t.Errorf("got %+v", c)
	}
}

func TestAnExtraVarIsNotTheProgram(t *testing.T) {
	c, err := ParseCommand(strings.Fields("acme.shop.deploy -e a=1 -e tool=/usr/bin/ansible-playbook"))
	if err != nil || c.Program != nil || len(c.ExtraVars) != 2 {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestParseCommandErrorsShowNoValue(t *testing.T) {
	for line, want := range map[string]string{
		"site.yml -e pw=a hunter2":      "argument 4 of ansible-playbook: it is not an option",
		"site.yml -e pw=a -Zhunter2":    "no option of ansible-playbook",
		"site.yml --extra_vars=hunter2": "no option --extra_vars",
		"site.yml --check=hunter2":      "--check takes no value",
		"site.yml -f hunter2":           "--forks needs a whole number",
		"site.yml --version":            "nothing to judge",
	} {
		_, err := ParseCommand(strings.Fields(line))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestSSHSettings(t *testing.T) {
	for _, test := range []struct{ option, text, want string }{
		{"--ssh-extra-args", `-oProxyCommand=id -o "LocalCommand id"`, "localcommand proxycommand"},
		{"--ssh-extra-args", `-vCo ' = PROXYcommand id' -4Ffile`, "-4 -C -F -v proxycommand"},
		{"--ssh-extra-args", `-o 'Proxy"Command"id'`, "proxycommand"},
		{"--ssh-extra-args", `-o '""ProxyCommand id'`, "proxycommand"},
		{"--ssh-extra-args", `host ' -I' lib.so -J jump`, "-I -J"},
		{"--ssh-extra-args", `-o ProxyCommand=none -l -Fred`, "-l"},
		{"--ssh-common-args", `-p -S prog`, "-S -p"},
		{"--scp-extra-args", `-OD prog`, "-D -O"},
		{"--limit", `-F x`, ""},
	} {
		if got := strings.Join(SSHSettings(Option{Name: test.option, Value: test.text}), " "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.text, got, test.want)
		}
	}
}

func FuzzParseCommand(f *testing.F) {
	f.Add("-vbe|a=1|--lim|web|--ssh-common-args|-o 'Proxy\"Command\" x' -F\\ y|site.yml")
	f.Fuzz(func(t *testing.T, line string) {
		c, err := ParseCommand(strings.Split(line, "|"))
		if err != nil {
			return
		}
		for _, option := range c.Options {
			SSHSettings(option)
		}
		again, err := ParseCommand(append([]string{"ansible-playbook"}, c.Args()...))
		if err != nil || len(again.ExtraVars) > 0 || len(again.Playbooks) != len(c.Playbooks) || !reflect.DeepEqual(again.Options, c.Options) {
			t.Fatalf("%q does not read back: %+v, %v", c.Args(), again, err)
		}
	})
}
