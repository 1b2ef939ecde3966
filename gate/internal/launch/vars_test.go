package launch

import (
	"maps"
	"os"
	"strings"
	"testing"

	"filippo.io/age"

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

var (
	vaultValue = `{"__ansible_vault": "` + strings.ReplaceAll(vaulted, "\n", `\n`) + `"}`
	identity   = must(age.GenerateX25519Identity())
	ageKey     = text{secret.IdentityVariable: identity.String()}
)

type text = map[string]string

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func ageValue(plain string) string {
	return must(secret.Encrypt([]byte(plain), []string{identity.Recipient().String()}))
}

// request is a command in a fresh repo. Files under bin are executable, and first on PATH.
type request struct {
	extraVars               []string
	options, box, secretEnv string
	files, env              text
}

func (r request) read(dir string) (*repo.Workspace, *proposal.Proposal) {
	files := text{"site.yml": "[]", "pw": "pw", "vault.yml": vaulted, "file.age": "age-encryption.org/v1\n"}
	maps.Copy(files, r.files)
	must(0, os.Mkdir(dir+"/bin", 0o700))
	must(0, os.Mkdir(dir+"/tmp", 0o700))
	for name, content := range files {
		mode := os.FileMode(0o600)
		if strings.HasPrefix(name, "bin/") {
			mode = 0o700
		}
		must(0, os.WriteFile(dir+"/"+name, []byte(content), mode))
	}
	env := text{"PATH": dir + "/bin:" + os.Getenv("PATH"), "TMPDIR": dir + "/tmp", "HOME": dir, "LC_ALL": "C.UTF-8"}
	maps.Copy(env, r.env)
	ws := must(repo.Open(dir, env))
	command := must(proposal.ParseCommand(strings.Fields(r.options + " site.yml")))
	command.ExtraVars = r.extraVars
	docs := &document.Loader{Workspace: ws, Settings: must(settings.Load(ws))}
	docs.Keys = must(secret.NewKeyring(ws, secret.KeySources{VaultIDs: command.Values("--vault-id")}))
	return ws, must(proposal.Read(docs, proposal.Request{Command: command, Box: r.box, SecretEnv: strings.Fields(r.secretEnv)}))
}

func vars(extraVars ...string) request { return request{extraVars: extraVars} }

func TestVarsFile(t *testing.T) {
	for want, r := range map[string]request{
		`{}`: {},
		`{"a": {"__ansible_unsafe": "f(x)"}, "b": "true", "c": "-12", "password": "{{ v }}"}`: vars("b=0 a=f(x)", "b=true c=-12 password={{ v }}"),
		`{"a": [{"__ansible_unsafe": "{{ v }}"}, 1.0, 1.0e+30, NaN, null, false]}`:            vars(`{"a": [{"__ansible_unsafe": "{{ v }}"}, 1.0, 1e30, NaN, null, false]}`),
		`{"a": [` + vaultValue + `]}`: {extraVars: []string{`{"a": [` + vaultValue + `]}`}, options: "--vault-id pw"},
		`{"m": {"a": 1, "b": 2}}`:     {extraVars: []string{`{m: {a: 1}}`, `{m: {b: 2}}`}, env: text{"ANSIBLE_HASH_BEHAVIOUR": "merge"}},
		`{"a": "b=1"}`:                {box: "a: b=1"},
		"---\n" + `{? "m": {? 80: !unsafe "5%", ? "on": "no"}}`: vars(`{m: {80: 5%, "on": "no"}}`),
	} {
		_, p := r.read(t.TempDir())
		if got, err := VarsFile(p); string(got) != want+"\n" {
			t.Errorf("got  %s (%v)\nwant %s", got, err, want)
		}
	}
}

func TestVarsFileRefusals(t *testing.T) {
	for name, c := range map[string]struct {
		request
		want string
	}{
		"in clear":     {vars(`{a: [{password: hunter2}]}`), "use vargate run"},
		"age":          {request{box: "token=" + ageValue("hunter2"), env: ageKey}, "use vargate run"},
		"secret-env":   {request{secretEnv: "a=PW", env: text{"PW": "true"}}, "use vargate run"},
		"opened vault": {request{extraVars: []string{"@vault.yml"}, options: "--vault-id pw"}, "use vargate run"},
		"sealed vault": {vars("@vault.yml"), "use vargate run"},
		"outside":      {request{box: "@../x.yml"}, "outside the repo"},
		"marker":       {vars(`{a: [{__ansible_type: x}]}`), "__ansible_"},
		"marker name":  {vars("__ansible_unsafe=x"), "__ansible_"},
	} {
		_, p := c.read(t.TempDir())
		if _, err := VarsFile(p); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
