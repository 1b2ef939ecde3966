package pipeline

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// runnerFiles is the made-up folder of the files through which a step sets variables and outputs.
const runnerFiles = "/runner files/"

// workflow is a GitHub workflow or composite action, part of the way through.
type workflow struct {
	*scanner
	text *text
	job  *job
	// contexts holds what expressions can name, by its dotted path in lower case.
	contexts variables
	// spellings has the last name of each such path as it was written.
	spellings map[string]string
	env       variables
	dir       string
	// unparsed says that the file is read line by line.
	unparsed bool
}

func (s *scanner) newWorkflow(t *text) *workflow {
	return &workflow{
		scanner: s, text: t, job: newJob(), dir: s.ws.Root, spellings: map[string]string{}, contexts: variables{"github.workspace": s.ws.Root},
		env: variables{"GITHUB_WORKSPACE": s.ws.Root, "GITHUB_ENV": runnerFiles + "GITHUB_ENV", "GITHUB_OUTPUT": runnerFiles + "GITHUB_OUTPUT"},
	}
}

func (s *scanner) readWorkflow(t *text) {
	w := s.newWorkflow(t)
	roots, ok := documents(t)
	if !ok {
		w.readLines()
		return
	}
	w.declareInputs(s.get(roots[0], "on"))
	w.readJobs(roots[0])
}

func (w *workflow) readJobs(root *yaml.Node) {
	w.setEnv(w.get(root, "env"))
	for _, job := range w.inOrderOfNeed(w.entries(w.get(root, "jobs"))) {
		inner := *w
		inner.job, inner.env = newJob(), w.clone(w.env)
		inner.readJob(job, root)
	}
}

// readLines is for a workflow that does not parse, where no input is known to be anything but text.
func (w *workflow) readLines() {
	if !w.text.mentionsAnsible() {
		return
	}
	w.unparsed = true
	lines := strings.Split(w.text.content, "\n")
	for i, line := range lines {
		lines[i] = w.interpolate(line, i+1)
		if name, text, _ := strings.Cut(strings.TrimSpace(lines[i]), ": "); isName(name) && hasHole(text) {
			w.env[name] = w.blend(text)
		}
	}
	w.newShell(w.job, w.env).runLines(wholeFile(w.text), strings.Join(lines, "\n"))
}

func (w *workflow) declareInputs(on *yaml.Node) {
	triggers := w.entries(on)
	for _, trigger := range triggers {
		for _, input := range w.entries(w.get(trigger.value, "inputs")) {
			from := field{name: input.key.Value, pos: w.text.at(input.key.Line)}
			if trigger.key.Value == "workflow_dispatch" {
				from.kind = Dispatch
			}
			name, text := "inputs."+strings.ToLower(from.name), w.input(from, input, len(triggers) > 1)
			w.spellings[name] = from.name
			if other, twice := w.contexts[name]; twice {
				text = w.blend(other, text)
			}
			w.contexts[name] = text
		}
	}
}

// input is what a field may hold. Under another trigger it is empty.
func (w *workflow) input(from field, input entry, mayBeEmpty bool) string {
	h := hole{field: from}
	switch scalar(w.get(input.value, "type")) {
	case "", "string":
		return w.freeText(from)
	case "choice":
		h.choices = scalars(w.get(input.value, "options"))
	case "boolean":
		h.choices = []string{"true", "false"}
	case "number":
		h.number = !mayBeEmpty && (w.get(input.value, "default") != nil || scalar(w.get(input.value, "required")) == "true")
	}
	if mayBeEmpty && len(h.choices) > 0 {
		h.choices = append(h.choices, "")
	}
	return w.mark(h)
}

func (w *workflow) inOrderOfNeed(jobs []entry) (ordered []entry) {
	waiting := map[string]entry{}
	for _, job := range jobs {
		waiting[job.key.Value] = job
	}
	var add func(name string)
	add = func(name string) {
		if job, ok := waiting[name]; ok {
			delete(waiting, name)
			for _, need := range scalars(w.get(job.value, "needs")) {
				add(need)
			}
			ordered = append(ordered, job)
		}
	}
	for _, job := range jobs {
		add(job.key.Value)
	}
	return ordered
}

