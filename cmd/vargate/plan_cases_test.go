package main

import (
	"maps"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
)

// isRecorded is true of the modules whose text the plan cases have.
func isRecorded(task gate.Task) bool { return task.Module == "debug" || task.Module == "template" }

func (c testCase) checkSteps(t *testing.T, p process) {
	plan := decode[gate.RunPlan](t, c.ask(t, p, "json", "plan").stdout)
	got := map[string][][2]string{}
	for _, step := range plan.Steps {
		if !isRecorded(step.Task) {
			continue
		}
		text := step.Content
		if text == nil {
			text = new(decode[struct{ Msg string }](t, string(step.Args)).Msg)
		}
		for _, host := range plan.HostSets[step.HostSet] {
			got[host] = append(got[host], [2]string{step.Name, *text})
		}
	}
	if !reflect.DeepEqual(got, c.Steps) {
		t.Errorf("steps: got %v, want %v", got, c.Steps)
	}
}

func (c testCase) checkChanges(t *testing.T, p process) {
	words := []string{"check"}
	if c.Before != nil {
		words = []string{"diff", "HEAD"}
		c.commitEarlier(t, p)
	}
	result := decode[gate.Result](t, c.ask(t, p, "json", words...).stdout)
	var got [][2]string
	for _, change := range result.Changes.Changes {
		for _, host := range result.HostSets[change.HostSet] {
			if isRecorded(change.Task) {
				got = append(got, [2]string{host, change.Name})
			}
		}
	}
	slices.SortFunc(got, func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
	if got = slices.Compact(got); !slices.Equal(got, c.Changes) {
		t.Errorf("changes: got %v, want %v", got, c.Changes)
	}
}

// commitEarlier makes the case's folder a git work tree whose HEAD has the earlier files.
func (c testCase) commitEarlier(t *testing.T, p process) {
	earlier := testCase{Files: maps.Clone(c.Files)}
	for name, content := range c.Before {
		if delete(earlier.Files, name); content != nil {
			earlier.Files[name] = *content
		}
	}
	commit(t, p, earlier)
}

// commit adds a commit with the files of a case to the folder of p, and leaves that folder's own files alone.
func commit(t *testing.T, p process, c testCase) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not on PATH, so no ref is read")
	}
	files := "--work-tree=" + c.unpack(t).dir
	for _, args := range [][]string{{"init", "-q"}, {files, "add", "-A"}, append([]string{files}, strings.Fields("-c user.name=case -c user.email=case@example.com commit --allow-empty -qm before")...)} {
		git := exec.CommandContext(t.Context(), "git", args...)
		git.Dir, git.Env = p.dir, []string{"HOME=" + p.env["HOME"]}
		if output, err := git.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
}
