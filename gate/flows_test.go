package gate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/testrepo"
)

// TestFlows runs testdata/flows. Each file holds repos. A repo starts with "== NAME", and has one
// "> EXTRA-VARS => RULES" line for each command, where a warning ends in "?". The word "box" puts them in the box.
// The rest is for layOut.
func TestFlows(t *testing.T) {
	files, err := filepath.Glob("testdata/flows/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, repo := range strings.Split("\n"+string(text), "\n== ")[1:] {
			name, body, _ := strings.Cut(repo, "\n")
			t.Run(strings.TrimSuffix(filepath.Base(file), ".txt")+"/"+name, func(t *testing.T) {
				t.Parallel()
				checkFlows(t, body)
			})
		}
	}
}

func checkFlows(t *testing.T, body string) {
	var commands []string
	for strings.HasPrefix(body, "> ") {
		var line string
		line, body, _ = strings.Cut(body[2:], "\n")
		commands = append(commands, line)
	}
	if len(commands) == 0 {
		t.Fatal("the repo has no command")
	}
	dir := testrepo.LayOut(t, body)
	for _, line := range commands {
		extra, want, _ := strings.Cut(line, "=>")
		extra, options, _ := strings.Cut(" "+strings.TrimSpace(extra), " -- ")
		given := command(dir, strings.Fields(options)...)
		if box, isBox := strings.CutPrefix(extra, " box "); isBox {
			given.Box = box
		} else {
			given.Args = append(given.Args, "-e", strings.TrimSpace(extra))
		}
		result := mustCheck(t, given)
		if got := rulesOf(result); got != strings.TrimSpace(want) {
			t.Errorf("%s: got %q", line, got)
			for _, finding := range result.Findings {
				t.Log(finding.Message)
			}
		}
	}
}
