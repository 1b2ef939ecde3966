package evidence

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
	"github.com/vargate/vargate/gate/internal/vars/references"
)

// listFilters take a list, and would take text letter by letter.
var listFilters = strings.Fields("join map select reject selectattr rejectattr union difference intersect unique sort flatten zip product")

// misuses finds where the run needs a number, a list or a map, and is given the override's text.
func (o *Outcome) misuses(p *plan.Plan) (found []proposal.Remark) {
	looped := map[source.Pos]bool{}
	for _, made := range p.Decisions {
		if made.Guard.Kind == vars.Looping && made.Task.Loop.Lookup == "" {
			looped[made.Task.Loop.Terms.Pos] = true
		}
	}
	seek := func(kind, needed string, matches func(use references.Use, filter string) bool) {
		use, ok := o.firstUse(p, "int float split from_json from_yaml", func(use references.Use) bool {
			filters := slices.DeleteFunc(slices.Clone(use.Filters), func(name string) bool { return name == "default" || name == "d" || name == "mandatory" })
			return matches(use, append(filters, "")[0])
		})
		if ok {
			found = append(found, proposal.Remark{Place: source.PlaceOf(use.Pos), Kind: kind, Detail: "arrives as text where " + needed + " is needed"})
		}
	}
	seek("text-for-number", "a number", func(use references.Use, filter string) bool {
		return len(use.Path) == 0 && (filter == "" && use.Use == jinja.UseNumber || filter == "round" || filter == "abs")
	})
	seek("list-to-string", "a list", func(use references.Use, filter string) bool {
		isLoop := use.Use == jinja.UseIterated || use.Use == jinja.UseWhole && looped[use.Pos]
		return len(use.Path) == 0 && o.value.Text != "" && (filter == "" && isLoop || slices.Contains(listFilters, filter))
	})
	seek("text-for-map", "a map", func(use references.Use, filter string) bool {
		return len(use.Path) == 0 && (filter == "dict2items" || filter == "combine") || len(use.Path) > 0 && strings.HasPrefix(o.value.Text, "{")
	})
	return found
}

// lostBackslashes finds the escapes of a key=value pair that its author is unlikely to have meant:
// those that make a control character, and a doubled backslash beside a single one, as in \\server\share.
func lostBackslashes(o *proposal.Override) []proposal.Remark {
	if !strings.Contains(o.Typed, `\`) || !o.Value.Known() || o.Value.Marks.Secret() {
		return nil
	}
	controls := func(text string) int {
		return len(text) - len(strings.Join(strings.FieldsFunc(text, unicode.IsControl), ""))
	}
	doubled := strings.Count(o.Typed, `\\`)
	switch {
	case controls(o.Value.Text) > controls(o.Typed):
		return []proposal.Remark{{Kind: "backslash", Detail: "has a backslash that becomes a control character"}}
	case doubled > 0 && strings.Count(o.Value.Text, `\`) > doubled:
		return []proposal.Remark{{Kind: "backslash", Detail: "has a doubled backslash that becomes a single one"}}
	}
	return nil
}
