// Package source names places in files, and states the limits on input.
package source

import (
	"fmt"
	"strconv"
)

// File is one input that positions refer to.
type File struct {
	// Path is absolute, and empty for text that is in no file, such as a -e string.
	Path string
	// Name is what reports show: the path from the repo's root, or a label such as "-e".
	Name string
	// Decrypted says that the text was encrypted at rest, so that none of it may be shown.
	Decrypted bool
}

// Pos is a place in a File. Line and Column count from 1, and are 0 where they are not known.
type Pos struct {
	File         *File
	Line, Column int32
}

// FileName is the repo-relative name of the file, or "" if the place is in none.
func (p Pos) FileName() string {
	if p.File == nil || p.File.Path == "" {
		return ""
	}
	return p.File.Name
}

func (p Pos) String() string {
	switch {
	case p.File == nil:
		return ""
	case p.Line == 0:
		return p.File.Name
	}
	return p.File.Name + ":" + strconv.Itoa(int(p.Line))
}

// Error is a fault in the input. Its message never quotes a value.
type Error struct {
	Pos     Pos
	Message string
}

// Errorf describes a fault at pos.
func Errorf(pos Pos, format string, args ...any) error {
	return &Error{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	if e.Pos.File == nil {
		return e.Message
	}
	return e.Pos.String() + ": " + e.Message
}

// Place is a line of a file. File is empty for something that is in no file.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// PlaceOf is a position as policies see it.
func PlaceOf(pos Pos) Place {
	if pos.FileName() == "" {
		return Place{}
	}
	return Place{File: pos.FileName(), Line: int(pos.Line)}
}

// Step is one stop on a path, with its source text.
type Step struct {
	Place
	Note string `json:"note"`
}
