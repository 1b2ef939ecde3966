package pipeline

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

func layOut(t testing.TB, files map[string]string) *repo.Workspace {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	ws, err := repo.Open(dir, map[string]string{"HOME": dir, "FROM_ENV": "leaked"})
	if err != nil {
		t.Fatal(err)
	}
	return ws
}

func scanAll(ws *repo.Workspace) ([]Invocation, error) {
	files, err := ws.OwnFiles()
	if err != nil {
		return nil, err
	}
	return Scan(ws, files)
}

// summary has a line for each command, with ? for each placeholder, and one for each field that reaches it.
func summary(t *testing.T, ws *repo.Workspace) string {
	t.Helper()
	found, err := scanAll(ws)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	for _, command := range found {
		fmt.Fprintf(&out, "%s %s", command.Pos, strings.Join(command.Args, " | "))
		for _, note := range []struct {
			applies bool
			text    string
		}{{command.Dir != ws.Root, "in " + ws.File(command.Dir).Name}, {command.Gated, "gated"}, {command.Open, "open"}} {
			if note.applies {
				fmt.Fprintf(&out, " (%s)", note.text)
			}
		}
		for _, text := range command.FreeText {
			fmt.Fprintf(&out, "\n  %s %s", text.Name, text.Pos)
			for _, step := range text.Via {
				fmt.Fprintf(&out, " > %d", step.Line)
			}
		}
		out.WriteString("\n")
	}
	return strings.NewReplacer(Placeholder, "?", ws.Root, "ROOT").Replace(out.String())
}

func archives(t testing.TB) map[string]*txtar.Archive {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.txtar")
	all := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all[filepath.Base(path)] = archive
	}
	return all
}

// Each archive is a repo, and its comment is the summary. It holds too as a Windows editor saves it.
func TestScan(t *testing.T) {
	for name, archive := range archives(t) {
		t.Run(name, func(t *testing.T) {
			plain, windows := map[string]string{}, map[string]string{}
			for _, file := range archive.Files {
				plain[file.Name], windows[file.Name] = string(file.Data), "\uFEFF"+strings.ReplaceAll(string(file.Data), "\n", "\r\n")
			}
			for _, files := range []map[string]string{plain, windows} {
				if got := summary(t, layOut(t, files)); got != string(archive.Comment) {
					t.Fatalf("got:\n%swant:\n%s", got, archive.Comment)
				}
			}
		})
	}
}

func TestExamplesShowNoFreeText(t *testing.T) {
	paths, _ := filepath.Glob("../../../../examples/workflows/*")
	if len(paths) == 0 {
		t.Fatal("no examples")
	}
	for _, path := range append(paths, "../../../../examples/gitlab-ci.yml") {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.Replace(strings.TrimPrefix(path, "../../../../examples/"), "workflows/", ".github/workflows/", 1)
		found, err := scanAll(layOut(t, map[string]string{name: string(content)}))
		if err != nil || !slices.ContainsFunc(found, func(command Invocation) bool { return command.Gated }) {
			t.Errorf("%s: no gated command: %v", path, err)
		}
		for _, command := range found {
			if len(command.FreeText) > 0 {
				t.Errorf("%s: free text %+v", command.Pos, command.FreeText)
			}
		}
	}
}

