package keyvalue

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// The answers are those of ansible-core 2.20.
func TestSplitModuleArgs(t *testing.T) {
	for text, want := range map[string]string{
		`echo a=b  chdir=/x  foo creates="y z" b\tc=d e\=f`: `{"chdir":"/x","creates":"y z"} echo a=b  foo b\tc=d e=f`,
		"a \\\n b\n\n  c":        "{} a b\n\n  c",
		`x chdir =a \x63hdir=b`:  `{"chdir":"b"} x chdir =a`,
		`cp {{ a ~ " chdir=" }}`: `{} cp {{ a ~ " chdir=" }}`,
	} {
		pairs, free, err := SplitModuleArgs(text, []string{"chdir", "creates"})
		if got := value.NewMap(pairs).String() + " " + free; err != nil || got != want {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func FuzzSplitPairs(f *testing.F) {
	f.Add("a=1 b=\"x y\" \\\n c={{ d }} \\x41\\u00e9=\\N{")
	f.Fuzz(func(t *testing.T, text string) {
		pairs, free, err := SplitPairs(text)
		if err != nil {
			return
		}
		if !strings.ContainsAny(text, `=\`) && pairs.Len() > 0 {
			t.Fatalf("pairs from nothing: %s", value.NewMap(pairs))
		}
		if utf8.ValidString(text) && !utf8.ValidString(free) {
			t.Fatalf("a character was cut: %q", free)
		}
	})
}
