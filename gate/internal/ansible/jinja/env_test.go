package jinja_test

import (
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// testEnv answers from tables, and notes what it was asked.
type testEnv struct {
	variables map[string]*value.Value
	files     map[string]string
	read      []string
	lookups   []jinja.LookupCall
}

func (e *testEnv) Variable(name string) *value.Value {
	e.read = append(e.read, name)
	if v := e.variables[name]; v != nil {
		return v
	}
	return value.NewUndefined(name)
}

func (e *testEnv) Lookup(call jinja.LookupCall) *value.Value {
	e.lookups = append(e.lookups, call)
	if results, ok := jinja.PureLookup(call, nil, &jinja.Usage{}); ok {
		return results
	}
	return value.NewUnknown(value.NotModelled.Because("a lookup"), value.NewList(call.Terms...).AllMarks())
}

func (e *testEnv) Include(name *value.Value) ([]*jinja.Template, *value.Value) {
	text, ok := e.files[name.Text]
	if !ok || !name.Known() {
		return nil, nil
	}
	template, err := jinja.ParseFile(text)
	if err != nil {
		return nil, value.GiveUp(value.Unparsable.Because("a broken template"))
	}
	return []*jinja.Template{template}, nil
}

func parse(t testing.TB, text string) *jinja.Template {
	t.Helper()
	template, err := jinja.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return template
}

func render(t testing.TB, env jinja.Env, text string) *value.Value {
	t.Helper()
	result, err := parse(t, text).Render(env)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return result
}

func data(t testing.TB, text string) *value.Value {
	t.Helper()
	parsed, err := value.Parse(nil, []byte(text), value.ParseOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}
