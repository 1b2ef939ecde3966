package landing

import (
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// Quotes keep text whole for a shell or a file's parser. The program that is handed the text may still take it apart.
var (
	// ownSetting finds text that starts with name=value, a list of those or a JSON object. It leaves out prose, and the padding of Base64.
	ownSetting = lazy.Regexp(`^[\w.\[\]-]+ *[:+?]?=[^=]|^\S*[,;&][\w.\[\]-]+=|^[\s\[]*\{\s*["'\w][^:]*:`)
	// firstPair starts a word such as a=1 or --set=a=1, and laterPair one that is known to be a list of those.
	firstPair = lazy.Regexp(`^(?:--?[\w-]+=)?\w[^ =]*=`)
	laterPair = lazy.Regexp(`^(?:--?[\w-]+=)?\w[^ ,]*,[^ ]*=[^ ,]*$`)
	nextPair  = lazy.Regexp(`[,\s][^,=]+=`)
	// subscript is a command that bash runs, quoted or not, wherever it wants a number or the name of a variable.
	subscript = lazy.Regexp("(?s)\\w\\\\?\\[.*(?:\\$\\\\?\\(|`)")
	// commandStart tells a command line or a query from prose: it starts with a path, or with a word in lower case that is no label.
	commandStart = lazy.Regexp(`^[a-z/.$][^\s:=]*\s`)
	quotedWord   = lazy.Regexp(`^'(?:[^']|'"'"')*'$`)
	// placeholder is what Rails, Spring, Compose and many others fill in as they read their settings.
	placeholder = lazy.Regexp(`(?s)[$#]\{.*\}|[<{]%.*%[>}]|\{\{.*\}\}`)
)

// extendsPairs reports whether a stretch adds an item to a word that may be a list of settings. A secret or a message can do that too.
func extendsPairs(word Stretch) bool {
	return firstPair().MatchString(word.before()) && nextPair().MatchString(word.supplied()) ||
		laterPair().MatchString(word.before()) && strings.Contains(word.supplied(), ",")
}

// extendsPairsOnLine is extendsPairs for the value of a line's own key, as in environment=A=1.
func extendsPairsOnLine(line Stretch) bool {
	_, value, _ := strings.Cut(line.before(), "=")
	return extendsPairs(line.cut(line.Start-len(strings.TrimLeft(value, ` "'`)), len(line.Text)))
}

// mayBreakCommand reports whether text adds syntax to a value that looks like a command line. lead is the repo's start of that value.
func mayBreakCommand(lead, text string) bool {
	inQuotes := strings.ContainsAny(lead, `'"`)
	return commandStart().MatchString(lead) && (inQuotes || !quotedWord().MatchString(text)) &&
		(strings.ContainsAny(text, ";&|$`<>\n") || inQuotes && strings.ContainsAny(text, `'"`))
}

// mayBreakCommandOnLine is mayBreakCommand for the value of a key, or for the last item of a list on its line.
func mayBreakCommandOnLine(key string, line Stretch) bool {
	value := line.before()
	if at := max(strings.Index(value, key), strings.LastIndex(value, key+`":`), strings.LastIndex(value, key+": ")); at >= 0 {
		value = value[at+len(key):]
	}
	item := value[strings.LastIndexByte(value, '"')+1:]
	return catalogue.Key(key) != catalogue.Message &&
		(mayBreakCommand(strings.TrimLeft(value, " \t:=-[\"'"), line.supplied()) || mayBreakCommand(item, line.supplied()))
}
