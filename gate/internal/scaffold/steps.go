package scaffold

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/discover/pipeline"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/phrase"
)

// NextSteps says what is left for the owner to do, in order. A step may have several lines.
func (d *Draft) NextSteps() (steps []string) {
	add := func(subject, format string) {
		if subject != "" {
			steps = append(steps, fmt.Sprintf(format, subject))
		}
	}
	add(d.names(func(k *key) bool { return k.secret && k.inClear() }), "Take %s out of -e:\nvargate run --secret-env NAME=ENVNAME -- ARGS")
	add(d.names(func(k *key) bool { return k.rule != "" }), "Decide which values of %s to accept. The lines are in the file, as comments.")
	if len(d.open) > 0 && len(d.keys) > 0 {
		add(places(d.open), "List the keys that only a run can name, from %s. Until then, an unlisted key is a warning.")
	}
	add(d.example(), "Check a real deploy. A denial prints the lines that would clear it:\n%s")
	if len(d.keys) == 0 {
		steps = append(steps, "List the extra vars that you accept under allow, so that any other is denied.")
	}
	return slices.Concat(steps, d.pipelineSteps(), []string{"Commit the file."})
}

func (d *Draft) pipelineSteps() []string {
	steps, shown := d.formSteps()
	var exposed []*pipeline.Invocation
	ungated := len(d.commands) == 0
	for i := range d.commands {
		switch command := &d.commands[i]; {
		case slices.Contains(shown, command):
		case len(command.FreeText) > 0:
			exposed = append(exposed, command)
		case !command.Gated:
			ungated = true
		}
	}
	if len(exposed) > 0 {
		steps = append(steps, "Take the free text out of the command at "+places(exposed)+`. "vargate audit" names each field.`)
	}
	if ungated {
		steps = append(steps, `Put "vargate run --" before each ansible-playbook that has no gate.`)
	}
	return steps
}

func (k *key) inClear() bool {
	return slices.ContainsFunc(k.uses, func(u use) bool { return !u.Protected })
}

func (d *Draft) names(keep func(*key) bool) string {
	const most = 5
	var names []string
	for _, k := range d.keys {
		if keep(k) {
			names = append(names, Visible(k.name))
		}
	}
	return phrase.Few(names, most)
}

var shellWord = lazy.Regexp(`^[\w./,:@=+-]+$`)

// example is a check of one of the commands, where that can be pasted into a shell as it is.
func (d *Draft) example() string {
	unfit := func(word string) bool { return !shellWord().MatchString(word) || secret.Redact(word) != word }
	for _, command := range d.commands {
		showsNoKey := len(command.Vars) == 0 && len(d.keys) > 0
		unnamed := len(command.Playbooks) == 1 && d.onlyPlaybook(&command) == ""
		if len(command.Targets) == 0 || showsNoKey || unnamed {
			continue
		}
		// A word that names no file may be the stray half of a secret.
		if slices.ContainsFunc(command.Targets[0], func(word string) bool {
			return !strings.HasPrefix(word, "-") && !strings.Contains(word, ",") && !d.ws.Exists(d.ws.Join(command.Dir, word))
		}) {
			continue
		}
		words := []string{"vargate", "check"}
		if dir, err := filepath.Rel(d.ws.Dir, command.Dir); err == nil && dir != "." {
			words = append(words, "-C", dir)
		}
		if words = slices.Concat(words, []string{"--"}, command.Targets[0]); !slices.ContainsFunc(words, unfit) {
			return strings.Join(words, " ") + " -e '...'"
		}
	}
	return "vargate check -- -i INVENTORY PLAYBOOK -e '...'"
}
