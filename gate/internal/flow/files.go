package flow

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/resolve"
)

// escapes records a path of the control node that an override leads out of bounds.
func (t *tracer) escapes(s *resolve.Scope, path *resolve.Reading) { t.escapesUnless(s, path, nil) }

func (t *tracer) escapesUnless(s *resolve.Scope, path *resolve.Reading, q *question) {
	subject := path.Name
	if s.Task != nil && s.Task.Module != "" && (subject == playbook.FreeForm || s.Task.Args.Get(subject) != nil) {
		subject = playbook.BaseName(s.Task.Module)
	}
	t.land(s, overridesIn(path.Value).Flowing(), landing{sink: facts.ControllerPath, effect: facts.Escapes, subject: subject, reading: path, question: q})
}

// paths judges the arguments that name files of the control node.
func (t *tracer) paths(s *resolve.Scope) {
	module := playbook.BaseName(s.Task.Module)
	for _, sink := range pathModules[module] {
		if !isRemoteSource(s, sink) {
			t.path(s, sink.arg, sink.folder, argument(sink.arg))
		}
	}
	switch module {
	case "script":
		t.path(s, "script", "files", scriptPath)
	case "synchronize":
		t.synchronized(s)
	case "assemble":
		if remote := s.Arg("remote_src"); remote != nil && resolve.FlagOf(remote.Value) != resolve.Yes {
			t.path(s, "src", "files", argument("src"))
		}
	}
	arguments := fileArguments
	if module == "file" || module == "lineinfile" || module == "replace" {
		arguments = append(slices.Clip(arguments), "name")
	}
	namesFile := s.Task.ArgsTemplate != nil || s.Task.Arg(arguments...) != nil
	if namesFile && slices.Contains(fileModules, module) && s.RunsOnControlNode() {
		for _, name := range arguments {
			if !slices.ContainsFunc(pathModules[module], func(sink pathSink) bool { return sink.arg == name && !isRemoteSource(s, sink) }) {
				t.path(s, name, "", argument(name))
			}
		}
	}
}

func isRemoteSource(s *resolve.Scope, sink pathSink) bool {
	if sink.unless == "" {
		return false
	}
	if remote := s.Arg(sink.unless); remote != nil {
		return resolve.FlagOf(remote.Value) == resolve.Yes
	}
	copied := s.Task.Args.Get("copy")
	return copied != nil && s.Flag(copied, resolve.Yes) == resolve.No
}

func (t *tracer) path(s *resolve.Scope, sink, folder string, read sinkReader) {
	reading := read(s)
	if reading == nil || len(overridesIn(reading.Value)) == 0 {
		return
	}
	dirs := []string{s.Play().Dir}
	if folder != "" {
		dirs = s.SearchDirs(folder)
	}
	if s.Escapes(reading.Value, dirs) {
		t.escapesUnless(s, reading, ask(s, atTask, "path "+sink, read, reading))
	}
}

// synchronized judges the end of a transfer that is on the control node. With a delegate, neither is.
func (t *tracer) synchronized(s *resolve.Scope) {
	if s.Delegate() != nil {
		return
	}
	end, folder := "src", "files"
	if mode := s.Arg("mode"); mode != nil && mode.Value.Text == "pull" {
		end, folder = "dest", ""
	}
	t.path(s, end, folder, argument(end))
}

// scriptPath reads the first word of the script module's line.
func scriptPath(s *resolve.Scope) *resolve.Reading {
	line := s.Arg(commandLine...)
	if line == nil {
		return nil
	}
	path := *line
	path.Value = line.Value.Apply(func(one *value.Value) *value.Value {
		var pieces []*value.Value
		for _, part := range one.TextParts() {
			if part.Hole {
				pieces = append(pieces, value.NewUnknown(one.Text, part.Marks))
				continue
			}
			word, _, ended := strings.Cut(part.Text, " ")
			if pieces = append(pieces, value.NewString(strings.Trim(word, `"'`)).With(part.Marks)); ended {
				break
			}
		}
		return value.Concat(pieces...)
	})
	return &path
}
