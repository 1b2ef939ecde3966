package scaffold

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/discover/pipeline"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// shownForms is how many commands get their step printed.
const shownForms = 3

// formSteps has, for each command that a form is pasted into, the step to take its place. Those with free text come first.
func (d *Draft) formSteps() (steps []string, shown []*pipeline.Invocation) {
	for _, withFreeText := range []bool{true, false} {
		for i := range d.commands {
			command := &d.commands[i]
			needsStep := len(command.Form.Fields) > 0 && (withFreeText || !command.Gated)
			if needsStep && (len(command.FreeText) > 0) == withFreeText && len(steps) < shownForms {
				steps, shown = append(steps, d.formStep(command)), append(shown, command)
			}
		}
	}
	return steps, shown
}

func (d *Draft) formStep(command *pipeline.Invocation) string {
	form, step := command.Form, d.shellStep
	if !slices.ContainsFunc(form.Fields, func(f pipeline.FormField) bool { return f.Kind != pipeline.Dispatch }) {
		step = d.actionStep
	}
	args := d.remainingArgs(command)
	lines := append([]string{fmt.Sprintf("Hand the form's fields to vargate. In place of the command at %s:", command.Pos)}, step(command, args)...)
	if strings.Contains(args, pipeline.Elided) {
		lines = append(lines, "Fill in each "+pipeline.Elided+" from the old command.")
	}
	for _, f := range form.Fields {
		if f.Reshaped {
			lines = append(lines, cmp.Or(f.Variable, f.Option)+" will get "+f.Name+" as it is typed. "+
				"Move what the pipeline does to that text into the form or the playbook.")
		}
	}
	for _, name := range form.Unplaced {
		lines = append(lines, "No field can fill the place where "+name+" lands, so make it a fixed choice.")
	}
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(Visible(line), `\"`, `"`)
	}
	return strings.Join(lines, "\n")
}

func (d *Draft) actionStep(command *pipeline.Invocation, args string) []string {
	lines := []string{"- uses: vargate/vargate@main", "  with:", "    command: run"}
	if dir := d.folderOf(command); dir != "" {
		lines = append(lines, "    working-directory: "+dir)
	}
	lines = append(lines, "    args: "+args)
	var fields, options []string
	for _, f := range command.Form.Fields {
		switch {
		case f.Variable != "":
			fields = append(fields, "      "+f.Variable+"="+f.Name)
		case f.Option != "":
			options = append(options, "      "+f.Option+"="+f.Name)
		default:
			lines = append(lines, "    propose-input: "+f.Name)
		}
	}
	if len(fields) > 0 {
		lines = append(append(lines, "    fields: |"), fields...)
	}
	if len(options) > 0 {
		lines = append(append(lines, "    option-fields: |"), options...)
	}
	return lines
}

var notInEnvName = lazy.Regexp(`\W`)

func (d *Draft) shellStep(command *pipeline.Invocation, args string) (lines []string) {
	words := []string{"vargate run"}
	for _, f := range command.Form.Fields {
		env, before := f.Name, ""
		switch f.Kind {
		case pipeline.Parameter:
			before = fmt.Sprintf(`export %s="${%[1]s-}"`, env)
		case pipeline.Dispatch, pipeline.Indirect:
			env = strings.ToUpper(notInEnvName().ReplaceAllString(f.Name, "_"))
			before = fmt.Sprintf("# Set %s to %s in the job's environment.", env, f.Name)
		}
		if before != "" && !slices.Contains(lines, before) {
			lines = append(lines, before)
		}
		switch {
		case f.Variable != "":
			words = append(words, "--field", f.Variable+"="+env)
		case f.Option != "":
			words = append(words, "--option-field", f.Option+"="+env)
		default:
			words = append(words, "--propose-env", env)
		}
	}
	return append(lines, strings.Join(append(words, "--", args), " "))
}

// folderOf is the command's folder from the repo's root, or "" for the root.
func (d *Draft) folderOf(command *pipeline.Invocation) string {
	if dir, err := filepath.Rel(d.ws.Root, command.Dir); err == nil && dir != "." {
		return dir
	}
	return ""
}

// pastable matches a word that needs no quotes, apart from a pipeline's own references to a choice.
var pastable = lazy.Regexp(`^([\w./,:@=+-]|\$\{\w+\}|\$\{\{ inputs\.[\w-]+ \}\})+$`)

// remainingArgs leaves out what is or may be a secret.
func (d *Draft) remainingArgs(command *pipeline.Invocation) string {
	words := slices.Clone(command.Form.Args)
	for _, playbook := range command.Form.Playbooks {
		// A word that names no file may be the stray half of a secret.
		if !strings.Contains(playbook, "${") && !d.ws.Exists(d.ws.Join(command.Dir, playbook)) {
			playbook = pipeline.Elided
		}
		words = append(words, playbook)
	}
	for i, word := range words {
		name, _, isPair := strings.Cut(word, "=")
		switch {
		case isPair && slices.ContainsFunc(d.keys, func(k *key) bool { return k.name == name && k.secret }):
			words[i] = name + "=" + pipeline.Elided
		case !pastable().MatchString(word) || secret.Redact(word) != word:
			words[i] = pipeline.Elided
		case word == "--inventory":
			words[i] = "-i"
		}
	}
	return strings.Join(words, " ")
}
