package resolve

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/phrase"
	"github.com/vargate/vargate/gate/internal/source"
)

// OnlyARun starts the detail of a gap for a file whose name is not known.
const OnlyARun = "only a run can tell which "

func (r *Run) gap(pos source.Pos, kind, detail string, hidesTasks bool) {
	for i, known := range r.Gaps {
		if known.Kind == kind && known.Detail == detail && known.Place == source.PlaceOf(pos) {
			r.Gaps[i].HidesTasks = known.HidesTasks || hidesTasks
			return
		}
	}
	r.Gaps = append(r.Gaps, facts.Gap{Place: source.PlaceOf(pos), Kind: kind, Detail: detail, HidesTasks: hidesTasks})
}

// sharedGap is one gap for many names, which have one cause between them.
type sharedGap struct {
	names []string
	// index is its place in the run's gaps.
	index int
}

func (r *Run) share(shared *sharedGap, pos source.Pos, kind, name string) *facts.Gap {
	if len(shared.names) == 0 {
		shared.index, r.Gaps = len(r.Gaps), append(r.Gaps, facts.Gap{Place: source.PlaceOf(pos), Kind: kind})
	}
	if !slices.Contains(shared.names, name) {
		shared.names = append(shared.names, name)
	}
	return &r.Gaps[shared.index]
}

func (r *Run) notInstalled(pos source.Pos, name string, reached bool) {
	gap := r.share(&r.missingRoles, pos, "role", name)
	gap.HidesTasks, gap.Detail = gap.HidesTasks || reached, "the role "+name+" is not installed"
	if names := r.missingRoles.names; len(names) > 1 {
		gap.Detail = "the roles " + phrase.Few(names, 5) + " are not installed"
	}
}

func (r *Run) pickedByFacts(name *Reading) {
	gap := r.share(&r.factFiles, name.Pos, "facts", describeName(name))
	gap.Detail = "a host's facts pick the file for " + phrase.Few(r.factFiles.names, 5) + ", so every one that fits is taken"
}

// unnamedTemplate reports a template that may be one which the gate has not read, and may run or hold a command.
func (r *Run) unnamedTemplate(name *Reading) {
	if isOpenEnded(name.Value) {
		gap := r.share(&r.unnamedTemplates, name.Pos, "template", "")
		gap.HidesTasks, gap.Detail = true, OnlyARun+"template is meant, so one may not have been read"
	}
}

// sealedFile reports a vaulted variables file that stays shut, and returns why it puts values in doubt.
func (r *Run) sealedFile(path string) string {
	file := r.workspace().File(path)
	r.gap(source.Pos{File: file}, "encrypted", file.Name+" is encrypted, and no vault password is at hand", false)
	return "the encrypted file " + file.Name + " may define it"
}
