package secret

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"filippo.io/age"
	"filippo.io/age/armor"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// vaultHi is "hi", as ansible-core 2.20 encrypted it with the password "pw".
const vaultHi = `$ANSIBLE_VAULT;1.1;AES256
63336366653739623432326661346438326438393066643061376639616466613432643761303533
3063633630363362643166656237386564373530313436330a623161383536383439356539356538
63383439356439326231643936343739613636336232613565336539333733316637383034353438
3035623866363863360a393365613835616164663534653136346134636564386133643563646266
3261
`

var (
	vaultProd = strings.Replace(vaultHi, "1.1;AES256", "1.2;AES256;prod", 1)
	someFile  = &source.File{Name: "secrets.yml"}
)

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func workspace(t *testing.T, files map[string]string) *repo.Workspace {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		mode := os.FileMode(0o600)
		if strings.HasSuffix(name, ".sh") {
			mode = 0o700
		}
		if err := os.WriteFile(dir+"/"+name, []byte(content), mode); err != nil {
			t.Fatal(err)
		}
	}
	return must(repo.Open(dir, map[string]string{"HOME": dir}))
}

func TestVault(t *testing.T) {
	ws := workspace(t, map[string]string{"right": " pw \r\n", "wrong": "other", "empty": "\n", "script.sh": "pw", "vaulted": vaultHi})
	if err := syscall.Mkfifo(ws.Abs("pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	ids := func(ids ...string) KeySources { return KeySources{VaultIDs: ids} }
	for name, c := range map[string]struct {
		sources    KeySources
		text, want string
	}{
		"1.1":                   {KeySources{VaultPasswordFiles: []string{"right"}}, vaultHi, "hi"},
		"1.2":                   {ids("prod@~/right"), vaultProd, "hi"},
		"CRLF":                  {ids("right"), strings.ReplaceAll(vaultHi, "\n", "\r\n"), "hi"},
		"indented":              {ids("right"), strings.ReplaceAll(vaultHi, "\n", "\n  "), "secrets.yml: the vault text has blanks"},
		"cut short":             {ids("right"), vaultHi[:200], "secrets.yml: the vault text is damaged"},
		"second password":       {ids("wrong", "right"), vaultHi, "hi"},
		"label is a hint":       {ids("dev@right"), vaultProd, "hi"},
		"label must match":      {KeySources{VaultIDs: []string{"dev@right"}, VaultIDMatch: true}, vaultProd, ErrNoKey.Error()},
		"another team's vault":  {ids("dev@wrong"), vaultProd, ErrNoKey.Error()},
		"wrong":                 {ids("wrong"), vaultProd, "secrets.yml: cannot decrypt"},
		"wrong under its label": {ids("prod@wrong", "prompt"), vaultProd, "secrets.yml: cannot decrypt"},
		"script":                {ids("script.sh"), vaultHi, ErrNoKey.Error()},
		"prompt may be right":   {ids("wrong", "prod@prompt"), vaultProd, ErrNoKey.Error()},
		"vaulted password":      {ids("a@right", "b@vaulted"), vaultHi, "hi"},
		"configured, absent":    {KeySources{ConfiguredPasswordFile: "absent"}, vaultHi, ErrNoKey.Error()},
		"named, absent":         {ids("absent"), vaultHi, "vault password file absent: no such file"},
		"named, empty":          {ids("empty"), vaultHi, "vault password file empty: the file is empty"},
		"one of two absent":     {ids("absent", "right"), vaultHi, "hi"},
		"pipe":                  {ids("pipe", "right"), vaultHi, "vault password file pipe is a pipe, which cannot be read twice"},
	} {
		var plain []byte
		keys, err := NewKeyring(ws, c.sources)
		if err == nil {
			plain, err = keys.OpenFile(someFile, []byte(c.text))
		}
		if err != nil && !strings.HasPrefix(err.Error(), c.want) || err == nil && string(plain) != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, plain, err, c.want)
		}
		if keys.Used() != (err == nil) {
			t.Errorf("%s: Used is %v", name, keys.Used())
		}
	}
	if len(ws.Ledger()) > 0 {
		t.Error("a password file is in the ledger")
	}
}

