package secret

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

var (
	guessable  = lazy.Regexp(`^[A-Za-z_. -]*(1|12|123|1234|12345|123456|12345678)?!?$`)
	secretWord = lazy.Regexp(`passw(or)?d|passphrase|secret|token|(pass|pwd?|key)([^a-z]|$)`)
)

// suppliedParts are the stretches of a value that are taken for secrets, without what a template fills in.
func suppliedParts(v *value.Value) (parts []string) {
	text, ok := clearText(v)
	if !ok || unsearchable(text) {
		return nil
	}
	supplied := suppliedText(v, text)
	for _, found := range stretches(supplied, false) {
		parts = append(parts, supplied[found.start:found.end])
	}
	if parts == nil && len(matchShapes(text)) == 0 {
		parts = []string{supplied}
	}
	for i, part := range parts {
		if strings.Contains(supplied, hole) {
			// Marks around a reference are the syntax that it is set in.
			part = strings.Join(strings.FieldsFunc(part, func(r rune) bool { return !isAlphanumeric(r) }), " ")
		}
		parts[i] = strings.TrimSpace(part)
	}
	return parts
}

func allParts(v *value.Value, test func(part string) bool) bool {
	parts := suppliedParts(v)
	return len(parts) > 0 && !slices.ContainsFunc(parts, func(part string) bool { return !test(part) })
}

func isWords(text string) bool {
	return guessable().MatchString(text) && (!looksRandom(text) || text == strings.ToLower(text) && secretWord().MatchString(text))
}

// IsGuessable is true of a value that is only words, with at most a count such as 123 after them.
func IsGuessable(v *value.Value) bool { return allParts(v, isWords) }

// DescribesItself is true of words that say what belongs there, as smtp_password does, or that repeat a word of the name.
func DescribesItself(name string, v *value.Value) bool {
	return allParts(v, func(part string) bool {
		text := strings.ToLower(part)
		return isWords(part) && !strings.ContainsAny(text, "123") && (secretWord().MatchString(text) || repeatsName(name, text))
	})
}

// repeatsName is true of admin under admin_password, of postgres under postgresql_pw, and of images under image_db_password.
func repeatsName(name, text string) bool {
	const shortest = 4
	words := appendWords(nil, name)
	return slices.Contains(words, text) || len(text) > shortest && strings.Contains(strings.Join(words, ""), strings.TrimSuffix(text, "s"))
}

// NamesFilter is true of a name such as namepass or fieldpass. Over a list, it says what a filter lets pass.
func NamesFilter(name string) bool {
	words := strings.FieldsFunc(name, isNoLetter)
	return len(words) > 0 && words[len(words)-1] != "pass" && strings.HasSuffix(words[len(words)-1], "pass")
}

// IsOneWord is true of a short word, with at most 123 after it, which may be a poor password, and is more often a stand-in for one.
func IsOneWord(v *value.Value) bool {
	const longest = 10
	return allParts(v, func(part string) bool {
		part = strings.TrimSuffix(part, "123")
		return part != "" && len(part) <= longest && !strings.ContainsFunc(part, func(r rune) bool { return !unicode.IsLower(r) })
	})
}

var systemFolder = lazy.Regexp(`^/(nix|usr|var|opt|etc|home|srv|run)/`)

var location = lazy.Regexp(`^(%[\w.]+%|[a-z]+:)?/[\w./$-]*$`)

// IsLocation is true of a path that has a program's own prefix or references in it, as in %root%/keys/app.pem or /api/$1.
func IsLocation(v *value.Value) bool {
	if systemFolder().MatchString(v.Text) {
		return true
	}
	return location().MatchString(v.Text) && !slices.ContainsFunc(strings.Split(v.Text, "/"), looksRandom) && !isBase64Like(v.Text)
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
