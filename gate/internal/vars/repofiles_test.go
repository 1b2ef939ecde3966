package vars_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/testrepo"
	"github.com/vargate/vargate/gate/internal/walk"
)

const someFiles = `
-- .gitignore --
build/
*.local
-- here.ini --
[db]
port = 1
password = hunter2-hunter2
-- here.local --
[db]
port = 2
-- ../beside.ini --
[db]
port = 3
`

// afterTask evaluates an expression after one task, in a git work tree whose "out" is a link to the folder above it.
func afterTask(t *testing.T, task, expression string, args ...string) (*value.Value, *repo.Workspace) {
	t.Helper()
	resolver, options := testrepo.Open(t, "- "+task+"\n- debug: {msg: \"{{ "+expression+" }}\"}"+someFiles, args...)
	ws := resolver.Workspace()
	if out, err := exec.CommandContext(t.Context(), "git", "init", "-q", ws.Root).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if err := os.Symlink("..", filepath.Join(ws.Root, "out")); err != nil {
		t.Fatal(err)
	}
	ws.InGit = true
	p, err := walk.Plan(resolver, options, plan.Focus{Everything: true})
	if err != nil {
		t.Fatal(err)
	}
	steps := slices.Collect(p.Described())
	return steps[len(steps)-1].Arg("msg").Value, ws
}

func TestFilesAreKnownOnlyWhereTheRepoSettlesThem(t *testing.T) {
	const remote, local, unknown = "command: make", "{command: make, delegate_to: localhost}", ""
	for _, c := range []struct{ task, expression, want string }{
		{remote, "(playbook_dir ~ '/here.ini') is file", "true"},
		{remote, "(playbook_dir ~ '/new') is exists", "false"},
		{remote, "query('fileglob', 'docs/*.md')", "[]"},
		{remote, "lookup('ini', 'port section=db file=here.ini')", `"1"`},
		{local, "(playbook_dir ~ '/here.ini') is file", "true"},
		{local, "(playbook_dir ~ '/new') is exists", unknown},
		{local, "query('fileglob', 'docs/*.md')", unknown},
		{"{command: make, connection: local}", "(playbook_dir ~ '/new') is exists", unknown},
		{"fetch: {src: a, dest: new}", "(playbook_dir ~ '/new') is exists", unknown},
		{remote, "(playbook_dir ~ '/here.local') is exists", unknown},
		{remote, "(playbook_dir ~ '/other.local') is exists", unknown},
		{remote, "(playbook_dir ~ '/build') is directory", unknown},
		{remote, "query('fileglob', 'build/*.tar')", unknown},
		{remote, "lookup('ini', 'port section=db file=here.local')", unknown},
		{remote, "'here.ini' is exists", unknown},
		{remote, "(playbook_dir ~ '/.git/HEAD') is exists", unknown},
		{remote, "(playbook_dir ~ '/../beside.ini') is exists", unknown},
		{remote, "(playbook_dir ~ '/out/beside.ini') is exists", unknown},
		{remote, "(playbook_dir ~ '/../nope/../repo/here.ini') is exists", unknown},
		{remote, "(playbook_dir ~ '/nope/../here.ini') is exists", unknown},
		{remote, "(playbook_dir ~ '/out') | realpath", unknown},
		{remote, "query('fileglob', 'out/*.txt')", unknown},
		{remote, "lookup('ini', 'port section=db file=out/beside.ini')", unknown},
	} {
		got, _ := afterTask(t, c.task, c.expression)
		if c.want == unknown && got.Kind != value.Unknown || c.want != unknown && got.String() != c.want {
			t.Errorf("after %s, %s gives %s", c.task, c.expression, got)
		}
	}
}

func TestWhatAFileGivesKeepsItsOriginsAndIsCovered(t *testing.T) {
	for entry, expression := range map[string]string{
		"here.ini":              "lookup('ini', v, section='db', file='here.ini')",
		"here.ini (looked for)": "(playbook_dir ~ '/here.ini' ~ v[:0]) is file",
	} {
		got, ws := afterTask(t, "ping:", expression, "-e", "v=port")
		if _, covered := ws.Ledger()[entry]; !got.Known() || !covered || !slices.Contains(got.AllMarks().Names(), "v") {
			t.Errorf("%s gives %s with %v; covered: %v", expression, got, got.AllMarks().Names(), covered)
		}
	}
	if got, _ := afterTask(t, "ping:", "lookup('ini', 'password section=db file=here.ini')"); !got.Marks.Secret() {
		t.Error("a password from a file is not hidden")
	}
	if got, _ := afterTask(t, "ping:", "query('varnames', '^fw_')", "-e", "fw_a=1"); !got.Known() || !slices.Contains(got.AllMarks().Names(), "fw_a") {
		t.Errorf("varnames gives %s with %v", got, got.AllMarks().Names())
	}
}
