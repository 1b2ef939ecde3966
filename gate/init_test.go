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

const dispatchForm = `on:
  workflow_dispatch:
    inputs:
      version:
      env: {type: choice, options: [staging, production]}
      dry: {type: boolean}
      limit:
      more:
jobs:
  deploy:
    steps:
`

func TestInitPrintsTheStepForAForm(t *testing.T) {
	const workflow = "-- .github/workflows/deploy.yml --\n" + dispatchForm
	for name, test := range map[string]struct{ files, want string }{
		"GitHub": {workflow + `      - env: {LIMIT: "${{ inputs.limit }}"}
        run: |
          ansible-playbook -i envs/${{ inputs.env }} site.yml --diff -l "$LIMIT" -e "${{ inputs.more }}" \
            -e "app_version=${{ inputs.version }} dry=${{ inputs.dry }} workers=4" -e db_password=maple-Otter-41`, `
- uses: vargate/vargate@main
  with:
    command: run
    args: -i envs/${{ inputs.env }} --diff -e workers=4 -e db_password=... site.yml
    propose-input: more
    fields: |
      app_version=version
      dry=dry
    option-fields: |
      limit=limit
Fill in each ... from the old command.
`},
		"pasted into the Action": {workflow + `      - uses: vargate/vargate@v1
        with: {args: "-i ${{ inputs.more }} site.yml -e image=shop:${{ inputs.version }}"}`, `
    args: -i ... site.yml
    fields: |
      image=version
Fill in each ... from the old command.
image will get version as it is typed. Move what the pipeline does to that text into the form or the playbook.
No field can fill the place where more lands, so make it a fixed choice.
`},
		"all inputs as JSON": {workflow + `      - run: |
          echo '${{ toJSON(inputs) }}' > vars.json
          ansible-playbook -i hosts.ini site.yml -e @vars.json`, `
    args: -i hosts.ini site.yml
    fields: |
      dry=dry
      env=env
      limit=limit
      more=more
      version=version
`},
		"GitLab": {`-- .gitlab-ci.yml --
spec: {inputs: {app-tags: {}}}
---
variables: {VERSION: {description: The version}}
deploy:
  script: ansible-playbook -i hosts.ini site.yml -e "app_version=$VERSION" -t "$[[ inputs.app-tags ]]"`, `
# Set APP_TAGS to app-tags in the job's environment.
vargate run --option-field tags=APP_TAGS --field app_version=VERSION -- -i hosts.ini site.yml
`},
	} {
		result, err := gate.Init(t.Context(), gate.Options{Dir: testrepo.LayOut(t, "- ping:\n"+test.files)})
		if err != nil {
			t.Fatal(err)
		}
		if printed := strings.Join(result.NextSteps, "\n"); !strings.Contains(printed, test.want) || strings.Contains(printed, "maple") {
			t.Errorf("%s: got\n%s\nwant%s", name, printed, test.want)
		}
	}
}

func TestInitListsTheKeysOfFieldsAndOfJSON(t *testing.T) {
	for pipeline, lines := range map[string][]string{
		`      - {uses: vargate/vargate@v1, with: {args: -i hosts.ini site.yml, fields: "app_env=env\ndry"}}`: {
			"  app_env: {values: [staging, production]}", "  dry: {type: bool}",
		},
		`      - {run: "vargate run --field app_env=E -- uv run ansible-playbook -i hosts.ini site.yml", env: {E: "${{ inputs.env }}"}}`: {
			"  app_env: {values: [staging, production]}",
		},
		`      - {run: "ansible-playbook -i hosts.ini site.yml -e '${{ toJSON(env) }}'", env: {Workers: 4, app_env: "${{ inputs.env }}"}}`: {
			"allow:\n  Workers: {type: int}", "  app_env: {values: [staging, production]}",
		},
		`-- Jenkinsfile --
parameters { booleanParam(name: 'DRY') }
sh "ansible-playbook -i hosts.ini site.yml -e '${groovy.json.JsonOutput.toJson(params)}'"`: {"  DRY: {type: bool}"},
	} {
		config := mustInit(t, gate.Options{Dir: testrepo.LayOut(t, "- ping:\n-- .github/workflows/deploy.yml --\n"+dispatchForm+pipeline)})
		if wantLines(t, config, lines...); strings.Contains(config, "not-allowed: warn") || strings.Contains(config, "GITHUB") {
			t.Errorf("the keys are not just those of the pipeline:\n%s", config)
		}
	}
}
