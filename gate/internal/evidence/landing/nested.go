package landing

import (
	"strings"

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
	// placeholder is what Rails, Spring, Compose and many others fill in as they read their settings.
	placeholder = lazy.Regexp(`(?s)[$#]\{.*\}|[<{]%.*%[>}]|\{\{.*\}\}`)
)

func holdsSetting(text string) bool { return ownSetting().MatchString(text) }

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
