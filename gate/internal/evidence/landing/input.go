package landing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
)

// input judges a stretch of a here-document, as a script or as the file that it becomes.
func (from Supplier) input(document shell.Argument) []Effect {
	effects := from.Input(strings.Join(document.Before, " "), document.WritesTo, stretchOf(document))
	if from.trail.uses == nil {
		// The shell reads a document's own text once more, and never what a variable holds.
		return withoutOneValue(effects)
	}
	if slices.Equal(document.Before, []string{"cat"}) && document.WritesTo == "" && !document.Piped {
		return []Effect{OneValue}
	}
	return effects
}

// Input is In for what a command reads from its standard input. file is where the command's output goes, if to one.
func (from Supplier) Input(command, file string, s Stretch) []Effect {
	if shell.ReadsScript(command) {
		return from.finish(withoutOneValue(from.script(s)), s)
	}
	file = cmp.Or(shell.TeeFile(strings.Fields(command)), file)
	if file == "" {
		return from.In(catalogue.NoMeaning, NoFormat, s)
	}
	return append(from.In(catalogue.Content, FormatOf(s.Text, file), s), when(from.IsProtection(file), SetsPrivilege)...)
}
