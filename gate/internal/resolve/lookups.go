package resolve

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

var (
	// secretLookups fetch a secret by name, so their terms choose and do not flow.
	secretLookups = strings.Fields(`password unvault hashi_vault vault_kv1_get vault_kv2_get vault_read aws_secret secretsmanager_secret
		aws_ssm ssm_parameter passwordstore onepassword onepassword_raw bitwarden lastpass keyring sops cyberarkpassword conjur_variable
		azure_keyvault_secret gcp_secret_manager`)
	// namingLookups also take names or paths, and give something else.
	namingLookups = strings.Fields("env ini csvfile config filetree varnames")
)

// lookup answers what needs no run: lookups of variables, and of the repo's own files. The rest are unknown.
func (s *Scope) lookup(call jinja.LookupCall) *value.Value {
	call.Terms = s.withNestedTemplates(call.Terms)
	s.tellLookup(call)
	if result, ok := jinja.PureLookup(call); ok {
		return result
	}
	plugin := playbook.BaseName(call.Plugin.Text)
	if call.Plugin.Kind != value.String || len(call.Plugin.Marks.Flowing()) > 0 {
		plugin = "that a template names"
	}
	marks := value.NewList(call.Plugin, value.NewList(call.Terms...), value.NewMap(call.Options)).AllMarks()
	unknown := func(marks value.Marks) *value.Value { return value.NewUnknown("the lookup "+plugin, marks) }
	switch plugin {
	case "vars":
		return eachTerm(call, func(name *value.Value) *value.Value { return s.lookupVariable(name, call.Options.Get("default")) })
	case "file", "template":
		return eachTerm(call, func(name *value.Value) *value.Value { return s.lookupFile(plugin, name, call) })
	case "first_found":
		return s.firstFound(call)
	case "varnames":
		s.noteNamed(call)
	case "fileglob":
		return s.fileGlob(call)
	case "inventory_hostnames":
		if len(call.Terms) == 1 && call.Terms[0].Kind == value.String {
			if hosts, err := s.Run.inventory.Select(call.Terms[0].Text); err == nil {
				return s.Run.hostNames(hosts).With(marks.As(value.Choice))
			}
		}
	}
	switch {
	case slices.Contains(secretLookups, plugin):
		return unknown(marks.As(value.Choice).Union(s.fetchedMark("the lookup "+plugin, marks)))
	case slices.Contains(namingLookups, plugin):
		return unknown(marks.As(value.Choice).Union(value.NewMap(call.Options).AllMarks()))
	}
	return unknown(marks)
}

func (s *Scope) tellLookup(call jinja.LookupCall) {
	if hook := s.hooks().Lookup; hook != nil && s.stack.current != nil {
		hook(s, call, s.stack.current)
	}
}

// withNestedTemplates renders a term that is written with braces of its own, as in lookup('pipe', 'ls {{ dir }}').
func (s *Scope) withNestedTemplates(terms []*value.Value) []*value.Value {
	caller := s.stack.current
	if caller == nil || caller.Written == nil {
		return terms
	}
	return value.NewList(terms...).Rewrite(func(term *value.Value) *value.Value {
		if isTemplate(term) && len(term.Marks.Flowing()) == 0 && term.Text != caller.Written.Text && strings.Contains(caller.Written.Text, term.Text) {
			return s.render(s.Run.Project.ValueTemplate(term.Text), caller.Pos)
		}
		return term
	}).Items
}

// noteNamed counts the overrides that the varnames lookup would list as read.
func (s *Scope) noteNamed(call jinja.LookupCall) {
	for _, term := range call.Terms {
		for _, entry := range s.Run.ExtraVars.Entries() {
			if matched, _ := regexp.MatchString(term.Text, entry.Key.Text); matched && term.Kind == value.String {
				s.Run.graph.noteRead(entry.Key.Text)
			}
		}
	}
}

func eachTerm(call jinja.LookupCall, find func(*value.Value) *value.Value) *value.Value {
	results := make([]*value.Value, len(call.Terms))
	for i, term := range call.Terms {
		results[i] = term.Apply(find)
	}
	return value.NewList(results...)
}

