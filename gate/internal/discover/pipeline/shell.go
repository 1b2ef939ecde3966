package pipeline

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vargate/vargate/gate/internal/source"
)

// workDir is the variable that holds the working folder.
const workDir = "PWD"

// shellOptions is the variable that holds pipefail, where that is on.
const shellOptions, pipefail = "SHELLOPTS", "pipefail"

// span is the lines of a file that a script takes up.
type span struct {
	text        *text
	first, last int
}

func wholeFile(t *text) span { return span{t, 1, strings.Count(t.content, "\n") + 1} }

func (s span) line(number int) source.Pos { return s.text.at(min(s.first+max(number, 1)-1, s.last)) }

// shell walks scripts, and knows what their variables hold on any path through them.
type shell struct {
	*scanner
	job       *job
	vars      variables
	where     span
	functions map[string]*function
}

type function struct {
	body  *syntax.Stmt
	where span
	calls int
}

// mostCalls is how often a function is walked for arguments that hold no free text. Helpers that log are called far more.
const mostCalls = 40

func (s *scanner) newShell(j *job, vars variables) *shell {
	sh := &shell{scanner: s, job: j, vars: s.clone(vars), functions: map[string]*function{}}
	if sh.vars[workDir] == "" {
		sh.vars[workDir] = s.ws.Root
	}
	return sh
}

func (sh *shell) dir() string { return sh.folder(sh.ws.Root, sh.vars[workDir]) }

func (sh *shell) pos(node syntax.Node) source.Pos { return sh.where.line(int(node.Pos().Line())) }

func parseShell(script string) (*syntax.File, bool) {
	if len(script) > longestParsed {
		return nil, false
	}
	file, err := syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(script), "")
	return file, err == nil
}

// run walks a script and returns what it prints. A function that nothing calls is walked at the end.
func (sh *shell) run(where span, script string) (output string) {
	outer := sh.where
	defer func() { sh.where = outer }()
	sh.where = where
	sh.spend(len(script) >> 6)
	file, ok := parseShell(script)
	if !ok {
		sh.runLines(where, script)
		return sh.unknown()
	}
	output = sh.statements(file.Stmts)
	for _, name := range slices.Sorted(maps.Keys(sh.functions)) {
		if f := sh.functions[name]; f.calls == 0 && f.where == where && sh.spend(1) {
			sh.apart(func() { sh.callFunction(f, []string{sh.unknown()}) })
		}
	}
	return output
}

func (sh *shell) statements(list []*syntax.Stmt) string {
	var output strings.Builder
	for _, statement := range list {
		output.WriteString(sh.statement(statement, ""))
	}
	return sh.bounded(output.String())
}

func (sh *shell) statement(statement *syntax.Stmt, input string) string {
	if !sh.spend(1) {
		return ""
	}
	for _, redirect := range statement.Redirs {
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			input = sh.hereDocument(redirect)
		case syntax.WordHdoc:
			input = sh.word(redirect.Word)
		case syntax.RdrIn:
			input = sh.content(sh.word(redirect.Word))
		}
	}
	output := sh.command(statement.Cmd, input)
	for _, redirect := range statement.Redirs {
		if (redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut) && (redirect.N == nil || redirect.N.Value == "1") {
			sh.write(sh.word(redirect.Word), output, redirect.Op == syntax.AppOut, sh.pos(statement))
			output = ""
		}
	}
	return output
}

func (sh *shell) content(name string) string { return sh.job.written[sh.ws.Join(sh.dir(), name)] }

func (sh *shell) write(name, content string, appends bool, pos source.Pos) {
	if name == "/dev/null" {
		return
	}
	label := "a file"
	if strings.HasPrefix(name, runnerFiles) {
		label = "$" + strings.TrimPrefix(name, runnerFiles)
	}
	content = sh.stored(content, label, pos)
	if appends {
		content = sh.bounded(sh.content(name) + content)
	}
	sh.job.written[sh.ws.Join(sh.dir(), name)] = content
}

func (sh *shell) command(command syntax.Command, input string) (output string) {
	switch c := command.(type) {
	case *syntax.CallExpr:
		return sh.simple(c, input)
	case *syntax.DeclClause:
		sh.assign(c.Args)
	case *syntax.Block:
		return sh.statements(c.Stmts)
	case *syntax.Subshell:
		sh.apart(func() { output = sh.statements(c.Stmts) })
	case *syntax.BinaryCmd:
		return sh.binary(c, input)
	case *syntax.IfClause:
		return sh.conditional(c)
	case *syntax.CaseClause:
		branches := [][]*syntax.Stmt{nil}
		for _, item := range c.Items {
			branches = append(branches, item.Stmts)
		}
		return sh.oneOf(branches...)
	case *syntax.WhileClause:
		for _, condition := range c.Cond {
			sh.statement(condition, input)
		}
		return sh.oneOf(nil, c.Do)
	case *syntax.ForClause:
		if loop, ok := c.Loop.(*syntax.WordIter); ok {
			sh.vars[loop.Name.Value] = sh.blend(sh.fields(loop.Items)...)
		}
		return sh.oneOf(nil, c.Do)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return sh.statement(c.Stmt, input)
		}
	case *syntax.FuncDecl:
		if c.Name != nil {
			sh.functions[c.Name.Value] = &function{body: c.Body, where: sh.where}
		}
	}
	return output
}

