package value

import (
	"bytes"
	"reflect"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/vargate/vargate/gate/internal/source"
)

// syntaxError rewords an error of yaml.v3. Its problems are fixed phrases, and the one message
// that quotes the text, about an alias, is not passed on.
func syntaxError(file *source.File, data []byte, decoder *yaml.Decoder, err error) error {
	at := func(mark ...string) source.Pos {
		pos := source.Pos{File: file}
		if line := parserField(decoder, append(mark, "line")...); line.CanInt() {
			pos.Line = int32(line.Int()) + 1
		}
		return pos
	}
	found, begun := at("parser", "problem_mark"), at("parser", "context_mark")
	problem := "the text cannot be parsed"
	if field := parserField(decoder, "parser", "problem"); field.Kind() == reflect.String && field.Len() > 0 {
		problem = field.String()
	}
	switch {
	case strings.HasPrefix(err.Error(), "yaml: unknown anchor"):
		return source.Errorf(at("event", "start_mark"), "invalid YAML: an alias has no anchor before it: quote text that starts with *")
	case strings.HasPrefix(problem, "exceeded max depth"):
		return source.Nesting.Exceeded(found)
	}
	explanation, atStart := explain(problem)
	if atStart {
		found = begun
	}
	if line, cause := pastedIn(data, found.Line); cause != "" {
		found.Line, explanation = line, cause
	}
	return source.Errorf(found, "invalid YAML: %s", explanation)
}

// pastedIn looks on the line of an error, and the one before, for what copying text brings along.
func pastedIn(data []byte, near int32) (number int32, cause string) {
	for line := range bytes.Lines(data) {
		switch number++; {
		case number < near-1:
		case number > near:
			return 0, ""
		case bytes.HasPrefix(line, []byte("```")):
			return number, "this is the fence of a Markdown block: remove it"
		case bytes.HasPrefix(bytes.TrimSpace(line), []byte("//")):
			return number, "// does not start a comment, in JSON or in YAML: use #"
		case bytes.Contains(line, []byte("\u00a0")):
			return number, "the line holds a no-break space: use an ordinary one"
		}
	}
	return 0, ""
}

// explain puts a problem in plain words, and says whether it is best shown where its construct begins.
func explain(problem string) (explanation string, atStart bool) {
	switch problem {
	case "found unexpected end of stream", "found unexpected document indicator":
		return "a quote is never closed", true
	case "could not find expected ':'":
		return `a key has no ": " after it`, true
	case "did not find expected ',' or '}'":
		return `a "{" is not closed, or a comma is missing inside it`, true
	case "did not find expected ',' or ']'":
		return `a "[" is not closed, or a comma is missing inside it`, true
	case "did not find expected key", "did not find expected '-' indicator":
		return "the indentation is off, or text follows a closing quote or bracket; quote a value that starts with {{", false
	case "mapping values are not allowed in this context":
		return `there is a ": " where no key can be: check the indentation, or quote the value`, false
	case "found character that cannot start any token":
		return "a tab is used as indentation, or a value that starts with @, % or ` is not quoted", false
	case "found a tab character that violates indentation", "found a tab character where an indentation space is expected":
		return "a tab is used as indentation: use spaces", false
	case "found unknown escape character", "did not find expected hexdecimal number":
		return errEscape.Error(), false
	case "did not find expected <document start>":
		return "text follows the end of the document", false
	}
	return problem, false
}

// parserField reads the state of a failed decoder. The line in yaml.v3's own message is often that of the
// enclosing mapping, less one, which in a long file helps nobody. A field that is gone gives the zero Value.
func parserField(decoder *yaml.Decoder, path ...string) reflect.Value {
	field := reflect.ValueOf(decoder).Elem().FieldByName("parser")
	for _, name := range path {
		if field = reflect.Indirect(field); field.Kind() != reflect.Struct {
			return reflect.Value{}
		}
		field = field.FieldByName(name)
	}
	return field
}
