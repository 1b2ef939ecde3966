package catalogue

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/lazy"
)

// Key is what the name of a setting says of its value: a key in a file or a map, an environment variable, or a long option.
func Key(name string) Meaning {
	return keys.Get(name, func() Meaning { return keyByWords(name) })
}

var keys lazy.Table[string, Meaning]

func keyByWords(name string) Meaning {
	words := wordsOf(name)
	if i := slices.Index(words, "insecure"); i >= 0 {
		words = upTo(words, i)
	}
	switch verbAgainstBypass(words) {
	case "":
	case "block", "remove":
		// It may as well name a program or a job, so neither value is safe.
		return Privilege
	default:
		words = slices.Concat([]string{"disable"}, words)
	}
	rest, negated := withoutNegations(words)
	rest = without(rest, switchWords)
	if len(rest) < len(words) {
		subject := strings.Join(rest, "_")
		// Of anonymous_auth, the last word alone would say the opposite.
		meaning := listedKey("*", subject)
		if bySwitch := listedKey("switch", subject); meaning != Bypass && bySwitch != NoMeaning {
			meaning = bySwitch
		}
		if meaning == NoMeaning {
			meaning = keyOfTwoWords(rest)
		}
		switch {
		case meaning == Check && !negated, meaning == Bypass && negated:
			return Check
		case meaning == Check, meaning == Bypass:
			return Bypass
		}
	}
	if last := len(words) - 1; last > 0 && slices.Contains(heldWords, words[last]) && !countsAccounts(words) {
		// An account's role says what it may do, and a machine's what it is for. So too a guest's account is not a storage account.
		if holder := words[last-1]; listedKey("*", holder) == Privilege || listedKey("role", holder) == Privilege {
			return Privilege
		}
	}
	if namesWayToProtect(words) {
		return Privilege
	}
	if stem := strings.TrimRight(name, "0123456789._-"); stem != name && stem != "" && name[len(name)-1] <= '9' && (Key(stem) == Address || Key(stem) == Privilege) {
		// It is one of several, as host2 is.
		return Key(stem)
	}
	meaning, last := listedKey("*", strings.Join(words, "_")), len(words)-1
	switch joined := listedKey("joined", words[last]); {
	case meaning == Privilege && countsAccounts(words):
		return NoMeaning
	case meaning == NoMeaning && joined != NoMeaning && joined != Setting:
		return joined
	case meaning != NoMeaning || last == 0:
		return meaning
	}
	// Most groups that have a name or an id hold logs, rules or consumers, and no accounts.
	if slices.Contains(namingWords, words[last]) && !strings.HasPrefix(words[last-1], "group") {
		if named := Key(strings.Join(words[:last], "_")); slices.Contains([]Meaning{Privilege, Image, Repository, Namespace}, named) {
			return named
		}
	}
	return keyOfTwoWords(words)
}

// keyOfTwoWords is for a word that is written as two, as in user_name and gpg_check.
func keyOfTwoWords(words []string) Meaning {
	return listedKey("*", strings.Join(words[max(0, len(words)-2):], ""))
}

// countsAccounts is true of max_users, connections_per_user and the like.
func countsAccounts(words []string) bool {
	last := len(words) - 1
	isPlural := slices.Contains([]string{"users", "groups", "accounts", "logins"}, words[last])
	return last > 0 && (words[last-1] == "per" || isPlural && slices.ContainsFunc(words, func(word string) bool { return slices.Contains(countingWords, word) }))
}

// NamesCommand reports whether the value of a key starts with the name of a program.
func NamesCommand(key string) bool { return listedKey("program", snakeCase(key)) == Command }

var (
	// switchWords add nothing to what a switch is about, as in tls_enabled.
	switchWords = strings.Fields("use enable enabled require required force only mode protection")
	// enablingWords are those of them that add nothing to a phrase either.
	enablingWords = strings.Fields("enable enabled")
	// countingWords make a number of a plural, as in max_users.
	countingWords = strings.Fields("max maximum num")
	// heldWords name a privilege only after a word for who holds it, as in admin_login.
	heldWords = strings.Fields("role roles account accounts login logins")
	// namingWords leave an account or an image what it is, as in image_name.
	namingWords = strings.Fields("name names id ids list add")
)

func listedKey(table, name string) Meaning {
	for _, row := range reviewed()["key "+table] {
		for _, r := range row.rules {
			// A word stands for itself, and for any name that ends in it.
			if r.matches(name) || !strings.Contains(r.name, "*") && strings.HasSuffix(name, "_"+r.name) {
				return r.meaning
			}
			// Two words may be written as one, as in proxyjump.
			if r.meaning == r.meaning.IfGuarding() && strings.Contains(r.name, "_") && strings.ReplaceAll(r.name, "_", "") == name {
				return r.meaning
			}
		}
	}
	return NoMeaning
}

func wordsOf(name string) []string { return strings.Split(snakeCase(name), "_") }

func hasAny(words, of []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(of, word) })
}

func without(words, dropped []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(dropped, word) })
}

func snakeCase(name string) string {
	var out strings.Builder
	last := '_'
	for _, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = '_'
		}
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.Trim(out.String(), "_")
}
