package vars

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// lookupDirs is where the file or the template lookup looks.
func (s *Scope) lookupDirs(plugin string) []string {
	dirs := s.SearchDirs(plugin + "s")
	if file := s.here().File; s.Task == nil && file != nil && filepath.Base(filepath.Dir(file.Path)) == "defaults" {
		// At the start of a play, a role's default is shown as the role's own tasks would get it.
		role := filepath.Dir(filepath.Dir(file.Path))
		dirs = append([]string{role + "/" + plugin + "s", role}, dirs...)
	}
	return dirs
}

func (s *Scope) lookupFile(plugin string, name *value.Value, call jinja.LookupCall) *value.Value {
	chosen := name.AllMarks().As(value.Choice)
	paths, named := s.Locate(s.termReading(name), s.lookupDirs(plugin), s.Run.Project.AnyFile)
	if !named || len(chosen) > 0 || len(paths) != 1 || !s.Run.Workspace().Contains(paths[0]) {
		s.readsUntracked()
	}
	s.noteInput(func(then *Scope) bool {
		return !then.Run.HasRewritten() && slices.Equal(then.Run.Project.Locate(name, then.lookupDirs(plugin), then.Run.Project.AnyFile), paths)
	})
	sure := named
	if plugin == "template" && playbook.IsOpenEnded(name) {
		s.Run.UnnamedTemplate(s.termReading(name))
	}
	if !named {
		defer s.stack.startGuessing()()
	}
	var contents []*value.Value
	for _, path := range paths {
		switch {
		case !s.Run.Workspace().Contains(path):
			if sure = false; plugin == "template" {
				s.Run.unreadTemplate(s.here(), value.OutsideRepo.Because("a template outside the repo is not read"))
			}
		case plugin == "template" && (named || s.mayGuessAt(path)):
			locals := call.Locals.Clone()
			for _, entry := range call.Options.Get("template_vars").Entries() {
				locals.Set(entry.Key, entry.Value)
			}
			rendered := s.renderGuess(path, locals, !named)
			s.stack.note(rendered)
			s.noteReadingAsInput(rendered, func(then *Scope) *Reading { return then.RenderFile(path, locals) })
			contents = append(contents, s.fromTemplateLookup(rendered.Value, call.Options))
		case sure:
			contents = append(contents, s.fileContent(path, call.Options))
		case s.mayMean(name, path):
			_ = s.Run.Workspace().Note(path)
		}
	}
	if !sure || len(contents) == 0 {
		contents = append(contents, value.GiveUp(value.NoSuchFile.Because("the lookup "+plugin+" of a file that is not found in the repo")))
	}
	return HiddenIfNamedFreely(value.Either(contents[len(contents)-1].Reason(), chosen, contents...).With(chosen), name)
}

func (s *Scope) renderGuess(path string, locals *value.Mapping, isGuess bool) *Reading {
	if isGuess {
		s.stack.guessed[path] = true
		defer func() { s.stack.guessed[path] = false }()
	}
	return s.RenderFile(path, locals)
}

// mayGuessAt keeps templates whose names may mean one another from being filled in in every order.
func (s *Scope) mayGuessAt(path string) bool {
	isUnderWay, seen := s.stack.guessed[path]
	if seen && !isUnderWay && s.stack.guesses > source.NestedGuesses.Max {
		s.Run.Gap(s.here(), value.InTemplate, value.PastCap(source.NestedGuesses), true)
		return false
	}
	return !isUnderWay
}

// mayMean reports whether the digest should cover a file that fits a name. A name of which nothing is known fits every file,
// and one with a hole may fit a report that a job writes to the working folder between the approval and the run.
func (s *Scope) mayMean(name *value.Value, path string) bool {
	ws := s.Run.Workspace()
	return slices.ContainsFunc(name.Alternatives(), func(one *value.Value) bool {
		if one.Known() {
			return filepath.Base(one.Str()) == filepath.Base(path)
		}
		return strings.Trim(spelt(one), "/.-_ ") != "" && (filepath.Dir(path) != ws.Dir || !ws.InGit || ws.IsTracked(path))
	})
}

