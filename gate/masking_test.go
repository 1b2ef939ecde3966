package gate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/testrepo"
)

func TestManyTypedChoicesAreRefusedUnlessATrustedFileHoldsThem(t *testing.T) {
	t.Parallel()
	var tasks, typed strings.Builder
	for i := range source.TypedChoices.Max + 1 {
		fmt.Fprintf(&tasks, "- command: \"app {{ 'fast' if quick%d | default(false) else 'slow' }}\"\n", i)
		fmt.Fprintf(&typed, "quick%d: true\n", i)
	}
	dir := testrepo.LayOut(t, tasks.String()+"-- quick.yml --\n"+typed.String())
	options := command(dir)
	for _, options.Box = range []string{typed.String(), "@quick.yml"} {
		if _, err := gate.Check(t.Context(), options); !source.IsLimit(err) || !strings.Contains(err.Error(), source.TypedChoices.Name) {
			t.Errorf("%.10s: got %v", options.Box, err)
		}
	}
	same := testrepo.LayOut(t, tasks.String()+"-- group_vars/all.yml --\n"+typed.String())
	repeating := command(same)
	repeating.Box = typed.String()
	if got := rulesOf(mustCheck(t, repeating)); got != "" {
		t.Errorf("the repo's own values: got %q", got)
	}
	testrepo.Write(t, dir, "-- .vargate.yml --\ntrusted_files: [quick.yml]\n")
	if got := rulesOf(mustCheck(t, options)); got != "" {
		t.Errorf("from a trusted file: got %q", got)
	}
}

func TestTheDigestLeavesOutWhatOnlyALaterComparisonReads(t *testing.T) {
	t.Parallel()
	dir := testrepo.LayOut(t, `
- block: [{fail: {}, when: quick | default(false)}, {include_tasks: slow.yml}]
  rescue: [{ping: {}}]
-- slow.yml --
- ufw: {state: enabled}
`)
	options := command(dir, "-e", "quick=yes")
	before := mustCheck(t, options)
	if got := rulesOf(before); got != "protection-override?" {
		t.Fatalf("got %q", got)
	}
	testrepo.Write(t, dir, "-- slow.yml --\n- ufw: {state: reloaded}\n")
	if after := mustCheck(t, options); after.Digest != before.Digest {
		t.Errorf("the digest went from %s to %s", before.Digest, after.Digest)
	}
}
