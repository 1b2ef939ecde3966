package approval

import (
	"crypto/sha256"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/document"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/settings"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/repo"
)

// vaulted is "db_password: hunter2-x9", as ansible-core 2.20 encrypted it with the password "pw".
const vaulted = `$ANSIBLE_VAULT;1.2;AES256;prod
65656630353038656235366634373562356464653634653465373436366139663566633162323035
3137663239376465613232653664373863356230366532300a316661376463353663663763666435
63383566353236386635346535316532643237643266666339666231373238626534336437313562
3464346531393962630a643064626465636561383263393766613036336230616466393064613834
32393131396435353366373763663839363866373530323162656433393539396262
`

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

type text = map[string]string

// run is a command in a fresh checkout. ROOT in its arguments is the checkout's path.
type run struct {
	args, box, secretEnv, policy string
	// files are added to the repo, and all but the override and password files are read.
	files, env text
}

func (r run) digest(t *testing.T) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "checkout")
	files := text{
		"site.yml": "[]", "hosts": "web", "../pw": "pw", "vault.vars": vaulted, "crlf.vars": vaulted + "\r\n",
		"value.vars": "token: !vault |\n  " + strings.ReplaceAll(vaulted, "\n", "\n  "), "plain.vars": "a: '1'",
	}
	maps.Copy(files, r.files)
	for name, content := range files {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		must(0, os.WriteFile(filepath.Join(root, name), []byte(content), 0o600))
	}
	must(0, os.Symlink(root, root+"-link"))
	ws := must(repo.Open(root, r.env))
	for name := range files {
		if !strings.HasSuffix(name, ".vars") && name != "../pw" {
			must(0, ws.Note(name))
		}
	}
	command := must(proposal.ParseCommand(strings.Fields(strings.ReplaceAll(r.args, "ROOT", root) + " site.yml")))
	docs := &document.Loader{Workspace: ws, Settings: must(settings.Load(ws))}
	docs.Keys = must(secret.NewKeyring(ws, secret.KeySources{VaultIDs: command.Values("--vault-id")}))
	p := must(proposal.Read(docs, proposal.Request{Command: command, Box: r.box, SecretEnv: strings.Fields(r.secretEnv)}))
	policy := map[string]repo.Sum{".vargate.yml": sha256.Sum256([]byte(r.policy))}
	return Digest(Parts{Proposal: p, Workspace: ws, Settings: docs.Settings, Ledger: ws.Ledger(), Policy: policy}).Digest
}

