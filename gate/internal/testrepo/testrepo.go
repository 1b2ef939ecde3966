// Package testrepo lays out small repos for the tests of the stages that read them.
package testrepo

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/vargate/vargate/gate/internal/ansible/document"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/settings"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/vars"
)

const hosts = `[web]
web1.example.com
web2.example.com

[db]
db1.example.com

[control]
runner ansible_connection=local
`

// LayOut writes a repo from txtar text, with a hosts.ini. What comes before the first file is site.yml, or if it
// names no hosts, the tasks of a play for the web group.
func LayOut(t testing.TB, archive string) string {
	t.Helper()
	parsed := txtar.Parse([]byte(strings.TrimPrefix(archive, "\n")))
	site := string(parsed.Comment)
	if !strings.HasPrefix(site, "- hosts:") && !strings.HasPrefix(site, "- import_playbook:") {
		site = "- hosts: web\n  tasks:\n    " + strings.ReplaceAll(site, "\n", "\n    ")
	}
	dir := filepath.Join(t.TempDir(), "repo")
	write(t, dir, append([]txtar.File{{Name: "hosts.ini", Data: []byte(hosts)}, {Name: "site.yml", Data: []byte(site)}}, parsed.Files...))
	return dir
}

// Write adds the files of txtar text to a folder.
func Write(t testing.TB, dir, archive string) {
	t.Helper()
	write(t, dir, txtar.Parse([]byte(archive)).Files)
}

func write(t testing.TB, dir string, files []txtar.File) {
	t.Helper()
	for _, file := range files {
		path := filepath.Join(dir, file.Name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, file.Data, 0o600))
	}
}

// Open lays a repo out, and reads "ansible-playbook -i hosts.ini site.yml ARGS" in it.
func Open(t testing.TB, archive string, args ...string) (*vars.Resolver, vars.Options) {
	t.Helper()
	dir := LayOut(t, archive)
	command, err := proposal.ParseCommand(append([]string{"-i", "hosts.ini", "site.yml"}, args...))
	check(t, err)
	docs := &document.Loader{}
	docs.Workspace, err = repo.Open(dir, map[string]string{"HOME": dir + "/../home"})
	check(t, err)
	docs.Settings, err = settings.Load(docs.Workspace)
	check(t, err)
	proposed, err := proposal.Read(docs, proposal.Request{Command: command, WithoutKeys: true})
	check(t, err)
	listed, err := inventory.Load(docs, inventory.Options{Sources: command.Values("--inventory")})
	check(t, err)
	return vars.NewResolver(playbook.New(docs), listed, command, nil), vars.Options{ExtraVars: proposed.Vars}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
