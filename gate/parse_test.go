package gate

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestParse(t *testing.T) {
	dir := t.TempDir()
	vaulted := "$ANSIBLE_VAULT;1.1;AES256\n" + strings.Repeat("31", 40) + "\n"
	if err := os.CopyFS(dir, fstest.MapFS{"site.yml": {}, "vaulted.yml": {Data: []byte(vaulted)}}); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		extraVars, box string
		showSecrets    bool
		want           string
	}{
		{"db_password=correct h@rse=x", "", false, `{"db_password":"<hidden>","<hidden>2":"<hidden>"}`},
		{"db_password=correct h@rse=x", "", true, `{"db_password":"correct","h@rse":"x"}`},
		{"a=1", "b: x c=2", false, `{"a":"1","b":"x c=2"}`},
		{"@vaulted.yml", "", false, "vaulted.yml: the file is vaulted, and no password is at hand"},
		{"", "@/elsewhere.yml", false, "not a plain path inside the repo"},
		{"", "--check", false, "the box may hold only extra vars"},
	} {
		parsed, err := Parse(Options{Dir: dir, Args: []string{"site.yml", "-e", test.extraVars}, Box: test.box}, test.showSecrets)
		got := string(parsed)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("-e %q with the box %q: got %s, want %s", test.extraVars, test.box, got, test.want)
		}
	}
}
