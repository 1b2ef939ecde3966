package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vargate/vargate/gate/internal/lazy"
)

// MayName reports whether a word of a command may be the path of a file.
func MayName(word, file string) bool {
	if path.IsAbs(word) && path.IsAbs(file) && !strings.Contains(word+file, Unknown) {
		return word == file
	}
	return path.Base(word) == path.Base(file) && HasName(file)
}

// HasName is false of a path whose last name only a run can tell.
func HasName(file string) bool {
	return file != "" && path.Base(file) != Unknown && path.Base(file) != expanded
}

var sourced = lazy.Regexp(`(?m)(?:^|[;&|({]|\b(?:then|do|else))[ \t]*(?:source|\.)[ \t]+["']?([^\s;&|)"']+)`)

// Sources reports whether a script has its own shell read a file.
func Sources(script, file string) bool {
	return slices.ContainsFunc(sourced().FindAllStringSubmatch(script, -1), func(found []string) bool { return MayName(found[1], file) })
}

// readersOfFile finds where the text of a file goes from a node that names it.
func (t *tree) readersOfFile(file string, at lineage) []*Destination {
	switch node := at.node().(type) {
	case *syntax.Redirect:
		statement, index := innermost[*syntax.Stmt](at)
		switch {
		case node.Op != syntax.RdrIn || !MayName(shellWords(t.line, []*syntax.Word{node.Word})[0].String(), file):
		case statement.Cmd == nil:
			return t.outputOf(at[:index+1])
		default:
			return t.readersIn(at[:index+1])
		}
	case *syntax.CallExpr:
		words := t.wordsOf(node)
		program, named := ProgramAmong(words), slices.IndexFunc(words, func(word string) bool { return MayName(word, file) })
		switch {
		case named < program || program == len(words):
		case named == program && strings.ContainsAny(words[named], "/."):
			return []*Destination{{Reader: []string{"sh"}, Next: t.outputOf(at)}}
		case slices.Contains([]string{"cat", "crontab"}, path.Base(words[program])):
			return []*Destination{{Reader: words, Next: t.outputOf(at)}}
		case named > program:
			// Any other program may print some of it.
			return []*Destination{{Reader: []string{"cat"}, Next: t.outputOf(at), Unsure: true}}
		}
	}
	return nil
}

// FilesWritten has those that a script sends output to.
func FilesWritten(script string) (files []string) {
	script, _ = WithConstants(script+"\n", "", "")
	t := treeOf(ownText(script), Outputs{})
	if t == nil {
		return nil
	}
	for node := range syntax.Preorder(t.file) {
		var written []*Destination
		switch node := node.(type) {
		case *syntax.Stmt:
			written, _ = t.redirected(node)
		case *syntax.CallExpr:
			written = teeFiles(t.wordsOf(node))
		}
		for _, one := range written {
			files = append(files, one.File)
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return strings.HasPrefix(file, "/dev/") })
}
