package catalogue

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/lazy"
)

// SwitchByPhrase reads a name that says what is done and to what, in any order, as no_ssl_check and allow_blob_public_access do.
// It must end in one of the two, or it is about something else, as ssl_check_logging is.
func SwitchByPhrase(name string) Meaning {
	return phrases.Get(name, func() Meaning { return switchByWords(name) })
}

var phrases lazy.Table[string, Meaning]

func switchByWords(name string) Meaning {
	all := wordsOf(name)
	if slices.Contains(all, "insecure") {
		// That word decides, whatever follows it; see Key.
		return NoMeaning
	}
	if at := slices.IndexFunc(all, func(word string) bool { return slices.Contains(warningWords, word) }); at >= 0 && hasAny(all[at:], negations) {
		// In unsafe_skip_verification, skip does not undo unsafe.
		all = upTo(all, at)
	}
	all = withFlawCalledUnsafe(all)
	words, isNegated := withoutNegations(all)
	words = without(words, enablingWords)
	// The words before the phrase name the program.
	words = words[max(0, len(words)-phraseLength):]
	pairs := func(deeds, things []string) bool {
		return hasAny(words, deeds) && hasAny(words, things) && hasAny(words[len(words)-1:], slices.Concat(deeds, things))
	}
	checks, admits := pairs(slices.Concat(checkingWords, demandingWords), checkedWords), pairs(admittingWords, strangerWords) || hasAny(words, warningWords)
	admits = admits || namesEntryOfStrangers(words)
	checks = checks || pairs(requiringWords, []string{"login"})
	if forbidsStrangers(all) && (admits || hasAny(words[max(0, len(words)-1):], strangerWords)) {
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

// withFlawCalledUnsafe rewrites a phrase that puts up with a flaw, as trust_all_certs and allow_no_password do, to allow_unsafe.
// One that refuses a flaw becomes deny_unsafe.
func withFlawCalledUnsafe(words []string) []string {
	end := len(words)
	if hasAny(words[end-1:], []string{"enable", "enabled", "disable", "disabled"}) {
		end--
	}
	for at := end - 2; at >= max(0, end-phraseLength-1); at-- {
		verb, object := words[at], words[at+1:end]
		isOfCheck := hasAny(object, checkedWords) || hasAny(object, []string{"passwords", "hostname", "hostnames", "checksum", "checksums"})
		isFlaw := hasAny(object, unprotectedWords) || strings.Contains(strings.Join(object, ""), "selfsigned") || isOfCheck && hasAny(object, flawWords)
		// To ignore what should be checked, or to trust a certificate, is a flaw by itself.
		noun := object[len(object)-1]
		waives := verb == "ignore" && slices.Contains(checkedWords, noun) || verb == "trust" && strings.HasPrefix(noun, "cert")
		switch {
		case hasAny(object, checkingWords) || hasAny(object, demandingWords):
			// The check is a phrase of its own.
		case waives, isFlaw && slices.Contains(toleratingWords, verb):
			return slices.Concat(words[:at], []string{"allow", "unsafe"}, words[end:])
		case isFlaw && slices.Contains(forbiddingWords, verb) && hasAny(object[:1], slices.Concat(flawWords, unprotectedWords)) && verb != "remove":
			return slices.Concat(words[:at], []string{"deny", "unsafe"}, words[end:])
		}
	}
	return words
}

// AdmitsStrangers is true of a name that says so anywhere, as PermitRootLogin does.
func AdmitsStrangers(name string) bool {
	words, isNegated := withoutNegations(wordsOf(name))
	return hasAny(words, admittingWords) && hasAny(words, strangerWords) && isNegated == forbidsStrangers(words)
}

// namesEntryOfStrangers is true of guest_auth and anonymous_bind. In root_auth and public_auth, the first word may say what is protected.
func namesEntryOfStrangers(words []string) bool {
	last := len(words) - 1
	return last > 0 && slices.Contains(enteringWords, words[last]) &&
		slices.Contains(strangerWords, words[last-1]) && words[last-1] != "root" && words[last-1] != "public"
}

// forbidsStrangers is true of block_public_access. In block_storage_public_access, the same word names the program.
func forbidsStrangers(words []string) bool {
	at := slices.IndexFunc(words, func(word string) bool {
		return slices.Contains(strangerWords, word) || slices.Contains(warningWords, word)
	})
	return at > 0 && slices.Contains(forbiddingWords, words[at-1])
}

var (
	checkingWords  = strings.Fields("verify verification validate validation")
	requiringWords = strings.Fields("require required enforce")
	demandingWords = append(strings.Fields("check checks checking strict"), requiringWords...)
	checkedWords   = strings.Fields("ssl tls mtls https cert certs certificate certificates peer signature signatures gpg dnssec auth authentication signin password")

	admittingWords  = strings.Fields("allow allowed permit access ok")
	enteringWords   = strings.Fields("auth authentication login logins signin bind")
	forbiddingWords = strings.Fields("block deny disallow forbid prevent refuse reject remove restrict")
	strangerWords   = append(strings.Fields("anon anonymous guest guests public root"), unprotectedWords...)
	warningWords    = strings.Fields("unsafe dangerous dangerously")

	toleratingWords  = strings.Fields("allow permit accept trust ignore")
	unprotectedWords = strings.Fields("unauthenticated unsigned untrusted unverified unencrypted plaintext cleartext weak")
	// flawWords are so only of what is checked.
	flawWords = strings.Fields("invalid expired bad unknown empty blank no none null all any error errors mismatch")
)
