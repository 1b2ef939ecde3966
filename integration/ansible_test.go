package integration

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// localPlay writes down what its task receives, and the arguments of every process.
const localPlay = `
- hosts: localhost
  gather_facts: false
  tasks:
    - ansible.builtin.copy:
        dest: "{{ playbook_dir }}/received"
        content: "got {{ db_password }} {{ data | to_json }}"
    - ansible.builtin.shell: ps axww > processes
    - ansible.builtin.fail:
      when: data.fail is defined
`

func TestRunWithRealAnsible(t *testing.T) {
	need(t, "ansible-playbook")
	t.Parallel()
	const data = `{"text": "1.10", "int": 3, "float": 1.5, "bool": false, "null": null, "list": [1, "2"], "map": {}}`
	dir, password := t.TempDir(), rand.Text()+" {{ x }}"
	writeFile(filepath.Join(dir, "site.yml"), localPlay)
	vargate := func(words ...string) (string, int) {
		env := append(baseEnv(), "DB="+password, "LC_ALL=C.UTF-8")
		return run(t, dir, env, append([]string{installed(t)}, words...)...)
	}
	command := []string{"--", "site.yml", "-e", `{"data": ` + data + `}`}
	report, _ := vargate(append([]string{"check", "--secret-env", "db_password"}, command...)...)
	_, digest, _ := strings.Cut(strings.TrimSpace(report), "digest: ")
	approved := append([]string{"run", "--expect", digest, "--secret-env", "db_password=DB"}, command...)

	for rule, words := range map[string][]string{
		"unsafe-option":     {"run", "--secret-env", "db_password=DB", "--", "site.yml", "-e", "data=1", "-u", "u{{ 1+1 }}"},
		"approval-mismatch": append(approved, "--diff"),
	} {
		output, status := vargate(words...)
		if _, err := os.Stat(filepath.Join(dir, "received")); status != 1 || err == nil {
			t.Fatalf("%s: exit %d\n%s", rule, status, output)
		}
		wantParts(t, output, rule)
		wantNone(t, output, "PLAY")
	}

	output, status := vargate(approved...)
	if status != 0 {
		t.Fatalf("exit %d\n%s", status, output)
	}
	wantParts(t, readFile(dir, "received"), "got "+password+" "+data)
	wantParts(t, readFile(dir, "processes"), "ansible-playbook")
	wantNone(t, output+readFile(dir, "processes"), password[:10])

	if output, status = vargate("run", "--secret-env", "db_password=DB", "--", "site.yml", "-e", `{"data": {"fail": 1}}`); status != 2 {
		t.Errorf("exit %d, want the playbook's 2", status)
	}
	wantParts(t, output, "failed=1")
}
