package shell

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/phrase"
	"github.com/vargate/vargate/gate/internal/source"
)

type analysis struct {
	effects  []Effect
	depth    int
	hereOnly bool
}

func (a *analysis) add(effect Effect) {
	if !slices.Contains(a.effects, effect) {
		a.effects = append(a.effects, effect)
	}
}

// gravest leaves out what is done to arguments where the text also changes what runs.
func (a *analysis) gravest() []Effect {
	onArguments := func(effect Effect) bool {
		return effect == AddsOption || effect == AddsGlob || effect == SplitsWord
	}
	if graver := slices.DeleteFunc(slices.Clone(a.effects), onArguments); len(graver) > 0 {
		return graver[:1]
	}
	return a.effects
}

// Script returns what the supplied text does to a line that a POSIX shell reads.
func Script(line Text) []Effect {
	a := analysis{hereOnly: line.HereOnly}
	a.script(line)
	return a.gravest()
}

// Foreign is Script for a shell whose grammar the gate lacks, such as PowerShell.
func Foreign(line Text) []Effect {
	a := analysis{hereOnly: line.HereOnly}
	a.byCharacter(line)
	a.call(splitWords(line, phrase.Windows))
	return a.gravest()
}

// Command returns what the supplied text does to a line that is split into words and run with no shell.
func Command(line Text) []Effect {
	a := analysis{hereOnly: line.HereOnly}
	words := splitWords(line, phrase.Shlex)
	a.splits(line, words)
	a.call(words)
	return a.gravest()
}

// Expanded returns what the supplied text does to a line in which Ansible fills in environment variables.
func Expanded(line Text) []Effect {
	for i := range len(line.bytes) - 1 {
		next := line.bytes[i+1]
		if line.bytes[i] == '$' && (line.supplied[i] || line.supplied[i+1]) && (next == '{' || next == '_' || unicode.IsLetter(rune(next))) {
			return []Effect{NamesVariable}
		}
	}
	return nil
}

// Argv is Command for words that are already apart.
func Argv(argv []Text) []Effect {
	words := make([]word, len(argv))
	for i, text := range argv {
		words[i] = word{Text: text}
	}
	a := analysis{hereOnly: len(argv) > 0 && argv[0].HereOnly}
	a.call(words)
	return a.gravest()
}

// parsers are kept because each has a large buffer.
var parsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.KeepComments(true)) }}

func parse(text string) (*syntax.File, error) {
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	return parser.Parse(strings.NewReader(text), "")
}

func (a *analysis) script(line Text) {
	if !line.anySupplied() {
		return
	}
	a.depth++
	defer func() { a.depth-- }()
	// Digits and dots, as in a version, add no syntax, so there is nothing to compare.
	if strings.Trim(line.suppliedText(), "0123456789.") == "" && a.depth <= source.ShellDepth.Max {
		if file, err := parse(line.String()); err == nil {
			a.inspect(line, file)
			return
		}
	}
	// Past a cap the text is judged by its characters, which can only find more.
	without, err := parse(line.neutral())
	if err != nil || a.depth > source.ShellDepth.Max || len(line.suppliedText()) > source.ShellText.Max {
		a.byCharacter(line)
		a.call(splitWords(line, phrase.Shlex))
		return
	}
	with, err := parse(line.String())
	if err != nil {
		if strings.ContainsAny(line.suppliedText(), "'\"\\") || !a.byCharacter(line) {
			a.add(BreaksQuoting)
		}
		return
	}
	if effect, changed := compare(outline(without), outline(with)); changed {
		a.add(effect)
		return
	}
	a.inspect(line, with)
}

// byCharacter judges supplied text whose place in the grammar is not known.
func (a *analysis) byCharacter(line Text) bool {
	supplied := line.suppliedText()
	for _, kind := range []struct {
		characters string
		effect     Effect
	}{
		{";&|\n\r(){}", AddsCommand}, {"$`", AddsExpansion}, {"<>", AddsRedirect},
		{"'\"‘’“”", BreaksQuoting}, {"#", AddsComment},
	} {
		if strings.ContainsAny(supplied, kind.characters) {
			a.add(kind.effect)
			return true
		}
	}
	return false
}