func TestWhatIsCovered(t *testing.T) {
	merge := text{"ANSIBLE_HASH_BEHAVIOUR": "merge"}
	for name, c := range map[string]struct {
		a, b    run
		changed string
	}{
		"spelling and order": {run{args: "-i hosts -l x -l web -t a,b -bb"}, run{args: "--become --tags=b -t a --lim web --inventory ./hosts"}, ""},
		"checkout's path":    {run{args: "-i hosts"}, run{args: "-i ROOT/hosts"}, ""},
		"linked checkout":    {run{args: "-i hosts"}, run{args: "-i ROOT-link/hosts"}, ""},
		"credentials":        {run{args: "-kK"}, run{args: "-vvv --private-key k --become-password-file p"}, ""},
		"form of -e":         {run{args: "-e b=2 -e a=0 -e a=1"}, run{args: `-e @plain.vars -e {"b":"2"}`}, ""},
		"key for a file": {
			run{args: "-e db_password=x -e @vault.vars -e b=2 -e @value.vars"},
			run{args: "-e db_password=x -e @vault.vars -e b=2 -e @value.vars --vault-id ../pw"}, "",
		},
		"secret-env's value":   {run{secretEnv: "pw"}, run{secretEnv: "pw=PW", env: text{"PW": "x"}}, ""},
		"secret in clear":      {run{args: "-e password=a -e u=x://a:b@h"}, run{args: "-e password=b -e u=x://a:c@h"}, ""},
		"machine's own files":  {run{}, run{files: text{"../roles/r/tasks/main.yml": "[]"}, env: text{"ANSIBLE_FORCE_COLOR": "1"}}, ""},
		"outside, moved":       {run{args: "-i ../a/x", files: text{"../a/x": "h"}}, run{args: "-i ../b/y", files: text{"../b/y": "h"}}, ""},
		"merged maps":          {run{args: `-e {"m":{"a":1}} -e {"m":{"b":2}}`, env: merge}, run{args: `-e {"m":{"a":1,"b":2}}`, env: merge}, ""},
		"value":                {run{args: "-e a=1"}, run{args: "-e a=2"}, "proposal"},
		"type":                 {run{args: "-e a=1"}, run{args: `-e {"a":1}`}, "proposal"},
		"nesting":              {run{args: `-e {"a":[[1],2]}`}, run{args: `-e {"a":[[1,2]]}`}, "proposal"},
		"unsafe":               {run{args: "-e a={{b}}"}, run{args: `-e {"a":{"__ansible_unsafe":"{{b}}"}}`}, "proposal"},
		"box":                  {run{args: "-e a=1"}, run{box: "a=1"}, "proposal"},
		"option":               {run{args: "--check"}, run{}, "proposal"},
		"order of inventories": {run{args: "-i hosts -i a,"}, run{args: "-i a, -i hosts"}, "proposal"},
		"secret-env's name":    {run{secretEnv: "a"}, run{secretEnv: "b"}, "proposal"},
		"secret's reference":   {run{args: "-e password={{a}}"}, run{args: "-e password={{b}}"}, "proposal"},
		"host beside a secret": {run{args: "-e u=x://a:b@h"}, run{args: "-e u=x://a:b@other"}, "proposal"},
		"ciphertext":           {run{args: "-e @vault.vars"}, run{args: "-e @crlf.vars"}, "proposal"},
		"place of a file":      {run{args: "-e a=1 -e @vault.vars"}, run{args: "-e @vault.vars -e a=1"}, "proposal"},
		"repo file":            {run{}, run{files: text{"hosts": "db"}}, "repo"},
		"setting":              {run{}, run{env: text{"ANSIBLE_SKIP_TAGS": "harden"}}, "repo"},
		"outside, changed":     {run{args: "-i ../x", files: text{"../x": "h"}}, run{args: "-i ../x", files: text{"../x": "g"}}, "repo"},
		"outside, its vars": {
			run{args: "-i ../x", files: text{"../x": "h", "../group_vars/web": "a: 1"}},
			run{args: "-i ../x", files: text{"../x": "h", "../group_vars/db": "a: 1"}}, "repo",
		},
		"policy": {run{files: text{".vargate.yml": ""}}, run{files: text{".vargate.yml": "x"}, policy: "x"}, "policy"},
	} {
		if got := strings.Join(must(Compare(Run{Digest: c.a.digest(t)}, Run{Digest: c.b.digest(t)})).Changed, " "); got != c.changed {
			t.Errorf("%s: changed %q, want %q", name, got, c.changed)
		}
	}
}

// Approvals are stored. If this fails, undo the change or add a version; do not update the digest.
const golden = "vg1-2d5jlsi24odayhwnatjp3m65t5mtrvpq-waem3tz5zhhnasfp2ocqz7g3dy3fzqgb-u6geitha7a43uyrhherhlrben57wpmge"

func TestDigestIsStable(t *testing.T) {
	everything := run{
		args: "-i hosts -i ../x -i a, -l web,@hosts -t b,a -C -u deploy --ssh-extra-args=-4 -e @value.vars -e @vault.vars " +
			`-e password=x -e u=x://a:b@h -e {"m":{"k":[1,1.5,1e30,true,null,"é"]}}`,
		box: "day: 2024-01-02", secretEnv: "pw", policy: "mode: warn", files: text{"../x": "h", "../host_vars/h": "a: 1"},
	}
	if got := everything.digest(t); got != golden {
		t.Errorf("got %s", got)
	}
}

func TestCompareReadsWhatIsPasted(t *testing.T) {
	for _, expected := range []string{"", " `" + strings.ToUpper(golden) + "`\r\n"} {
		if approval, err := Compare(Run{Digest: expected}, Run{Digest: golden}); err != nil || approval.Changed != nil {
			t.Errorf("%q: %v, %v", expected, approval, err)
		}
	}
	for expected, want := range map[string]string{
		" ": "not a whole digest", "hunter2": "not a whole digest", golden[:len(golden)-1]: "not a whole digest", "vg2-abc": "newer",
	} {
		if _, err := Compare(Run{Digest: expected}, Run{Digest: golden}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v", expected, err)
		}
	}
}

func FuzzCompare(f *testing.F) {
	f.Add(golden)
	f.Fuzz(func(t *testing.T, expected string) {
		approval, err := Compare(Run{Digest: expected}, Run{Digest: golden})
		if expected != "" && err == nil && approval.Changed == nil && !strings.Contains(strings.ToLower(expected), golden) {
			t.Errorf("%q matched", expected)
		}
	})
}