func (sh *shell) binary(c *syntax.BinaryCmd, input string) string {
	checked := sh.job.checked
	left := sh.statement(c.X, input)
	switch {
	case c.Op == syntax.Pipe || c.Op == syntax.PipeAll:
		if !strings.Contains(sh.vars[shellOptions], pipefail) && !strings.Contains(sh.where.text.content, "PIPESTATUS") {
			// The status of a pipe is that of its last command, so a denial would stop nothing.
			sh.job.checked = checked
		}
		return sh.statement(c.Y, left)
	case c.Op == syntax.AndStmt && !isTest(c.X):
		return left + sh.statement(c.Y, "")
	case c.Op == syntax.OrStmt && slices.Contains([]string{"true", ":", "echo"}, programOf(c.Y)):
		// A denial that stops nothing is no check.
		sh.job.checked = checked
	}
	return left + sh.oneOf(nil, []*syntax.Stmt{c.Y})
}

func programOf(statement *syntax.Stmt) string {
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return call.Args[0].Lit()
	}
	return ""
}

// isTest reports whether what follows && is a matter of choice, and not only of success.
func isTest(statement *syntax.Stmt) bool {
	if chain, ok := statement.Cmd.(*syntax.BinaryCmd); ok {
		return isTest(chain.Y) || chain.Op == syntax.AndStmt && slices.Contains([]string{"[", "test"}, programOf(chain.X))
	}
	_, isClause := statement.Cmd.(*syntax.TestClause)
	return isClause || slices.Contains([]string{"[", "test", "grep"}, programOf(statement))
}

func (sh *shell) conditional(c *syntax.IfClause) string {
	var branches [][]*syntax.Stmt
	hasElse := false
	for ; c != nil; c = c.Else {
		sh.statements(c.Cond)
		branches, hasElse = append(branches, c.Then), len(c.Cond) == 0
	}
	if !hasElse {
		branches = append(branches, nil)
	}
	return sh.oneOf(branches...)
}

// oneOf walks each branch from the same start, and returns what any of them prints.
func (sh *shell) oneOf(branches ...[]*syntax.Stmt) (output string) {
	start, files := sh.vars, sh.job.written
	var ends, written variables
	for _, branch := range branches {
		sh.vars, sh.job.written = sh.clone(start), sh.clone(files)
		output = sh.bounded(output + sh.statements(branch))
		if ends == nil {
			ends, written = sh.vars, sh.job.written
			continue
		}
		sh.merge(ends, sh.vars)
		sh.mergeFiles(written, sh.job.written, files)
	}
	sh.vars, sh.job.written = ends, written
	return output
}

// mergeFiles keeps the lines that any branch has written.
func (sh *shell) mergeFiles(into, other, start variables) {
	for path, content := range other {
		if content != into[path] {
			into[path] = sh.bounded(into[path] + strings.TrimPrefix(content, start[path]))
		}
	}
}

// apart runs as in a subshell.
func (sh *shell) apart(run func()) {
	outer := sh.vars
	sh.vars = sh.clone(outer)
	run()
	sh.vars = outer
}

func (sh *shell) assign(assignments []*syntax.Assign) {
	for _, a := range assignments {
		if a.Naked || a.Name == nil {
			continue
		}
		name, text, old := a.Name.Value, sh.word(a.Value), sh.vars[a.Name.Value]
		if a.Array != nil {
			var items []*syntax.Word
			for _, element := range a.Array.Elems {
				items = append(items, element.Value)
			}
			text = array(sh.fields(items))
		}
		text = sh.stored(text, name, sh.pos(a))
		switch {
		case a.Index != nil:
			text = sh.blend(old, text)
		case a.Append:
			text = sh.bounded(old + text)
		}
		sh.vars[name] = text
	}
}

func (sh *shell) callFunction(f *function, args []string) (output string) {
	if f.calls++; f.calls > mostCalls && len(sh.gather(args...).trails) == 0 {
		return sh.unknown()
	}
	outer, outerArgs := sh.where, sh.vars["@"]
	sh.where, sh.vars["@"] = f.where, array(args)
	sh.descend(f, func() { output = sh.statement(f.body, "") })
	sh.where, sh.vars["@"] = outer, outerArgs
	if outerArgs == "" {
		delete(sh.vars, "@")
	}
	return output
}
