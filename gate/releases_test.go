package gate_test

import (
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/internal/testrepo"
)

// Only the newer releases read an .ini file in an inventory folder.
func TestAnInventoryThatOneReleaseCannotReadGivesNoVerdict(t *testing.T) {
	for name, hosts := range map[string]string{"past a limit": "d[1:9000000]", "broken halfway": "d\n[broken"} {
		options := command(testrepo.LayOut(t, `- hosts: db
  tasks:
    - shell: echo {{ v }}
-- inv/a.yml --
all: {hosts: {a: {}}}
-- inv/b.ini --
[db]
`+hosts+"\n"))
		options.Args, options.Box = []string{"-i", "inv", "site.yml"}, "v=a;id"
		if _, err := gate.Check(t.Context(), options); err == nil || !strings.Contains(err.Error(), "inv/b.ini") {
			t.Errorf("%s: want an error that names inv/b.ini, got %v", name, err)
		}
		options.AnsibleVersion = "2.16"
		if got := denials(mustCheck(t, options)); got != "" {
			t.Errorf("%s: 2.16 ignores the file, but got %q", name, got)
		}
	}
}
