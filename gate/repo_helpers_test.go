package gate_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/vargate/vargate/gate"
)

const testInventory = `[web]
web1.example.com
web2.example.com

[db]
db1.example.com

[control]
runner ansible_connection=local
`

// layOut writes a repo from txtar text. What comes before the first file is site.yml, or if it
// names no hosts, the tasks of a play for the web group.
func layOut(t testing.TB, archive string) string {
	t.Helper()
	parsed := txtar.Parse([]byte(strings.TrimPrefix(archive, "\n")))
	site := string(parsed.Comment)
	if !strings.HasPrefix(site, "- hosts:") && !strings.HasPrefix(site, "- import_playbook:") {
		site = "- hosts: web\n  tasks:\n    " + strings.ReplaceAll(site, "\n", "\n    ")
	}
	dir := filepath.Join(t.TempDir(), "repo")
	files := append([]txtar.File{{Name: "hosts.ini", Data: []byte(testInventory)}, {Name: "site.yml", Data: []byte(site)}}, parsed.Files...)
	writeFiles(t, dir, files)
	return dir
}

func writeArchive(t testing.TB, dir, archive string) {
	t.Helper()
	writeFiles(t, dir, txtar.Parse([]byte(archive)).Files)
}

func writeFiles(t testing.TB, dir string, files []txtar.File) {
	t.Helper()
	for _, file := range files {
		path := filepath.Join(dir, file.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, file.Data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func command(dir string, args ...string) gate.Options {
	return gate.Options{Dir: dir, Env: map[string]string{"HOME": dir + "/../home"}, Args: append([]string{"-i", "hosts.ini", "site.yml"}, args...)}
}

func mustCheck(t testing.TB, options gate.Options) *gate.Result {
	t.Helper()
	result, err := gate.Check(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// rulesOf lists the rules that fired, each warning with a "?" after it.
func rulesOf(result *gate.Result) string {
	var rules []string
	for _, finding := range result.Findings {
		if finding.Severity == gate.Warn {
			finding.Rule += "?"
		}
		rules = append(rules, finding.Rule)
	}
	slices.Sort(rules)
	return strings.Join(slices.Compact(rules), " ")
}
