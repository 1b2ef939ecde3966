package keyedfile

import (
	"strings"
	"testing"
)

const (
	unclear = "<unclear>"
	absent  = "<absent>"
)

func shown(text string, outcome Outcome) string {
	return map[Outcome]string{Unclear: unclear, Absent: absent, Found: text}[outcome]
}

// iniCases have what ansible-core 2.20 finds for the key port of the section db.
var iniCases = map[string]string{
	"[db]\nport=1":                         "1",
	"# c\r\n[db]\r\n\r\n PORT : 1 ; x\r\n": "1 ; x",
	"[DEFAULT]\nport=2\n[db]\n":            "2",
	"[db]\nport=\"a=b\"\nlong=a\n  b":      `"a=b"`,
	"[db]\nport=":                          "",
	"[db]\nother=1\n  port=2":              absent,
	"[db]\nport=1\n\n  2":                  unclear,
	"[db]\nport=%(a)s\na=1":                unclear,
	"[db]\nport=1\nPort=2":                 unclear,
	"[db]\nport=1\nflag":                   unclear,
	"[DB]\nport=1":                         unclear,
	"port=1":                               unclear,
	"\ufeff[db]\nport=1":                   unclear,
}

// csvCases have the same for the second column of the row db.
var csvCases = map[string]string{
	"a,1\r\n\r\ndb,2,3\r\ndb,4": "2",
	"\"db\",\"x,\"\"y\"":        `x,"y`,
	"db, 2 ":                    " 2 ",
	" db,2":                     absent,
	"db":                        unclear,
	"db,a\"b":                   unclear,
}

func TestFindsKeys(t *testing.T) {
	for content, want := range iniCases {
		if got := shown(INI(content, "db", "port")); got != want {
			t.Errorf("%q gave %q, want %q", content, got, want)
		}
	}
	for content, want := range csvCases {
		if got := shown(CSV(content, ",", "db", 1)); got != want {
			t.Errorf("%q gave %q, want %q", content, got, want)
		}
	}
}

// FuzzKeyedFile holds that the ends of lines change nothing.
func FuzzKeyedFile(f *testing.F) {
	for _, cases := range []map[string]string{iniCases, csvCases} {
		for content := range cases {
			f.Add(content)
		}
	}
	f.Fuzz(func(t *testing.T, content string) {
		content = strings.ReplaceAll(content, "\r", "")
		windows := strings.ReplaceAll(content, "\n", "\r\n")
		if shown(INI(content, "db", "port")) != shown(INI(windows, "db", "port")) || shown(CSV(content, ",", "db", 1)) != shown(CSV(windows, ",", "db", 1)) {
			t.Errorf("%q reads otherwise with CRLF", content)
		}
	})
}
