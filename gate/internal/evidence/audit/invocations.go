package audit

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/discover"
	"github.com/vargate/vargate/gate/internal/discover/pipeline"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/source"
)

func (a *Auditor) inspectInvocations() {
	secrets := inspection{a, map[site]bool{}, nil}
	for _, invocation := range a.Invocations {
		for _, field := range invocation.FreeText {
			a.found.FreeText = append(a.found.FreeText, a.freeText(invocation, field))
		}
		for _, constant := range invocation.Constants {
			written := constant.Value.Rewrite(func(leaf *value.Value) *value.Value { return leaf.At(invocation.Pos) })
			var around evidence.Circumstances
			around.Note(a.isForTests(invocation) && secret.IsGuessable(written), "test-fixture")
			secrets.findSecrets(constant.Name, constant.Name, constant.Name, written, around)
		}
		a.findOverridden(invocation)
	}
}

// changesNothing is true of a lint or a dry run, whose overrides are a fixture.
func changesNothing(invocation pipeline.Invocation) bool {
	command, err := proposal.ParseCommand(invocation.Args)
	return err == nil && slices.ContainsFunc([]string{"--check", "--syntax-check", "--list-tasks", "--list-hosts", "--list-tags"}, command.Has)
}

func (a *Auditor) isForTests(invocation pipeline.Invocation) bool {
	file := invocation.Pos.File
	return a.IsFixture(file.Path) || strings.Contains(file.Name, "Test") || discover.HasWord(file.Name, []string{"test", "tests", "vagrant", "molecule"})
}

// isOpenToOverrides is true of a role's default, and of a switch that a play or a role leaves to its command.
func isOpenToOverrides(d *value.Definition) bool {
	return d.Level == value.RoleDefaults || d.Level > value.HostFacts && d.Value.Kind == value.Bool
}

func (a *Auditor) freeText(invocation pipeline.Invocation, field pipeline.FreeText) evidence.FreeText {
	found := evidence.FreeText{Place: a.Place(invocation.Pos), Name: field.Name, Gated: invocation.Gated, Path: field.Via}
	if declared := a.Place(field.Pos); len(found.Path) == 0 || found.Path[0].Place != declared {
		found.Path = slices.Concat([]source.Step{{Place: declared, Note: field.Name + " takes any text"}}, field.Via)
	}
	return found
}

// findOverridden sets each constant against the definitions that win in the runs which the command may mean.
func (a *Auditor) findOverridden(invocation pipeline.Invocation) {
	for _, constant := range invocation.Constants {
		if beaten := a.highestBeaten(a.RunsOf(invocation), constant); beaten != nil {
			found := evidence.CommittedOverride{Place: a.Place(invocation.Pos), Name: constant.Name, Beats: a.variable(beaten)}
			found.Note(invocation.Gated, "gated")
			found.Note(changesNothing(invocation), "dry-run")
			found.Note(a.isForTests(invocation) || a.IsFixture(beaten.Pos.File.Path), "test-fixture")
			found.Note(isOpenToOverrides(beaten), "default")
			found.Note(a.NamesNothing(invocation), "run-not-known")
			a.found.Constants = append(a.found.Constants, found)
		}
	}
}

// highestBeaten is nil if no definition with another value wins in the runs, as far as they were ranked.
func (a *Auditor) highestBeaten(runs []*discover.Run, constant pipeline.Constant) (beaten *value.Definition) {
	for _, r := range runs {
		for _, d := range a.winners[r] {
			// A prompt asks for a value, and -e is the way to give it one.
			differs := d.Name == constant.Name && d.Level != value.PlayPrompt && a.Owns(d.Pos) && !alike(d.Value, constant.Value)
			if differs && (beaten == nil || d.Level > beaten.Level) {
				beaten = d
			}
		}
	}
	return beaten
}
