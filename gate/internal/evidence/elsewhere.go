package evidence

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/vars"
)

// isSettingElsewhere is described at landing.SettingElsewhere. Giving up on a map puts its origins on every field,
// so the switch that enables a service seems to name its image too.
func isSettingElsewhere(reading *vars.Reading, v *value.Value, origin *value.Origin) bool {
	if v.Cause != value.NotModelled || origin.Scalar == nil || !landing.IsSmall(origin.Scalar.Str()) || strings.Trim(origin.Scalar.Str(), "0.") == "" {
		return false
	}
	var keys []string
	for _, mark := range v.Marks {
		switch before, _ := mark.Surroundings(); {
		case mark.Origin != origin:
		case mark.Unsettled != 0:
			return false
		case mark.IsSighting():
			keys = append(keys, landing.HarmlessKey(before))
		}
	}
	return len(keys) > 0 && !slices.Contains(keys, "") && !slices.ContainsFunc(trail(reading, origin), func(one *vars.Reading) bool {
		return one.Written != nil && slices.ContainsFunc(keys, func(key string) bool { return spellsKey(one.Written.Text, key) })
	})
}

// mayBeReadByFilter is true of a place that a switch or a number can open, unless the task gives it the field of its own name.
// A filter may have worked that value out from any key.
func mayBeReadByFilter(at spot, effects []landing.Effect) bool {
	opens := slices.Contains(effects, landing.TurnsCheckOff) || slices.Contains(effects, landing.SetsPrivilege) && !at.like.Meaning.Runs()
	written := at.reading.Written
	return opens && (written == nil || at.like.Meaning == catalogue.Content || !strings.Contains(written.Text, "."+at.reading.Name))
}

func spellsKey(template, key string) bool {
	return slices.Contains(strings.FieldsFunc(template, func(r rune) bool { return r != '_' && r != '-' && isBetweenWords(r) }), key)
}
