package report

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
)

func reportToGitHub(t *testing.T, result *gate.Result) (log, outputs, summary string) {
	t.Helper()
	env := map[string]string{"GITHUB_OUTPUT": filepath.Join(t.TempDir(), "o"), "GITHUB_STEP_SUMMARY": filepath.Join(t.TempDir(), "s")}
	var out strings.Builder
	if err := NewGitHub(&out, env).Result(result); err != nil {
		t.Fatal(err)
	}
	outputBytes, _ := os.ReadFile(env["GITHUB_OUTPUT"])
	summaryBytes, _ := os.ReadFile(env["GITHUB_STEP_SUMMARY"])
	return out.String(), string(outputBytes), string(summaryBytes)
}

func TestGitHub(t *testing.T) {
	log, outputs, summary := reportToGitHub(t, denied())
	token, _, _ := strings.Cut(strings.TrimPrefix(log, "::stop-commands::"), "\n")
	paused, after, resumed := strings.Cut(log, "\n::"+token+"::\n")
	if !resumed || len(token) < 20 {
		t.Fatal(log)
	}
	wantParts(t, paused, "denied: 1 override")
	wantParts(t, after, "::error file=group_vars/east.yml,line=3,title=vargate%3A indirect-connection::jump_host changes", "::warning file=site.yml,line=1,")
	wantParts(t, outputs, "verdict<<", "\ndeny\n", "digest<<", "\nd1gest\n")
	wantParts(t, summary, "## vargate: denied")
}

func TestGitHubGetsNoMoreAnnotationsThanItKeeps(t *testing.T) {
	result := denied()
	result.Findings = slices.Repeat(result.Findings, 30)
	log, _, _ := reportToGitHub(t, result)
	if errors, warnings := strings.Count(log, "\n::error "), strings.Count(log, "\n::warning "); errors != 10 || warnings != 10 {
		t.Errorf("%d errors and %d warnings", errors, warnings)
	}
}

func TestGitHubRefusesWhatItCannotDoSafely(t *testing.T) {
	var log strings.Builder
	if NewGitHub(&log, map[string]string{"GITHUB_OUTPUT": filepath.Join(t.TempDir(), "o")}).Output("a", "1\nverdict=allow") == nil {
		t.Error("an output of two lines was set")
	}
	if NewGitHub(&log, nil).Output("a", "1") == nil {
		t.Error("no error without GITHUB_OUTPUT")
	}
}

func TestMasksAreOneLineEach(t *testing.T) {
	var log strings.Builder
	if err := NewGitHub(&log, nil).Mask("two\nlines", " "); err != nil {
		t.Fatal(err)
	}
	wantText(t, log.String(), "::add-mask::two%0Alines\n")
}
