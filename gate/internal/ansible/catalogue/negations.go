package catalogue

import (
	"slices"
	"strings"
)

// A negation that is missed, or seen where there is none, turns a check into its bypass. Then just the harmful value passes.

// withoutNegations also says whether they turn the name round.
func withoutNegations(words []string) (rest []string, isNegated bool) {
	for i, word := range words {
		if negates(words[:i], word, words[i+1:]) {
			isNegated = !isNegated
		} else {
			rest = append(rest, word)
		}
	}
	return rest, isNegated
}

func negates(before []string, word string, following []string) bool {
	switch {
	case slices.Contains(negations, word):
		// In no_proxy_allow_anonymous, no is part of the name of a thing.
		return word != "no" && word != "without" || len(following) < 3 || isOfPhrase(following[0]) || !hasAny(following[1:len(following)-1], openingVerbs)
	case len(following) == 0:
		return slices.Contains(closingNegations, word)
	case word == "off" && !hasAny(before, []string{"turn", "switch"}):
		return false
	case slices.Contains(weakeningWords, word):
		return slices.Contains(protectionWords, following[0]) && len(without(following[1:], switchWords)) == 0
	}
	return slices.Contains(nearNegations, word) && len(without(without(following, switchWords), wordsOfPhrases)) == 0
}

func isOfPhrase(word string) bool {
	return slices.Contains(wordsOfPhrases, word)
}

// upTo drops what follows a word such as insecure. That only says what is insecure, unless it ends by turning that off.
func upTo(words []string, at int) []string {
	if last := len(words) - 1; at < last && slices.Contains(negations, words[last]) && !isOfPhrase(words[last-1]) {
		return append(slices.Clone(words[:at+1]), words[last])
	}
	return words[:at+1]
}

// verbAgainstBypass is deny for deny_privileged, and "" for a name in which no such word stands right before the whole of a bypass.
func verbAgainstBypass(words []string) string {
	words = without(words, enablingWords)
	isBypassFrom := func(start int) bool {
		return listedKey("*", strings.Join(words[min(start, len(words)):], "_")) == Bypass
	}
	for i, word := range words {
		if slices.Contains(forbiddingWords, word) && isBypassFrom(i+1) && !isBypassFrom(i+2) {
			return word
		}
	}
	return ""
}

var (
	// negations turn a switch round wherever they stand, as in disable_ssl_verify.
	negations = strings.Fields("disable disabled skip no ignore without bypass")
	// nearNegations do so only where the phrase alone follows, as in dont_verify_ssl, and closingNegations at its end.
	nearNegations    = strings.Fields("not dont never non off omit suppress deactivate avoid exclude exempt relax relaxed")
	closingNegations = strings.Fields("off none optional exempt")
	// weakeningWords do so before the last word, as in mock_auth.
	weakeningWords = strings.Fields("weak lax mock fake dummy")

	// openingVerbs start a phrase of their own.
	openingVerbs   = strings.Fields("allow permit use enable require verify validate")
	wordsOfPhrases = slices.Concat(checkedWords, checkingWords, demandingWords, admittingWords, openingVerbs, protectionWords, []string{"secure", "csrf"})
)
