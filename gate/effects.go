package gate

import (
	"cmp"
	"encoding/json"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/source"
)

// overrides describes each extra var that the run gets, and what it changes.
func (c *checking) overrides(findings []Finding) []Override {
	latest, passes := map[string]*proposal.Override{}, map[string]string{}
	for i, override := range c.proposal.Overrides {
		if !override.SecondReading {
			latest[override.Name] = override
			passes[override.Name] = cmp.Or(c.input.Overrides[i].Passes, ".vargate.yml lowers the rule that objects to it")
		}
	}
	for _, finding := range findings {
		if finding.Severity == Deny {
			delete(passes, finding.Variable)
		} else if finding.Waiver != "" && passes[finding.Variable] != "" {
			passes[finding.Variable] = "the rule that objects to it is waived"
		}
	}
	described := []Override{}
	for _, entry := range c.proposal.Vars.Entries() {
		override := latest[entry.Key.Text]
		if override == nil {
			continue
		}
		place, outcome := source.PlaceOf(override.Pos), c.traces[0].Outcomes()[override.Name]
		one := Override{
			Name: override.Name, Value: shown(entry.Value), Source: override.Source, Field: override.IsField, File: place.File, Line: place.Line,
			Passes: passes[override.Name], Effects: []Effect{}, Silences: notes(outcome.Silenced), Selects: notes(outcome.Selected),
		}
		// What a secret replaces is as likely to be one.
		hide := entry.Value.AllMarks().Secret()
		for _, replaced := range outcome.Replaced {
			one.Effects = append(one.Effects, c.effect(replaced, hide))
		}
		if outcome.CopiesSecret == nil {
			one.Derived = derivedValues(outcome.Derived)
		}
		described = append(described, one)
	}
	return described
}

// shown is a value with each secret hidden, the sealed ones too.
func shown(v *value.Value) json.RawMessage {
	return v.Rewrite(func(leaf *value.Value) *value.Value {
		if !leaf.Known() && leaf.Marks.Secret() {
			return value.NewString(value.Hidden)
		}
		return leaf
	}).JSON(false)
}

func (c *checking) effect(replaced *evidence.Replaced, hide bool) Effect {
	place := source.PlaceOf(replaced.Pos)
	effect := Effect{Hosts: c.traces[0].plan.Inventory.Names(replaced.Hosts), File: place.File, Line: place.Line}
	if replaced.Winner == nil {
		return effect
	}
	effect.Level, effect.LevelName = int(replaced.Winner.Level), replaced.Winner.Level.String()
	switch missing := replaced.Value.Missing(); {
	case missing != nil:
		effect.Unknown = whyUnknown(missing)
	case hide:
		effect.Was = value.NewString(value.Hidden).JSON(false)
	default:
		effect.Was = replaced.Value.JSON(false)
	}
	return effect
}

func whyUnknown(missing *value.Value) string {
	switch missing.Kind {
	case value.Undefined:
		return "it needs " + missing.Text + ", which is undefined"
	case value.Encrypted:
		return "a vault value"
	default:
		return missing.Text
	}
}

func derivedValues(all []*plan.Derivation) []Derived {
	known := func(v *value.Value) json.RawMessage {
		if v == nil || v.Missing() != nil {
			return nil
		}
		return v.JSON(false)
	}
	var derived []Derived
	for _, one := range all {
		place := source.PlaceOf(one.Now.Pos)
		derived = append(derived, Derived{Name: one.Now.Name, Was: known(one.Was), Now: known(one.Now.Value), File: place.File, Line: place.Line})
	}
	return derived
}

func notes(all []evidence.Note) []Step {
	var steps []Step
	for _, note := range all {
		place := source.PlaceOf(note.Pos)
		step := Step{File: place.File, Line: place.Line, Note: note.Label}
		if note.Value.Missing() == nil {
			step.Note += ": " + note.Value.String()
		}
		steps = append(steps, step)
	}
	return steps
}
