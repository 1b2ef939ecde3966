package inventory

import (
	"testing"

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
	"{{ a }}": "", "{{ 'a' }}-{{ b }}": "", "{{ 'a' | upper }}": "",
}

func TestLiterals(t *testing.T) {
	for text, want := range literals {
		got, err := parseLiteral(text, source.Pos{})
		check(t, err)
		if want == "" {
			want = value.NewString(text).String()
		}
		expect(t, text, got.String(), want)
	}
}
