package inventory

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/source"
)

// refusal is a fault at which Ansible itself stops. At any other, it may go on with the part that it has read.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// IsRefused reports whether the release that an inventory was read for would run nothing with it.
func IsRefused(err error) bool {
	_, is := errors.AsType[refusal](err)
	return is
}

// unparsed returns the fault of a source that Ansible cannot parse either.
func (c *config) unparsed(err error) error {
	if c.docs.Settings.IsOn("INVENTORY_ANY_UNPARSED_IS_FAILED") {
		return refusal{err}
	}
	return err
}

// failsInAnsible is true of a fault in the syntax of an .ini file, as against one at which only the gate stops.
func (c *config) failsInAnsible(err error, file *source.File, data []byte) bool {
	_, pluginsAreSet := c.docs.Settings.Get("INVENTORY_ENABLED")
	isLong := func(line string) bool { return len(line) > maxRangeName && strings.Contains(line, "[") }
	return extension(file.Path) == ".ini" && !slices.Contains(c.yamlExtensions, ".ini") && !pluginsAreSet &&
		!source.IsLimit(err) && !slices.ContainsFunc(strings.Split(string(data), "\n"), isLong) && utf8.Valid(data) && requirePlainUTF8(file, data) == nil
}

// emptyFolder is the fault of a folder without a source. Where only the .ini files that older releases pass over made it so,
// and nobody named such a release, it is none: that one warns and goes on.
func (b *builder) emptyFolder(path string, holdsINI bool) error {
	err := b.unparsed(source.Errorf(source.Pos{File: b.ws.File(path)}, "the folder holds no inventory file"))
	if holdsINI && b.release.Assumed() && !IsRefused(err) {
		b.emptyFolders++
		return nil
	}
	return err
}

// nothingParsed is the refusal of sources that are all empty folders, under unparsed_is_failed.
func (b *builder) nothingParsed() error {
	if b.emptyFolders == 0 || len(b.foldersSoFar)+len(b.hostIDs) > 0 || b.snapshot != nil || !b.docs.Settings.IsOn("INVENTORY_UNPARSED_IS_FAILED") {
		return nil
	}
	return refusal{errors.New("no source of the inventory can be parsed")}
}
