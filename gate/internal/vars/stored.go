package vars

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// StoredText is an override's text that a task leaves in a file, where any task of this run or the next may read it.
type StoredText struct {
	// File is the last name of the path, with "unknown" for a part that only a run can tell.
	File  string
	Marks value.Marks
	From  *Reading
}

// IsIn reports whether another holds all that it does.
func (s StoredText) IsIn(other StoredText) bool {
	return s.File == other.File && other.Marks.HasAll(s.Marks)
}

// StoredIn has the texts that a path or a command line may show of the files that it names.
// A program is mostly given a file with a password in it to log in, so that only counts for one which prints files.
func (r *Run) StoredIn(naming *value.Value, isPrinted bool) (texts []StoredText) {
	for _, command := range strings.FieldsFunc(spellingOf(naming), func(r rune) bool { return strings.ContainsRune("\n;&|", r) }) {
		names := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\"'`<>()=", r) })
		for i, word := range names {
			names[i] = LastName(word)
		}
		prints := isPrinted || slices.ContainsFunc(names, catalogue.ProgramPrintsFiles)
		for _, text := range r.Stored {
			if slices.Contains(names, text.File) && (prints || !text.Marks.Secret()) {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

// LastName is that of a path on any system.
func LastName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

func spellingOf(v *value.Value) (text string) {
	v.Forced().Walk(func(leaf *value.Value) {
		for _, one := range leaf.Alternatives() {
			if one.Kind != value.List && one.Kind != value.Map {
				text += one.Spelt("unknown") + " "
			}
		}
	})
	return text
}

// withStoredFacts adds to the local facts the texts in the files that they are read from, each under the name of its file.
func (r *Run) withStoredFacts(facts *value.Value) *value.Value {
	if len(r.Stored) == 0 {
		return facts
	}
	stored := value.NewList()
	for _, text := range r.Stored {
		if name, isFacts := strings.CutSuffix(text.File, ".fact"); isFacts {
			byName := value.NewMapping(1)
			byName.Put(name, value.NewUnknown(facts.Reason(), text.Marks))
			stored.Items = append(stored.Items, value.NewMap(byName))
		}
	}
	return facts.With(stored.AllMarks()).MadeOf(stored)
}
