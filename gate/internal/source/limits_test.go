package source

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheManualStatesEveryLimit(t *testing.T) {
	code, err := os.ReadFile("limits.go")
	if err != nil {
		t.Fatal(err)
	}
	manual, err := os.ReadFile("../../../docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	limits := []Limit{
		FileSize, SnapshotSize, SnapshotEntry, OptionField, TypedChoices, Nesting, DocumentSize, HostRange, IncludeDepth, RunSteps, VariableDepth,
		TemplateSteps, RunTemplates, TemplateOutput, SecretSearch, PipelineSize, PipelineDepth, PolicyWork, PatternWork,
		Alternatives, Combinations, ExactSteps, ExactRunSteps, UnknownLoopTurns, UnsureRecursion, NestedGuesses, RegexWork, NameGuesses,
		DistantFiles, LinePairs, ExactBatches, ExactClasses, ShownVariables, SampledClasses, IgnoreChecks, QueryText, RangeItems, ShellDepth, ShellUses, ShellText,
	}
	if declared := len(regexp.MustCompile(`= Limit\{`).FindAll(code, -1)); declared != len(limits) {
		t.Errorf("limits.go has %d limits, and this test knows %d", declared, len(limits))
	}
	for _, limit := range limits {
		if row := fmt.Sprintf("| %s | %d ", limit.Name, limit.Max); !strings.Contains(string(manual), row) {
			t.Errorf("docs/limits.md has no row that starts %q", row)
		}
	}
}
