package policy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/lazy"
)

var waiverShape = lazy.Regexp(`^[\w.-]+(:[\w.-]+)?$`)

// Waivers reads each RULE or RULE:VARIABLE, and passes over a blank one, which is a form's empty field. They are sorted.
func (c *Config) Waivers(asked []string, reason string) (waivers []evidence.Waiver, err error) {
	reason = secret.Redact(strings.Join(strings.Fields(reason), " "))
	for _, text := range strings.FieldsFunc(strings.Join(asked, ","), func(r rune) bool { return strings.ContainsRune(", \t\r\n", r) }) {
		rule, variable, _ := strings.Cut(text, ":")
		switch {
		case !waiverShape().MatchString(text):
			return nil, errors.New("--waive takes RULE or RULE:VARIABLE")
		case reason == "":
			return nil, errors.New("--waive needs a --reason, which the report shows")
		}
		if err := c.checkMention(mention{rule: rule}); err != nil {
			return nil, fmt.Errorf("--waive: %w", err)
		}
		waivers = append(waivers, evidence.Waiver{Rule: rule, Variable: variable, Reason: reason})
	}
	slices.SortFunc(waivers, func(a, b evidence.Waiver) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Variable, b.Variable))
	})
	return slices.Compact(waivers), nil
}
