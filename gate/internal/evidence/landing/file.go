package landing

import (
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// file judges a stretch of a file by the setting that it is in, and by what it does to the file's syntax.
func (from Supplier) file(format Format, s Stretch) []Effect {
	line, supplied := s.line(), s.supplied()
	switch isComment := strings.HasPrefix(strings.TrimSpace(line.before()), "#") && !strings.HasPrefix(line.Text, "#!"); {
	case format == Keys:
		return []Effect{SetsPrivilege}
	case format == Prose, isComment && format != NoFormat && format != JSON && format != Shell:
		return when(isOneLine(supplied) && !strings.HasSuffix(supplied, `\`), OneValue)
	case format == Requirements:
		return from.text(catalogue.Package, line)
	case format == Shell && isComment && isOneLine(supplied) && !strings.Contains(s.before(), "<<"):
		return []Effect{OneValue}
	case format == Shell:
		return from.command(catalogue.Script, s)
	}
	key := keyOf(s)
	effects, isCode := from.under(key, line)
	switch {
	case IsPlain(supplied) || from.Unsure:
		return effects
	case format == NoFormat && !from.Secret:
		return effects
	case !keepsStructure(format, s):
		return append(WithoutReasons(effects), AddsSyntax)
	}
	return append(effects, when(!isCode, OneValue)...)
}

// under judges a stretch by the name of the setting that it is the value of. isCode says that something runs that value.
func (from Supplier) under(key string, s Stretch) (effects []Effect, isCode bool) {
	meaning := catalogue.Key(key)
	supplied := s.supplied()
	if isSmall := IsSwitch(supplied) || isNumber(supplied) && len(supplied) <= len("65535"); isSmall && s.word().value().isWhole() &&
		(isAddress(meaning) || meaning == catalogue.Path || meaning == catalogue.Image) {
		// It says whether or how many, as in use_proxy and max_per_host.
		meaning = catalogue.Setting
	}
	if meaning == catalogue.Code {
		return withoutOneValue(from.command(catalogue.Command, s)), true
	}
	return from.text(meaning, s), false
}

// pairedName finds the name of a pair that ends the text, as in a container's env, a property in XML, or a tuple such as {host, "db"}.
var pairedName = lazy.Regexp(`\b(?:name|key)\W+([\w.-]+)\W+(?:name\W+)?value\W+$|[{:](\w+), *[<\["']*$`)

// keyOf names the setting that a stretch is in.
func keyOf(s Stretch) string {
	key := nearestKey(s)
	if catalogue.Key(key) != catalogue.NoMeaning {
		return key
	}
	const reach = 160
	end := s.Start - s.word().value().Start
	if pair := pairedName().FindStringSubmatch(s.Text[max(0, end-reach):max(0, end)]); pair != nil {
		return PairedKey(pair[1]+pair[2], key)
	}
	return key
}

// PairedKey is the name in a pair, unless that would let more pass than the value's own key does: they may be no pair at all.
func PairedKey(name, own string) string {
	switch catalogue.Key(name) {
	case catalogue.Message, catalogue.Password, catalogue.Version, catalogue.Ref:
		return own
	default:
		return name
	}
}

// nearestKey is the word before the nearest = or :, else the line's first word, and for an item of a list, the key of the list.
func nearestKey(s Stretch) string {
	lead := s.line().before()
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
	name := strings.TrimRight(lead[:end], " \t\"']")
	return name[strings.LastIndexAny(name, wordSeparators+"=$")+1:]
}

// listKey is the key on the last line of text that opens a list.
func listKey(text string) string {
	for lines := strings.Split(text[max(0, len(text)-4096):], "\n"); len(lines) > 0; lines = lines[:len(lines)-1] {
		line := strings.TrimSpace(lines[len(lines)-1])
		if name := strings.TrimRight(line, " [|>-"); strings.HasSuffix(name, ":") || strings.HasSuffix(line, "[") {
			return strings.Trim(name, " :=-\"'")
		} else if line != "" && !strings.ContainsAny(line[:1], `-"'#`) {
			break
		}
	}
	return ""
}
