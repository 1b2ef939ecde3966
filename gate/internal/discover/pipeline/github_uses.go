package pipeline

import (
	"cmp"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"
)

// use reads a step that runs an action, and returns its outputs.
func (w *workflow) use(uses, with *yaml.Node) variables {
	// Actions spell the same input as extra_vars, extra-vars or extraVars.
	inputs := variables{}
	for _, input := range w.entries(with) {
		inputs[strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(input.key.Value))] = w.value(input.value)
	}
	action, _, _ := strings.Cut(strings.ToLower(scalar(uses)), "@")
	switch {
	case filepath.Base(action) == "vargate":
		w.useVargate(uses, inputs)
		w.job.judged = append(w.job.judged, runnerFiles+"vars.json")
		return variables{"vars-file": runnerFiles + "vars.json"}
	case strings.HasPrefix(action, "./"):
		return w.useLocal(scalar(uses), with)
	case strings.Contains(action, "ansible") || strings.Contains(action, "playbook"):
		w.usePlaybookAction(uses, inputs)
	case strings.Contains(action, "ssh") || strings.Contains(action, "retry"):
		if script := cmp.Or(w.get(with, "script"), w.get(with, "command")); script != nil {
			w.runScript(script)
		}
	}
	return variables{}
}

func (w *workflow) useLocal(folder string, with *yaml.Node) variables {
	outputs := variables{}
	t := w.loadFirst(w.ws.Root, folder+"/action.yml", folder+"/action.yaml")
	if t == nil || !w.spend(len(t.content)>>6) {
		return outputs
	}
	if roots, ok := documents(t); ok {
		action := w.newWorkflow(t)
		action.job, action.env = w.job, w.env
		w.handOver(action, w.get(roots[0], "inputs"), with)
		w.follow(t, func() { outputs = action.runAction(roots[0]) })
	}
	return outputs
}

// callWorkflow reads a reusable workflow of the repo with what a job gives it.
func (w *workflow) callWorkflow(name string, with *yaml.Node) {
	t := w.loadFirst(w.ws.Root, name)
	if t == nil || !w.spend(len(t.content)>>6) {
		return
	}
	roots, ok := documents(t)
	if !ok {
		return
	}
	called, declared := w.newWorkflow(t), w.get(roots[0], "on", "workflow_call", "inputs")
	if w.handOver(called, declared, with); strings.Contains(t.content, "event.inputs") {
		// It sees the event of its caller, and so the fields of that form.
		for name, text := range w.members("inputs") {
			called.declare("inputs.", name, w.blend(text, called.contexts["inputs."+strings.ToLower(name)]))
		}
	}
	for _, input := range w.entries(declared) {
		w.handedOver[field{name: input.key.Value, pos: t.at(input.key.Line)}] = true
	}
	w.follow(t, func() { called.readJobs(roots[0]) })
}

// handOver gives each declared input of an action or a workflow its default, or what the caller has under with.
func (w *workflow) handOver(to *workflow, declared, with *yaml.Node) {
	for _, input := range w.entries(declared) {
		to.declare("inputs.", input.key.Value, to.value(w.get(input.value, "default")))
	}
	for _, input := range w.entries(with) {
		to.declare("inputs.", input.key.Value, w.kept(input))
	}
}

func (w *workflow) useVargate(uses *yaml.Node, inputs variables) {
	call := gateCall{args: splitArguments(inputs["args"]), secretEnv: strings.Fields(inputs["secretenv"]), fields: variables{}}
	for pair := range strings.FieldsSeq(inputs["fields"]) {
		name, input, _ := strings.Cut(pair, "=")
		call.fields[name] = w.contexts["inputs."+strings.ToLower(cmp.Or(input, name))]
	}
	if name := inputs["proposeinput"]; name != "" {
		call.box = append(call.box, w.contexts["inputs."+strings.ToLower(name)])
	}
	if text := inputs["propose"]; text != "" {
		call.box = append(call.box, text)
	}
	w.recordGated(w.text.at(uses.Line), w.folder(w.ws.Root, inputs["workingdirectory"]), call, w.job)
}

func (w *workflow) usePlaybookAction(uses *yaml.Node, inputs variables) {
	args := splitArguments(cmp.Or(inputs["playbook"], inputs["playbookname"], inputs["playbookpath"], inputs["playbookfile"]))
	if len(args) == 0 {
		return
	}
	// Some actions take the inventory's text, and write it to a file.
	if inventory := cmp.Or(inputs["inventoryfile"], inputs["inventory"]); inventory != "" {
		if strings.HasPrefix(scalar(uses), "dawidd6/") || strings.Contains(inventory, "\n") {
			inventory = w.blend(inventory)
		}
		args = append(args, "-i", inventory)
	}
	for _, option := range [][2]string{{"limit", "--limit="}, {"tags", "--tags="}, {"skiptags", "--skip-tags="}, {"extrafile", "-e@"}} {
		if text := inputs[option[0]]; text != "" {
			args = append(args, option[1]+text)
		}
	}
	if extra := strings.TrimSpace(inputs["extravars"]); strings.HasPrefix(extra, "-") {
		args = append(args, splitArguments(extra)...)
	} else if extra != "" {
		args = append(args, "-e", extra)
	}
	args = append(args, splitArguments(cmp.Or(inputs["options"], inputs["extraargs"], inputs["args"]))...)
	w.record(w.text.at(uses.Line), w.folder(w.ws.Root, cmp.Or(inputs["directory"], inputs["workingdirectory"])), args, w.job)
}
