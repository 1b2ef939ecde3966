package gate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/testrepo"
)

func TestManyTypedChoicesAreRefusedUnlessAFileHoldsThem(t *testing.T) {
	t.Parallel()
	var tasks, typed strings.Builder
	for i := range source.TypedChoices.Max + 1 {
		fmt.Fprintf(&tasks, "- command: \"app {{ 'fast' if quick%d | default(false) else 'slow' }}\"\n", i)
		fmt.Fprintf(&typed, "quick%d: true\n", i)
	}
	options := command(testrepo.LayOut(t, tasks.String()+"-- quick.yml --\n"+typed.String()))
	options.Box = typed.String()
	if _, err := gate.Check(t.Context(), options); !source.IsLimit(err) || !strings.Contains(err.Error(), source.TypedChoices.Name) {
		t.Errorf("typed: got %v", err)
	}
	options.Box = "@quick.yml"
	if got := rulesOf(mustCheck(t, options)); got != "" {
		t.Errorf("from a file: got %q", got)
	}
}
