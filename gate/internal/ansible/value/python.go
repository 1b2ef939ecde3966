package value

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Str is Python's str of a known value. It shows secrets, so it is never for a report; see String.
func (v *Value) Str() string {
	switch v.Kind {
	case String:
		return v.Text
	case Date:
		return strings.Replace(v.Text, "T", " ", 1)
	default:
		return v.Repr()
	}
}

// Repr is Python's repr of a known value. Like Str, it shows secrets.
func (v *Value) Repr() string {
	switch v.Kind {
	case Null:
		return "None"
	case Bool:
		if v.Bool {
			return "True"
		}
		return "False"
	case Int:
		if v.Big != nil {
			return v.Big.String()
		}
		return strconv.FormatInt(v.Int, 10)
	case Float:
		return formatFloat(v.Float)
	case String, Encrypted:
		return quotePython(v.Text)
	case Date:
		return dateRepr(v.Text)
	case List:
		return v.listRepr()
	case Map:
		pairs := make([]string, v.Map.Len())
		for i, entry := range v.Map.Entries() {
			pairs[i] = entry.Key.Repr() + ": " + entry.Value.Repr()
		}
		return "{" + strings.Join(pairs, ", ") + "}"
	default:
		return "<" + v.Kind.String() + ">"
	}
}

func (v *Value) listRepr() string {
	items := make([]string, len(v.Items))
	for i, item := range v.Items {
		items[i] = item.Repr()
	}
	switch joined := strings.Join(items, ", "); {
	case !v.Tuple:
		return "[" + joined + "]"
	case len(items) == 1:
		return "(" + joined + ",)"
	default:
		return "(" + joined + ")"
	}
}

func formatFloat(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	case size != 0 && (size < 1e-4 || size >= 1e16):
		return strconv.FormatFloat(f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', -1, 64) + ".0"
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

var pythonEscapes = map[rune]string{'\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

func quotePython(text string) string {
	quote := '\''
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		quote = '"'
	}
	var out strings.Builder
	out.WriteRune(quote)
	for _, r := range text {
		switch escape, ok := pythonEscapes[r]; {
		case ok:
			out.WriteString(escape)
		case r == quote:
			out.WriteString(`\` + string(r))
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r < 0x100:
			fmt.Fprintf(&out, `\x%02x`, r)
		case r < 0x10000:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			fmt.Fprintf(&out, `\U%08x`, r)
		}
	}
	out.WriteRune(quote)
	return out.String()
}
