package pipeline

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vargate/vargate/gate/internal/source"
)

// array is the text of a shell array.
func array(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return itemBreak + strings.Join(items, itemBreak)
}

func itemsOf(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimPrefix(text, itemBreak), itemBreak)
}

// fields expands words into arguments.
func (sh *shell) fields(words []*syntax.Word) (fields []string) {
	for _, word := range words {
		if word == nil {
			continue
		}
		text := sh.parts(word.Parts, true)
		if text == "" && isEmptyString(word) {
			fields = append(fields, "")
		}
		fields = append(fields, strings.FieldsFunc(text, func(r rune) bool { return string(r) == itemBreak })...)
	}
	sh.spend(len(fields))
	return fields
}

// isEmptyString tells "" and "$EMPTY" from $EMPTY and "$@", which leave no argument behind.
func isEmptyString(word *syntax.Word) bool {
	quoted, isQuoted := word.Parts[0].(*syntax.DblQuoted)
	if isQuoted && len(quoted.Parts) == 1 {
		parameter, ok := quoted.Parts[0].(*syntax.ParamExp)
		return !ok || parameter.Index == nil && (parameter.Param == nil || parameter.Param.Value != "@")
	}
	_, isSingle := word.Parts[0].(*syntax.SglQuoted)
	return isQuoted || isSingle
}

// word expands a word that is not split.
func (sh *shell) word(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return strings.ReplaceAll(sh.parts(word.Parts, false), itemBreak, " ")
}

func (sh *shell) hereDocument(redirect *syntax.Redirect) string {
	if redirect.Hdoc == nil {
		return ""
	}
	if redirect.Word.Lit() == "" {
		return redirect.Hdoc.Lit()
	}
	return strings.ReplaceAll(sh.quoted(redirect.Hdoc.Parts, "$`\\"), itemBreak, " ")
}

// parts expands the parts of a word, with an itemBreak wherever the shell would split it.
func (sh *shell) parts(parts []syntax.WordPart, split bool) string {
	var out strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			out.WriteString(unescape(p.Value, ""))
		case *syntax.SglQuoted:
			out.WriteString(p.Value)
		case *syntax.DblQuoted:
			out.WriteString(sh.quoted(p.Parts, "$`\\\""))
		default:
			out.WriteString(sh.expansion(part, split))
		}
	}
	return sh.bounded(out.String())
}

func (sh *shell) quoted(parts []syntax.WordPart, escapable string) string {
	var out strings.Builder
	for _, part := range parts {
		if literal, ok := part.(*syntax.Lit); ok {
			out.WriteString(unescape(literal.Value, escapable))
		} else {
			out.WriteString(sh.expansion(part, false))
		}
	}
	return sh.bounded(out.String())
}

// unescape drops the backslash before the escapable characters, or before any if none are given.
func unescape(text, escapable string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (escapable == "" || strings.IndexByte(escapable, text[i+1]) >= 0) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

var splitAtBlanks = strings.NewReplacer(" ", itemBreak, "\t", itemBreak, "\n", itemBreak)

func (sh *shell) expansion(part syntax.WordPart, split bool) (text string) {
	switch p := part.(type) {
	case *syntax.ParamExp:
		// In ${X:+-e "a=$X"}, the word keeps its own quoting.
		if p.Exp != nil && p.Exp.Word != nil && (p.Exp.Op == syntax.AlternateUnset || p.Exp.Op == syntax.AlternateUnsetOrNull) {
			return sh.alternate(p.Exp.Word, split)
		}
		text = sh.parameter(p)
	case *syntax.CmdSubst:
		sh.apart(func() { text = strings.TrimRight(sh.statements(p.Stmts), "\n") })
		if text == "" {
			text = sh.unknown()
		}
	default:
		text = sh.unknown()
	}
	sh.spend(len(text) >> 8)
	if sh.steps > source.PipelineSize.Max {
		return ""
	}
	if split {
		return splitAtBlanks.Replace(text)
	}
	return text
}

func (sh *shell) alternate(word *syntax.Word, split bool) (text string) {
	for _, part := range word.Parts {
		piece := sh.parts([]syntax.WordPart{part}, split)
		if _, isLiteral := part.(*syntax.Lit); isLiteral && split {
			piece = splitAtBlanks.Replace(piece)
		}
		text = sh.bounded(text + piece)
	}
	return sh.either("", text)
}

func (sh *shell) parameter(p *syntax.ParamExp) string {
	if p.Param == nil || p.Length || p.Excl {
		return sh.unknown()
	}
	text, set := sh.lookUp(p.Param.Value)
	index := ""
	if word, ok := p.Index.(*syntax.Word); ok {
		index = word.Lit()
	}
	picksItem := p.Index != nil && index != "@" && index != "*" && p.Param.Value != "BASH_SOURCE"
	switch {
	case p.Slice != nil, p.Repl != nil, picksItem:
		return sh.blend(text)
	case p.Param.Value == "*", index == "*":
		return strings.Join(itemsOf(text), " ")
	case p.Exp == nil || p.Exp.Op == syntax.ErrorUnset || p.Exp.Op == syntax.ErrorUnsetOrNull:
		return text
	}
	switch p.Exp.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		return sh.withDefault(text, set, sh.word(p.Exp.Word))
	}
	return sh.blend(text)
}

// withDefault is a variable's text, or the fallback where it has none. Which program runs is taken as settled.
func (s *scanner) withDefault(text string, set bool, fallback string) string {
	switch {
	case set && text == "", !set && (strings.HasSuffix(fallback, playbookProgram) || strings.HasSuffix(fallback, "vargate")):
		return fallback
	case fallback == "", set && !hasHole(text):
		return text
	}
	return s.orElse(text, fallback)
}

// orElse is the text, or the fallback where that is empty.
func (s *scanner) orElse(text, fallback string) string {
	h, alone := s.onlyHole(text)
	others := s.variants(fallback)
	if !alone || len(h.choices) == 0 || others == nil {
		return s.blend(text, fallback)
	}
	var choices []string
	for _, choice := range h.choices {
		if choice != "" {
			choices = append(choices, choice)
		}
	}
	return s.mark(hole{choices: append(choices, others...)})
}

// lookUp gives a variable that the script does not set the same hole each time, so that a path made from it is known again.
func (sh *shell) lookUp(name string) (text string, set bool) {
	switch name {
	case "*":
		name = "@"
	case "BASH_SOURCE":
		name = "0"
	}
	if position, err := strconv.Atoi(name); err == nil && position > 0 {
		arguments, known := sh.vars["@"]
		if items := itemsOf(arguments); known && position <= len(items) {
			return items[position-1], true
		}
	}
	if text, set = sh.vars[name]; set {
		return text, true
	}
	if sh.outside[name] == "" {
		sh.outside[name] = sh.unknown()
	}
	return sh.outside[name], false
}
