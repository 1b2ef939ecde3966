package landing

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// keyReach is how many bytes before a stretch are searched for the list or the section that it is in.
const keyReach = 4096

// pairedName finds the name of a pair that ends the text, as in a container's env, a property in XML, or a tuple such as {host, "db"}.
var pairedName = lazy.Regexp(`\b(?:name|key)\W+([\w.-]+)\W+(?:name\W+)?value\W+$|[{:](\w+), *[<\["']*$`)

// labelledPair is a pair in a looser spelling, as in a JSON patch and in ParameterKey=a,ParameterValue=b.
const labelledPair = `(?i:\b(?:name|(?:parameter)?key|path)\W+([\w./-]+)\W+(?:parameter)?value\W+)`

// precedingName finds a name that directly precedes a value, in the other ways that settings are written.
var precedingName = lazy.Regexp(`(?:` + strings.Join([]string{
	`(?:^|[\s;{])[$:-]*([\w.-]+)[ \t]+(?:TO +)?`,                                                      // SetEnv NAME value
	`\(\s*["']([\w.-]+)["']\s*,\s*(?:default=)?`,                                                      // define('NAME', value)
	`([\w.-]+)(?:\[\d*\]|: \w+)? *[:+?]?=(?: *|[ \\(]*\r?\n[ \t]+|\s*\(\s*(?:["'][^"'\n]*["'],\s*)*)`, // NAME[0] += (value
	`(?:name|key)="([\w.-]+)">\s*`,                                                                    // <entry key="name">value
	`<key>([\w.-]+)</key>\s*<\w+>`,                                                                    // <key>name</key><string>value
	`<([\w.-]+)(?:(?: type="\w*")?>\s*(?:<!\[CDATA\[)?| value=)`,                                      // <name type="text">value
	labelledPair,
}, "|") + `)["']?$`)

// listedOption finds an option whose value is the next item of a list, as in args: ["--user", value].
var listedOption = lazy.Regexp(`--([\w.-]+)["']?(?:,\s*|\s+- +)["']?$`)

// leadOf is the text close before a word that the stretch is in.
func (s Stretch) leadOf(word Stretch) string {
	const reach = 160
	end := max(0, s.Start-word.Start)
	return s.Text[max(0, end-reach):end]
}

// keyOf names the setting that a stretch is in.
func keyOf(s Stretch) string {
	key := nearestKey(s)
	lead := s.leadOf(s.word().value())
	if meaning := catalogue.Key(key); meaning == catalogue.Code && IsPlain(s.supplied()) {
		if option := listedOption().FindStringSubmatch(lead); option != nil && speaksOf(PairedKey(option[1], ""), s) {
			return option[1]
		}
		return key
	} else if meaning == catalogue.Version {
		return NestedKey(keyAbove(s.before(), key), key)
	} else if speaksOf(key, s) {
		return key
	}
	if pair := pairedName().FindStringSubmatch(lead); pair != nil {
		return PairedKey(pair[1]+pair[2], key)
	}
	if found := precedingName().FindStringSubmatch(lead); found != nil {
		if name := PairedKey(strings.Join(found[1:], ""), key); speaksOf(name, s) && !isLooseName(name, s) {
			return name
		}
	}
	return NestedKey(keyAbove(s.before(), key), key)
}

// speaksOf reports whether a key says anything of the value that a stretch is in.
func speaksOf(key string, s Stretch) bool {
	meaning := catalogue.Key(key)
	return !meaning.IsOpen() || sharesWithHost(meaning, s)
}

func sharesWithHost(meaning catalogue.Meaning, s Stretch) bool {
	return meaning == catalogue.Namespace && s.word().value().Text == "host"
}

// meaningUnder is what a key says of a stretch. That of a switch is also read as a phrase.
func meaningUnder(key string, s Stretch) catalogue.Meaning {
	meaning := orPassword(catalogue.Key(key), key, s)
	switch supplied := s.supplied(); {
	case !s.word().value().isWhole():
	case IsRefusal(supplied) || isOn(supplied):
		return catalogue.SwitchKey(key)
	case (supplied == "0" || supplied == "1") && (meaning == catalogue.NoMeaning || meaning == catalogue.Path):
		if byPhrase := catalogue.SwitchByPhrase(key); byPhrase != catalogue.NoMeaning {
			return byPhrase
		}
	}
	return meaning
}

// orSwitch is the meaning of a word of a command, unless the name that it follows shows it to be a check or the bypass of one.
func orSwitch(meaning catalogue.Meaning, name string, s Stretch) catalogue.Meaning {
	if own := meaningUnder(name, s); meaning.IsOpen() && (own == catalogue.Check || own == catalogue.Bypass) && IsSwitch(s.supplied()) {
		return own
	}
	return meaning
}

// orPassword gives an empty value that meaning under each name that plaintext-secret knows, such as dbpass.
// Other text keeps its own, since a password may be freer than a word.
func orPassword(meaning catalogue.Meaning, name string, s Stretch) catalogue.Meaning {
	if meaning == catalogue.NoMeaning && s.supplied() == "" && secret.NameOrSwitch(name) {
		return catalogue.Password
	}
	return meaning
}

// isLooseName is true of a check before anything but a word for off. It may be an option of its own, as ssl is in "listen 443 ssl http2".
func isLooseName(name string, s Stretch) bool {
	return catalogue.Key(name) == catalogue.Check && !IsRefusal(s.supplied()) && s.supplied() != "0"
}

