package secret

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/lazy"
)

var (
	hexadecimal = lazy.Regexp(`^(?i:[0-9a-f]{20,}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$`)
	quantity    = lazy.Regexp(`^(-?\d{1,5}(\.\d+){0,3}|\d+ ?(ms|[smhdwy]|[kKMG]i?B?))$`)
	plainWords  = lazy.Regexp(`^(\p{Lu}+|\p{Lu}?\p{Ll}+(\p{Lu}\p{Ll}{2,})*)([-_ .,:/]+(\p{Lu}+|\p{Lu}?\p{Ll}+))*\.?$`)
	publicKey   = lazy.Regexp(`^(\S+ )?(ssh-(rsa|dss|ed25519)|ecdsa-sha2-|sk-(ssh|ecdsa)-)\S* AAAA` +
		`|^AAAA(B3NzaC1|C3NzaC1lZDI1NTE5|E2VjZHNhLXNoYTIt)` +
		`|^-----BEGIN [A-Z ]*(PUBLIC KEY|CERTIFICATE)|^age1[a-z0-9]{58,}$|^pk_(live|test)_|^(?i:sha(256|512)):` +
		`|^0x[0-9a-f]{96}$|^(MD5:)?([0-9a-fA-F]{2}:){15,}[0-9a-fA-F]{2}$`)
	gpgFingerprint = lazy.Regexp(`^(0x)?([0-9A-F]{40}|[0-9A-F]{16})$`)
	pointer        = lazy.Regexp(`^(\$\{[A-Za-z_][\w.:-]*\}|\$[A-Z][A-Z_]+|\$\(.+\)|\$\{\{.+\}\}|%\(\w+\)s|%[a-z]` +
		`|arn:aws[\w-]*:\S+|projects/[\w-]+/\S+|[a-z][a-z0-9+]*://[^\s@]*)$`)
	sshKeyFile = lazy.Regexp(`^id_(rsa|dsa|ecdsa|ed25519)`)
	pathText   = lazy.Regexp(`^([A-Za-z]:\\|\$\{?\w+\}?/)?[\w.~@\x00/\\ -]+$`)
)

// looksRandom reports whether text looks made by a generator and not by a person.
func looksRandom(text string) bool {
	const shortest = 16
	if len(text) < shortest || strings.ContainsAny(text, " \t"+hole) {
		return false
	}
	if hexadecimal().MatchString(text) {
		return true
	}
	var length, changes, vowels, run, longestRun int
	previous := ' '
	for _, r := range text {
		if strings.ContainsRune("-_./:,\r\n", r) {
			previous, run = ' ', 0
			continue
		}
		// A capital followed by small letters is how a word starts.
		class := classOf(r)
		if previous != ' ' && class != previous && (previous != 'A' || class != 'a') {
			changes++
		}
		if strings.ContainsRune("aeiouAEIOU", r) {
			vowels++
		}
		previous, length, run = class, length+1, run+1
		longestRun = max(longestRun, run)
	}
	return length >= shortest && changes*4 >= length || longestRun >= shortest && vowels*4 <= length
}

func classOf(r rune) rune {
	switch {
	case unicode.IsUpper(r):
		return 'A'
	case unicode.IsLetter(r):
		return 'a'
	case unicode.IsDigit(r):
		return '0'
	}
	return '!'
}

// looksLikeSetting reports whether text is a small number, an algorithm or plain words.
func looksLikeSetting(text string) bool {
	return quantity().MatchString(text) || algorithms.has(strings.ToLower(text)) ||
		plainWords().MatchString(text) && !looksRandom(text)
}

// pointsElsewhere reports whether text says where a secret is, or is the public half of one.
func pointsElsewhere(text string) bool {
	return looksLikePath(text) || pointer().MatchString(text) || publicKey().MatchString(text)
}

func looksLikePath(text string) bool {
	const (
		keyFiles wordList = " .pem .key .pub .crt .cer .der .p8 .p12 .pfx .jks .ppk .gpg .asc .age .keytab " +
			".json .yml .yaml .txt .env .conf .cfg .ini "
		roots wordList = " ~ . .. .ssh ssh keys files secrets certs " + hole + " "
	)
	if !pathText().MatchString(text) {
		return false
	}
	parts := strings.Split(strings.ReplaceAll(text, `\`, "/"), "/")
	first, last := parts[0], parts[len(parts)-1]
	if keyFiles.has(path.Ext(last)) || sshKeyFile().MatchString(last) {
		return true
	}
	// Base64 may start with a slash too.
	if len(parts) < 2 || slices.ContainsFunc(parts, looksRandom) || isBase64Like(text) {
		return false
	}
	return first == "" && len(parts) > 2 || roots.has(first) || strings.HasPrefix(first, hole) ||
		strings.ContainsAny(first, "$:") || len(parts) > 2 && text == strings.ToLower(text) && plainWords().MatchString(first)
}

func isBase64Like(text string) bool {
	return !strings.ContainsAny(text, ".-_") && text != strings.ToLower(text) && looksRandom(text)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
