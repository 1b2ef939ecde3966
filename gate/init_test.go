package gate_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/internal/testrepo"
)

func mustInit(t *testing.T, options gate.Options) (config string) {
	t.Helper()
	result, err := gate.Init(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(filepath.Join(options.Dir, ".vargate.yml"))
	if err != nil {
		t.Fatal(err)
	}
	if printed := strings.Join(result.NextSteps, " "); strings.ContainsAny(printed, "\x1b\r") || strings.Contains(printed, "##[") {
		t.Errorf("unsafe to print: %q", printed)
	}
	return string(content)
}

func wantLines(t *testing.T, config string, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if !strings.Contains(config, "\n"+line) {
			t.Errorf("no line %q in:\n%s", line, config)
		}
	}
}

// A config made from a command neither adds a finding to it nor clears one, and holds none of its secrets.
func TestInitChangesNoFindingOfItsCommand(t *testing.T) {
	paths, _ := filepath.Glob("../testdata/cases/*/*.txtar")
	paths = slices.DeleteFunc(paths, func(path string) bool { return strings.Contains(path, "/config/") })
	tried := 0
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		header := "\n" + string(archive.Comment)
		hasConfig := slices.ContainsFunc(archive.Files, func(file txtar.File) bool { return file.Name == ".vargate.yml" })
		if hasConfig || strings.Contains(header, "\ncommand:") || strings.Contains(header, "\nflags:") || !strings.Contains(header, "\nverdict:") {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			options := unpackCase(t, archive)
			before, err := gate.Check(t.Context(), options)
			if err != nil {
				return
			}
			tried++
			config := mustInit(t, options)
			if after := strings.TrimSpace(strings.Replace(rulesOf(mustCheck(t, options)), "not-allowed?", "", 1)); !slices.Equal(strings.Fields(after), strings.Fields(rulesOf(before))) {
				t.Errorf("%q became %q under:\n%s", rulesOf(before), after, config)
			}
			var secrets []string
			_, listed, _ := strings.Cut(header, "\nhidden: ")
			_ = json.NewDecoder(strings.NewReader(listed)).Decode(&secrets) // Most cases have none.
			if slices.ContainsFunc(secrets, func(text string) bool { return strings.Contains(config, text) }) {
				t.Errorf("a secret is in:\n%s", config)
			}
		})
	}
	if t.Logf("tried %d commands", tried); tried == 0 {
		t.Error("no case was tried")
	}
}

const initRepo = `
- debug: {msg: "{{ app_env }} {{ app_version }} {{ workers }} {{ dry }} {{ note }} {{ db_password }} {{ build }}"}
  ignore_errors: true
-- hotfix.yml --
- hosts: web
  tasks: [debug: {msg: "{{ ticket }} {{ app_env }}"}]
-- group_vars/web.yml --
ansible_ssh_common_args: "-J {{ jump }}"
ansible_python_interpreter: "/usr/bin/python{{ python_version }}"
jump: east
python_version: "3.12"
-- .github/workflows/deploy.yml --
on:
  workflow_dispatch:
    inputs:
      env: {type: choice, options: [staging, production]}
      jump: {type: choice, options: [east, west]}
      dry: {type: boolean}
      note: {type: string}
jobs:
  deploy:
    steps:
      - run: |
          ansible-playbook -i hosts.ini site.yml -e app_env=${{ inputs.env }} -e 'app_version=2.4.1 workers=4 build=1234567' \
            -e dry=${{ inputs.dry }} -e "note=${{ inputs.note }}" -e jump=${{ inputs.jump }} -e python_version=3.12 \
            -e db_password=maple-Otter-41 -e ansible_user=deploy
-- hotfix.sh --
ansible-playbook -i hosts.ini hotfix.yml -e app_env=hotfix -e "ticket=$1"
`

