package shell

import (
	"bytes"
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/phrase"
)

// expanded stands in a word for whatever a shell fills in there.
const expanded = "x"

// namesLog is true of a variable whose name says which kind of file it holds.
var namesLog = lazy.Regexp(`(?i)(?:^|_)log_?(?:file|path)?$`)

// word is one argument, with its quotes removed.
type word struct {
	Text
	// start and end are its place in the line, quotes included.
	start, end int
	// bare holds the supplied bytes that stand outside quotes.
	bare string
}

func (w *word) program() string { return path.Base(w.String()) }

func textsOf(words []word) []string {
	texts := make([]string, len(words))
	for i := range words {
		texts[i] = words[i].String()
	}
	return texts
}

// ownWords makes words in which nothing is supplied.
func ownWords(texts []string) []word {
	words := make([]word, len(texts))
	for i, text := range texts {
		words[i].Add(text, false)
	}
	return words
}

func shellWords(line Text, args []*syntax.Word) []word {
	words := make([]word, len(args))
	for i, arg := range args {
		w := &words[i]
		w.start, w.end = offset(arg.Pos()), offset(arg.End())
		for _, part := range arg.Parts {
			w.addPart(line, part, false)
		}
	}
	return words
}

func (w *word) addPart(line Text, part syntax.WordPart, quoted bool) {
	written := line.slice(offset(part.Pos()), offset(part.End()))
	switch part := part.(type) {
	case *syntax.Lit:
		if bytes.IndexByte(written.bytes, '\\') < 0 && !written.anySupplied() {
			w.append(written)
			return
		}
		for i := 0; i < len(written.bytes); i++ {
			escaped := written.bytes[i] == '\\' && i+1 < len(written.bytes) && (!quoted || strings.IndexByte("$`\"\\", written.bytes[i+1]) >= 0)
			if escaped {
				i++
			}
			w.addByte(written, i, quoted || escaped)
		}
	case *syntax.SglQuoted:
		w.append(line.slice(offset(part.Right)-len(part.Value), offset(part.Right)))
	case *syntax.DblQuoted:
		for _, inner := range part.Parts {
			w.addPart(line, inner, true)
		}
	default:
		w.Add(expanded, false)
		if variable, isVariable := part.(*syntax.ParamExp); isVariable && variable.Param != nil && namesLog().MatchString(variable.Param.Value) {
			w.Add(".log", false)
		}
	}
}

func (w *word) addByte(line Text, i int, quoted bool) {
	w.append(line.slice(i, i+1))
	if line.supplied[i] && !quoted {
		w.bare += string(line.bytes[i])
	}
}

// splitWords splits a line that no shell reads. An unclosed quote runs to the end.
func splitWords(line Text, quoting phrase.Quoting) []word {
	found, _ := quoting.Words(line.String())
	words := make([]word, len(found))
	for i, one := range found {
		words[i].start, words[i].end = one.Start, one.End
		for _, b := range one.Kept {
			words[i].addByte(line, b.At, b.Quoted)
		}
	}
	return words
}
