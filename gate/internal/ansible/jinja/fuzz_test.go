package jinja_test

import (
	"errors"
	"maps"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

func seed(f *testing.F) {
	for _, c := range recorded(f) {
		f.Add(c.Get("template").Text)
	}
}

func isLimit(err error) bool { return errors.As(err, new(*source.LimitError)) }

func FuzzParse(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, text string) {
		for _, read := range []func(string) (*jinja.Template, error){jinja.Parse, jinja.ParseFile, jinja.ParseExpression} {
			template, err := read(text)
			if err == nil {
				template.References()
				template.Features()
				template.Lookups()
			} else if fault, ok := errors.AsType[*jinja.SyntaxError](err); !isLimit(err) && (!ok || fault.Line < 1) {
				t.Fatalf("got %#v", err)
			}
		}
	})
}

func FuzzRender(f *testing.F) {
	seed(f)
	known := recordedVariables(f)
	f.Fuzz(func(t *testing.T, text string) {
		template, err := jinja.Parse(text)
		if err != nil {
			return
		}
		env := markedEnv(t)
		delete(env.variables, "hostvars")
		maps.Copy(env.variables, known)
		result, err := template.Render(env)
		if err != nil {
			if !isLimit(err) {
				t.Fatal(err)
			}
			return
		}
		result.Walk(func(part *value.Value) {
			if part.Kind == value.Object {
				t.Error("an object of the template's own outlived it")
			}
		})
	})
}
