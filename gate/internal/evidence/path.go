package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// maxNote bounds the source text of one step.
const maxNote = 160

// trail leads from a reading down to the one where origin comes in, by way of its text where there is such a way.
// Of several, it takes the one that is likeliest to have written the line landed.
func trail(from *vars.Reading, landed string, origin *value.Origin) []*vars.Reading {
	readings, isOwn := []*vars.Reading{from}, func(mark value.Mark) bool { return mark.Origin == origin }
	for {
		var next *vars.Reading
		last, tried, best := readings[len(readings)-1], map[string]bool{}, 0
		for _, read := range last.Reads {
			if tried[read.Name] || !read.Value.HasMark(isOwn) || slices.Contains(readings, read) {
				continue
			}
			if next = cmp.Or(next, read); !read.Value.HasMark(func(mark value.Mark) bool { return isOwn(mark) && mark.Via != value.Choice }) {
				continue
			}
			if landed == "" || last.Template == nil || last.Written == nil {
				next = read
				break
			}
			if _, fit := likeliestLine(last.Written.Text, read.Name, landed); len(tried) == 0 || fit > best {
				next, best = read, fit
			}
			tried[read.Name] = true
		}
		if next == nil {
			return readings
		}
		readings = append(readings, next)
	}
}

// pathTo lists the steps from origin to a sink, and on to its task. landed is the line of the sink's text that matters, or empty.
func pathTo(sink *vars.Reading, landed string, origin *value.Origin, task *playbook.Task) []source.Step {
	steps := []source.Step{originStep(origin)}
	sought := origin.Name
	for _, reading := range slices.Backward(trail(sink, landed, origin)) {
		if step, ok := stepOf(reading, sought, landed); ok && step != steps[len(steps)-1] && (!reading.IsVariable() || step.Place != steps[len(steps)-1].Place) {
			steps = append(steps, step)
		}
		if reading.IsVariable() {
			sought = reading.Name
		}
	}
	if task != nil && source.PlaceOf(task.Pos) != steps[len(steps)-1].Place {
		steps = append(steps, source.Step{Place: source.PlaceOf(task.Pos), Note: describeTask(task)})
	}
	return steps
}

func originStep(origin *value.Origin) source.Step {
	step := source.Step{Place: source.PlaceOf(origin.Pos)}
	switch origin.Kind {
	case value.FromFact:
		step.Note = "the host reports " + origin.Name
	case value.FromResult:
		step.Note = "register: " + origin.Name
	default:
		step.Note = "the override sets " + origin.Name + origin.Path
	}
	return step
}

// stepOf shows a reading as it is written. sought is the name whose line is shown of a long text.
func stepOf(reading *vars.Reading, sought, landed string) (source.Step, bool) {
	step := source.Step{Place: source.PlaceOf(reading.Pos)}
	written := reading.Written
	switch {
	case step.File == "" || written == nil || reading.Winner != nil && reading.Winner.Level == value.ExtraVars:
		return step, false
	case reading.IsVariable():
		// A template has a reading of its own. What is left is a plain value in a file that was chosen.
		step.Note = reading.Name + " is set here"
		return step, len(reading.Winner.Marks) > 0 && reading.Winner.Level != 0 && !strings.Contains(written.Text, "{")
	case written.Kind != value.String:
		return step, false
	case reading.Value.Kind == value.Invalid && reading.Template == nil && reading.Pos.Line == 0:
		// What is a secret in it cannot be told from what is a reference.
		step.Note = "a template that does not parse"
		return step, true
	case reading.Pos.File.Decrypted || written.Marks.Secret() && secret.CouldBe(written):
		step.Note = reading.Name + ": " + value.Hidden
		return step, true
	}
	line, text := lineWith(written.Text, sought, landed)
	if step.Line == 0 {
		return source.Step{Place: source.Place{File: step.File, Line: line}, Note: text}, true
	}
	if step.Note = reading.Name + ": " + text; reading.Name == catalogue.FreeFormParameter {
		step.Note = text
	}
	return step, true
}

func lineWith(text, sought, landed string) (int, string) {
	index, _ := likeliestLine(text, sought, landed)
	line := []rune(secret.Redact(strings.TrimSpace(strings.SplitN(text, "\n", index+2)[index])))
	if len(line) <= maxNote {
		return index + 1, string(line)
	}
	before, _, _ := strings.Cut(string(line), sought)
	start := max(0, min(len([]rune(before))-maxNote/2, len(line)-maxNote))
	return index + 1, "…" + string(line[start:start+maxNote]) + "…"
}

func describeTask(task *playbook.Task) string {
	switch {
	case task.Pos.File != nil && task.Pos.File.Decrypted:
		return "an encrypted task"
	case task.Name != "":
		return "task: " + secret.Redact(task.Name)
	case task.Module == "":
		return "a role that is not installed"
	}
	return "task: " + task.Module
}
