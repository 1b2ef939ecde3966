package gate_test

import (
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/internal/testrepo"
)

func TestAnArgumentSpecMustLoadWhereAnsibleLoadsIt(t *testing.T) {
	const role = "\n-- roles/app/tasks/main.yml --\n- ping:\n-- roles/app/meta/argument_specs.yml --\n"
	for call, refused := range map[string]bool{
		"{name: app}": true, "{name: app, rolespec_validate: true}": true, "{name: app, rolespec_validate: false}": false,
	} {
		_, err := gate.Check(t.Context(), command(testrepo.LayOut(t, "- import_role: "+call+role+"argument_specs:\n  a: b: c")))
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "roles/app/meta/argument_specs.yml:2") {
			t.Errorf("%s: got %v", call, err)
		}
	}
	for spec, want := range map[string]string{"- a list": "", "$ANSIBLE_VAULT;1.1;AES256\n3031": "unresolved?"} {
		if got := rulesOf(mustCheck(t, command(testrepo.LayOut(t, "- import_role: {name: app}"+role+spec)))); got != want {
			t.Errorf("%s: want %q, got %q", spec, want, got)
		}
	}
}
