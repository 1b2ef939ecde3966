package builtin

import (
	"io/fs"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// Files tells what the control node holds at a path. Each answer is false where only a run can tell.
type Files interface {
	// FileType is that of what the path leads to, if anything.
	FileType(path string) (mode fs.FileMode, exists, known bool)
	// RealPath resolves the path's links.
	RealPath(path string) (resolved string, known bool)
	// NoteAsked is told of each path that a template asks about, whether or not the gate can answer.
	NoteAsked(path *Value, aboutLink bool)
}

// linkQuestions are the tests and filters that can tell a symlink from what it leads to.
var linkQuestions = []string{"link", "is_link", "link_exists", "same_file", "is_same_file", "realpath"}

// AsksAboutFiles is true of a test or filter whose answer hangs on the files of the control node.
func AsksAboutFiles(name string) bool {
	name = ShortName(name)
	return fileTests[name] != nil || slices.Contains(linkQuestions, name)
}

func (r *Run) noteAsked(name string, input *Value, args Args) {
	if r.Files == nil || !AsksAboutFiles(name) {
		return
	}
	for _, given := range append([]*Value{input}, args.Positional...) {
		for _, path := range given.Alternatives() {
			if path.Kind == value.String || path.Parts != nil {
				r.Step(stepsPerPath)
				r.Files.NoteAsked(path, slices.Contains(linkQuestions, name))
			}
		}
	}
}

var fileTests = map[string]*routine{
	"exists": fileTest(func(fs.FileMode) bool { return true }),
	"file":   fileTest(fs.FileMode.IsRegular), "is_file": fileTest(fs.FileMode.IsRegular),
	"directory": fileTest(fs.FileMode.IsDir), "is_dir": fileTest(fs.FileMode.IsDir),
}

func fileTest(accepts func(fs.FileMode) bool) *routine {
	return check("", func(c *call) bool {
		mode, exists, known := c.files().FileType(c.in.Text)
		if !known {
			c.leaveToRun()
		}
		return exists && accepts(mode)
	})
}

func fileFilters() map[string]*routine {
	return map[string]*routine{"realpath": define(transforms, "", func(c *call) *Value {
		resolved, known := c.files().RealPath(c.in.Text)
		if !known {
			c.leaveToRun()
		}
		return value.NewString(resolved)
	})}
}

// stepsPerPath is the price of looking at a file.
const stepsPerPath = 50

func (c *call) files() Files {
	if c.Step(stepsPerPath); c.Files == nil || c.in.Kind != value.String {
		c.giveUp()
	}
	return c.Files
}

func (c *call) leaveToRun() {
	panic(abandoned{kind: value.Unknown, reason: value.Machine.Because(c.title() + " of a path that the repo does not settle")})
}
