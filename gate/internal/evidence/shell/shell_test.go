package shell

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// marked reads text in which «...» is supplied.
func marked(line string) Text {
	var text Text
	for i, stretch := range strings.Split(strings.ReplaceAll(line, "»", "«"), "«") {
		text.Add(stretch, i%2 == 1)
	}
	return text
}

func TestEffects(t *testing.T) {
	for _, test := range []struct {
		judge func(Text) []Effect
		line  string
		want  Effect
	}{
		{Script, "ls «a b» | wc -l > $OUT", ""},
		{Script, "ls «a; b»", AddsCommand},
		{Script, "ls «a &» b", AddsCommand},
		{Script, "ls «<(b)»", AddsExpansion},
		{Script, "ls «a 2>b»", AddsRedirect},
		{Script, "ls «a #» b", AddsComment},
		{Script, "ls '«a' 'b»'", BreaksQuoting},
		{Script, "ls «'a;b'»", ""},
		{Script, "«PATH=/tmp» ls", NamesProgram},
		{Script, "VERSION=«1.2» make", ""},
		{Script, "env VERSION=«1.2» make", ""},
		{Script, "timeout «30» make", ""},
		{Script, "timeout 30 «make»", NamesProgram},
		{Script, "«/opt/app»/bin/start", ""},
		{Script, "rm -- «-r»", ""},
		{Script, "rm «{a,b}»", AddsGlob},
		{Script, "rm «a »/cache", SplitsWord},
		{Script, "echo '«a;b»' | sh", AddsCommand},
		{Script, "systemctl restart ssh '«a;b»' '«a;b»'", ""},
		{Script, "if then «a;b»", AddsCommand},
		{Command, "ls «a;b $(c)»", ""},
		{Command, `ls "«a" "b»"`, SplitsWord},
		{Command, `docker exec app sh -c "ls «a;b»"`, AddsCommand},
		{Command, `su app -c 'ls «$b»'`, AddsExpansion},
		{Foreign, `C:\tools\app.exe «a»`, ""},
		{Foreign, `app.exe '«a’b»'`, BreaksQuoting},
	} {
		var want []Effect
		if test.want != "" {
			want = append(want, test.want)
		}
		if got := test.judge(marked(test.line)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", test.line, got, want)
		}
	}
}

// A value in its own single quotes, as the quote filter gives it, never changes a plain command's structure.
func FuzzLine(f *testing.F) {
	f.Add("sudo sh -c \"ls ", "a'; b", "\" <<E\n$x\nE")
	f.Fuzz(func(t *testing.T, before, supplied, after string) {
		var line Text
		line.Add(before, false)
		line.Add(supplied, true)
		line.Add(after, false)
		for _, judge := range []func(Text) []Effect{Script, Command, Foreign} {
			if effects := judge(line); supplied == "" && len(effects) > 0 {
				t.Fatalf("no supplied text, and yet %v", effects)
			}
		}
		if strings.Trim(supplied, plainOrSpecial) != "" {
			return
		}
		var quoted Text
		quoted.Add("echo ", false)
		quoted.Add("'"+strings.ReplaceAll(supplied, "'", `'"'"'`)+"'", true)
		if effects := Script(quoted); len(effects) > 0 {
			t.Fatalf("%s: %v", quoted.String(), effects)
		}
	})
}

const plainOrSpecial = "abc012 \t\n;&|$`<>()'\"\\#*?[]{}!~="

func TestCommands(t *testing.T) {
	for script, want := range map[string]string{
		"if a; then sudo -u root b 'c d'; fi # e; f": "[[a] [b c d]]",
		`echo "a; b" | X=1 c $(d)`:                   "[[echo a; b] [c x] [d]]",
		"env A=1 sh -ec 'a && b'":                    "[[a] [b]]",
		"a (\nsudo b c":                              "[[a (] [b c]]",
		"sudo; X=1":                                  "[]",
	} {
		if got := fmt.Sprint(Commands(script)); got != want {
			t.Errorf("%s: want %s, got %s", script, want, got)
		}
	}
}
