package catalogue

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/lazy"
)

// SwitchKey is Key for a setting whose value is on or off.
func SwitchKey(name string) Meaning {
	words, isNegated := withoutNegations(strings.Split(snakeCase(name), "_"))
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(switchWords, word) })
	switch {
	case len(words) == 0 || !slices.Contains(confiningWords, words[len(words)-1]):
		return switchOfCheck(name)
	case isNegated:
		return Bypass
	}
	return Check
}

func switchOfCheck(name string) Meaning {
	if meaning := SwitchByPhrase(name); meaning != NoMeaning {
		return meaning
	}
	if words := strings.Split(snakeCase(name), "_"); namesWayToProtect(words) && !hasAny(words, negations) && Key(name) == Privilege {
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
	words := strings.Split(name, "_")
	if meaning := switchOfCheck(name); (meaning == Check || meaning == Bypass) && (!hasAny(words, checkingWords) || hasAny(words, checkedWords)) {
		return meaning
	}
	return NoMeaning
}

// SwitchByPhrase reads a name that says what is done and to what, in any order, as no_ssl_check and allow_blob_public_access do.
// It must end in one of the two, or it is about something else, as ssl_check_logging is.
func SwitchByPhrase(name string) Meaning {
	return phrases.Get(name, func() Meaning { return switchByWords(name) })
}

var phrases lazy.Table[string, Meaning]

func switchByWords(name string) Meaning {
	all := strings.Split(snakeCase(name), "_")
	if slices.Contains(all, "insecure") {
		// That word decides, whatever follows it; see Key.
		return NoMeaning
	}
	words, isNegated := withoutNegations(all, "bypass")
	words = slices.DeleteFunc(words, func(word string) bool { return word == "enable" || word == "enabled" })
	// The words before the phrase name the program.
	words = words[max(0, len(words)-phraseLength):]
	pairs := func(deeds, things []string) bool {
		return hasAny(words, deeds) && hasAny(words, things) && hasAny(words[len(words)-1:], slices.Concat(deeds, things))
	}
	checks, admits := pairs(slices.Concat(checkingWords, demandingWords), checkedWords), pairs(admittingWords, strangerWords) || hasAny(words, warningWords)
	if admits && forbidsStrangers(all) {
		checks, admits = true, false
	}
	switch {
	case checks == admits:
		return NoMeaning
	case checks != isNegated:
		return Check
	}
	return Bypass
}

const phraseLength = 3

// AdmitsStrangers is true of a name that says so anywhere, as PermitRootLogin does.
func AdmitsStrangers(name string) bool {
	words, isNegated := withoutNegations(strings.Split(snakeCase(name), "_"))
	return hasAny(words, admittingWords) && hasAny(words, strangerWords) && isNegated == forbidsStrangers(words)
}

// forbidsStrangers is true of block_public_access. In block_storage_public_access, the same word names the program.
func forbidsStrangers(words []string) bool {
	at := slices.IndexFunc(words, func(word string) bool {
		return slices.Contains(strangerWords, word) || slices.Contains(warningWords, word)
	})
	return at > 0 && slices.Contains(forbiddingWords, words[at-1])
}

// namesWayToProtect is true of a name such as auth_method, cipher_type and tls_security_level.
func namesWayToProtect(words []string) bool {
	last := len(words) - 1
	return last > 0 && slices.Contains(wayWords, words[last]) && slices.Contains(protectionWords, words[last-1])
}

func hasAny(words, of []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(of, word) })
}

var (
	checkingWords  = strings.Fields("verify verification validate validation")
	demandingWords = strings.Fields("check checks checking require required enforce strict")
	checkedWords   = strings.Fields("ssl tls mtls https cert certs certificate certificates peer signature signatures gpg dnssec auth authentication signin password")

	admittingWords  = strings.Fields("allow allowed permit access ok")
	forbiddingWords = strings.Fields("block deny disallow forbid prevent remove restrict")
	strangerWords   = strings.Fields("anon anonymous guest guests public root unauthenticated unsigned untrusted unencrypted plaintext cleartext")
	warningWords    = strings.Fields("unsafe dangerous dangerously")

	confiningWords = strings.Fields("firewall selinux apparmor")

	protectionWords = strings.Fields("auth authentication authorization sasl ssl tls https cipher encryption security signing signature")
	wayWords        = strings.Fields("type types method methods mechanism mechanisms level protocol protocols provider providers backend backends algorithm policy strategy scheme")
)
