package proposal_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"filippo.io/age"

	"github.com/vargate/vargate/gate/internal/ansible/document"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/settings"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/repo"
)

const sopsText = "ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]"

// newRepo has vars.yml and sops.yml, and a link to ../outside.yml.
func newRepo(t testing.TB) *document.Loader {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		"outside.yml":   {Data: []byte("outside: 1")},
		"repo/vars.yml": {Data: []byte("inside: 1")},
		"repo/sops.yml": {Data: []byte("db_password: " + sopsText + "\nsops:\n  lastmodified: x\n  mac: " + sopsText)},
	}); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("../outside.yml", filepath.Join(dir, "repo/link.yml")); err != nil {
		t.Fatal(err)
	}
	ws, err := repo.Open(filepath.Join(dir, "repo"), map[string]string{"PW": "hunter2", "EMPTY": "", "FILE": "vars.yml"})
	if err != nil {
		t.Fatal(err)
	}
	ws.Root = ws.Dir
	return &document.Loader{Workspace: ws, Settings: &settings.Settings{}}
}

func extraVars(texts ...string) proposal.Request {
	return proposal.Request{Command: &proposal.Command{ExtraVars: texts}}
}
func box(text string) proposal.Request {
	return proposal.Request{Command: &proposal.Command{}, Box: text}
}

// outline has a word for each override, option and closed file, with what is noted of it in brackets.
func outline(docs *document.Loader, request proposal.Request) string {
	p, err := proposal.Read(docs, request)
	if err != nil {
		return "error: " + err.Error()
	}
	overrides, options, files := evidence.Describe(p)
	var words []string
	for _, o := range overrides {
		var notes []string
		for note, holds := range map[string]bool{
			"second": o.SecondReading, "outranked": o.Outranked, "sealed": o.Sealed, "clear": len(o.Secrets) > 0, "also": o.AlsoInCommand,
			"templated": o.Templated, "plain-name": o.EncryptedUnderPlainName, o.Protection: o.Protection != "",
		} {
			if holds {
				notes = append(notes, note)
			}
		}
		for _, feature := range o.TemplateFeatures {
			notes = append(notes, feature.Kind)
		}
		slices.Sort(notes)
		words = append(words, strings.TrimSuffix(fmt.Sprintf("%s=%s%v", o.Name, o.Value, slices.Compact(notes)), "[]"))
	}
	for _, option := range options {
		words = append(words, option.Name)
	}
	for _, file := range files {
		words = append(words, file.Name+":"+file.Reason)
	}
	return strings.ReplaceAll(strings.Join(words, " "), `"<hidden>"`, "*")
}

