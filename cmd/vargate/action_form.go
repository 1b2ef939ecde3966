package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// box prefers the event file to an input, since the runner logs inputs before the step starts.
func (in actionInputs) box() (string, error) {
	name := in.get("propose-input")
	if name == "" {
		return in.get("propose"), nil
	}
	if in.get("propose") != "" {
		return "", errors.New("give the input propose or propose-input, not both")
	}
	return in.formField("propose-input", name)
}

// fields reads each NAME=FIELD of an input from the event. A line with one name is for both.
func (in actionInputs) fields(input string) (map[string]string, error) {
	pairs := in.lines(input)
	for i, pair := range pairs {
		if !strings.Contains(pair, "=") {
			pairs[i] = pair + "=" + pair
		}
	}
	usage := "the input " + input + " takes one NAME=FIELD a line, and each NAME once"
	return readFields(usage, pairs, func(_, field string) (string, error) { return in.formField(input, field) })
}

// formField is the text of one field of the form. A switch or a number is as it would be typed. An event with no form has only blank ones.
func (in actionInputs) formField(input, name string) (string, error) {
	var event struct {
		Inputs map[string]json.RawMessage
		// Workflow is the path of the workflow's file, in a dispatch.
		Workflow any
	}
	content, err := os.ReadFile(in.env["GITHUB_EVENT_PATH"])
	if err != nil || json.Unmarshal(content, &event) != nil {
		return "", fmt.Errorf("%s: cannot read the event in the file that GITHUB_EVENT_PATH names", input)
	}
	for field, raw := range event.Inputs {
		// GitHub takes the names of inputs in any case.
		if strings.EqualFold(field, name) {
			text := string(raw)
			if strings.HasPrefix(text, `"`) || text == "null" {
				text = ""
				err = json.Unmarshal(raw, &text)
			}
			return text, err
		}
	}
	if in.env["GITHUB_EVENT_NAME"] != "workflow_dispatch" || in.declares(fmt.Sprint(event.Workflow), name) {
		return "", nil
	}
	// The name is not shown: it may be the field's text, passed in place of its name.
	return "", fmt.Errorf("%s names a field that the form does not have. The event has: %s",
		input, cmp.Or(strings.Join(slices.Sorted(maps.Keys(event.Inputs)), ", "), "none"))
}

// declares reports whether the workflow, as it is checked out, has a field. GitHub may leave a blank one out of the event.
func (in actionInputs) declares(workflow, name string) bool {
	var file struct {
		On struct {
			Dispatch struct{ Inputs map[string]any } `yaml:"workflow_dispatch"`
		}
	}
	content, err := os.ReadFile(filepath.Join(in.env["GITHUB_WORKSPACE"], workflow))
	if err != nil || yaml.Unmarshal(content, &file) != nil {
		return false
	}
	return slices.ContainsFunc(slices.Collect(maps.Keys(file.On.Dispatch.Inputs)), func(field string) bool { return strings.EqualFold(field, name) })
}
