package evidence

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// NewlyStored has each text with shell syntax that a run may leave in a file, and that its walk did not know of.
func NewlyStored(p *plan.Plan) (all []vars.StoredText) {
	for step := range p.Described() {
		for _, reading := range slices.Concat(step.Args, step.UnnamedArgs, step.Templates, step.Keywords) {
			marks := withShellSyntax(reading.Value.AllMarks())
			if len(marks) == 0 || step.Plugin().Is(catalogue.Contentless) || reading == step.Arg("dest", "path") || reading == step.Arg("src") {
				continue
			}
			for _, file := range filesWrittenBy(step) {
				text := vars.StoredText{File: vars.LastName(file), Marks: marks, From: reading}
				if shell.HasName(text.File) && !slices.ContainsFunc(slices.Concat(p.Stored, all), text.IsIn) {
					all = append(all, text)
				}
			}
		}
	}
	return all
}

// withShellSyntax has such overrides as they were supplied, since what reads a file undoes its quoting.
func withShellSyntax(marks value.Marks) (supplied value.Marks) {
	for _, mark := range marks.Overrides() {
		if mark.Via != value.Inert && mark.Origin.Scalar != nil && HasShellSyntax(mark.Origin.Scalar) {
			supplied = supplied.Union(value.MarkOf(mark.Origin))
		}
	}
	return supplied
}

func filesWrittenBy(step *plan.Step) []string {
	files := spellings(step.Arg("dest", "path"))
	for _, script := range commandsGiven(catalogue.Environment, step) {
		files = append(files, shell.FilesWritten(script)...)
	}
	return files
}
