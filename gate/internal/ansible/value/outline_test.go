package value

import (
	"math/rand/v2"
	"path"
	"testing"
)

func TestPatternAgreesWithTheGlob(t *testing.T) {
	random, fitting := rand.New(rand.NewPCG(1, 2)), 0
	word := func(longest int) (text string) {
		for range random.IntN(longest + 1) {
			text += string("ab"[random.IntN(2)])
		}
		return text
	}
	for range 5000 {
		pieces := make([]*Value, 1+random.IntN(5))
		for i := range pieces {
			if pieces[i] = NewString(word(2)); random.IntN(2) == 0 {
				pieces[i] = GiveUp(Fact.Because("a fact"))
			}
		}
		v, text := Concat(pieces...), word(6)
		if want, _ := path.Match(v.Glob(), text); v.Pattern().Matches(text) != want {
			t.Fatalf("%q as %s: want %v", text, v.Glob(), want)
		} else if want {
			fitting++
		}
	}
	if fitting < 500 {
		t.Errorf("only %d texts fit", fitting)
	}
}
