package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// mayPrecedeDocument is true of the nodes that can end before a here-document of theirs starts, as in "cat <<END | sh".
func mayPrecedeDocument(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.File:
		return true
	case *syntax.Stmt:
		return slices.ContainsFunc(node.Redirs, func(redirect *syntax.Redirect) bool { return redirect.Hdoc != nil }) || mayPrecedeDocument(node.Cmd)
	case *syntax.BinaryCmd:
		return mayPrecedeDocument(node.X) || mayPrecedeDocument(node.Y)
	}
	return false
}

// documentOf finds the here-document or here-string of a statement that holds all from start to end.
func documentOf(line Text, statement *syntax.Stmt, start, end int) (Argument, bool) {
	document, holds := argumentAmong(documentsOf(line, statement), start, end)
	document.Before, document.After, document.Input = nil, nil, holds
	return document, holds
}

func documentsOf(line Text, statement *syntax.Stmt) (bodies []word) {
	for _, redirect := range statement.Redirs {
		written := cmp.Or(redirect.Hdoc, redirect.Word)
		if redirect.Hdoc == nil && redirect.Op != syntax.WordHdoc {
			continue
		}
		body := word{start: offset(written.Pos()), end: offset(written.End())}
		for _, part := range written.Parts {
			body.addPart(line, part, redirect.Hdoc != nil)
		}
		if last := strings.LastIndexByte(body.String(), '\n') + 1; redirect.Hdoc != nil && !slices.Contains(body.supplied[last:], true) {
			// The last line only ends it.
			body.Text = body.slice(0, last)
		}
		bodies = append(bodies, body)
	}
	return bodies
}

// scriptOnInput is the document that a command has a shell read. It is "" if there is none.
func (t *tree) scriptOnInput(call lineage) string {
	statement, _ := innermost[*syntax.Stmt](call)
	if bodies := documentsOf(t.line, statement); len(bodies) > 0 && readsScript(wordsOf(t.line, statement)) {
		return bodies[0].String()
	}
	return ""
}