func expectOutlines(t *testing.T, docs *document.Loader, request func(string) proposal.Request, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got := outline(docs, request(text)); got != want && (!strings.HasPrefix(want, "error") || !strings.HasPrefix(got, want)) {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

var boxes = map[string]string{
	" \r\n":                                "",
	" a=1 b='x -y'\r\n":                    `a="1" b="x -y"`,
	"a: 1\r\nb: [x]\r\n":                   `a=1 b=["x"]`,
	"-e a=$HOME \\\r\n --extra-vars=b='~'": `a="$HOME" b="~"`,
	"-e a=1 -bi x, other.yml --zzz9":       `a="1" --become --inventory (a word with no -e before it) (an unknown option)`,
	"a=1 --check -e b=2":                   `a="1" b="2" --check --extra-vars`,
	"-e":                                   "error: the box: --extra-vars needs a value",
	"a: x ansible_host=y":                  `a="x ansible_host=y" ansible_host="y"[second]`,
	"a: x # a=y":                           `a="x" a="y"[second]`,
	"a: it's b=1":                          `a="it's b=1"`,
	`a="\N{BULLET}\N{em dash}"`:            `a="•—"`,
	`a=\N{<control>}`:                      "error: the box: vargate does not read",
	`{db_password:hunter2}`:                "error: the box:1: a name holds a secret",
	`{db: {password:hunter2}, tag:v1}`:     `db={"<hidden>1":null}[clear] tag:v1=null`,
	`a: x ansible_host=y b=\N{NBSP}`:       "error: the box: vargate does not read",
	"db_password: hunter2=x9":              "db_password=*[clear]",
	"@vars.yml\n":                          "inside=1",
	"@../outside.yml ":                     "../outside.yml:outside-repo",
	"@link.yml":                            "link.yml:outside-repo",
	"@.git/config":                         ".git/config:outside-repo",
	"@$FILE":                               "$FILE:outside-repo",
	"-e @~/x":                              "~/x:outside-repo",
}

func TestBox(t *testing.T) { expectOutlines(t, newRepo(t), box, boxes) }

func TestSecretsInClear(t *testing.T) {
	expectOutlines(t, newRepo(t), func(text string) proposal.Request { return extraVars(text) }, map[string]string{
		"a=1 b":                                `a="1" _raw_params="b"`,
		" a=1 \n":                              `a="1"`,
		"db_password=x9 db_host=db":            `db_password=*[clear] db_host="db"`,
		"db_password=x9 db_password=":          `db_password=*[clear outranked] db_password=""`,
		"db_password=correct horse ba=ttery":   "db_password=*[clear] ba=* _raw_params=*",
		"db_password=correct h@rse=x YWJjZA==": "db_password=*[clear] _raw_params=*",
		"a=reset db_password now":              `a="reset" _raw_params="db_password now"`,
		"a=1 db_password = hunter2":            `a="1" _raw_params=*[clear]`,
		"db_password= hunter2":                 `db_password="" _raw_params=*[clear]`,
		"db_password = hunter2":                "_raw_params=*[clear]",
		"db_password: hunter2":                 "_raw_params=*[clear]",
		"postgres://app:hunter2@db/x?a=1":      "_raw_params=*[clear]",
		"@vars.yml db_password=hunter2":        "error: -e: the file vars.yml ... does not exist",
		"{users: [{name: a, passwd: x9}]}":     `users=[{"name":"a","passwd":*}][clear]`,
		"{passwords: {alice: hunter2-x9}}":     `passwords={"alice":*}[clear]`,
		"{secret: {name: app-tls}}":            `secret={"name":"app-tls"}`,
		"{e: [{name: DB_PASS, value: x9}]}":    `e=[{"name":"DB_PASS","value":*}][clear]`,
		"@sops.yml":                            `db_password="` + sopsText + `"[sealed sops]`,
	})
}

func TestStrayWordsFollowAValueThatIsFoundSecretLater(t *testing.T) {
	p, err := proposal.Read(newRepo(t), extraVars("licence=correct horse"))
	if err != nil {
		t.Fatal(err)
	}
	p.Overrides[0].Origins[0].Secret = true
	if got := value.NewMap(p.Vars).String(); strings.Contains(got, "horse") {
		t.Errorf("got %s", got)
	}
}

func TestTemplates(t *testing.T) {
	expectOutlines(t, newRepo(t), func(text string) proposal.Request { return extraVars(text) }, map[string]string{
		"a={{ b }}":                         `a="{{ b }}"[templated]`,
		"a={{ q('env') }}":                  `a="{{ q('env') }}"[lookup templated]`,
		`{a: "{{"}`:                         `a="{{"[syntax templated]`,
		`{a: !unsafe "{{ q('env') }}"}`:     `a="{{ q('env') }}"`,
		`{a: "#jinja2:trim_blocks:True\n"}`: `a="#jinja2:trim_blocks:True\n"[header templated]`,
		`{a: [{__ansible_unsafe: x}]}`:      `a=[{"__ansible_unsafe":"x"}][marker-key]`,
		"a={{ db.password }}":               `a="{{ db.password }}"[copies-secret templated]`,
		"a={{ db_password is defined }}":    `a="{{ db_password is defined }}"[templated]`,
		"app_password={{ db_password }}":    `app_password="{{ db_password }}"[templated]`,
	})
}

func TestMergedMapsAreNotOutranked(t *testing.T) {
	docs := newRepo(t)
	docs.Settings.MergeHashes = true
	request := extraVars("{a: {w: 1}}", "a=1", "{a: {x: 1}}")
	request.Box = "a: {y: 1}"
	if got, want := outline(docs, request), `a={"w":1}[outranked] a="1"[outranked] a={"x":1} a={"y":1}[also]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSecretEnv(t *testing.T) {
	expectOutlines(t, newRepo(t), func(spec string) proposal.Request {
		return proposal.Request{Command: &proposal.Command{}, SecretEnv: []string{spec}}
	}, map[string]string{
		"a=PW":       "a=*[env]",
		"a":          "a=*[env]",
		"a=UNSET":    "error: --secret-env a: its environment variable is not set",
		"a=DB_PASS":  "error: --secret-env a: the environment variable DB_PASS is not set",
		"a=EMPTY":    "error: --secret-env a: the environment variable EMPTY is empty",
		"a=hunter2":  "error: --secret-env a: its environment variable is not set",
		"a=hunter-2": "error: --secret-env takes VAR=ENVNAME",
	})
}

func TestEncryptedValues(t *testing.T) {
	docs := newRepo(t)
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		t.Fatal(err)
	}
	ciphertext, err := secret.Encrypt([]byte("{{ hunter2 }}"), []string{identity.Recipient().String()})
	if err != nil {
		t.Fatal(err)
	}
	request := box("db_password=" + ciphertext + " note=" + ciphertext)
	if got, want := outline(docs, request), "db_password=*[age sealed] note=*[age plain-name sealed]"; got != want {
		t.Errorf("without the key: got %s, want %s", got, want)
	}
	docs.Workspace.Env[secret.IdentityVariable] = identity.String()
	if docs.Keys, err = secret.NewKeyring(docs.Workspace, secret.KeySources{}); err != nil {
		t.Fatal(err)
	}
	p, err := proposal.Read(docs, request)
	if err != nil {
		t.Fatal(err)
	}
	if o := p.Overrides[0]; o.Value.Text != "{{ hunter2 }}" || !o.Value.Unsafe || !o.Value.Marks.Secret() || o.Templated || o.Given.Text != ciphertext {
		t.Errorf("with the key: got %+v", o)
	}
}

// Ansible templates the strings of a vaulted file, but not a single vault value.
func TestTemplatesOfAVaultedFileAreJudged(t *testing.T) {
	docs := newRepo(t)
	if err := os.CopyFS(docs.Workspace.Dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	if got, want := outline(docs, extraVars("@vaulted.yml")), "vaulted.yml:vault"; got != want {
		t.Errorf("without the password: got %s, want %s", got, want)
	}
	var err error
	if docs.Keys, err = secret.NewKeyring(docs.Workspace, secret.KeySources{VaultPasswordFiles: []string{"password"}}); err != nil {
		t.Fatal(err)
	}
	if got, want := outline(docs, extraVars("@vaulted.yml")), "note=*[lookup templated vault] db_password=*[vault]"; got != want {
		t.Errorf("with the password: got %s, want %s", got, want)
	}
}

func TestEveryPartHasAnOriginOfItsOwn(t *testing.T) {
	p, err := proposal.Read(newRepo(t), extraVars("{a: [&x {k: v}, *x]}"))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	p.Overrides[0].Value.Walk(func(part *value.Value) {
		got = append(got, fmt.Sprintf("a%s:%v", part.Marks[0].Origin.Path, part.Marks[0].Via == value.Text))
	})
	if want := strings.Fields("a:false a[0]:false a[0].k:true a[0].k:true a[1]:false a[1].k:true a[1].k:true"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzBox(f *testing.F) {
	for text := range boxes {
		f.Add(text)
	}
	docs := newRepo(f)
	f.Fuzz(func(t *testing.T, text string) {
		p, err := proposal.Read(docs, box(text))
		shown := fmt.Sprint(err)
		if err == nil {
			overrides, options, files := evidence.Describe(p)
			encoded, err := json.Marshal([]any{overrides, options, files})
			if err != nil {
				t.Fatal(err)
			}
			shown = string(encoded)
		}
		if strings.Contains(shown, "hunter2") && !strings.Contains(text, "unter") && !strings.Contains(text, `\`) {
			t.Fatalf("the environment is shown: %s", shown)
		}
	})
}

func TestAHiddenOptionStillShowsThatItIsATemplate(t *testing.T) {
	command := &proposal.Command{Options: []proposal.Option{{Name: "--ssh-common-args", Value: "-o SetEnv=password=hunter2{{x}}"}}}
	_, options, _ := evidence.Describe(&proposal.Proposal{Command: command})
	if shown := options[0]; !shown.Templated || strings.Contains(shown.Value, "hunter2") {
		t.Error(shown)
	}
}

func TestTheSearchForSecretsIsBoundedOverAllValues(t *testing.T) {
	docs := newRepo(t)
	costly := `{"a": "` + strings.Repeat(":", 300_000) + `"}`
	if _, err := proposal.Read(docs, extraVars(costly, "b="+strings.Repeat("plain", 1<<20))); err != nil {
		t.Error(err)
	}
	if _, err := proposal.Read(docs, extraVars(costly, costly)); err == nil || !strings.Contains(err.Error(), "secret search limit") {
		t.Errorf("got %v, want the limit", err)
	}
}
