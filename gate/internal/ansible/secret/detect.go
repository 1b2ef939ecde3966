package secret

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// Detect judges one scalar under a name. The kind is "name", "shape", or "" for no secret.
// The detail can follow the variable's name in a sentence, and quotes nothing of the value.
func Detect(name string, v *value.Value) (kind, detail string) {
	text, ok := clearText(v)
	if !ok {
		return "", ""
	}
	if unsearchable(text) {
		return "shape", "is too large to be searched for secrets"
	}
	supplied := suppliedText(v, text)
	if detail := shapeOf(supplied); detail != "" {
		return "shape", detail
	}
	if fits(strengthOf(name), supplied) {
		return "name", "is named as a secret"
	}
	// A token among a filter's arguments is as readable as any other.
	if supplied != text {
		if found := matchShapes(text); len(found) > 0 {
			return "shape", found[0].detail
		}
	}
	return "", ""
}

// CouldBe is false for what is no secret under any name: nothing, a boolean, a reference, or ciphertext.
// A list or map could be one if any element could.
func CouldBe(v *value.Value) bool {
	if v != nil && v.Kind == value.List {
		return slices.ContainsFunc(v.Items, CouldBe)
	}
	if v != nil && v.Kind == value.Map {
		return slices.ContainsFunc(v.Entries(), func(entry value.Entry) bool { return CouldBe(entry.Value) })
	}
	text, ok := clearText(v)
	return ok && (unsearchable(text) || hasSubstance(suppliedText(v, text)))
}

var placeholder = lazy.Regexp(`(?i)(change|replace|fill|set|edit|update|generate)[-_ ]?(me|this|it)([^a-z]|$)|change(me|this)|todo` +
	`|placeholder|example|sample|dummy|redacted|(^|[^a-z])(your|insert|enter|put)[-_ ]|^your|([-_ ]|value)here$` +
	`|(^|[^a-z])to[-_ ]be[-_ ]|whatever|not[-_ ]?(my|real|used|set)|^0?123456789|^deadbeef|^\{\d*\}$` +
	`|^(some|my|new|the)[-_ ](pass|secret|token|key)[a-z]*$|^<.+>$|^\[.+\]$|^__.+__$|^@.+@$|x{5}|^x+$|\*{3}|\.{3}`)

// Placeholder reports whether a value plainly asks to be replaced, as "changeme" and "<your token>" do.
func Placeholder(v *value.Value) bool {
	const longest = 200
	text, ok := clearText(v)
	if !ok || unsearchable(text) {
		return false
	}
	text = strings.TrimSpace(strings.ReplaceAll(suppliedText(v, text), hole, ""))
	// Of a URL only the password counts: its host may well be example.com.
	if found := stretches(text, false); len(found) > 0 {
		return !slices.ContainsFunc(found, func(s stretch) bool { return s.end-s.start > longest || !isPlaceholder(text[s.start:s.end]) })
	}
	return len(text) <= longest && isPlaceholder(text)
}

func isPlaceholder(text string) bool {
	const longestRepeat = 8
	isFiller := len(text) > longestRepeat && strings.Trim(text, text[:1]) == ""
	return isFiller || placeholders.has(strings.ToLower(text)) || placeholder().MatchString(text)
}

// clearText returns the text of a scalar that anyone can read.
func clearText(v *value.Value) (string, bool) {
	if v == nil {
		return "", false
	}
	switch v.Kind {
	case value.Int, value.Float, value.Date:
		return v.Str(), true
	case value.String, value.Encrypted:
		// A !vault tag does not make text ciphertext.
		return v.Text, !isVaultText(v.Text) && !isAgeValue(v.Text) && !isSopsValue(v.Text)
	default:
		return "", false
	}
}

func suppliedText(v *value.Value, text string) string {
	if v.Unsafe {
		return text
	}
	return written(text)
}

// hasSubstance reports whether text is more than blanks, references and what joins them.
func hasSubstance(text string) bool {
	text = strings.TrimSpace(text)
	if strings.Contains(text, hole) {
		rest := strings.TrimFunc(text, func(r rune) bool { return !isAlphanumeric(r) })
		return rest != "" && !schemes.has(strings.ToLower(rest))
	}
	// "!" and "*" lock an account.
	return strings.Trim(text, `!*"'`) != "" && text != "[]" && text != "{}" && !noValue.has(strings.ToLower(text))
}

// fits reports whether text is a secret under a name of that strength.
func fits(name strength, text string) bool {
	if name == ordinary || !hasSubstance(text) {
		return false
	}
	// The start of a long text says as much as the whole.
	const longest = 4096
	text = strings.TrimSpace(text)
	text = text[:min(len(text), longest)]
	if directives.has(text) || pointsElsewhere(text) {
		return false
	}
	text = strings.ReplaceAll(text, hole, "")
	switch name {
	case weak:
		return looksRandom(text) && !gpgFingerprint().MatchString(text)
	case switched, hedged:
		isCount := len(text) <= 3 && quantity().MatchString(text)
		return !isCount && !choices.has(strings.ToLower(text))
	case likely:
		return !looksLikeSetting(text)
	default:
		return true
	}
}