// PairedKey is the name in a pair, unless that would let more pass than the value's own key does: they may be no pair at all.
func PairedKey(name, own string) string {
	if meaning := catalogue.Key(name); meaning != meaning.IfGuarding() {
		return own
	}
	return name
}

// nearestKey is the word before the nearest = or :, else the line's first word, and for an item of a list, the key of the list.
func nearestKey(s Stretch) string {
	lead := s.Line().before()
	if strings.Trim(lead, " \t-[\"'") == "" || strings.HasPrefix(strings.TrimSpace(lead), "- ") && !strings.ContainsAny(lead, ":=") {
		return listKey(s.before()[:s.Start-len(lead)])
	}
	lead = lead[:len(lead)-s.word().value().Start]
	if key, _, isPair := strings.Cut(lead, "="); isPair && IsPlain(strings.TrimSpace(key)) && catalogue.Key(key) == catalogue.Code {
		return strings.TrimSpace(key)
	}
	end := max(strings.LastIndexByte(lead, '='), strings.LastIndex(lead, ": "), strings.LastIndex(lead, `":`))
	if end < 0 {
		// Past the first value of a line, an address is known by its form alone.
		if words := strings.Fields(lead); len(words) == 1 || len(words) > 1 && !isAddress(catalogue.Key(words[0])) {
			return words[0]
		}
		return ""
	}
	name := strings.TrimRight(lead[:end], " \t\"']}")
	start := strings.LastIndexAny(name, wordSeparators+"=$") + 1
	if earlier, hasBlank := strings.CutSuffix(name[:start], " "); hasBlank && !speaksOf(name[start:], s) {
		// A key may be two words, as "User Id" is.
		if both := lastKey(earlier) + " " + name[start:]; catalogue.Key(both) == catalogue.Privilege || catalogue.SwitchByPhrase(both) != catalogue.NoMeaning {
			return both
		}
	}
	return name[start:]
}

// listKey is the key on the last line of text that opens a list.
func listKey(text string) string {
	for lines := strings.Split(text[max(0, len(text)-keyReach):], "\n"); len(lines) > 0; lines = lines[:len(lines)-1] {
		line := strings.TrimSpace(lines[len(lines)-1])
		if name := strings.TrimRight(line, " [|>-"); strings.HasSuffix(name, ":") || strings.HasSuffix(line, "[") {
			return strings.Trim(name, " :=-\"'")
		} else if line != "" && !strings.ContainsAny(line[:1], `-"'#`) {
			break
		}
	}
	return ""
}

// NestedKey joins a key that says nothing alone to the one above it, where the two guard a value, as tls and enabled do.
func NestedKey(above, key string) string {
	own := catalogue.Key(key)
	if above == "" || !own.IsOpen() && own != catalogue.Version {
		return key
	}
	subject := catalogue.SectionSubject(above) + "." + key
	if own == catalogue.Version {
		if catalogue.Key(subject) == catalogue.Privilege {
			// It is the version of a protocol.
			return subject
		}
		return key
	}
	if key == "value" || key == "default" {
		return PairedKey(above, key)
	}
	if version := above + ".version"; catalogue.Key(version) == catalogue.PackageVersion {
		// The key is the name of a package.
		return version
	}
	for _, joined := range []string{above + "." + key, subject} {
		switch catalogue.Key(joined) {
		case catalogue.Check, catalogue.Bypass, catalogue.Privilege, catalogue.Image, catalogue.Repository, catalogue.Namespace:
			return joined
		default:
		}
	}
	return key
}

// keyAbove names what encloses the setting key at the end of text: a bracket, a line with less indent, or a section.
func keyAbove(text, key string) string {
	text = text[max(0, len(text)-keyReach):]
	for depth, i := 0, len(text)-1; i >= 0; i-- {
		switch text[i] {
		case '}', ']':
			depth++
		case '{', '[':
			if depth--; depth < 0 {
				if name := lastKey(strings.TrimRight(text[:i], " \t\r\n:=\"'")); name != "" && name != key {
					return name
				}
				depth = 0
			}
		}
	}
	lines := strings.Split(text, "\n")
	indent := indentOf(lines[len(lines)-1])
	for _, line := range slices.Backward(lines[:len(lines)-1]) {
		switch trimmed := strings.Trim(line, " \t\r-"); {
		case strings.HasPrefix(line, "[") && strings.HasSuffix(trimmed, "]"):
			return strings.Trim(trimmed, "[]")
		case trimmed == "" || trimmed[0] == '#' || indentOf(line) >= indent:
		case strings.HasSuffix(trimmed, ":") && trimmed != key+":":
			return strings.Trim(trimmed, `:"'`)
		default:
			indent = indentOf(line)
		}
	}
	return ""
}

// indentOf counts the dash of a list's item as indent.
func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t-")) }

// lastKey is the name that ends text, if one does.
func lastKey(text string) string {
	return text[len(strings.TrimRightFunc(text, func(r rune) bool { return IsPlain("a" + string(r)) })):]
}

// assignedKey is the name that a stretch directly follows with an = between, wherever in a word that stands.
func assignedKey(s Stretch) string {
	if lead, assigns := strings.CutSuffix(strings.TrimRight(s.before(), ` "'`), "="); assigns {
		return lastKey(strings.TrimRight(lead, " "))
	}
	return ""
}
