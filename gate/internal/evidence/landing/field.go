package landing

import (
	slashpath "path"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
)

// Field is In for the value of a key. keptWhole says that whatever reads the map takes each value as it is.
func (from Supplier) Field(key string, keptWhole bool, s Stretch) []Effect {
	effects, isCode := from.under(key, s)
	meaning := catalogue.Key(key)
	if meaning == catalogue.Code || meaning.IsOpen() {
		effects = append(effects, from.afterOption(s)...)
	}
	if catalogue.NamesCommand(key) && strings.Contains(key, "_") {
		// With no word before it, the key is as often that of an API's verb.
		effects = append(effects, program(s)...)
	}
	isHeld := (keptWhole || from.Secret && isOneLine(s.supplied())) && !isCode
	if isHeld && meaning != catalogue.Message && !IsPlain(s.supplied()) {
		if format, isDocument := documentFormat(key, s); isDocument {
			// The map keeps the document whole, and the document's own syntax decides what the text does in it.
			return from.finish(append(WithoutReasons(effects), from.file(format, s)...), s)
		}
	}
	addsLine := !isOneLine(s.supplied()) && strings.Contains(s.before()+s.after(), "\n")
	isHarmless := meaning == catalogue.Message || !addsLine && !mayBreakCommand(s.before(), s.supplied())
	effects = append(effects, from.inDocument(meaning, key, s)...)
	return from.finish(append(effects, when(isHeld && isHarmless, OneValue)...), s)
}

// Manifest is In for code that a module reads as YAML. Text can be one value only under a key that the repo wrote.
func (from Supplier) Manifest(s Stretch) []Effect {
	if IsPlain(s.supplied()) || !strings.Contains(s.before(), ":") {
		return from.In(catalogue.Code, NoFormat, s)
	}
	return from.File(nil, YAML, s)
}

// documentFormat tells whether a value is a whole file, as in a ConfigMap, by its name or its start.
func documentFormat(name string, s Stretch) (format Format, isDocument bool) {
	hasLines, ending := strings.Contains(s.before()+s.after(), "\n"), slashpath.Ext(name)
	if !hasLines && ending != ".sh" || ending == "" && strings.TrimSpace(s.before()+s.after()) == "" {
		// A name such as app.env is a file's only if it has lines.
		name = ""
	}
	if format = FormatOf(s.Text, name); format == NoFormat && IsJSONMap(s.before()+standIn+s.after()) {
		format = JSON
	}
	return format, format != NoFormat || hasLines && (ending != "" || strings.HasPrefix(s.Text, "#!"))
}

// inDocument judges a plain word in a value that may be a manifest, a script or a line of settings, as it would in a file.
func (from Supplier) inDocument(meaning catalogue.Meaning, name string, s Stretch) []Effect {
	isOpen := meaning.IsOpen() || meaning == catalogue.Setting
	if !IsPlain(s.supplied()) || !isOpen && meaning != catalogue.Code {
		return nil
	}
	switch format, isDocument := documentFormat(name, s); {
	case isOpen && (isDocument || strings.Contains(s.Text, "\n") || strings.ContainsAny(s.before(), "=:")):
		return WithoutReasons(from.file(format, s))
	case from.Unsure, isInYAML(s), setsServerOption().MatchString(s.Line().before()):
		effects, _ := from.under(keyOf(s), s.Line())
		return effects
	}
	return nil
}
