package value_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

func parseText(text string) (*value.Value, error) {
	return value.Parse(&source.File{Name: "vars.yml"}, []byte(text), value.ParseOptions{})
}

func mustParse(t *testing.T, text string) *value.Value {
	t.Helper()
	parsed, err := parseText(text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return parsed
}

// The answers are those of ansible-core 2.20.
var documents = map[string]string{
	"":                     `null`,
	"# nothing\n":          `null`,
	"\ufeffa: 1\r\nb: 2\r": `{"a":1,"b":2}`,
	"[._, .1_, 0_, 0_8, +0x_f, 1_:3, 1:60, 1:3., 1.e+1, -.Inf]": `["._",0.1,0,"0_8",15,63,"1:60",63.0,10.0,"-inf"]`,
	"- 2024-01-15 1:02:03.1234567 -00:99":                       `["2024-01-15T01:02:03.123456-01:39"]`,
	`[!!int 0o17, !!int " 12", !!float 1e3, !!bool yEs]`:        `[15,12,1000.0,true]`,
	`[! "12", &a ! "yes", "12", ! , !!str, ]`:                   `[12,true,"12","",""]`,
	"a: !unsafe |\n  12\n":                                      `{"a":12}`,
	"{a:: 1, b: x?y, ? c : a ? b}":                              `{"a:":1,"b":"x?y","c":"a ? b"}`,
	`{a: x?y, b: "\/\U00100000\U00100001", c: 'd\', e: "!x, "}`: "{\"a\":\"x?y\",\"b\":\"/\U00100000\U00100001\",\"c\":\"d\\\\\",\"e\":\"!x, \"}",
	"<<: [{a: 1}, {b: 2, a: 3}]":                                `{"b":2,"a":1}`,
	`{"a": {"__ansible_unsafe": "y", "__ansible_vault": "x"}}`:  `{"a":"y"}`,
	`{"a": {"__ansible_vault": 1}, "n": 1e3}`:                   `{"a":{"__ansible_vault":1},"n":"1e3"}`,
	`{"a": {"__ansible_vault": "x"}, "b": -Infinity}`:           `{"a":"<encrypted>","b":"-inf"}`,
}

func TestParseReadsAsAnsible(t *testing.T) {
	for text, want := range documents {
		if got := mustParse(t, text).String(); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

var faultyDocuments = map[string]string{
	"a: 1\nb: *hunter2":                  "vars.yml:2: invalid YAML: an alias has no anchor",
	"a: 1\nb: !hunter2 x":                "vars.yml:2: invalid YAML: this YAML tag",
	"a: !!int hunter2":                   "vars.yml:1: invalid YAML: this is not a valid integer",
	"a: 1\nb: \"hunter2\nc: 1\n":         "vars.yml:2: invalid YAML: a quote is never closed",
	"a:\n  b: 1\n  c: 2\n  d: 'hunter'2": "vars.yml:4: invalid YAML: the indentation is off",
	"a: 1\nb: {{ hunter2 }}":             "vars.yml:2: invalid YAML: a key must be a plain scalar",
	"a: 1\nb: hunter2\xe9":               "vars.yml:2: the text is not UTF-8",
	"\xff\xfea\x00":                      "vars.yml:1: the text is UTF-16",
	"a: 1\nb: hunter2\x1b":               "vars.yml:2: the line holds a control character",
	"a: 1\n---\nb: hunter2":              "vars.yml:2: a second YAML document",
	"a: &hunter2 [*hunter2]":             "an alias refers to a value that contains it",
	"a: &x {<<: &y [*y, *x]}":            "an alias refers to a value that contains it",
	"a: 1\nb:\u00a0hunter2\nc: 1":        "vars.yml:2: invalid YAML: the line holds a no-break space",
	"```yaml\na: hunter2\n```":           "vars.yml:1: invalid YAML: this is the fence",
	"{hunter2:}":                         "between brackets",
	"a: ? hunter2":                       "starts with ?",
	`{"a": "hunter2\ud800"}`:             "invalid YAML",
	"a: 2024-01-15T24:00:00":             "no such date",
}

func TestParseErrorsNameTheLineAndQuoteNothing(t *testing.T) {
	for text, want := range faultyDocuments {
		_, err := parseText(text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestParseKeepsPositionsAndSpelling(t *testing.T) {
	for _, text := range []string{"{\n \"é\": [0, 1.10]}", "#\n 'é': [0, 1.10]"} {
		entry := mustParse(t, text).Entries()[0]
		number := entry.Value.Items[1]
		got := fmt.Sprint(entry.Key.Pos.Line, entry.Key.Pos.Column, number.Pos.Line, number.Pos.Column, " ", number.Text)
		if want := "2 2 2 11 1.10"; got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestParseCallsAStringUnsafeOnlyWhereAnsibleSurelyDoes(t *testing.T) {
	for text, want := range map[string]bool{
		"a: !unsafe {k: [s]}":                       true,
		`{"a": {"__ansible_unsafe": "s"}}`:          true,
		"b: &x !unsafe [s]\na: *x":                  true,
		"b: &x s\na: !unsafe [*x]":                  false,
		"b: [!unsafe [&x s]]\na: *x":                false,
		"a: {<<: !unsafe {k: s}}":                   false,
		"b: [&x !unsafe {k: s}]\na: {<<: [{}, *x]}": false,
	} {
		var got []bool
		mustParse(t, text).Get("a").Walk(func(v *value.Value) {
			if v.Text == "s" {
				got = append(got, v.Unsafe)
			}
		})
		if !slices.Equal(got, []bool{want}) {
			t.Errorf("%q: unsafe is %v, want %v", text, got, want)
		}
	}
}

func TestParseReportsDuplicates(t *testing.T) {
	for text, rejected := range map[string]bool{"a: 1\na: 2": true, "{\"a\": 1,\n\"a\": 2}": false, "{\"a\": 1,\n\"a\": 2,}": true} {
		var lines []int32
		note := func(first, again *value.Value) { lines = append(lines, first.Pos.Line, again.Pos.Line) }
		if _, err := value.Parse(nil, []byte(text), value.ParseOptions{OnDuplicate: note}); err != nil || !slices.Equal(lines, []int32{1, 2}) {
			t.Errorf("%q: lines %v, error %v", text, lines, err)
		}
		if _, err := value.Parse(nil, []byte(text), value.ParseOptions{RejectDuplicates: true}); (err != nil) != rejected {
			t.Errorf("%q: error %v with duplicates rejected", text, err)
		}
	}
}

// aliasChain defines each anchor as copies of the one before.
func aliasChain(first string, links, copies int) string {
	text := "- &a0 " + first + "\n"
	for i := range links {
		text += fmt.Sprintf("- &a%d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), copies))
	}
	return text
}

func TestParseLimits(t *testing.T) {
	for name, test := range map[string]struct {
		text string
		want source.Limit
	}{
		"JSON brackets":  {strings.Repeat("[", 2<<20), source.Nesting},
		"YAML brackets":  {"a: " + strings.Repeat("[", 2<<20), source.Nesting},
		"dashes":         {strings.Repeat("- ", 101) + "a", source.Nesting},
		"nested aliases": {aliasChain("x", 101, 1), source.Nesting},
		"lines":          {strings.Repeat("- a\n", 1<<20), source.DocumentSize},
		"many aliases":   {aliasChain("x", 30, 9), source.DocumentSize},
		"aliased text":   {aliasChain(strings.Repeat("x", 1<<20), 3, 9), source.DocumentSize},
	} {
		_, err := parseText(test.text)
		if limit, ok := errors.AsType[*source.LimitError](err); !ok || limit.Limit != test.want {
			t.Errorf("%s: got %v, want the %s limit", name, err, test.want.Name)
		}
	}
	mustParse(t, strings.Repeat("- ", source.Nesting.Max)+"a")
}

func FuzzParse(f *testing.F) {
	for _, seeds := range []map[string]string{documents, faultyDocuments} {
		for text := range seeds {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := parseText(text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "vars.yml") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		parsed.Walk(func(v *value.Value) {
			if v.Pos.Line < 1 {
				t.Fatalf("%s has no line", v)
			}
		})
	})
}

func BenchmarkParseHostVars(b *testing.B) {
	text := "---\nansible_host: 10.0.3.17\nrack: r12\nweight: 40\ncanary: false\nurl: \"{{ base }}/health\"\nports: [80, 443]\n"
	b.ReportAllocs()
	for b.Loop() {
		if _, err := parseText(text); err != nil {
			b.Fatal(err)
		}
	}
}
