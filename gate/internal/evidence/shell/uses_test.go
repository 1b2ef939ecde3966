package shell

import (
	"fmt"
	"strings"
	"testing"
)

func TestUsesOf(t *testing.T) {
	for script, want := range map[string]string{
		"a; b $X c | d; e":                      "[b • c]",
		`a "${X%.*}" "$XY" '$X' ${#X}`:          `[a "•" "$XY" '$X' ${#X}]`,
		"[[ -n $X ]]; case $X in a) b;; esac":   "[]",
		"[[ $X -eq 1 ]]":                        "[[[ • -eq 1 ]]]",
		"a\ncat <<E | b\nc $X\nE\nd":            "[cat <<E | b\nc •\nE]",
		"if a; then b $(c $X); fi; b $(c $X) d": "[c • c •]",
	} {
		uses, _ := UsesOf(Variable{Name: "X"}, script, Outputs{})
		got := []string{}
		for _, use := range uses {
			got = append(got, use.Use.Before+"•"+use.Use.After)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%s: want %q, got %q", script, want, got)
		}
	}
}

func TestWithConstants(t *testing.T) {
	for script, want := range map[string]string{
		`A=/a; B="b -c"; $B "$A/•" ${A}`: `A=/a; B="b -c"; b -c "/a/•" /a`,
		`A=a; A=b; $A •`:                 `A=a; A=b; $A •`,
		`A=a•; $A`:                       `A=a•; $A`,
		`A="a b"; B=$A•`:                 `A="a b"; B=$A•`,
		`A=a; b '$A' ${A%a} •`:           `A=a; b '$A' ${A%a} •`,
	} {
		before, after, _ := strings.Cut(script, "•")
		if before, after = WithConstants(before, "x", after); before+"•"+after != want {
			t.Errorf("want %s, got %s•%s", want, before, after)
		}
	}
}

// FuzzSpell checks that a value which is written in place of its variable is read back as it was.
func FuzzSpell(f *testing.F) {
	f.Add("a $(b) \"c\" 'd' \\ *", true)
	f.Add("a;b `c` #d", false)
	f.Fuzz(func(t *testing.T, value string, quoted bool) {
		if value == "" || len(value) >= longestRun || strings.ContainsFunc(value, func(r rune) bool { return !strings.ContainsRune(plainOrSpecial, r) }) {
			return
		}
		script := map[bool]string{true: `echo "a$X"`, false: "echo a$X"}[quoted]
		uses, _ := UsesOf(Variable{Name: "X"}, script, Outputs{})
		commands := Commands(uses[0].Use.Before + uses[0].Use.Spell(value, true) + uses[0].Use.After)
		if got := fmt.Sprintf("%q", commands); got != fmt.Sprintf("%q", [][]string{{"echo", "a" + value}}) {
			t.Errorf("%s with %q gives %s", script, value, got)
		}
	})
}
