package vars

import (
	"maps"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/keyedfile"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// keyedLookups are those that find a key in a file, with the default of each option that the gate follows.
var keyedLookups = map[string]map[string]string{
	"ini":     {"file": "ansible.ini", "section": "global", "type": "ini", "default": "", "encoding": "utf-8"},
	"csvfile": {"file": "ansible.csv", "delimiter": "TAB", "col": "1", "default": "", "encoding": "utf-8"},
}

// keyedLookup answers ini and csvfile for files of the repo. It is nil for whatever the gate cannot answer exactly.
func (s *Scope) keyedLookup(plugin string, call jinja.LookupCall) *value.Value {
	s.readsUntracked()
	results := value.NewList()
	given := value.NewList(value.NewList(call.Terms...), value.NewMap(call.Options))
	if given.Missing() != nil {
		return nil
	}
	for _, term := range call.Terms {
		// Options within one term stay in force for the next.
		if term.Kind != value.String || len(call.Terms) > 1 && strings.Contains(term.Text, "=") {
			return nil
		}
		key, options, ok := keyedOptions(plugin, term, call.Options)
		if !ok {
			return nil
		}
		found := s.findKey(plugin, key, options)
		if found == nil {
			return nil
		}
		results.Items = append(results.Items, found.Items...)
	}
	return results.With(given.AllMarks().As(value.Choice))
}

// keyedOptions reads "key name=value" over the options that were passed by name. Only those that were given are in the result.
func keyedOptions(plugin string, term *value.Value, named *value.Mapping) (key string, options map[string]*value.Value, ok bool) {
	key, options = term.Text, map[string]*value.Value{}
	for _, entry := range named.Entries() {
		if name := entry.Key.Text; name != "wantlist" && name != "errors" {
			options[name] = entry.Value
		}
	}
	if strings.Contains(key, "=") {
		words := strings.Fields(key)
		key = words[0]
		for _, word := range words[1:] {
			name, text, isPair := strings.Cut(word, "=")
			if !isPair {
				return "", nil, false
			}
			options[name] = value.NewString(text).With(term.Marks)
		}
	}
	for name, option := range options {
		if _, followed := keyedLookups[plugin][name]; !followed || option.Kind != value.String && (name != "col" || option.Kind != value.Int) {
			return "", nil, false
		}
	}
	return key, options, key != "" && key == strings.TrimSpace(key) && !strings.Contains(key, "=") && !strings.ContainsAny(term.Text, "\"'\\{\n")
}

// findKey gives a list of the key's value, or of its default.
func (s *Scope) findKey(plugin, key string, given map[string]*value.Value) *value.Value {
	options := maps.Clone(keyedLookups[plugin])
	for name, option := range given {
		options[name] = option.Str()
	}
	name := given["file"]
	if name == nil {
		name = value.NewString(options["file"])
	}
	paths, _ := s.Without().Locate(s.termReading(name), s.SearchDirs("files"), s.Run.Project.AnyFile)
	if len(paths) != 1 || options["encoding"] != "utf-8" || !s.Run.settledByRepo(paths[0]) {
		return nil
	}
	file, data, err := s.Run.Project.Docs.Text(paths[0])
	if err != nil || file.Decrypted {
		return nil
	}
	text, outcome := readKey(plugin, string(data), key, options)
	switch {
	case outcome == keyedfile.Unclear:
		return nil
	case outcome == keyedfile.Found:
		return value.NewList(HiddenIfNamedFreely(MarkSecrets(key, s.markedIfSecret(file, text)), name))
	case given["default"] != nil:
		return value.NewList(given["default"])
	case plugin == "ini":
		return value.NewStrings([]string{""})
	}
	return value.NewList()
}

func readKey(plugin, content, key string, options map[string]string) (string, keyedfile.Outcome) {
	switch column, err := strconv.Atoi(options["col"]); {
	case plugin == "csvfile" && err == nil:
		if options["delimiter"] == "TAB" {
			options["delimiter"] = "\t"
		}
		return keyedfile.CSV(content, options["delimiter"], key, column)
	case options["type"] == "ini":
		return keyedfile.INI(content, options["section"], key)
	case options["type"] == "properties":
		return keyedfile.INI("[properties]\n"+content, "properties", key)
	}
	return "", keyedfile.Unclear
}
