package secret

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

var (
	guessable  = lazy.Regexp(`^[A-Za-z_. -]*(1|12|123|1234|12345|123456|12345678)?!?$`)
	secretWord = lazy.Regexp(`passw(or)?d|passphrase|secret|token|(pass|pwd?|key)([^a-z]|$)`)
)

// suppliedWords is the text that a value itself holds, if that is only words and a count such as 123.
func suppliedWords(v *value.Value) (string, bool) {
	text, ok := clearText(v)
	if !ok || unsearchable(text) {
		return "", false
	}
	text = strings.TrimSpace(strings.ReplaceAll(suppliedText(v, text), hole, ""))
	return strings.ToLower(text), guessable().MatchString(text) && (!looksRandom(text) || text == strings.ToLower(text) && secretWord().MatchString(text))
}

// IsGuessable is true of a value that is only words, with at most a count such as 123 after them.
func IsGuessable(v *value.Value) bool {
	_, ok := suppliedWords(v)
	return ok
}

// DescribesItself is true of words that say what belongs there, as smtp_password does, or that repeat a word of the name.
func DescribesItself(name string, v *value.Value) bool {
	text, ok := suppliedWords(v)
	return ok && !strings.ContainsAny(text, "123") && (secretWord().MatchString(text) || slices.Contains(splitName(name), text))
}

// issuers give out tokens that work anywhere, so one in a test or a sample is a leak all the same.
var issuers = []string{"GitHub", "GitLab", "Slack", "AWS", "Google", "Stripe", "API token", "webhook"}

// HoldsIssuedToken reports whether a value has the shape of a token that an outside service gave out.
func HoldsIssuedToken(v *value.Value) bool {
	text, ok := clearText(v)
	return ok && !unsearchable(text) && slices.ContainsFunc(matchShapes(text), func(found stretch) bool {
		return slices.ContainsFunc(issuers, func(issuer string) bool { return strings.Contains(found.detail, issuer) })
	})
}
