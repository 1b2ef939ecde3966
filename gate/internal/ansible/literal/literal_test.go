package literal

import (
	"math"
	"testing"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// literals has what ansible-core 2.20 makes of each text, as JSON. "" means that it stays as it is.
var literals = map[string]string{
	"-(1)": "-1", "- 1": "-1", "--1": "", "-True": "", "0_0": "0", "0_1": "", "1__0": "", "1.e3": "1000.0", "1e": "",
	"0x_f": "15", "0b12": "", "09e1": "90.0", "-0.0": "-0.0", "1if": "", "5j": "", "1 2": "", "True1": "",
	"123456789012345678901234567890": "123456789012345678901234567890",
	`r'\n'`:                          `"\\n"`, `u"a" 'b'`: `"ab"`, `b'a' 'b'`: "", `f'a'`: "", `"""a"b"""`: `"a\"b"`, `'\d'`: `"\\d"`,
	`'C:\Users'`: "", `'\x41\101\u00e9'`: `"AAé"`, `'\x4'`: "", `"a"#c`: `"a"`,
	"[1,]": "[1]", "[,]": "", "()": "[]", "(1,(2,3))": "[1,[2,3]]", "None,": "[null]", "{1:2,1.0:3}": `{"1":3}`,
	"[1,\n 2]\n": "[1,2]", "1,\n2": "", "['a\nb']": "", "[true]": "",
	"{{ a }}": "", "{{ 'a' }}-{{ b }}": "", "{{ 'a' | upper }}": "",
}

func TestLiterals(t *testing.T) {
	for text, want := range literals {
		got, err := Parse(text, source.Pos{}, false)
		if err != nil {
			t.Fatal(err)
		}
		if got == nil {
			got = value.NewString(text)
		}
		if want == "" {
			want = value.NewString(text).String()
		}
		if got.String() != want {
			t.Errorf("%q gave %s, want %s", text, got, want)
		}
	}
}

func TestWordsOfJSON(t *testing.T) {
	if got, err := Parse(`{"a": [true, false, null]}`, source.Pos{}, true); err != nil || got.String() != `{"a":[true,false,null]}` {
		t.Errorf("got %v, %v", got, err)
	}
}

// FuzzLiteral holds that what was read comes back from its own repr.
func FuzzLiteral(f *testing.F) {
	for text := range literals {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, _ := Parse(text, source.Pos{}, true)
		if first == nil || len(text) > 1000 {
			return
		}
		printable := true
		first.Walk(func(v *value.Value) { printable = printable && utf8.ValidString(v.Text) && !math.IsInf(v.Float, 0) })
		if again, err := Parse(first.Repr(), source.Pos{}, false); printable && (again == nil || !value.Same(first, again)) {
			t.Errorf("%q gave %s, which gave %v, %v", text, first, again, err)
		}
	})
}
