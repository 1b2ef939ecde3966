package evidence

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/vars"
)

// isSwitchElsewhere is described at landing.SwitchElsewhere. Giving up on a map puts its origins on every field,
// so the switch that enables a service seems to name its image too.
func isSwitchElsewhere(reading *vars.Reading, v *value.Value, origin *value.Origin) bool {
	if v.Known() || origin.Scalar == nil || !landing.IsSwitch(origin.Scalar.Str()) {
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

func spellsKey(template, key string) bool {
	return slices.Contains(strings.FieldsFunc(template, func(r rune) bool { return r != '_' && r != '-' && isBetweenWords(r) }), key)
}
