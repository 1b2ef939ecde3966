package scaffold

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/policy"
)

// versionPattern takes any one word, since the next deploy may be 2.5.0-rc1, latest or a commit.
// It takes no blank or slash, and starts with no dash or dot.
const versionPattern = `\w[\w.+-]*`

var (
	versionName  = lazy.Regexp(`(?i)(version|release|(^|_)(tag|ver))$`)
	versionValue = lazy.Regexp(`^v?\d+(\.\d+)+([-+][\w.+-]+)?$`)
	// labelName matches names whose values may be all digits today and not tomorrow.
	labelName   = lazy.Regexp(`(?i)(version|release|(^|_)(tag|ver|sha|hash|commit|ref|rev|revision|branch|build|id|name|mode|serial|ticket))$`)
	wholeNumber = lazy.Regexp(`^-?(0|[1-9]\d{0,17})$`)
	fraction    = lazy.Regexp(`^-?(0|[1-9]\d{0,17})\.\d{1,17}$`)
)

// kind is the narrowest type that every use fits, or "".
func (k *key) kind() string {
	var kinds []string
	for _, u := range k.uses {
		if u.Values == nil {
			kinds = append(kinds, u.Type)
		}
		for _, v := range u.Values {
			kinds = append(kinds, kindOf(k.name, v))
		}
	}
	slices.Sort(kinds)
	switch kinds = slices.Compact(kinds); {
	case k.secret:
		return ""
	case len(kinds) == 1:
		return kinds[0]
	case slices.Equal(kinds, []string{"int", "number"}):
		return "number"
	case slices.ContainsFunc(kinds, func(kind string) bool { return kind == "" || kind == "list" || kind == "map" }):
		return ""
	}
	return "string"
}

func kindOf(name string, v *value.Value) string {
	if v.Kind == value.List || v.Kind == value.Map {
		return v.Kind.String()
	} else if !isPlainScalar(v) {
		return ""
	}
	switch text := v.Str(); {
	case slices.Contains([]string{"true", "false", "yes", "no"}, strings.ToLower(text)):
		return "bool"
	case labelName().MatchString(name):
	case wholeNumber().MatchString(text):
		return "int"
	case fraction().MatchString(text):
		return "number"
	}
	return "string"
}

func isPlainScalar(v *value.Value) bool {
	return v.Known() && v.Kind != value.Null && v.Kind != value.List && v.Kind != value.Map && !jinja.Contains(v.Text)
}

// values has the text of each value in use, and says whether there can be no other.
func (k *key) values() (texts []string, complete bool) {
	complete = true
	seen := map[string]bool{}
	for _, u := range k.uses {
		complete = complete && u.Values != nil
		for _, v := range u.Values {
			if !isPlainScalar(v) {
				complete = false
			} else if text := v.KeyText(); !seen[text] {
				seen[text], texts = true, append(texts, text)
			}
		}
	}
	return texts, complete
}

// vetting is the values or the pattern that suit the key, with the values to try before either is written.
func (k *key) vetting() (setting string, trials []string) {
	texts, complete := k.values()
	switch {
	case k.secret || !complete || k.kind() == "bool":
		return "", nil
	case slices.ContainsFunc(k.uses, func(u use) bool { return u.Chosen }):
		return valuesSetting(texts), texts
	case versionName().MatchString(k.name) && !slices.ContainsFunc(texts, func(text string) bool { return !versionValue().MatchString(text) }):
		return "pattern: '" + versionPattern + "'", append(texts, "0", "987.654.321")
	}
	return "", nil
}

func valuesSetting(texts []string) string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = policy.YAMLText(text)
	}
	return "values: [" + strings.Join(items, ", ") + "]"
}
