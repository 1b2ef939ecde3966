// Package secret tells secrets from what only looks like one, and opens Ansible Vault and age ciphertext.
package secret

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// strength is how much a name says, and so how little the value has to.
type strength uint8

const (
	// ordinary names say nothing, or name a setting about a secret: token_ttl.
	ordinary strength = iota
	// weak names need a random-looking value: service_key.
	weak
	// switched names take a secret or a word that says what to do about one: update_password.
	switched
	// likely names need a value that is more than a plain word or a small number: token_github.
	likely
	// hedged names are a secret's unless the value is a switch's: set_boot_pass.
	hedged
	// plain names make a secret of nearly any value: db_password.
	plain
)

// Name reports whether the name alone says secret. Settings about secrets do not.
func Name(name string) bool { return strengthOf(name) >= likely }

// NameOrSwitch adds to Name those that take a secret or say what to do about one, such as requirepass.
func NameOrSwitch(name string) bool { return strengthOf(name) >= switched }

// Suggests reports whether the name could be a secret's, given the right value. It adds names such as service_key to Name.
func Suggests(name string) bool { return strengthOf(name) >= weak }

// PasswordParameter reports whether a module's parameter takes a secret.
func PasswordParameter(module, parameter string) bool {
	module = module[strings.LastIndexByte(module, '.')+1:]
	switch {
	case module == "set_fact" || module == "set_stats":
		// Their parameters are variables, which the flow follows.
		return false
	case parameter == "private_key" || strings.HasSuffix(parameter, "_private_key"):
		// Most modules take a path here. A key itself is known by its shape.
		return false
	}
	return strengthOf(parameter) >= hedged || strings.EqualFold(parameter, "authorization")
}

func strengthOf(name string) strength {
	words := appendWords(make([]string, 0, 8), name)
	strongest := ordinary
	for i := range words {
		if own := wordStrength(words[:i], words[i]); own > strongest {
			strongest = max(strongest, afterHead(words[:i], min(own, tailLimit(words[i], words[i+1:]))))
		}
	}
	return strongest
}

// wordStrength is what one word says, read with the words before it.
func wordStrength(head []string, word string) strength {
	before := ""
	if len(head) > 0 {
		before = head[len(head)-1]
	}
	switch word {
	case "password", "passwords", "passwd", "passphrase", "passphrases", "passcode", "pwd", "pw", "psk":
		return plain
	case "pass":
		return plainUnless(passesOn.has(before))
	case "secret":
		return plainUnless(secretObjects.has(before))
	case "token":
		return plainUnless(markers.has(before))
	case "pin":
		return plainUnless(!pinHolders.has(before))
	case "secrets", "credential", "credentials", "creds", "authorization":
		return likely
	case "key", "keys":
		return keyStrength(head, before)
	case "pat":
		return plainUnless(!strings.HasPrefix(before, "git") && !tokenIssuers.has(before))
	case "tokens", "auth", "salt", "pepper", "cookie", "bearer", "jwt", "otp", "totp", "hmac", "seed":
		return weak
	}
	return ordinary
}

func plainUnless(hasOtherSense bool) strength {
	if hasOtherSense {
		return weak
	}
	return plain
}

func keyStrength(head []string, before string) strength {
	switch {
	case secretKeys.has(before):
		return plain
	case slices.ContainsFunc(head, publishedKeys.has) || lookupKeys.has(before):
		return ordinary
	}
	return weak
}

// afterHead is what is left of a name's strength when these words come first.
func afterHead(head []string, own strength) strength {
	switch {
	case len(head) == 0:
		return own
	case head[len(head)-1] == "public" || head[len(head)-1] == "publishable":
		return ordinary
	case switches.has(head[len(head)-1]) && own == plain:
		return switched
	case slices.ContainsFunc(head, switches.has):
		return min(own, hedged)
	}
	return own
}

// tailLimit is the most that a name can say when these words follow the one that means a secret.
func tailLimit(word string, tail []string) strength {
	holdsContent := slices.Contains(tail, "content") || slices.Contains(tail, "contents")
	tail = slices.DeleteFunc(slices.Clone(tail), carriers.has)
	switch {
	case len(tail) == 0:
		return plain
	case word == "secret" && slices.Equal(tail, []string{"id"}):
		// An AppRole's secret_id is the secret, while a secrets manager's is a name.
		return weak
	case tail[0] == "for" || tail[0] == "of":
		return plain
	case slices.Equal(tail, []string{"file"}) && holdsContent:
		return weak
	case slices.ContainsFunc(tail, isSetting):
		return ordinary
	case word == "password" || word == "passwd" || word == "passphrase" || len(tail) == 1:
		return likely
	}
	return weak
}

func isSetting(word string) bool {
	return settingWords.has(word) || settingWords.has(strings.TrimSuffix(word, "s"))
}

// appendWords adds the words of a name, in lower case. Digits only separate them.
func appendWords(words []string, name string) []string {
	const mostWords = 32
	for {
		if name = strings.TrimLeftFunc(name, isNoLetter); name == "" {
			return words[max(0, len(words)-mostWords):]
		}
		end := wordEnd(name)
		if word := strings.ToLower(name[:end]); mayHoldStem(word) {
			words = append(words, splitCompound(word)...)
		} else {
			words = append(words, word)
		}
		name = name[end:]
	}
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }

// wordEnd finds the end of the word that text starts with. In apiKey and APIKey, a new one starts at the K.
func wordEnd(text string) int {
	var previous rune
	for i, r := range text {
		if !unicode.IsLetter(r) {
			return i
		}
		if i > 0 && unicode.IsUpper(r) {
			next, _ := utf8.DecodeRuneInString(text[i+utf8.RuneLen(r):])
			if unicode.IsLower(previous) || unicode.IsLower(next) {
				return i
			}
		}
		previous = r
	}
	return len(text)
}

// stems are looked for inside run-together words, in this order.
var stems = [...]string{"password", "passwd", "passphrase", "passcode", "secret", "token", "pass", "pwd", "key", "pw", "psk"}

// mayHoldStem is true of every stem, and quickly false of most words.
func mayHoldStem(word string) bool {
	return strings.Contains(word, "k") || strings.Contains(word, "pw") || strings.Contains(word, "pass") || strings.Contains(word, "secret")
}

// splitCompound takes dbpassword or apikeyfile apart, and leaves bypass and tokenizer whole.
func splitCompound(word string) []string {
	for _, stem := range stems {
		before, after, found := strings.Cut(word, stem)
		if !found || notCompounds.has(word) {
			continue
		}
		if after == "s" {
			stem, after = stem+after, ""
		}
		if after == "" || carriers.has(after) || isSetting(after) || after == "hash" {
			return slices.DeleteFunc([]string{before, stem, after}, func(part string) bool { return part == "" })
		}
	}
	return []string{word}
}
