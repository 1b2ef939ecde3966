package catalogue

import (
	"slices"
	"strings"
)

// SwitchKey is Key for a setting whose value is on or off.
func SwitchKey(name string) Meaning {
	words, isNegated := withoutNegations(wordsOf(name))
	words = without(words, switchWords)
	switch {
	case namesOneWayAmongOthers(words, isNegated):
		return Privilege
	case len(words) == 0 || !slices.Contains(confiningWords, words[len(words)-1]):
		return switchOfCheck(name)
	case isNegated:
		return Bypass
	}
	return Check
}

// namesOneWayAmongOthers is true of legacy_tls and disable_password_auth. To turn one off may leave a stronger way, or none.
func namesOneWayAmongOthers(words []string, isNegated bool) bool {
	if len(words) < 2 || !slices.Contains(protectionWords, words[len(words)-1]) {
		return false
	}
	kind := words[len(words)-2]
	return kind == "legacy" || kind == "old" || kind == "password" && isNegated
}

func switchOfCheck(name string) Meaning {
	if meaning := SwitchByPhrase(name); meaning != NoMeaning {
		return meaning
	}
	if words := wordsOf(name); namesWayToProtect(words) && !hasAny(words, negations) && Key(name) == Privilege {
		return Check
	}
	if meaning := Key(name); meaning != NoMeaning {
		return meaning
	}
	return Key(name + "_enabled")
}

// SwitchVariable is SwitchKey for the name of a variable. There, verify alone mostly starts a smoke test, and so says nothing.
// One that is named after a firewall or the like is judged by the work that it stops.
func SwitchVariable(name string) Meaning {
	name = snakeCase(name)
	words := wordsOf(name)
	if meaning := switchOfCheck(name); (meaning == Check || meaning == Bypass) && (!hasAny(words, checkingWords) || hasAny(words, checkedWords)) {
		return meaning
	}
	return NoMeaning
}

// namesWayToProtect is true of a name such as auth_method, cipher_type and tls_security_level.
func namesWayToProtect(words []string) bool {
	last := len(words) - 1
	return last > 0 && slices.Contains(wayWords, words[last]) && slices.Contains(protectionWords, words[last-1])
}

// SectionSubject is web_tls for a section named web_tls_server_config. One that is about no way to protect keeps its name.
func SectionSubject(name string) string {
	words := wordsOf(name)
	for i, word := range slices.Backward(words) {
		if slices.Contains(protectionWords, word) {
			return strings.Join(words[:i+1], "_")
		} else if !slices.Contains(sectionWords, word) {
			break
		}
	}
	return name
}

var (
	// sectionWords say only that settings follow, or for which side.
	sectionWords = strings.Fields("options settings config configuration conf params parameters server client")

	confiningWords = strings.Fields("firewall selinux apparmor")

	protectionWords = strings.Fields("auth authentication authenticator authorization authorizer sasl ssl tls https cipher encryption security signing signature")
	wayWords        = strings.Fields(`type types method methods mechanism mechanisms level protocol protocols algorithm policy strategy scheme
		provider providers backend backends class classes plugin plugins driver manager handler implementation`)
)