func TestConstants(t *testing.T) {
	outside := layOut(t, map[string]string{"vars.yml": "outside: 1"}).Root + "/vars.yml"
	ws := layOut(t, map[string]string{"vars.yml": "from_file: [1]", "deploy.sh": `
ansible-playbook site.yml -e "a=1 b=$FROM_ENV $KEY=2" --extra-vars='{"c": true}' -e@vars.yml -f "$FORKS" \
  -e @` + outside + ` -e @link.yml -e '@$HOME/vars.yml' -e "d=${D:-x}" -e 'stray words'`})
	if err := os.Symlink(outside, ws.Abs("link.yml")); err != nil {
		t.Fatal(err)
	}
	found, err := scanAll(ws)
	if err != nil || len(found) != 1 {
		t.Fatal(found, err)
	}
	var got []string
	for _, constant := range found[0].Constants {
		got = append(got, constant.Name+"="+string(constant.Value.JSON(false)))
	}
	if want := []string{`a="1"`, "c=true", "from_file=[1]"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFiles(t *testing.T) {
	ws := layOut(t, map[string]string{
		"site.yml": "", ".github/workflows/a.yml": "", ".git/config": "", "node_modules/x/a.sh": "", "env/pyvenv.cfg": "", "env/bin/activate": "",
		"collections/ansible_collections/a/b/MANIFEST.json": "", "collections/ansible_collections/a/own/galaxy.yml": "",
		"roles/installed/meta/.galaxy_install_info": "",
	})
	outside := layOut(t, map[string]string{"a.sh": ""}).Root
	for name, target := range map[string]string{"in.yml": "site.yml", "out.sh": outside + "/a.sh", "out": outside, "loop": ".", "dangling": "nowhere"} {
		if err := os.Symlink(target, ws.Abs(name)); err != nil {
			t.Fatal(err)
		}
	}
	files, err := ws.OwnFiles()
	got := strings.ReplaceAll(strings.Join(files, " "), ws.Root+"/", "")
	if want := ".github/workflows/a.yml collections/ansible_collections/a/own/galaxy.yml in.yml site.yml"; got != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestHostileFilesEnd(t *testing.T) {
	const command = "\nansible-playbook site.yml $X\n"
	laughs := "a0: &a0 [ansible-playbook site.yml]\n"
	for i := 1; i < 9; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 20))
	}
	for name, content := range map[string]string{
		"doubling.sh":     "X=ab\n" + strings.Repeat("X=$X$X\n", 200) + command,
		"recursion.sh":    "f() { f; f; f; f; f; f; f; f; f; f; }\nf" + command,
		"nesting.sh":      strings.Repeat("( ", 100_000) + command,
		"self.sh":         ". ./self.sh; . ./self.sh" + command,
		"Makefile":        "X = $(X)$(X)$(X)$(X)$(X)$(X)$(X)\nall:\n\tansible-playbook site.yml $(X)\n\tmake all\n",
		"Jenkinsfile":     strings.Repeat("sh(", 100_000) + command,
		"a.groovy":        strings.Repeat("sh(", 90) + "'ansible-playbook a.yml'" + strings.Repeat(")", 90),
		".gitlab-ci.yml":  laughs + "job: {script: *a8}\n",
		"b.gitlab-ci.yml": "job: &job {<<: [*job, *job], extends: [job, job], script: ansible-playbook site.yml}\n",
	} {
		t.Run(name, func(t *testing.T) {
			found, err := scanAll(layOut(t, map[string]string{name: content}))
			if _, isLimit := errors.AsType[*source.LimitError](err); !isLimit && len(found) == 0 {
				t.Errorf("neither the command nor a limit: %v", err)
			}
		})
	}
}

func TestALongChainOfCallsIsFollowedOrRefused(t *testing.T) {
	scan := func(calls int) ([]Invocation, error) {
		script := "f0() { ansible-playbook site.yml -e \"$1\"; }\n"
		for i := range calls {
			script += fmt.Sprintf("f%d() { f%d \"$1\"; }\n", i+1, i)
		}
		workflow := "on: {workflow_dispatch: {inputs: {box: {}}}}\njobs: {a: {steps: [{env: {BOX: '${{ inputs.box }}'}, run: './deploy.sh \"$BOX\"'}]}}\n"
		return scanAll(layOut(t, map[string]string{"deploy.sh": script + fmt.Sprintf("f%d \"$1\"\n", calls), ".github/workflows/a.yml": workflow}))
	}
	found, err := scan(30)
	if err != nil || !slices.ContainsFunc(found, func(command Invocation) bool { return len(command.FreeText) > 0 }) {
		t.Errorf("the field is lost on the way: %+v, %v", found, err)
	}
	if _, err := scan(source.PipelineDepth.Max); !source.IsLimit(err) {
		t.Errorf("want a limit, got %v", err)
	}
}

func FuzzScan(f *testing.F) {
	for _, archive := range archives(f) {
		for _, file := range archive.Files {
			f.Add(string(file.Data))
		}
	}
	ws := layOut(f, nil)
	f.Fuzz(func(t *testing.T, content string) {
		s := newScanner(ws)
		for _, read := range []func(*text){s.readWorkflow, s.readAction, s.readGitLab, s.readJenkinsfile, s.readMakefile, s.readJustfile, s.readScript} {
			s.steps = 0
			read(&text{ws.File("a.sh"), withoutMarks(strings.ToValidUTF8(content, "?"))})
		}
		for _, command := range s.invocations() {
			if command.Pos.Line < 1 || !repo.Within(ws.Root, command.Dir) {
				t.Errorf("a command at %s in %s", command.Pos, command.Dir)
			}
		}
	})
}

func BenchmarkLargeFleet(b *testing.B) {
	files := map[string]string{}
	for i := range 100_000 {
		files[fmt.Sprintf("host_vars/web%d.yml", i)] = ""
	}
	ws := layOut(b, files)
	for b.Loop() {
		if _, err := scanAll(ws); err != nil {
			b.Fatal(err)
		}
	}
}
