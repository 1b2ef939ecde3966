package launch

import (
	"bufio"
	"context"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/vargate/vargate/gate/internal/repo"
)

func fake(script string) text { return text{"bin/ansible-playbook": "#!/bin/sh\n" + script} }

func (r request) run(t *testing.T, input string) (ws *repo.Workspace, status int, output string, err error) {
	t.Helper()
	ws, p := r.read(t.TempDir())
	var out strings.Builder
	status, err = Run(t.Context(), ws, p, strings.NewReader(input), &out, &out)
	expectClean(t, ws)
	return ws, status, out.String(), err
}

func expectClean(t *testing.T, ws *repo.Workspace) {
	t.Helper()
	for _, entry := range must(os.ReadDir(ws.Env["TMPDIR"])) {
		t.Errorf("%s was left behind", entry.Name())
	}
}

func TestRunHandsOverThroughPipes(t *testing.T) {
	r := request{
		extraVars: []string{"a=1", "@vault.yml", `{"v": ` + vaultValue + `}`},
		options:   "-l web", box: "token=" + ageValue("{{ x }}"), secretEnv: "pw=PW",
		env: text{"PW": "hunter2", "KEPT": "kept", "VARGATE_AGE_IDENTITY": identity.String()},
		files: fake(`ls -ld "$TMPDIR"/* "${2#@}" | cut -c1-10
			while [ "$1" = --extra-vars ]; do cat "${2#@}"; shift 2; done
			echo "$* $KEPT [$PW$VARGATE_AGE_IDENTITY] $(cat) $(cat pw)"; exit 4`),
	}
	_, status, output, err := r.run(t, "typed")
	want := "drwx------\nprw-------\n" + `{"a": "1"}` + "\n" + vaulted +
		`{"v": ` + vaultValue + `, "token": {"__ansible_unsafe": "{{ x }}"}, "pw": "hunter2"}` + "\n" +
		"--limit=web site.yml kept [] typed pw\n"
	if err != nil || status != 4 || output != want {
		t.Errorf("status %d, %v\n%s\nwant\n%s", status, err, output, want)
	}
}

func TestRunLeavesNothingWhenAnsibleDies(t *testing.T) {
	for script, want := range map[string]int{"exit 5": 5, "kill -KILL $$": 137, `head -c 1 "${2#@}"`: 0} {
		r := request{extraVars: []string{"a=" + strings.Repeat("x", 1<<18)}, files: fake(script)}
		if _, status, _, err := r.run(t, ""); err != nil || status != want {
			t.Errorf("%s: status %d, %v", script, status, err)
		}
	}
}

func TestRunRefusals(t *testing.T) {
	for want, r := range map[string]request{
		"token is encrypted with age":    {box: "token=" + ageValue("x")},
		"file.age is encrypted with age": vars("@file.age"),
		"pw has no value":                {secretEnv: "pw"},
		"is not on PATH":                 {env: text{"PATH": ""}},
		"cannot start Ansible":           {extraVars: []string{"a=1"}, options: "absent/ansible-playbook"},
	} {
		r.files = fake("echo started")
		if _, _, output, err := r.run(t, ""); err == nil || !strings.Contains(err.Error(), want) || output != "" {
			t.Errorf("want %q: %v, %q", want, err, output)
		}
	}
}

func TestRunPassesOnSignals(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stop := func() { must(0, syscall.Kill(os.Getpid(), syscall.SIGUSR1)) }
	for i, interrupt := range []func(){stop, cancel} {
		script := "trap 'exit 10' USR1; trap 'exit 11' TERM; echo ready; while :; do sleep 0.05; done"
		ws, p := request{extraVars: []string{"a=1"}, files: fake(script)}.read(t.TempDir())
		reader, writer, err := os.Pipe()
		must(0, err)
		go func() {
			must(bufio.NewReader(reader).ReadString('\n'))
			interrupt()
		}()
		if status, err := Run(ctx, ws, p, nil, writer, nil); err != nil || status != 10+i {
			t.Errorf("status %d, %v; want %d", status, err, 10+i)
		}
		must(0, writer.Close())
		expectClean(t, ws)
	}
}
