package landing

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
)

// File is In for the content of a file, which is at one of some paths.
func (from Supplier) File(paths []string, format Format, s Stretch) []Effect {
	effects := from.sourcedAs(paths, format).In(catalogue.Content, format, s)
	if format == NoFormat && len(paths) == 1 && holdsOneValue(paths[0]) && s.Line().isWhole() {
		effects = append(effects, when(isPlainPath(s.supplied()), OneValue)...)
	}
	for _, file := range paths {
		effects = from.withReaders(append(effects, from.inColumn(file, s)...), file, format, s)
	}
	return from.finish(effects, s)
}

// PathTells reports whether the path of a file says more of its content than a Format does.
func PathTells(file string) bool { return holdsOneValue(file) || catalogue.ColumnsOf(file) != nil }

// holdsOneValue is true of a file that is named after such a setting, as /etc/timezone is.
func holdsOneValue(file string) bool { return catalogue.Key(file) == catalogue.OneValue }

// written judges what a command writes to a file.
func (from Supplier) written(file string, s Stretch) []Effect {
	effects, format := when(from.IsProtection(file), SetsPrivilege), FormatOf(s.Text, file)
	if from.IsRun(file) && !strings.HasPrefix(s.Text, "#!") {
		format = Shell
	}
	if format == Shell || !from.trail.isUnsure {
		effects = slices.Concat(effects, from.sourcedAs([]string{file}, format).file(format, s), from.inColumn(file, s))
	}
	return from.withReaders(effects, file, format, s)
}

// sourcedAs puts the scripts that read a file of variables into their own shell on the trail.
func (from Supplier) sourcedAs(paths []string, format Format) Supplier {
	if format != Shell {
		return from
	}
	for _, file := range paths {
		for _, script := range from.ScriptsNaming(file) {
			if shell.Sources(script, file) {
				from.trail = from.trail.entering(script)
			}
		}
	}
	return from
}

// withReaders adds to the effects in a file those at each command that is handed its text.
func (from Supplier) withReaders(effects []Effect, file string, format Format, s Stretch) []Effect {
	if format == Shell || strings.HasPrefix(s.Text, "#!") || strings.HasPrefix(file, "/dev/") || !shell.HasName(file) {
		return effects
	}
	if format != Prose && format != NoFormat {
		// What reads a file that has a syntax is taken to parse it.
		from.trail.isUnsure, s = true, joined("x ", s.supplied(), "")
	}
	return from.withUsesAlsoIn(effects, shell.Variable{File: file}, from.ScriptsNaming(file), s.Line())
}
