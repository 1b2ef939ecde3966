package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/phrase"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars/references"
)

// typeChanges finds where the override arrives as something other than its author meant.
func (o *Outcome) typeChanges(p *plan.Plan) []proposal.Remark {
	var changes []proposal.Remark
	add := func(kind, detail string, place source.Place) {
		if !slices.ContainsFunc(changes, func(known proposal.Remark) bool { return known.Kind == kind }) {
			changes = append(changes, proposal.Remark{Place: place, Kind: kind, Detail: detail})
		}
	}
	isText := o.value.Kind == value.String && (o.value.Unsafe || !jinja.Contains(o.value.Text))
	if isText && slices.Contains(falseWords, strings.ToLower(o.value.Text)) {
		if use, ok := o.firstUse(p, "bool int float from_yaml from_json", func(use references.Use) bool { return use.Use == jinja.UseTruth }); ok {
			add("truthy-string", "arrives as text, which counts as true where it is tested", source.PlaceOf(use.Pos))
		}
	}
	if isText {
		for _, misuse := range o.misuses(p) {
			add(misuse.Kind, misuse.Detail, misuse.Place)
		}
	}
	for _, was := range o.Replaced {
		place := source.PlaceOf(was.Pos)
		if isText && (was.Value.Kind == value.List || was.Value.Kind == value.Map) && !o.isAlwaysConverted(p, "split from_json from_yaml") {
			add("list-to-string", fmt.Sprintf("replaces a %s with text", was.Value.Kind), place)
		}
		if dropped := droppedKeys(was.Value, o.value, ""); len(dropped) > 0 && !p.Resolver.Settings().MergeHashes {
			add("drops-keys", "replaces the whole map, and so drops "+phrase.Few(dropped, 5), place)
		}
	}
	o.value.Walk(func(part *value.Value) {
		if isRespelt(part) && !part.Marks.Secret() && !strings.Contains(o.name, "mode") && !o.isAlwaysConverted(p, "float int") {
			add("number-spelling", fmt.Sprintf("is written %s, and arrives as the number %s", part.Text, part.Repr()), source.PlaceOf(part.Pos))
		}
	})
	return changes
}

// firstUse finds a use that matches and that none of the converting filters is applied to.
// It follows variables that only pass the value on.
func (o *Outcome) firstUse(p *plan.Plan, converting string, matches func(references.Use) bool) (references.Use, bool) {
	names, isPart := []string{o.name}, map[string]bool{}
	for i := 0; i < len(names); i++ {
		for _, use := range p.References.Uses(names[i]) {
			inPart := isPart[names[i]] && len(use.Path) == 0
			steps := slices.Concat(use.Path, use.Filters)
			switch {
			case slices.ContainsFunc(strings.Fields(converting), func(filter string) bool { return slices.Contains(steps, filter) }):
			case use.Use == jinja.UseWhole && use.Holder != "":
				if !slices.Contains(names, use.Holder) {
					names, isPart[use.Holder] = append(names, use.Holder), use.InCollection || inPart
				}
			case inPart:
				// What is done to a list or a map says nothing of how its part is used.
				if matches(references.Use{Reference: &jinja.Reference{}}) {
					return use, true
				}
			case matches(use) && !slices.Contains(use.Filters, "length"):
				return use, true
			}
		}
	}
	return references.Use{}, false
}

func (o *Outcome) isAlwaysConverted(p *plan.Plan, converting string) bool {
	_, unconverted := o.firstUse(p, converting, func(use references.Use) bool { return use.Use != jinja.UseTested })
	return !unconverted && p.References.IsReferredTo(o.name)
}

func droppedKeys(was, now *value.Value, prefix string) []string {
	if now.Kind != value.Map {
		return nil
	}
	var dropped []string
	for _, entry := range was.Entries() {
		key := prefix + strings.Trim(entry.Key.String(), `"`)
		if kept := now.Map.Lookup(entry.Key); kept == nil {
			dropped = append(dropped, key)
		} else {
			dropped = append(dropped, droppedKeys(entry.Value, kept, key+".")...)
		}
	}
	return dropped
}

// isRespelt is true of 1.10, 010 and 12:30, and false of 1_000, 0x1F and 1.0e3, whose authors meant a number.
func isRespelt(v *value.Value) bool {
	return (v.Kind == value.Float || v.Kind == value.Int) && v.Text != "" && v.Text != v.Repr() &&
		strings.Trim(v.Text, "0123456789.:") == "" && v.Text[0] != '.' && !strings.HasSuffix(v.Text, ".")
}
