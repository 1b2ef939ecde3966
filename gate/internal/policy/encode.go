package policy

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/vargate/vargate/gate/internal/evidence"
)

// Encode returns the input as policies see it: every field is there, and no list or map is null.
func Encode(input *evidence.Input) (json.RawMessage, error) {
	term, err := toTerm(input)
	if err != nil {
		return nil, err
	}
	plain, err := ast.JSON(term.Value)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(plain)
	return bytes.TrimSpace(out.Bytes()), err
}

// field is a struct's field as JSON names it.
type field struct {
	key   *ast.Term
	index []int
}

// encoder turns Go values into Rego's, without passing through JSON text.
type encoder struct {
	fields map[reflect.Type][]field
	err    error
}

func toTerm(data any) (*ast.Term, error) {
	e := encoder{fields: map[reflect.Type][]field{}}
	term := e.term(reflect.ValueOf(data))
	return term, e.err
}

func (e *encoder) term(v reflect.Value) *ast.Term {
	switch v.Kind() {
	case reflect.String:
		return ast.InternedTerm(v.String())
	case reflect.Bool:
		return ast.InternedTerm(v.Bool())
	case reflect.Int, reflect.Int32, reflect.Int64:
		return ast.InternedTerm(int(v.Int()))
	case reflect.Pointer:
		if v.IsNil() {
			return ast.NullTerm()
		}
		return e.term(v.Elem())
	case reflect.Slice:
		if v.Type() == reflect.TypeFor[json.RawMessage]() {
			return e.raw(v.Bytes())
		}
		items := make([]*ast.Term, v.Len())
		for i := range items {
			items[i] = e.term(v.Index(i))
		}
		return ast.ArrayTerm(items...)
	case reflect.Map:
		var pairs [][2]*ast.Term
		for key, item := range v.Seq2() {
			pairs = append(pairs, ast.Item(e.term(key), e.term(item)))
		}
		return ast.ObjectTerm(pairs...)
	case reflect.Struct:
		return e.object(v)
	default:
		e.err = fmt.Errorf("a %s cannot be handed to a policy", v.Type())
		return ast.NullTerm()
	}
}

func (e *encoder) object(v reflect.Value) *ast.Term {
	fields, ok := e.fields[v.Type()]
	if !ok {
		fields = jsonFields(v.Type())
		e.fields[v.Type()] = fields
	}
	pairs := make([][2]*ast.Term, len(fields))
	for i, f := range fields {
		pairs[i] = ast.Item(f.key, e.term(v.FieldByIndex(f.index)))
	}
	return ast.ObjectTerm(pairs...)
}

func jsonFields(t reflect.Type) []field {
	var fields []field
	for _, f := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" && name != "-" {
			fields = append(fields, field{ast.StringTerm(name), f.Index})
		}
	}
	return fields
}

func (e *encoder) raw(text []byte) *ast.Term {
	if len(text) == 0 {
		return ast.NullTerm()
	}
	decoded, err := ast.ValueFromReader(bytes.NewReader(text))
	if err != nil {
		e.err = err
		return ast.NullTerm()
	}
	return ast.NewTerm(decoded)
}
