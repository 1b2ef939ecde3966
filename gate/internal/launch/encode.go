package launch

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// jinjaSyntax has the characters that text needs to start a template, to leave a quoted literal, or to call anything.
// Text without them goes unmarked: Ansible before 2.19 refuses every condition that a marked string is pasted into.
const jinjaSyntax = `{}%#'"\(|`

// encoder writes extra vars so that Ansible reads back the same values, and templates no literal string.
type encoder struct {
	bytes.Buffer
	// yaml is set for what JSON cannot hold: a date, or a key that is no string.
	yaml bool
}

// encode takes values that passed unencodable, whose only unknowns are vault values.
func encode(vars *value.Value) []byte {
	var e encoder
	vars.Walk(func(v *value.Value) {
		e.yaml = e.yaml || v.Kind == value.Date ||
			slices.ContainsFunc(v.Entries(), func(entry value.Entry) bool { return entry.Key.Kind != value.String })
	})
	if e.yaml {
		// Ansible tries JSON first, and this is none.
		e.WriteString("---\n")
	}
	e.write(vars)
	e.WriteByte('\n')
	return e.Bytes()
}

// unencodable says why Ansible would not read v back as it is, or "".
func unencodable(v *value.Value) (reason string) {
	v.Walk(func(part *value.Value) {
		if part.Kind == value.String && !utf8.ValidString(part.Text) {
			reason = "is not UTF-8 text"
		}
		for _, entry := range part.Entries() {
			// One marker that Ansible does not like voids all the others in the document.
			if entry.Key.Kind == value.String && strings.HasPrefix(entry.Key.Text, "__ansible_") {
				reason = "has a key that starts with __ansible_, which Ansible keeps for itself"
			} else if !entry.Key.Known() {
				reason = "has an encrypted key"
			}
		}
	})
	return reason
}

func (e *encoder) write(v *value.Value) {
	switch v.Kind {
	case value.List:
		e.WriteByte('[')
		for i, item := range v.Items {
			e.separate(i)
			e.write(item)
		}
		e.WriteByte(']')
	case value.Map:
		e.WriteByte('{')
		for i, entry := range v.Entries() {
			e.separate(i)
			e.key(entry.Key)
			e.write(entry.Value)
		}
		e.WriteByte('}')
	case value.Encrypted:
		e.marked("vault", v.Text)
	case value.String:
		e.text(v)
	default:
		e.scalar(v)
	}
}

func (e *encoder) separate(index int) {
	if index > 0 {
		e.WriteString(", ")
	}
}

func (e *encoder) key(key *value.Value) {
	if e.yaml {
		// Without "?", YAML bounds a key's length.
		e.WriteString("? ")
	}
	e.scalar(key)
	e.WriteString(": ")
}

func (e *encoder) text(v *value.Value) {
	isTemplate := !v.Unsafe && jinja.Contains(v.Text)
	if isTemplate || !strings.ContainsAny(v.Text, jinjaSyntax) {
		e.scalar(v)
	} else {
		e.marked("unsafe", v.Text)
	}
}

func (e *encoder) marked(marker, text string) {
	if e.yaml {
		e.WriteString("!" + marker + " ")
		e.scalar(value.NewString(text))
		return
	}
	e.WriteString(`{"__ansible_` + marker + `": `)
	e.scalar(value.NewString(text))
	e.WriteByte('}')
}

func (e *encoder) scalar(v *value.Value) {
	switch {
	case v.Kind == value.Float:
		e.WriteString(e.float(v))
	case v.Kind == value.Date:
		// In flow style a plain scalar's colons are not safe in every YAML parser.
		e.WriteString("!!timestamp " + strconv.Quote(v.Text))
	case v.Kind == value.String && e.yaml:
		e.WriteString(strconv.QuoteToASCII(v.Text))
	default:
		e.Write(v.JSON(true))
	}
}

func (e *encoder) float(v *value.Value) string {
	notANumber, infinity := "NaN", "Infinity"
	if e.yaml {
		notANumber, infinity = ".nan", ".inf"
	}
	switch text := v.Repr(); {
	case math.IsNaN(v.Float):
		return notANumber
	case math.IsInf(v.Float, 1):
		return infinity
	case math.IsInf(v.Float, -1):
		return "-" + infinity
	case strings.Contains(text, "."):
		return text
	default:
		// YAML 1.1 reads 1e+20 as a string.
		return strings.Replace(text, "e", ".0e", 1)
	}
}
