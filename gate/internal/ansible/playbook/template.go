package playbook

import (
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/source"
)

// Template is parsed Jinja, or the reason that there is none.
type Template struct {
	*jinja.Template
	Err  error
	Text string
	// File, and Text as a value, are set for a template file.
	File    *source.File
	Written *value.Value
}

// ValueTemplate parses a variable's value or a task's argument.
func (p *Project) ValueTemplate(text string) *Template {
	return parseOnce(&p.values, text, jinja.Parse)
}

// Expression parses a condition.
func (p *Project) Expression(text string) *Template {
	return parseOnce(&p.expressions, text, jinja.ParseExpression)
}

func parseOnce(known *lazy.Table[string, *Template], text string, parse func(string) (*jinja.Template, error)) *Template {
	return known.Get(text, func() *Template {
		parsed, err := parse(text)
		return &Template{Template: parsed, Err: err, Text: text}
	})
}

// Words takes each word of a text for a reference, once.
func (p *Project) Words(text string) []jinja.Reference {
	return p.words.Get(text, func() (words []jinja.Reference) {
		seen := map[string]bool{}
		for _, word := range jinja.Identifiers(text) {
			if !seen[word] {
				seen[word], words = true, append(words, jinja.Reference{Name: word, Use: jinja.UseOther})
			}
		}
		return words
	})
}

// TemplateFile reads and parses the file at path.
func (p *Project) TemplateFile(path string) *Template {
	template, _ := p.templateFiles.get(path, func() (*Template, error) {
		file, data, err := p.Docs.Text(path)
		read := &Template{Err: err, Text: string(data), File: file}
		read.Written = value.NewString(read.Text)
		if err == nil {
			read.Template, read.Err = jinja.ParseFile(read.Text)
		}
		return read, nil
	})
	return template
}
