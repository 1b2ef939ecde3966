package integration

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
)

// form is what someone fills in for the example pipelines.
type form struct{ version, limit, tags string }

func (f form) inputs() map[string]any {
	return map[string]any{"version": f.version, "limit": f.limit, "tags": f.tags}
}

// narrowForm has a version that must stay text, and picks one task of two on one host of three.
var narrowForm = form{version: "1.10", limit: "web2", tags: "app"}

// localFleet is a repo that real Ansible can deploy. Each task leaves a file in out.
type localFleet struct{ dir, out string }

func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(program + " is not on PATH")
		}
	}
}

func newLocalFleet(t *testing.T) localFleet {
	need(t, "ansible-playbook")
	f := localFleet{t.TempDir(), t.TempDir()}
	for name, content := range map[string]string{
		"ansible.cfg":   "[defaults]\ninject_facts_as_vars = false\n",
		"inventory.ini": "[web]\nweb1\nweb2\nweb3\n[web:vars]\nansible_connection=local\nansible_python_interpreter='{{ ansible_playbook_python }}'\n",
		"site.yml": `
- hosts: web
  gather_facts: false
  vars: {app_version: "1.0", out: ` + f.out + `}
  tasks:
    - ansible.builtin.template: {src: release.j2, dest: "{{ out }}/{{ inventory_hostname }}-app"}
      tags: app
    - ansible.builtin.copy: {content: done, dest: "{{ out }}/{{ inventory_hostname }}-cache"}
      tags: cache
`,
		"templates/release.j2": "version {{ app_version }}",
	} {
		writeFile(filepath.Join(f.dir, name), content)
	}
	commitAll(t, f.dir)
	return f
}

// edit changes a template of the run, and returns the way back.
func (f localFleet) edit() (undo func()) {
	path := filepath.Join(f.dir, "templates/release.j2")
	approved := readFile(path)
	writeFile(path, "another "+approved)
	return func() { writeFile(path, approved) }
}

func (f localFleet) deployed() string {
	var files []string
	for _, entry := range must(os.ReadDir(f.out)) {
		files = append(files, entry.Name()+": "+readFile(f.out, entry.Name()))
	}
	return strings.Join(files, "\n")
}

func (f localFleet) wantUntouched(t *testing.T) {
	t.Helper()
	if got := f.deployed(); got != "" {
		t.Fatalf("a run that was not approved left:\n%s", got)
	}
}

// wantDeployed checks what Ansible did with narrowForm, and the JSON report of that run.
func (f localFleet) wantDeployed(t *testing.T, report, system string) {
	t.Helper()
	if got := f.deployed(); got != "web2-app: version 1.10" {
		t.Errorf("Ansible left:\n%s", got)
	}
	var record gate.Result
	check(json.Unmarshal([]byte(report), &record))
	if record.ExitStatus == nil || *record.ExitStatus != 0 || record.Actor != "deploy-bot" || record.Context["ci"] != system ||
		record.Context["ref"] != "refs/heads/main" || record.Commit+"\n" != succeed(t, f.dir, "git", "rev-parse", "HEAD") {
		t.Errorf("the record is:\n%s", report)
	}
	// The same form gives the same digest on a laptop.
	env := append(baseEnv(), "PATH="+filepath.Dir(installed(t)))
	page, _ := run(t, f.dir, env, filepath.Join(checkout, "examples/workflows/dry-run.sh"), narrowForm.version, narrowForm.limit, narrowForm.tags)
	wantParts(t, page, "Digest: `"+record.Digest+"`")
}
