package scaffold

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/policy"
)

// No pattern here takes an address, a further folder or the ref of a pull request, since a value that fits is vetted.
const (
	// versionPattern allows for the next deploy being 2.5.0-rc.1, latest or a commit.
	versionPattern = `v?\d+(\.\d+)*([-+]\w+(\.\d+)*)*|[0-9a-f]{7,40}|latest`
	refPattern     = `main|master|(release|hotfix|feature)/\w[\w.-]*|v?\d+(\.\d+)*|[0-9a-f]{7,40}`
	namePattern    = `\w[\w-]*(\.\d+)*`
)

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
	kinds = slices.Compact(kinds)
	switch {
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

// fromLandings is the tight vetting that suits where the key's text lands, with that place. It is "" if no place says.
func (k *key) fromLandings() (setting, place string) {
	for _, guarded := range []bool{true, false} {
		for _, landed := range k.landings {
			if setting = k.suiting(landed); setting != "" && (landed.Rule != "") == guarded {
				return setting, Visible(fmt.Sprintf("%s at %s:%d", landed.Subject, landed.File, landed.Line))
			}
		}
	}
	return "", ""
}

func (k *key) suiting(landed evidence.Landing) string {
	has := func(effect landing.Effect) bool { return slices.Contains(landed.Effects, effect) }
	switch {
	case has(landing.WholePath) && len(k.replaced) > 0 && strings.Count(k.replaced[0], "/") > 2:
		return "pattern: " + policy.YAMLPattern(regexp.QuoteMeta(path.Dir(k.replaced[0]))+`/\w[\w.-]*`)
	case landed.Rule != "" && len(k.replaced) > 0:
		return valuesSetting(k.replaced)
	case landed.Rule != "":
		return ""
	case landed.Meaning == catalogue.Ref:
		return "pattern: '" + refPattern + "'"
	case has(landing.PicksVersion) || versionName().MatchString(k.name):
		return "pattern: '" + versionPattern + "'"
	case has(landing.StaysInFolder):
		return "pattern: '" + namePattern + "'"
	}
	return ""
}

func valuesSetting(texts []string) string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = policy.YAMLText(text)
	}
	return "values: [" + strings.Join(items, ", ") + "]"
}
