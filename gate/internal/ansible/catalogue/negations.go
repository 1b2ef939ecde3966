package catalogue

import (
	"slices"
	"strings"
)

// A negation that is missed, or seen where there is none, turns a check into its bypass. Then just the harmful value passes.

// withoutNegations also says whether they turn the name round.
func withoutNegations(words []string) (rest []string, isNegated bool) {
	for i, word := range words {
		switch {
		case !negates(word, words[i+1:]):
			rest = append(rest, word)
		case hasAny(words[:i], warningWords) && (i < len(words)-1 || isOfPhrase(words[i-1])):
			// It only says what is unsafe, as in unsafe_skip_verification.
		default:
			isNegated = !isNegated
		}
	}
	return rest, isNegated
}

func negates(word string, following []string) bool {
	switch {
	case slices.Contains(negations, word):
		// In no_proxy_allow_anonymous, no is part of the name of a thing.
		return word != "no" && word != "without" || len(following) < 3 || isOfPhrase(following[0]) || !hasAny(following[1:len(following)-1], openingVerbs)
	case len(following) == 0:
		return slices.Contains(closingNegations, word)
	case slices.Contains(weakeningWords, word):
		return slices.Contains(protectionWords, following[0]) && !slices.ContainsFunc(following[1:], isNoSwitchWord)
	}
	return slices.Contains(nearNegations, word) && !slices.ContainsFunc(following, func(word string) bool { return !isOfPhrase(word) && isNoSwitchWord(word) })
}

func isOfPhrase(word string) bool {
	return slices.Contains(wordsOfPhrases, word)
}

func isNoSwitchWord(word string) bool { return !slices.Contains(switchWords, word) }

// forbidsBypass is true of deny_privileged and reject_insecure.
func forbidsBypass(words []string) bool {
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "enable" || word == "enabled" })
	for i, word := range words {
		// The word must stand right before the whole name of the bypass.
		if slices.Contains(forbiddingWords, word) && listedKey("*", strings.Join(words[i+1:], "_")) == Bypass &&
			listedKey("*", strings.Join(words[min(i+2, len(words)):], "_")) != Bypass {
			return true
		}
	}
	return false
}

var (
	// negations turn a switch round wherever they stand, as in disable_ssl_verify.
	negations = strings.Fields("disable disabled skip no ignore without bypass")
	// nearNegations do so only where the phrase alone follows, as in dont_verify_ssl, and closingNegations at its end.
	nearNegations    = strings.Fields("not dont never non off omit suppress deactivate avoid exclude exempt relax relaxed lax")
	closingNegations = strings.Fields("off none optional exempt")
	// weakeningWords do so before the last word, as in mock_auth.
	weakeningWords = strings.Fields("weak mock fake dummy")

	// openingVerbs start a phrase of their own.
	openingVerbs   = strings.Fields("allow permit use enable require verify validate")
	wordsOfPhrases = slices.Concat(checkedWords, checkingWords, demandingWords, admittingWords, openingVerbs, protectionWords, []string{"secure", "csrf"})
)