func (s *Scope) fileContent(path string, options *value.Mapping) *value.Value {
	file, data, err := s.Run.Project.Docs.Text(path)
	if err != nil {
		return value.GiveUp(value.Lookup.Because("the lookup file of a file that cannot be read"))
	}
	text := string(data)
	if strip := options.Get("rstrip"); strip == nil || strip.Truthy() {
		text = strings.TrimRight(text, " \t\r\n")
	}
	if strip := options.Get("lstrip"); strip != nil && strip.Truthy() {
		text = strings.TrimLeft(text, " \t\r\n")
	}
	return s.markedIfSecret(file, text)
}

// CopiedContent is a file as copy sends it. What is not text, and each file of a folder, stands as its checksum.
func (s *Scope) CopiedContent(path string) *value.Value {
	ws := s.Run.Workspace()
	if ws.IsDir(path) {
		var listing strings.Builder
		for inner, entry := range ws.Tree(path, repo.Anywhere) {
			if !entry.Type.IsDir() {
				fmt.Fprintf(&listing, "%s: %s\n", inner[len(path)+1:], checksum(ws, inner))
			}
		}
		return value.NewString(listing.String())
	}
	file, data, err := ws.ReadPrivate(path)
	switch {
	case err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return value.NewString(checksum(ws, path))
	case secret.Envelope(data) != "":
		// Without a key, its ciphertext still shows whether it has changed.
		if plain, err := s.Run.Project.Docs.Keys.OpenFile(file, data); err == nil {
			data = plain
		}
		file.Decrypted = true
	}
	return s.markedIfSecret(file, string(data))
}

// ScriptText is a script as it is sent. Like a shell, it reads one that is not UTF-8. It is "" for one that stays encrypted.
func (r *Resolver) ScriptText(path string) string {
	file, data, _ := r.Workspace().ReadPrivate(path)
	data, _ = r.Project.Docs.Keys.OpenFile(file, data)
	return strings.ToValidUTF8(string(data), "?")
}

func checksum(ws *repo.Workspace, path string) string {
	sum, err := ws.SumOf(path)
	if err != nil {
		return "<a file that cannot be read>"
	}
	return fmt.Sprintf("<a file with the checksum %x>", sum[:4])
}

func (s *Scope) markedIfSecret(file *source.File, text string) *value.Value {
	content, path := value.NewString(text), file.Path
	if file.Decrypted || isSecret(filepath.Base(path), content) || secret.Name(filepath.Base(filepath.Dir(path))) {
		return content.With(s.fetchedMark(file.Name, nil))
	}
	return content
}

// noteOpened enters the files of the repo that a lookup may open in the ledger, where the gate does not work out its result.
func (s *Scope) noteOpened(call jinja.LookupCall, plugin *catalogue.Plugin) {
	for _, term := range append(slices.Clip(call.Terms), call.Options.Get("file")) {
		if term == nil {
			continue
		}
		if plugin.Is(catalogue.ByName) && term.Kind == value.String {
			// Further settings may follow the file's name.
			name, _, _ := strings.Cut(spelt(inlineFile(term)), " ")
			term = value.NewString(name)
		}
		paths, _ := s.Without().Locate(s.termReading(term), s.SearchDirs("files"), func(path string, exact bool) bool {
			return exact && s.Run.Workspace().Exists(path) && s.Run.Workspace().Contains(path)
		})
		for _, path := range paths {
			_ = s.Run.Workspace().Note(path)
			for inner := range s.Run.Workspace().Tree(path, repo.Anywhere) {
				_ = s.Run.Workspace().Note(inner)
			}
		}
	}
}

func spelt(v *value.Value) (text string) {
	for _, part := range v.TextParts() {
		text += part.Text
	}
	return text
}

// inlineFile is what follows "file=" in a term, or else the whole term.
func inlineFile(term *value.Value) *value.Value {
	parts := term.TextParts()
	for i, part := range parts {
		if _, path, ok := strings.Cut(part.Text, "file="); ok {
			rest := *term
			rest.Parts = append([]value.Part{{Text: path, Marks: part.Marks}}, parts[i+1:]...)
			return &rest
		}
	}
	return term
}