// inspect looks at the words of a script whose outline the supplied text left alone.
func (a *analysis) inspect(line Text, file *syntax.File) {
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.SglQuoted, *syntax.DblQuoted:
			if line.suppliedAt(offset(node.Pos())) != line.suppliedAt(offset(node.End())-1) {
				a.add(BreaksQuoting)
			}
		case *syntax.ParamExp, *syntax.CmdSubst, *syntax.ArithmExp:
			if line.suppliedAt(offset(node.Pos())) {
				a.add(AddsExpansion)
			}
		case *syntax.Lit:
			if escapesTheRepo(line, offset(node.Pos()), offset(node.End())) {
				a.add(BreaksQuoting)
			}
		case *syntax.Assign:
			if line.suppliedAt(offset(node.Pos())) {
				a.add(NamesProgram)
			} else if node.Name != nil && node.Value != nil {
				a.evaluated(node.Name.Value, shellWords(line, []*syntax.Word{node.Value})[0].Text, line)
			}
		case *syntax.CallExpr:
			words := shellWords(line, node.Args)
			a.splits(line, words)
			a.call(words)
		case *syntax.Stmt:
			a.input(line, node)
		}
		return true
	})
}

// evaluated judges the value of a variable wherever a script hands it to eval, or to a shell's -c.
func (a *analysis) evaluated(variable string, value, script Text) {
	if !value.anySupplied() || !mayEvaluate().Match(script.bytes) {
		return
	}
	uses, _ := UsesOf(Variable{Name: variable}, script.String(), Outputs{})
	for _, one := range uses {
		line := ownText(one.Use.Before)
		for i := range value.bytes {
			line.Add(one.Use.Spell(string(value.bytes[i:i+1]), true), value.supplied[i])
		}
		line.Add(one.Use.After, false)
		if file, err := parse(line.String()); err == nil && len(file.Stmts) > 0 {
			if inner := innerScriptOf(wordsOf(line, file.Stmts[0])); !inner.isRemote {
				a.script(inner.Text)
			}
		}
	}
}

var mayEvaluate = lazy.Regexp(`eval|sh +-\w*c`)

// escapesTheRepo is true of a supplied backslash before one of the repo's own blanks or quotes.
func escapesTheRepo(line Text, start, end int) bool {
	for i := start; i < end && i+1 < len(line.bytes); i++ {
		if line.bytes[i] == '\\' {
			if line.supplied[i] && !line.supplied[i+1] && strings.IndexByte(" \t\n'\"", line.bytes[i+1]) >= 0 {
				return true
			}
			i++
		}
	}
	return false
}

// input follows text that a shell reads from a here-document or a pipe.
func (a *analysis) input(line Text, statement *syntax.Stmt) {
	if pipe, ok := statement.Cmd.(*syntax.BinaryCmd); ok && pipe.Op == syntax.Pipe && readsScript(wordsOf(line, pipe.Y)) {
		if words := wordsOf(line, pipe.X); len(words) > 1 && (words[0].program() == "echo" || words[0].program() == "printf") {
			a.script(join(words[1:]))
		}
	}
	for _, redirect := range statement.Redirs {
		switch {
		case !readsScript(wordsOf(line, statement)):
		case redirect.Hdoc != nil:
			a.script(line.slice(offset(redirect.Hdoc.Pos()), offset(redirect.Hdoc.End())))
		case redirect.Op == syntax.WordHdoc:
			a.script(shellWords(line, []*syntax.Word{redirect.Word})[0].Text)
		}
	}
}

func wordsOf(line Text, statement *syntax.Stmt) []word {
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
		return shellWords(line, call.Args)
	}
	return nil
}

func offset(pos syntax.Pos) int { return int(pos.Offset()) }
