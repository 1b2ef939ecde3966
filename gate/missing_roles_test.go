package gate_test

import (
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/testrepo"
)

func TestTheAdviceOnAMissingRoleNamesOnlyAListOfRequirements(t *testing.T) {
	const site = "- import_role: {name: acme.web}\n-- .github/workflows/update-requirements.yml --\n{on: push, jobs: {}}\n"
	for files, want := range map[string]string{
		"": "Install it before the check.",
		"-- ansible/deploy/roles/requirements.yml --\n[acme.base]": "-r ansible/deploy/roles/requirements.yml",
	} {
		findings := mustCheck(t, command(testrepo.LayOut(t, site+files))).Findings
		if len(findings) != 1 || !strings.Contains(findings[0].Fix, want) {
			t.Errorf("got %+v, want %q", findings, want)
		}
	}
}
