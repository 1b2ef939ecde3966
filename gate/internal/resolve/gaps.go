package resolve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/source"
)

func (r *Run) gap(pos source.Pos, kind, detail string, hidesTasks bool) {
	for i, known := range r.Gaps {
		if known.Kind == kind && known.Detail == detail && known.Place == Place(pos) {
			r.Gaps[i].HidesTasks = known.HidesTasks || hidesTasks
			return
		}
	}
	r.Gaps = append(r.Gaps, facts.Gap{Place: Place(pos), Kind: kind, Detail: detail, HidesTasks: hidesTasks})
}

// missingRoles are one gap between them, since one install mends them all.
type missingRoles struct {
	names []string
	// gap is its index in the run's gaps.
	gap int
}

func (r *Run) notInstalled(pos source.Pos, name string, reached bool) {
	missing := &r.missingRoles
	if len(missing.names) == 0 {
		missing.gap, r.Gaps = len(r.Gaps), append(r.Gaps, facts.Gap{Place: Place(pos), Kind: "role"})
	}
	if !slices.Contains(missing.names, name) {
		missing.names = append(missing.names, name)
	}
	gap := &r.Gaps[missing.gap]
	gap.HidesTasks, gap.Detail = gap.HidesTasks || reached, "the role "+name+" is not installed"
	if len(missing.names) > 1 {
		gap.Detail = "the roles " + SomeOf(missing.names) + " are not installed"
	}
}

// SomeOf lists a few words, and counts the rest.
func SomeOf(words []string) string {
	const shown = 5
	if len(words) <= shown {
		return strings.Join(words, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(words[:shown], ", "), len(words)-shown)
}

// sealedFile reports a vaulted variables file that stays shut, and returns why it puts values in doubt.
func (r *Run) sealedFile(path string) string {
	file := r.workspace().File(path)
	r.gap(source.Pos{File: file}, "encrypted", file.Name+" is encrypted, and no vault password is at hand", false)
	return "the encrypted file " + file.Name + " may define it"
}