func TestAgeValue(t *testing.T) {
	identity := must(age.GenerateX25519Identity())
	sealed := value.NewString(must(Encrypt([]byte("hunter2"), []string{identity.Recipient().String() + "\r\n"})))
	ws := workspace(t, map[string]string{"key": "\ufeff# a comment\r\n\r\n  " + identity.String() + " \r\n"})
	for _, setting := range []string{identity.String() + "\n", "key"} {
		ws.Env[IdentityVariable] = setting
		keys := must(NewKeyring(ws, KeySources{}))
		opened := must(keys.OpenValue(sealed))
		if opened.Text != "hunter2" || !opened.Unsafe || !opened.Marks.Secret() || must(keys.OpenValue(sealed)) != opened {
			t.Errorf("opened %+v", opened)
		}
		if _, err := keys.OpenValue(value.NewString(sealed.Text[:len(sealed.Text)-8])); !errors.Is(err, errDamagedAge) {
			t.Errorf("cut short: %v", err)
		}
	}
	if _, err := (*Keyring)(nil).OpenValue(sealed); !errors.Is(err, ErrNoKey) {
		t.Errorf("no key: %v", err)
	}
	ws.Env[IdentityVariable] = must(age.GenerateX25519Identity()).String()
	if _, err := must(NewKeyring(ws, KeySources{})).OpenValue(sealed); !errors.Is(err, ErrWrongKey) {
		t.Errorf("another key: %v", err)
	}
}

func ageFile(recipient age.Recipient, armored bool) []byte {
	var out bytes.Buffer
	var target io.Writer = &out
	if armored {
		target = armor.NewWriter(&out)
	}
	writer := must(age.Encrypt(target, recipient))
	must(io.WriteString(writer, "a: 1\n"))
	must(0, writer.Close())
	if closer, ok := target.(io.Closer); ok {
		must(0, closer.Close())
	}
	return out.Bytes()
}

func TestAgeFile(t *testing.T) {
	identity := must(age.GenerateX25519Identity())
	keys := must(NewKeyring(workspace(t, map[string]string{"key": identity.String()}), KeySources{IdentityFile: "key"}))
	armored := ageFile(identity.Recipient(), true)
	for name, data := range map[string][]byte{
		"binary": ageFile(identity.Recipient(), false), "armored": armored,
		"as saved on Windows": append([]byte("\ufeff\r\n"), bytes.ReplaceAll(armored, []byte("\n"), []byte("\r\n"))...),
	} {
		if plain, err := keys.OpenFile(someFile, data); string(plain) != "a: 1\n" {
			t.Errorf("%s: %q, %v", name, plain, err)
		}
	}
	passphrase := must(age.NewScryptRecipient("words"))
	passphrase.SetWorkFactor(10)
	// Were scrypt run with this work factor, the test would not end.
	costly := bytes.Replace(ageFile(passphrase, false), []byte(" 10\n"), []byte(" 30\n"), 1)
	if _, err := keys.OpenFile(someFile, costly); err == nil || !strings.Contains(err.Error(), "passphrase") {
		t.Errorf("passphrase: %v", err)
	}
}

func TestKeysAreNeverShown(t *testing.T) {
	key := must(age.GenerateX25519Identity()).String()
	tail := key[len(ageKeyPrefix)+1 : len(key)-1]
	ws := workspace(t, map[string]string{"pw": "hunter2", "key": key, "damaged": "# one\n" + key[:len(key)-1]})
	keys := must(NewKeyring(ws, KeySources{VaultIDs: []string{"pw"}, IdentityFile: "key"}))
	shown := fmt.Sprintf("%v %+v %#v %s", keys, keys, keys, keys.passwords[0].text)
	_, damaged := NewKeyring(ws, KeySources{IdentityFile: "damaged"})
	_, pasted := NewKeyring(ws, KeySources{IdentityFile: key})
	_, asRecipient := Encrypt([]byte("x"), []string{key})
	ws.Env[IdentityVariable] = tail
	_, headless := NewKeyring(ws, KeySources{})
	for _, err := range []error{damaged, pasted, asRecipient, headless} {
		shown += err.Error()
	}
	if strings.Contains(shown, "hunter2") || strings.Contains(shown, tail) || !strings.Contains(shown, "damaged:2: not an age key") {
		t.Error(shown)
	}
}

func FuzzOpen(f *testing.F) {
	identity := must(age.GenerateX25519Identity())
	keys := &Keyring{passwords: []password{{defaultLabel, conceal("pw")}}, identities: conceal([]age.Identity{identity})}
	f.Add([]byte(vaultHi))
	f.Add(ageFile(identity.Recipient(), true))
	f.Fuzz(func(t *testing.T, data []byte) {
		plain, err := keys.OpenFile(someFile, data)
		if err == nil && Envelope(data) != "" && string(plain) != "hi" && string(plain) != "a: 1\n" {
			t.Errorf("forged %q", plain)
		}
	})
}
