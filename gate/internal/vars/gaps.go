package vars

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/phrase"
	"github.com/vargate/vargate/gate/internal/source"
)

// Gap records a part of the run that cannot be read.
func (r *Run) Gap(pos source.Pos, part value.RunPart, reason value.Reason, hidesTasks bool) {
	if part == value.InVarsFile {
		r.noteUnseen(&r.unseen.file)
	}
	for i, known := range r.Gaps {
		if known.Part == part && known.Reason == reason && source.PlaceOf(known.Pos) == source.PlaceOf(pos) {
			r.Gaps[i].HidesTasks = known.HidesTasks || hidesTasks
			return
		}
	}
	r.Gaps = append(r.Gaps, value.Gap{Reason: reason, Pos: pos, Part: part, HidesTasks: hidesTasks})
}

type sharedGapKey struct {
	part  value.RunPart
	cause value.Cause
}

// sharedGap is one gap for many names, which have one cause between them.
type sharedGap struct {
	names []string
	// index is its place in the run's gaps.
	index int
}

// share adds a name to the one gap of its part and cause, and returns that gap with all its names.
func (r *Run) share(pos source.Pos, part value.RunPart, cause value.Cause, name string) (*value.Gap, []string) {
	key := sharedGapKey{part, cause}
	if r.sharedGaps[key] == nil {
		lazy.Put(&r.sharedGaps, key, &sharedGap{index: len(r.Gaps)})
		r.Gaps = append(r.Gaps, value.Gap{Reason: value.Reason{Cause: cause}, Pos: pos, Part: part})
	}
	shared := r.sharedGaps[key]
	if !slices.Contains(shared.names, name) {
		shared.names = append(shared.names, name)
	}
	return &r.Gaps[shared.index], shared.names
}

// NotInstalled reports a missing role. reached says that some host would run its tasks.
func (r *Run) NotInstalled(pos source.Pos, name string, reached bool) {
	gap, names := r.share(pos, value.InRole, value.NotInstalled, name)
	gap.HidesTasks, gap.Words = gap.HidesTasks || reached, "the role "+name+" is not installed"
	if path := r.Project.Installer(names[0]); path != "" {
		gap.Installer = r.Workspace().File(path).Name
	}
	if len(names) > 1 {
		gap.Words = "the roles " + phrase.Few(names, 5) + " are not installed"
	}
}

// UnnamedTemplate reports a template that may be one which the gate has not read, and returns what it may write.
func (r *Run) UnnamedTemplate(name *Reading) *value.Value {
	return r.unreadTemplate(name.Pos, value.RunTimeName.Because("only a run can tell which template is meant, so one may not have been read"))
}

func (r *Run) unreadTemplate(pos source.Pos, reason value.Reason) *value.Value {
	gap, _ := r.share(pos, value.InTemplate, reason.Cause, "")
	gap.Reason, gap.HidesTasks = reason, true
	// The gap stands for every override, so the text needs no marks of its own.
	return value.GiveUp(reason)
}

// NoVaultKey is why a vaulted file stays shut.
func NoVaultKey(file *source.File) value.Reason {
	return value.NoKey.Because(file.Name + " is encrypted, and no vault password is at hand")
}

// SealedFile reports a vaulted file that stays shut, and returns why it puts values in doubt.
func (r *Run) SealedFile(path string) value.Reason {
	file := r.Workspace().File(path)
	r.Gap(source.Pos{File: file}, value.InVault, NoVaultKey(file), false)
	return value.NoKey.Because("the encrypted file " + file.Name + " may define it")
}
