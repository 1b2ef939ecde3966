package proposal

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/settings"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// arguments reads values of -e, which messages call by label.
func (r *reader) arguments(label string, texts []string) error {
	for i, text := range texts {
		file := &source.File{Name: label}
		if len(texts) > 1 {
			file.Name = fmt.Sprintf("%s (%d of %d)", label, i+1, len(texts))
		}
		if err := r.argument(file, text); err != nil {
			return err
		}
	}
	return nil
}

// argument reads one value of -e. Its first character decides how.
func (r *reader) argument(label *source.File, text string) error {
	if text == "" {
		return nil
	}
	switch text[0] {
	case '@':
		return r.file(label, text[1:])
	case '{', '[':
		return r.document(label, []byte(text), "")
	case '/', '.':
		return source.Errorf(source.Pos{File: label}, "a value cannot start with %q: put @ before the name of a file", text[:1])
	}
	words, err := wordsOf(label, text)
	if err != nil {
		return err
	}
	return r.pairs(label, words)
}

func (r *reader) file(label *source.File, typed string) error {
	if typed == "" {
		return source.Errorf(source.Pos{File: label}, "@ must be followed by the name of a file")
	}
	path, allowed := r.locate(typed)
	if !allowed {
		r.Closed = append(r.Closed, ClosedFile{Name: secret.Redact(typed), Source: r.source, Reason: OutsideRepo})
		return nil
	}
	file, data, err := r.docs.Workspace.ReadPrivate(path)
	if err != nil {
		return unreadable(label, typed, err)
	}
	envelope := secret.Envelope(data)
	plain, err := r.docs.Keys.OpenFile(file, data)
	if envelope != "" {
		r.Encrypted = append(r.Encrypted, EncryptedFile{Name: file.Name, Source: r.source, Content: data, Opened: err == nil, After: len(r.Overrides)})
	}
	if errors.Is(err, secret.ErrNoKey) {
		r.Closed = append(r.Closed, ClosedFile{Name: file.Name, Path: path, Source: r.source, Reason: envelope, Content: data})
		return nil
	} else if err != nil {
		return err
	}
	file.Decrypted = envelope != ""
	return r.document(file, plain, envelope)
}

// locate returns the file that Ansible would open, which expands a path twice. The box may not
// leave the repo, nor use the environment, whose content a message or a verdict would then give away.
func (r *reader) locate(typed string) (path string, allowed bool) {
	ws := r.docs.Workspace
	once := ws.Real(ws.Abs(settings.Expand(ws, typed)))
	path = ws.Real(ws.Abs(settings.Expand(ws, once)))
	usesEnvironment := strings.HasPrefix(typed, "~") || strings.Contains(typed, "$") || path != once
	return path, r.source != FromBox || !usesEnvironment && ws.Contains(path)
}

// unreadable names the file as it was typed, up to any words after it: they may be pairs that hold a secret.
func unreadable(label *source.File, typed string, err error) error {
	name, hint := secret.Redact(typed), ""
	if blank := strings.IndexAny(typed, " \t\r\n"); blank >= 0 && strings.ContainsAny(typed[blank:], "=:") {
		name, hint = secret.Redact(typed[:blank])+" ...", "; all that follows @ is the file's name, so give other variables a -e of their own"
	}
	switch cause := errors.Unwrap(err); {
	case cause == nil:
		return err
	case errors.Is(cause, fs.ErrNotExist):
		return source.Errorf(source.Pos{File: label}, "the file %s does not exist%s", name, hint)
	default:
		return source.Errorf(source.Pos{File: label}, "cannot read %s: %s%s", name, cause, hint)
	}
}

// document reads JSON or YAML. envelope says how the file was encrypted, if it was.
func (r *reader) document(file *source.File, data []byte, envelope string) error {
	strict := r.docs.Settings != nil && r.docs.Settings.RejectDuplicateKeys
	parsed, err := value.Parse(file, data, value.ParseOptions{RejectDuplicates: strict})
	switch {
	case err != nil:
		return err
	case parsed.Kind == value.Null:
		return source.Errorf(source.Pos{File: file}, "it is empty, which Ansible refuses for extra vars: write {} to set none")
	case parsed.Kind != value.Map:
		return source.Errorf(parsed.Pos, `extra vars must be a mapping, as in "name: value", and this is of type %s`, parsed.Kind)
	}
	for _, entry := range parsed.Entries() {
		if !r.verbatim && file.Path != "" && isSopsMetadata(entry) {
			continue
		}
		if isSecretAsName(entry) {
			return source.Errorf(entry.Key.Pos, `a name holds a secret: write "name: value", with a blank after the colon`)
		}
		o := r.add(entry.Key.KeyText(), entry.Key.Pos)
		if err := r.inspect(o, entry.Value, envelope); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) add(name string, pos source.Pos) *Override {
	o := &Override{Name: name, Pos: pos, Source: r.source, key: value.NewString(name).At(pos)}
	r.Overrides = append(r.Overrides, o)
	return o
}

func isSopsMetadata(entry value.Entry) bool {
	return entry.Key.Text == "sops" && secret.ValueEnvelope(entry.Value.Get("mac")) == "sops" &&
		entry.Value.Get("lastmodified") != nil && !anyText(entry.Value, jinja.Contains)
}

// anyText reports whether any string in v, keys included, passes the test.
func anyText(v *value.Value, test func(string) bool) bool {
	return v.Any(func(part *value.Value) bool { return part.Kind == value.String && test(part.Text) })
}