func (w *workflow) readJob(job entry, root *yaml.Node) {
	w.contexts["matrix"] = w.blend(w.allText(w.get(job.value, "strategy", "matrix"))...)
	for _, axis := range w.entries(w.get(job.value, "strategy", "matrix")) {
		w.declare("matrix.", axis.key.Value, w.blend(w.allText(axis.value)...))
	}
	w.setEnv(w.get(job.value, "env"))
	defaults := []string{"defaults", "run", "working-directory"}
	w.dir = w.folder(w.ws.Root, w.value(cmp.Or(w.get(job.value, defaults...), w.get(root, defaults...))))
	w.setShell(cmp.Or(w.get(job.value, "defaults", "run", "shell"), w.get(root, "defaults", "run", "shell")))
	w.readSteps(w.get(job.value, "steps"))
	if uses := scalar(w.get(job.value, "uses")); strings.HasPrefix(uses, "./") {
		w.callWorkflow(uses, w.get(job.value, "with"))
	}
	for _, output := range w.entries(w.get(job.value, "outputs")) {
		w.declare("needs."+job.key.Value+".outputs.", output.key.Value, w.kept(output))
	}
	maps.DeleteFunc(w.contexts, func(name, _ string) bool {
		return strings.HasPrefix(name, "steps.") || strings.HasPrefix(name, "matrix.")
	})
}

func (w *workflow) declare(prefix, name, text string) {
	path := strings.ToLower(prefix + name)
	w.contexts[path], w.spellings[path] = text, name
}

// allText has the text of a scalar, or of the scalars of a sequence.
func (w *workflow) allText(node *yaml.Node) (texts []string) {
	for _, item := range items(node) {
		texts = append(texts, w.value(item))
	}
	return texts
}

func (w *workflow) value(node *yaml.Node) string {
	if node == nil {
		return ""
	}
	return w.interpolate(scalar(node), spanOf(w.text, node).first)
}

func (w *workflow) kept(e entry) string {
	return w.stored(w.value(e.value), e.key.Value, w.text.at(e.key.Line))
}

func (w *workflow) setEnv(node *yaml.Node) {
	for _, e := range w.entries(node) {
		w.env[e.key.Value] = w.kept(e)
	}
}

func (w *workflow) readSteps(steps *yaml.Node) {
	for _, step := range items(steps) {
		inner, checked := *w, w.job.checked
		inner.env = w.clone(w.env)
		inner.setEnv(w.get(step, "env"))
		outputs := inner.readStep(step)
		maps.Copy(w.env, w.takeRunnerFile("GITHUB_ENV"))
		maps.Copy(outputs, w.takeRunnerFile("GITHUB_OUTPUT"))
		for name, text := range outputs {
			w.declare("steps."+scalar(w.get(step, "id"))+".outputs.", name, text)
		}
		if scalar(w.get(step, "continue-on-error")) == "true" {
			w.job.checked = checked
		}
	}
}

func (w *workflow) readStep(step *yaml.Node) (outputs variables) {
	if script := w.get(step, "run"); script != nil {
		w.env[workDir] = w.dir
		if w.get(step, "working-directory") != nil {
			w.env[workDir] = w.folder(w.ws.Root, w.value(w.get(step, "working-directory")))
		}
		w.setShell(w.get(step, "shell"))
		w.runScript(script)
	} else if uses := w.get(step, "uses"); uses != nil {
		return w.use(uses, w.get(step, "with"))
	}
	return variables{}
}

// setShell takes in a shell keyword. GitHub turns pipefail on for bash only where it is named.
func (w *workflow) setShell(named *yaml.Node) {
	if named != nil {
		if w.env[shellOptions] = scalar(named); scalar(named) == "bash" {
			w.env[shellOptions] = pipefail
		}
	}
}

func (w *workflow) runScript(script *yaml.Node) {
	w.newShell(w.job, w.env).run(spanOf(w.text, script), w.value(script))
}

// takeRunnerFile reads NAME=text lines, and NAME<<END blocks. A name that is there twice was set on two branches.
func (w *workflow) takeRunnerFile(name string) variables {
	lines := strings.Split(w.job.written[runnerFiles+name], "\n")
	delete(w.job.written, runnerFiles+name)
	set := variables{}
	for i := 0; i < len(lines); i++ {
		name, text, found := strings.Cut(lines[i], "=")
		if before, end, isBlock := strings.Cut(name, "<<"); isBlock {
			length := max(slices.Index(lines[i+1:], end), 0)
			name, text, found = before, strings.Join(lines[i+1:i+1+length], "\n"), true
			i += length
		}
		if other, twice := set[name]; twice {
			text = w.either(other, text)
		}
		if found {
			set[name] = text
		}
	}
	return set
}

// readAction reads a composite action by itself. Its inputs are whatever a workflow gives it.
func (s *scanner) readAction(t *text) {
	if roots, ok := documents(t); ok {
		s.newWorkflow(t).runAction(roots[0])
	} else {
		s.newWorkflow(t).readLines()
	}
}

func (w *workflow) runAction(root *yaml.Node) variables {
	folder := filepath.Dir(w.text.file.Path)
	w.contexts["github.action_path"], w.env["GITHUB_ACTION_PATH"] = folder, folder
	w.readSteps(w.get(root, "runs", "steps"))
	outputs := variables{}
	for _, output := range w.entries(w.get(root, "outputs")) {
		outputs[output.key.Value] = w.value(w.get(output.value, "value"))
	}
	return outputs
}