func (s *Scope) lookupVariable(name, fallback *value.Value) *value.Value {
	return variables{s}.Get(name).Apply(func(found *value.Value) *value.Value {
		if found.Kind == value.Undefined && fallback != nil {
			return fallback.With(name.Marks.As(value.Choice))
		}
		return found
	})
}

// termReading presents one term of a lookup as made by the template that calls it.
func (s *Scope) termReading(term *value.Value) *Reading {
	reading := Reading{Name: "lookup"}
	if s.stack.current != nil {
		reading = *s.stack.current
	}
	reading.Value = term
	return &reading
}

func (s *Scope) lookupFile(plugin string, name *value.Value, call jinja.LookupCall) *value.Value {
	chosen := name.AllMarks().As(value.Choice)
	dirs := s.SearchDirs(plugin + "s")
	if file := s.here().File; s.Task == nil && file != nil && filepath.Base(filepath.Dir(file.Path)) == "defaults" {
		// At the start of a play, a role's default is shown as the role's own tasks would get it.
		role := filepath.Dir(filepath.Dir(file.Path))
		dirs = append([]string{role + "/" + plugin + "s", role}, dirs...)
	}
	paths, named := s.locate(s.termReading(name), dirs, s.anyFile)
	sure := named
	if plugin == "template" {
		s.Run.unnamedTemplate(s.termReading(name))
	}
	if !named && s.stack.guessed == nil {
		s.stack.guessed = map[string]bool{}
		defer func() { s.stack.guessed = nil }()
	}
	var contents []*value.Value
	for _, path := range paths {
		switch {
		case !s.Run.workspace().Contains(path):
			sure = false
		case plugin == "template" && (named || !s.stack.guessed[path]):
			if !named {
				s.stack.guessed[path] = true
			}
			locals := call.Locals.Clone()
			for _, entry := range call.Options.Get("template_vars").Entries() {
				locals.Set(entry.Key, entry.Value)
			}
			rendered := s.renderFile(path, locals)
			s.stack.note(rendered)
			contents = append(contents, rendered.Value)
		case sure:
			contents = append(contents, s.fileContent(path, call.Options))
		}
	}
	if !sure || len(contents) == 0 {
		contents = append(contents, value.NewUnknown("the lookup "+plugin+" of a file that is not found in the repo", nil))
	}
	return value.Either(contents[len(contents)-1].Text, chosen, contents...).With(chosen)
}

func (s *Scope) fileContent(path string, options *value.Mapping) *value.Value {
	file, data, err := s.Run.Project.Docs.Text(path)
	if err != nil {
		return value.NewUnknown("the lookup file of a file that cannot be read", nil)
	}
	text := string(data)
	if strip := options.Get("rstrip"); strip == nil || strip.Truthy() {
		text = strings.TrimRight(text, " \t\r\n")
	}
	if strip := options.Get("lstrip"); strip != nil && strip.Truthy() {
		text = strings.TrimLeft(text, " \t\r\n")
	}
	content := value.NewString(text)
	if file.Decrypted || isSecret(filepath.Base(path), content) || secret.Name(filepath.Base(filepath.Dir(path))) {
		return content.With(secretMark(file.Name, s.here()))
	}
	return content
}

// fileGlob lists files of the repo. A pattern that finds none may be for files that the run makes.
func (s *Scope) fileGlob(call jinja.LookupCall) *value.Value {
	var found []string
	chosen := value.NewList(call.Terms...).AllMarks().As(value.Choice)
	for _, term := range call.Terms {
		dirs := s.SearchDirs("files")
		var matches []string
		for _, dir := range dirs {
			if term.Kind == value.String && len(matches) == 0 && !s.leaves(s.termReading(term), dirs) {
				matches = s.glob(dir, term.Text, s.anyFile)
			}
		}
		if len(matches) == 0 {
			return value.NewUnknown("the lookup fileglob", chosen)
		}
		found = append(found, matches...)
	}
	return value.NewStrings(found).With(chosen)
}
