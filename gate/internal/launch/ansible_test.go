package launch

import (
	"crypto/rand"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func needAnsible(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("ansible-playbook"); err != nil {
		t.Skip("ansible-playbook is not on PATH")
	}
	t.Parallel()
}

// report has Ansible write down what a task receives, and every process's arguments and environment.
const report = `
- hosts: localhost
  gather_facts: false
  tasks:
    - copy:
        dest: "{{ playbook_dir }}/received"
        content: |
          {{ data | string }}
          {{ db_password }} {{ token }} {{ from_env }} {{ inline }} {{ template }}
      when: "{{ flag }}"
    - shell: ps axeww > processes; find "$TMPDIR" -name 'vargate-*' > left
`

func TestAnsibleReceivesWhatWasJudged(t *testing.T) {
	needAnsible(t)
	for name, data := range map[string]string{
		"JSON": `{"data": {"s": ["", "12", "1.10", "no", "[1, 2]", "é😀\u0000\u007f\u0085\u2028\"\\\n", {"__ansible_unsafe": "{{ 1+1 }}"}],
			"n": [0, -7, 1.0, 1e30, 1e-7, 123456789012345678901234567890, NaN, -Infinity], "o": [true, null, {}, []], "{{ k }}": 1}}`,
		"YAML": `{data: {80: http, 1.5: x, true: y, ~: z, "<<": 1, d: [2024-01-02, 2024-01-02 03:04:05.6 +02:00, 2024-01-02 03:04:05],
			s: ["", "0755", "1:30", "no", "~", "=", "2024-01-02", ".inf", "1\n", "é😀\x7f\n", !unsafe "{{ 1+1 }}"], n: [1.0e+30, .nan, -.inf]}}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sealed, given := rand.Text()+"{{ x }}", rand.Text()
			r := request{
				extraVars: []string{"db_password=early flag=true", "@vault.yml", "@data.yml", `{"inline": ` + vaultValue + `}`, "template={{flag}}!"},
				options:   "--vault-id bin/password", box: "token=" + ageValue(sealed), secretEnv: "from_env=PW",
				env:   text{"PW": given, "VARGATE_AGE_IDENTITY": identity.String()},
				files: text{"site.yml": report, "data.yml": data, "bin/password": "#!/bin/sh\necho pw"},
			}
			ws, status, output, err := r.run(t, "")
			if err != nil || status != 0 {
				t.Fatalf("status %d, %v\n%s", status, err, output)
			}
			read := func(name string) string { return string(must(os.ReadFile(ws.Abs(name)))) }
			received, processes := read("received"), read("processes")
			if !strings.Contains(processes, "extra-vars-1") || read("left") != "" {
				t.Errorf("ps did not show Ansible, or a pipe outlived its reading: %q", read("left"))
			}
			for _, hidden := range []string{sealed, given, identity.String()} {
				if strings.Contains(processes, hidden) {
					t.Error("a secret is in a process's arguments or environment")
				}
			}

			direct := exec.Command("ansible-playbook", "site.yml", "-e", "@data.yml",
				"-e", "flag=true db_password=a token=a from_env=a inline=a template=a")
			direct.Dir, direct.Env = ws.Dir, environment(ws, nil)
			must(direct.Output())
			unchanged, _, _ := strings.Cut(read("received"), "\n")
			if want := unchanged + "\nhunter2-x9 " + sealed + " " + given + " db_password: hunter2-x9\n true!\n"; received != want {
				t.Errorf("got\n%s\nwant\n%s", received, want)
			}
		})
	}
}

// pasting uses each text in the ways that a mark could change, and writes down what came of it.
const pasting = `
- hosts: localhost
  gather_facts: false
  tasks:
    - debug: {msg: "{{ texts[item] }}"}
      when: "'{{ texts[item] }}' != 'other'"
      loop: "{{ range(texts | length) | list }}"
      register: pasted
    - debug:
      when: "{{ flag }}"
      register: evaluated
    - copy:
        dest: "{{ playbook_dir }}/received"
        content: "got {{ pasted.results | map(attribute='msg') | list | to_json }} {{ evaluated is skipped }} {{ marked }}"
`

func TestTheHandoverChangesNoConditionInAnyAnsible(t *testing.T) {
	needAnsible(t)
	const vars = `{"texts": ["prod", "", "two words", "a/b:c@d,e=f", "web*!db", "1.10", "[1, 2]", "é", "a\nb"], "flag": "true",
		"marked": {"__ansible_unsafe": "{{ 1 + 1 }}"}}`
	for name, program := range map[string]string{"current": "ansible-playbook", "2.16": os.Getenv("VARGATE_ANSIBLE_2_16") + "/ansible-playbook"} {
		t.Run(name, func(t *testing.T) {
			if _, err := exec.LookPath(program); err != nil {
				t.Skip("VARGATE_ANSIBLE_2_16 does not name the bin folder of ansible-core 2.16")
			}
			t.Parallel()
			ws, status, output, err := request{extraVars: []string{vars}, options: program, files: text{"site.yml": pasting}}.run(t, "")
			if err != nil || status != 0 {
				t.Fatalf("status %d, %v\n%s", status, err, output)
			}
			got := string(must(os.ReadFile(ws.Abs("received"))))
			direct := exec.Command(program, "site.yml", "-e", vars)
			direct.Dir, direct.Env = ws.Dir, environment(ws, nil)
			must(direct.Output())
			if want := string(must(os.ReadFile(ws.Abs("received")))); got != want || !strings.HasSuffix(got, "False {{ 1 + 1 }}") {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}

// Ansible reopens the file that a failing value came from, to quote it.
func TestAnsibleErrorNeitherHangsNorQuotesThePipe(t *testing.T) {
	needAnsible(t)
	r := request{
		extraVars: []string{"data={{nowhere}} flag=true"}, secretEnv: "token=PW",
		env: text{"PW": "hunter2"}, files: text{"site.yml": report},
	}
	if _, status, output, err := r.run(t, ""); err != nil || status != 2 || !strings.Contains(output, "nowhere") || strings.Contains(output, "hunter2") {
		t.Errorf("status %d, %v\n%s", status, err, output)
	}
}
