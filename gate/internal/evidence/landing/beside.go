package landing

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// A setting's name may stand beside its value without being its key: as the option before it, or in the pattern that it replaces.
// That may as well be chance, so such a name can guard a value, and never speaks for it.

// Beside has what a stretch does under such a name. A package's version names nothing there, as in "pip install --user shop==1.2".
func (from Supplier) Beside(name string, s Stretch) []Effect {
	if name == "" || strings.HasSuffix(s.before(), "==") && from.isVersion(s.supplied()) {
		return nil
	}
	switch meaningUnder(name, s).IfGuarding() {
	case catalogue.Check, catalogue.Bypass:
		// Such an option often takes no value.
		if !maySetCheck(s.supplied()) {
			return nil
		}
	case catalogue.NoMeaning, catalogue.Code:
		return nil
	default:
	}
	effects, _ := from.under(name, s)
	return slices.DeleteFunc(WithoutReasons(effects), func(effect Effect) bool { return effect == NamesHosts })
}

// IsNamedOption is true of an option that spells its name out, as --user and -user do, and holds no value itself.
func IsNamedOption(word string) bool {
	name := strings.TrimLeft(word, "-")
	return IsOption(word) && len(name) > 1 && IsPlain(name)
}

// optionAtEnd finds the option that ends some text, in a line of words or in a list.
var optionAtEnd = lazy.Regexp(`(?:^|[\s"'=\[(])(--?[A-Za-z][\w.-]+)(?:[ \t]+|["']?,\s*|["']?\s+- +)["']?$`)

// afterOption is Beside for the option before the word that a stretch is in.
func (from Supplier) afterOption(s Stretch) []Effect {
	word := s.word()
	if option := optionAtEnd().FindStringSubmatch(s.leadOf(word)); option != nil && !IsOption(word.Text) {
		return from.Beside(option[1], word)
	}
	return nil
}

// namingOptions give the name of the setting whose value another option gives.
const namingOptions = "name key"

// settingOfValue is the name that goes with an option such as --value: that of --name, or else the operand before it.
func settingOfValue(before []string, word Stretch) string {
	isOption := func(word, names string) bool {
		return IsOption(word) && isOneOf(strings.ToLower(strings.TrimLeft(word, "-")), names)
	}
	if own, _, assigns := strings.Cut(word.before(), "="); assigns {
		before = append(slices.Clip(before), own)
	}
	last := len(before) - 1
	if last < 2 || !isOption(before[last], "value") {
		return ""
	}
	for i, earlier := range slices.Backward(before[:last]) {
		if option, name, assigns := strings.Cut(earlier, "="); isOption(option, namingOptions) && assigns {
			return name
		} else if isOption(option, namingOptions) {
			return before[i+1]
		}
	}
	if IsOption(before[last-2]) {
		return ""
	}
	return before[last-1]
}

var (
	patternSyntax = lazy.Regexp(`\\[A-Za-z]|\[[^\]]*\]+`)
	// nameInPattern finds the last one, and a colon with no blank after it, which comes before a tag or a port.
	nameInPattern = lazy.Regexp(`([A-Za-z](?:[\w.-]*[A-Za-z])?)(:\S)?[^A-Za-z]*$`)
)

// Replacing is Beside for the last name in a pattern, where a stretch is all the new text that replaces it.
// A version is left out, since the pattern then often names its image or package.
func (from Supplier) Replacing(pattern string, s Stretch) []Effect {
	if pattern == "" || from.isVersion(s.supplied()) || strings.Trim(backReference().ReplaceAllString(s.before()+s.after(), ""), " =:;\"'") != "" {
		return nil
	}
	if name := nameInPattern().FindStringSubmatch(patternSyntax().ReplaceAllString(pattern, " ")); name != nil && name[2] == "" {
		return from.Beside(name[1], joined("", s.supplied(), ""))
	}
	return nil
}
