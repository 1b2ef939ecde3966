package document

import (
	"errors"
	"os"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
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

func TestVaultedFile(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("vault.yml", []byte(vaulted), 0o600), os.WriteFile("pw", []byte("pw\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	ws, err := repo.Open(".", nil)
	if err != nil {
		t.Fatal(err)
	}
	loader := &Loader{Workspace: ws}
	if _, err := loader.Load("vault.yml"); !errors.Is(err, secret.ErrNoKey) {
		t.Errorf("without a key: %v", err)
	}
	sealed := ws.Ledger()["vault.yml"]

	if loader.Keys, err = secret.NewKeyring(ws, secret.KeySources{VaultIDs: []string{"prod@pw"}}); err != nil {
		t.Fatal(err)
	}
	document, err := loader.Load("vault.yml")
	if err != nil {
		t.Fatal(err)
	}
	if document.String() != `{"db_password":"<hidden>"}` || document.Get("db_password").Text != "hunter2-x9" || !document.Pos.File.Decrypted {
		t.Errorf("with the key: %s", document)
	}
	if ws.Ledger()["vault.yml"] != sealed {
		t.Error("the key changed the file's sum")
	}
}
