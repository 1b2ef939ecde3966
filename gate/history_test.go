package gate_test

import (
	"testing"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/internal/testrepo"
	"github.com/vargate/vargate/gate/internal/vars"
)

func TestAWriteThatComesRoundAgainLeavesAShortHistory(t *testing.T) {
	dir := testrepo.LayOut(t, `- {include_tasks: turn.yml, loop: "{{ range(200) }}"}
- {name: Sink, debug: {msg: "{{ last }}"}}
-- turn.yml --
- {set_fact: {last: "{{ v }}{{ item }}"}, when: ansible_local.flag}
`)
	made, err := gate.PlanOfCheck(t.Context(), command(dir, "-e", "v=1"))
	if err != nil {
		t.Fatal(err)
	}
	seen := map[*vars.Reading]bool{}
	var follow func(*vars.Reading)
	follow = func(reading *vars.Reading) {
		if !seen[reading] {
			seen[reading] = true
			for _, read := range reading.Reads {
				follow(read)
			}
		}
	}
	for step := range made.Described() {
		if step.Task != nil && step.Task.Name == "Sink" {
			follow(step.Arg("msg"))
		}
	}
	if len(seen) == 0 || len(seen) > 50 {
		t.Errorf("the value rests on %d readings", len(seen))
	}
}
