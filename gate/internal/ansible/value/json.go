package value

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
)

// Hidden stands in every report for a secret.
const Hidden = "<hidden>"

// JSON encodes v, with Hidden in place of each secret unless showSecrets is set.
// Keys keep their order, floats keep their point, and what JSON cannot hold becomes a string.
func (v *Value) JSON(showSecrets bool) json.RawMessage {
	writer := jsonWriter{showSecrets: showSecrets}
	writer.strings = json.NewEncoder(&writer.out)
	writer.strings.SetEscapeHTML(false)
	writer.write(v)
	return writer.out.Bytes()
}

// MarshalJSON hides secrets.
func (v *Value) MarshalJSON() ([]byte, error) { return v.JSON(false), nil }

// String is the value as JSON, with secrets hidden.
func (v *Value) String() string { return string(v.JSON(false)) }

// Format hides secrets under every verb, %#v included.
func (v *Value) Format(state fmt.State, _ rune) { _, _ = state.Write(v.JSON(false)) }

// KeyText is a map key as JSON spells it.
func (v *Value) KeyText() string {
	switch v.Kind {
	case String, Date:
		return v.Text
	case Null, Bool:
		return string(v.JSON(true))
	default:
		return v.Repr()
	}
}

type jsonWriter struct {
	out         bytes.Buffer
	strings     *json.Encoder
	showSecrets bool
}

func (w *jsonWriter) write(v *Value) {
	switch v = v.Forced(); {
	case v.Kind == List:
		w.out.WriteByte('[')
		for i, item := range v.Items {
			w.separate(i)
			w.write(item)
		}
		w.out.WriteByte(']')
	case v.Kind == Map:
		w.out.WriteByte('{')
		for i, entry := range v.Map.Entries() {
			w.separate(i)
			w.key(entry.Key, i)
			w.write(entry.Value)
		}
		w.out.WriteByte('}')
	case !v.Known():
		w.text("<" + v.Kind.String() + ">")
	case v.Marks.Secret() && !w.showSecrets:
		w.text(Hidden)
	case v.Kind == Null:
		w.out.WriteString("null")
	case v.Kind == Bool:
		fmt.Fprint(&w.out, v.Bool)
	case v.Kind == Int || v.Kind == Float && !math.IsNaN(v.Float) && !math.IsInf(v.Float, 0):
		w.out.WriteString(v.Repr())
	default:
		w.text(v.KeyText())
	}
}

func (w *jsonWriter) separate(index int) {
	if index > 0 {
		w.out.WriteByte(',')
	}
}

func (w *jsonWriter) key(key *Value, index int) {
	if key.Marks.Secret() && !w.showSecrets {
		w.text(fmt.Sprintf("%s%d", Hidden, index+1))
	} else {
		w.text(key.KeyText())
	}
	w.out.WriteByte(':')
}

func (w *jsonWriter) text(text string) {
	// Encoding a string into a buffer cannot fail. The encoder ends it with a newline.
	_ = w.strings.Encode(text)
	w.out.Truncate(w.out.Len() - 1)
}
