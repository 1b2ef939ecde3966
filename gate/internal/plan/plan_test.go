package plan_test

import (
	"slices"
	"testing"

	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/testrepo"
	"github.com/vargate/vargate/gate/internal/walk"
)

func planOf(t *testing.T, archive string, args ...string) *plan.Plan {
	t.Helper()
	resolver, options := testrepo.Open(t, archive, args...)
	p, err := walk.Plan(resolver, options, plan.Focus{Everything: true, Overrides: true})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestAVisitHoldsEveryClassAndTurnOfItsTask(t *testing.T) {
	var sizes []int
	for visit := range planOf(t, "- {debug: {msg: '{{ inventory_hostname }}'}, loop: [a, b, c]}\n- ping:").Visits() {
		sizes = append(sizes, len(visit))
	}
	if !slices.Equal(sizes, []int{6, 1}) {
		t.Errorf("got %v", sizes)
	}
}

func TestEachPlayStartsBeforeItsSteps(t *testing.T) {
	var modules []string
	p := planOf(t, "- hosts: web\n  tasks: [ping: {}]\n- hosts: nobody\n  tasks: [fail: {}]\n- hosts: db\n  tasks: [debug: {}]")
	for step := range p.Described() {
		modules = append(modules, step.Plugin().Name)
	}
	if !slices.Equal(modules, []string{"setup", "ping", "setup", "debug"}) || p.Hosts().Len() != 3 {
		t.Errorf("got %v on %d hosts", modules, p.Hosts().Len())
	}
}

func TestAStepKnowsWhatItWrites(t *testing.T) {
	steps := planOf(t, `
- template: {src: a.j2, dest: /a}
- copy: {src: b, dest: /b}
- copy: {content: "{{ v }}", dest: /c}
- file: {name: /d}
-- templates/a.j2 --
a={{ v }}
-- files/b --
{{ v }}
`, "-e", "v=1").Steps
	for i, want := range []string{"a=1\n", "{{ v }}\n", "1"} {
		if got := steps[i].Content().Str(); got != want {
			t.Errorf("step %d writes %q, want %q", i, got, want)
		}
	}
	if steps[3].Content() != nil || steps[3].Arg("path").Value.Text != "/d" {
		t.Error("file writes nothing, and name is its path")
	}
	if len(steps[0].Marks().Overrides()) == 0 || len(steps[1].Marks().Overrides()) > 0 {
		t.Error("only the template holds the override")
	}
}

func TestAnOverrideCannotBringAStepIntoTheLog(t *testing.T) {
	steps := planOf(t, "- {ping: {}, no_log: '{{ quiet }}'}\n- {ping: {}, no_log: '{{ 1 == 2 }}'}", "-e", "quiet=false").Steps
	if !steps[0].IsUnlogged() || steps[1].IsUnlogged() {
		t.Errorf("got %t and %t", steps[0].IsUnlogged(), steps[1].IsUnlogged())
	}
}