func TestInitFromPipelines(t *testing.T) {
	dir := testrepo.LayOut(t, initRepo)
	config := mustInit(t, gate.Options{Dir: dir})
	wantLines(t, config,
		"allow:\n  app_env: {values: [staging, production, hotfix]} # .github/workflows/deploy.yml:12 and 1 more",
		"  hotfix.yml:\n    allow:\n      ticket: {type: string} # hotfix.sh:1",
		"      workers: {type: int}", "      build: {type: string}", "      dry: {type: bool}", "      db_password: {}",
		"      # ansible_user: {values: [deploy]}\n      ansible_user: {type: string}",
		"      # jump: {values: [east, west]}\n      jump: {type: string}",
		`      # python_version: {values: ["3.12"]}`)
	if strings.Contains(config, "maple") {
		t.Error("the password was written")
	}
	for extra, want := range map[string]string{
		"app_env=production app_version=2.5.0-rc1 workers=12 dry=false note=hi build=9fceb02": "",
		"app_version=latest":  "",
		"app_version=../x":    "invalid-value",
		"app_env=qa":          "invalid-value",
		"workers=many":        "invalid-value",
		"ticket=1":            "not-allowed",
		"jump=west":           "indirect-connection",
		"python_version=3.9":  "indirect-connection",
		"ansible_user=deploy": "connection-override",
	} {
		if got := rulesOf(mustCheck(t, command(dir, "-e", extra))); got != want {
			t.Errorf("%s: got %q, want %q", extra, got, want)
		}
	}
	writeRepoFile(t, dir, ".vargate.yml", strings.Replace(config, "# jump: {values: [east, west]}\n      jump: {type: string}", "jump: {values: [east, west]}", 1))
	if got := rulesOf(mustCheck(t, command(dir, "-e", "jump=west"))); got != "" {
		t.Errorf("with the commented line in use: %s", got)
	}
}

func TestInitLeavesRoomForWhatItCannotSee(t *testing.T) {
	dir := testrepo.LayOut(t, `
- debug: {msg: "{{ app_env }} {{ other }} {{ dry }} {{ zone | default(1) }}"}
-- .github/workflows/deploy.yml --
on:
  push:
  workflow_dispatch:
    inputs:
      env: {type: choice, options: [staging]}
      dry: {type: boolean}
      box:
jobs:
  deploy:
    steps:
      - run: ansible-playbook -i hosts.ini site.yml -e "app_env=${{ inputs.env || 'test' }} dry=${{ inputs.dry }}" -e "${{ inputs.box }}"
      - run: ansible-playbook -i "$INVENTORY" site.yml -e zone=${{ inputs.env }}
`)
	wantLines(t, mustInit(t, gate.Options{Dir: dir}), "  app_env: {values: [staging, test]}", `  # zone: {values: [staging, ""]}`, "  zone: {type: string}")
	if got := rulesOf(mustCheck(t, command(dir, "-e", "app_env=test dry= other=1"))); got != "not-allowed?" {
		t.Errorf("got %q", got)
	}
}

func TestInitKeepsTextAsText(t *testing.T) {
	dir := testrepo.LayOut(t, "- debug: {msg: hi}")
	const trick = "\nmode: warn\u2028mode: warn\u0085mode: warn\x1b[2J##[error]"
	extra, _ := json.Marshal(map[string]string{"a" + trick: "1", "<<": "2", "null": "3", "ansible_user": "}]" + trick, "x_password" + trick: "maple-Otter-41"})
	writeRepoFile(t, dir, "deploy"+trick+".sh", "ansible-playbook -i hosts.ini site.yml -e '"+string(extra)+"'")
	config := mustInit(t, gate.Options{Dir: dir})
	result := mustCheck(t, command(dir, "-e", string(extra)))
	if result.Mode != "enforce" || strings.Contains(rulesOf(result), "not-allowed") || !strings.Contains(config, `"<<": {type: int}`) {
		t.Errorf("mode %s and %s under:\n%s", result.Mode, rulesOf(result), config)
	}
}
