package settings

import (
	"encoding/json"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func ansibleDoc(t *testing.T, into any, args ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "ansible-doc", append([]string{"--json"}, args...)...)
	command.Env = append(command.Environ(), "LC_ALL=C.UTF-8")
	output, err := command.Output()
	if err == nil {
		err = json.Unmarshal(output, into)
	}
	if err != nil {
		t.Fatalf("ansible-doc %v: %v", args, err)
	}
}

// A variable that a new Ansible brings would otherwise change a run, and not its digest.
func TestEachVariableOfAnsiblesOwnPluginsIsCoveredOrLeftOut(t *testing.T) {
	if _, err := exec.LookPath("ansible-doc"); err != nil {
		t.Skip("ansible-doc is not on PATH")
	}
	known := slices.Concat(strings.Fields(decidingText), definitions()["DEFAULT_TRANSPORT"].places)
	for _, d := range decidingDefinitions() {
		known = append(known, d.places...)
	}
	for _, kind := range []string{"connection", "become", "shell"} {
		var listed map[string]any
		ansibleDoc(t, &listed, "--type", kind, "--list", "ansible.builtin")
		var plugins map[string]struct {
			Doc struct {
				Options map[string]struct{ Env []struct{ Name string } }
			}
		}
		ansibleDoc(t, &plugins, slices.AppendSeq([]string{"--type", kind}, maps.Keys(listed))...)
		seen := 0
		for name, plugin := range plugins {
			for _, option := range plugin.Doc.Options {
				for _, variable := range option.Env {
					if seen++; !slices.Contains(known, "$"+variable.Name) {
						t.Errorf("deciding.txt lacks %s, which %s reads", variable.Name, name)
					}
				}
			}
		}
		if seen == 0 {
			t.Errorf("no %s plugin has a variable", kind)
		}
	}
}
