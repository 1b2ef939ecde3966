package policy

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/evidence"
)

var update = flag.Bool("update", false, "rewrite the generated files")

// checkGenerated fails when the file is stale, or rewrites it under -update.
func checkGenerated(t *testing.T, path string, want []byte) {
	t.Helper()
	if *update {
		must(t, os.WriteFile(path, want, 0o644))
	}
	if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is stale; run: go test ./gate/internal/policy -update", path)
	}
}

type schema struct {
	Schema      string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Ref         string             `json:"$ref,omitempty"`
	Type        any                `json:"type,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Additional  json.RawMessage    `json:"additionalProperties,omitempty"`
	Definitions map[string]*schema `json:"definitions,omitempty"`
}

func readSchema(t *testing.T, path string) *schema {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	var s schema
	must(t, json.Unmarshal(data, &s))
	return &s
}

// schemaWriter takes the shape from the Go types, and the descriptions from the schema as it stands.
type schemaWriter struct {
	t           *testing.T
	old         *schema
	definitions map[string]*schema
}

func (w schemaWriter) of(t reflect.Type) *schema {
	switch t.Kind() {
	case reflect.String:
		return &schema{Type: "string"}
	case reflect.Bool:
		return &schema{Type: "boolean"}
	case reflect.Slice:
		if t == reflect.TypeFor[json.RawMessage]() {
			return &schema{}
		}
		return &schema{Type: "array", Items: w.of(t.Elem())}
	case reflect.Map:
		return &schema{Type: "object"}
	case reflect.Struct:
		if w.definitions[t.Name()] == nil {
			w.definitions[t.Name()] = w.object(t, w.old.Definitions[t.Name()])
		}
		return &schema{Ref: "#/definitions/" + t.Name()}
	case reflect.Pointer:
		return w.of(t.Elem())
	default:
		return &schema{Type: "integer"}
	}
}

func (w schemaWriter) object(t reflect.Type, old *schema) *schema {
	object := &schema{Type: "object", Properties: map[string]*schema{}, Additional: json.RawMessage("false")}
	for _, f := range jsonFields(t) {
		name := strings.Trim(f.key.String(), `"`)
		property := w.of(t.FieldByIndex(f.index).Type)
		if old != nil && old.Properties[name] != nil {
			property.Description = old.Properties[name].Description
		}
		if property.Description == "" {
			w.t.Errorf("%s.%s has no description; run with -update, and write one in policies/schema/input.json", t.Name(), name)
		}
		object.Properties[name] = property
	}
	return object
}

const inputSchemaPath = "../../../policies/schema/input.json"

func TestInputSchemaMatchesTheTypes(t *testing.T) {
	w := schemaWriter{t, readSchema(t, inputSchemaPath), map[string]*schema{}}
	root := w.object(reflect.TypeFor[evidence.Input](), w.old)
	root.Schema, root.Title, root.Definitions = "http://json-schema.org/draft-07/schema#", "The input of vargate's policies", w.definitions
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	must(t, encoder.Encode(root))
	checkGenerated(t, inputSchemaPath, out.Bytes())
}

func TestConfigSchemaMatchesTheParser(t *testing.T) {
	root := readSchema(t, "../../../docs/vargate.schema.json")
	p := configParser{config: &Config{}}
	for name, pair := range map[string]struct {
		schema *schema
		fields fields
	}{
		"root":       {root, p.sections()},
		"entry":      {root.Definitions["entry"], p.entryFields(&entry{})},
		"exception":  {root.Properties["exceptions"].Items, p.exceptionFields(&exception{})},
		"protective": {root.Properties["protective"], p.protectiveFields()},
	} {
		if got, want := sortedKeys(pair.schema.Properties), sortedKeys(pair.fields); !slices.Equal(got, want) {
			t.Errorf("%s: the schema has %v, and the parser reads %v", name, got, want)
		}
		if string(pair.schema.Additional) != "false" {
			t.Errorf("%s: the schema takes unknown keys", name)
		}
	}
	if got := root.Definitions["entry"].Properties["type"].Enum; !slices.Equal(got, entryTypes) {
		t.Errorf("the schema has the types %v, and the parser %v", got, entryTypes)
	}
	for _, mode := range root.Properties["mode"].Enum {
		if got := load(t, files{ConfigName: "mode: " + mode}).Mode; got != mode {
			t.Errorf("mode %s is read as %s", mode, got)
		}
	}
}

func TestEncodeLeavesNoNull(t *testing.T) {
	text, err := Encode(&evidence.Input{Overrides: []evidence.Override{{Name: "a", Value: json.RawMessage(`["<hidden>",1.0,12345678901234567890]`)}}})
	must(t, err)
	for _, want := range []string{`"context":{}`, `"flows":[]`, `"secrets":[]`, `"file":""`, `"value":["<hidden>",1.0,12345678901234567890]`} {
		if !strings.Contains(string(text), want) || strings.Contains(string(text), "null") {
			t.Errorf("want %s and no null in %s", want, text)
		}
	}
}
