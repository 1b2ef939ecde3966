package walk

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// escapes returns the arguments by which an override leads the control node to a file out of bounds.
func (s cursor) escapes(details plan.Details) (escaping []*vars.Reading) {
	for _, arg := range details.Args {
		if !arg.Value.HoldsOverride() {
			continue
		}
		meaning, dirs := s.Task.Plugin().Parameter(arg.Name).Meaning, []string{s.Play.Dir}
		switch {
		case meaning == catalogue.LocalScript:
			arg, dirs = arg.Holding(arg.Value.Apply(firstWord)), s.SearchDirs("files")
		case meaning == catalogue.LocalTemplate || meaning == catalogue.LocalFile && !s.hasRemoteSource():
			dirs = s.SearchDirs(folderOf(meaning))
		case meaning == catalogue.LocalPath || s.pullsTo(arg):
		case meaning != catalogue.Path && meaning != catalogue.RemotePath && meaning != catalogue.LocalFile || !details.OnControlNode:
			continue
		}
		if s.Run.Project.Escapes(arg.Value, dirs) {
			escaping = append(escaping, arg)
		}
	}
	return escaping
}

// pullsTo is true of the end of a transfer that synchronize puts on the control node.
func (s cursor) pullsTo(arg *vars.Reading) bool {
	return s.Task.Plugin().Name == "synchronize" && arg.Name == "dest" && s.hasRemoteSource() && s.Delegate() == nil
}

// firstWord is the script that the script module's line names.
func firstWord(line *value.Value) *value.Value {
	var pieces []*value.Value
	for _, part := range line.TextParts() {
		if part.Hole {
			pieces = append(pieces, value.NewUnknown(line.Reason(), part.Marks))
			continue
		}
		word, _, ended := strings.Cut(part.Text, " ")
		if pieces = append(pieces, value.NewString(strings.Trim(word, `"'`)).With(part.Marks)); ended {
			break
		}
	}
	return value.Concat(pieces...)
}

// noteWrittenLocally records a file of the control node that the step puts an override's text in.
func (s cursor) noteWrittenLocally(step *plan.Step) {
	dest := step.Arg("dest", "path")
	holdsOverride := func(reading *vars.Reading) bool {
		return reading != dest && reading.Value.HoldsOverride()
	}
	if dest != nil && step.OnControlNode && slices.ContainsFunc(slices.Concat(step.Args, step.Templates), holdsOverride) {
		s.Run.NoteRewritten(dest.Value)
	}
}
