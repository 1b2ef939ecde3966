package gate_test

import (
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/internal/testrepo"
)

const settingsFileRepo = `- debug: {msg: "{{ a }} {{ b }} {{ c }}"}
-- settings.yml --
a: "{{ lookup('env', 'A') }}"
b: "{{ lookup('env', 'B') }}"
c: "{{ lookup('env', 'C') }}"
`

func TestAFileGetsOneFindingOfARule(t *testing.T) {
	result := mustCheck(t, command(testrepo.LayOut(t, settingsFileRepo), "-e", "@settings.yml"))
	if len(result.Findings) != 1 || !strings.HasSuffix(result.Findings[0].Message, "b, c") || result.Findings[0].Config != "trusted_files:\n  - settings.yml\n" {
		t.Errorf("got %+v", result.Findings)
	}
	for _, override := range result.Overrides {
		if override.Passes != "" {
			t.Errorf("%s is denied, and is said to pass: %s", override.Name, override.Passes)
		}
	}
}

func TestAnExceptionCoversOnlyItsKeyOfAFile(t *testing.T) {
	config := "-- .vargate.yml --\nexceptions:\n  - {rule: template-in-value, variable: a, reason: Reviewed}\n"
	result := mustCheck(t, command(testrepo.LayOut(t, settingsFileRepo+config), "-e", "@settings.yml"))
	if len(result.Findings) != 2 || result.Verdict != gate.Deny || result.Findings[0].Variable != "b" || result.Findings[1].Exception == "" {
		t.Errorf("got %+v", result.Findings)
	}
}
