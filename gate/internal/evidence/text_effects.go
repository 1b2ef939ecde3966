package evidence

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// judge says what a stretch does. context tells judges apart that differ for one parameter.
type judge struct {
	context string
	effects func(landing.Supplier, landing.Stretch) []landing.Effect
}

// judgeOf gives no reason for more than plain text where the meaning of the place is not known.
func judgeOf(context string, known bool, effects func(landing.Supplier, landing.Stretch) []landing.Effect) judge {
	return judge{context, func(from landing.Supplier, s landing.Stretch) []landing.Effect {
		if known || from.Secret {
			return effects(from, s)
		}
		return landing.WithoutReasons(effects(from, s))
	}}
}

type judgedKey struct {
	meaning                          catalogue.Meaning
	text, module, parameter, context string
}

type judgedText struct {
	stretches []supplied
	results   []textEffects
}

// textEffects is what some stretches of one origin do in a scalar.
type textEffects struct {
	origin  *value.Origin
	effects []landing.Effect
	unsure  bool
	// handedTo is that of a Landing.
	handedTo string
	// landed is the line of the scalar that the first of them is in.
	landed string
}

// judgeScalar judges each stretch of a scalar, and tells each result once.
func (l *landings) judgeScalar(at spot, v *value.Value, j judge) (all []textEffects) {
	if v.Kind == value.Null {
		// A module takes it much as it does empty text.
		v = value.NewString("").With(v.Marks)
	}
	whole, like := spelling(v), at.like
	stretches := slices.DeleteFunc(slices.Concat(stretchesOf(v, whole, at.takesSwitch), at.addedBySwitch(whole), at.cutBySwitch(whole)), func(one supplied) bool {
		return one.isPicked && one.text == "" && !at.emptyMatters(one, whole) || one.onlyInPlaceOf && !at.replacesSetting(one, whole)
	})
	if len(stretches) == 0 {
		return nil
	}
	for i, one := range stretches {
		if at.removes != nil && !one.isPicked && one.text != "" && strings.HasSuffix(whole[:one.start], "/") {
			stretches[i].removesShared = one.in(whole).NamesSharedEntry() && at.removes(whole[:one.start])
		}
		if at.fallbacks != nil && l.standings.at(one.mark.Origin).isUnset {
			stretches[i].displaced = at.fallbacks().displacedBy(at.key, landing.Stretch{Text: whole, Start: one.start, End: one.end}, stretches)
		}
	}
	key := judgedKey{like.Meaning, whole, like.Module, like.Parameter, j.context}
	earlier := l.judged[key]
	if slices.Equal(earlier.stretches, stretches) {
		return earlier.results
	}
	byOrigin := map[*value.Origin][]textEffects{}
	for _, one := range stretches {
		result := textEffects{origin: one.mark.Origin, unsure: one.unsure}
		result.effects = l.effectsOf(one, one.in(whole), j, &result.handedTo)
		if one.isPicked && !slices.Contains(result.effects, at.harm(one, result.effects)) {
			continue
		}
		isSame := func(other textEffects) bool {
			return other.unsure == result.unsure && slices.Equal(other.effects, result.effects)
		}
		if !slices.ContainsFunc(byOrigin[result.origin], isSame) {
			result.landed = lineAt(whole, one.start)
			all, byOrigin[result.origin] = append(all, result), append(byOrigin[result.origin], result)
		}
	}
	l.judged[key] = judgedText{stretches, all}
	return all
}

func (l *landings) effectsOf(one supplied, stretch landing.Stretch, j judge, handedTo *string) []landing.Effect {
	origin, from := one.mark.Origin, l.supplier
	standing := l.standings.at(origin)
	from.Secret, from.Unsure, from.HandedTo = origin.Secret, one.unsure, handedTo
	from.NamedAsVersion = namesVersion(origin.Name + " " + origin.Path)
	ofPart := from
	from.WasAddress, from.WasPath = standing.was.address || one.displaced.address, standing.was.path || one.displaced.path
	from.WasOptions = standing.was.option && !standing.was.operand
	effects := j.effects(from, stretch)
	if standing.revision != nil && one.isAsGiven() && !origin.Secret {
		effects = standing.revision.Narrow(effects, stretch, func(part landing.Stretch) []landing.Effect { return j.effects(ofPart, part) })
	}
	if from.IsVersionSomewhereIn(stretch) {
		effects = append(effects, landing.VersionSomewhere)
	}
	if one.removesShared {
		effects = append(effects, landing.RemovesShared)
	}
	if (namesSuperuser(origin) || namesOldProtocol(origin)) && !one.isPicked {
		effects = append(effects, landing.SetsPrivilege)
	}
	slices.Sort(effects)
	effects = slices.Compact(effects)
	if standing.isRepoWord {
		return append(effects, landing.RepoWord)
	}
	if standing.isKey && !standing.isRepoKey {
		return append(effects, landing.AddsKey)
	}
	return effects
}

// namesSuperuser is true of root, or a group that may become it, under the name of an account. That holds whatever the place is called.
func namesSuperuser(origin *value.Origin) bool {
	if origin.Scalar == nil || !slices.Contains([]string{"root", "wheel", "sudo", "0"}, origin.Scalar.Str()) {
		return false
	}
	name := origin.Name + "." + origin.Path
	return catalogue.Key(name) == catalogue.Privilege && (origin.Scalar.Str() != "0" || says(name, "uid", "gid"))
}

// A bare tls1 may as well be a host.
var oldProtocol = lazy.Regexp(`(?i)^(?:version|protocol_)?(?:sslv[23]|tlsv1|tls_?v?1[._]?[01])$`)

// namesOldProtocol is true of SSL, and of TLS before 1.2.
func namesOldProtocol(origin *value.Origin) bool {
	return origin.Scalar != nil && origin.Scalar.Kind == value.String && oldProtocol().MatchString(origin.Scalar.Text)
}

// namesVersion goes by the noun of a name, so that build_number is a version and build_host is not.
func namesVersion(name string) bool {
	words := slices.DeleteFunc(wordsOf(name), func(word string) bool {
		return says(word, "number", "id", "name", "hash") || strings.Trim(word, "0123456789") == ""
	})
	return len(words) > 0 && says(words[len(words)-1], "version", "ver", "release", "tag", "build", "branch", "ref", "commit", "sha", "revision", "rev")
}
