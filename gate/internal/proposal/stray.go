package proposal

import (
	"fmt"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/keyvalue"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/phrase"
	"github.com/vargate/vargate/gate/internal/source"
)

// strayName is the variable that gets the words of key=value text that have no "=".
const strayName = "_raw_params"

func wordsOf(label *source.File, text string) ([]keyvalue.Word, error) {
	if err := value.CheckEncoding(label, []byte(text)); err != nil {
		return nil, err
	}
	words, err := keyvalue.Words(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", label.Name, err)
	}
	return words, nil
}

// pairText follows one key=value text from left to right. A secret with an unquoted space in it spills
// into the words after it, so what has gone before decides what may be shown.
type pairText struct {
	*reader
	pos  source.Pos
	free []keyvalue.Word
	// earlier has the origin of each pair so far; the first strayAfter of them precede a free word.
	earlier    value.Marks
	strayAfter int
	// afterSecret says that a secret, or the name of one, has gone by; spilling, that a free word followed it.
	afterSecret, spilling bool
	// reported says that a pair already counts as a secret in clear.
	reported bool
}

// pairs reads the words of key=value text. Each pair is an override, even if a later one has its name.
func (r *reader) pairs(label *source.File, words []keyvalue.Word) error {
	text := pairText{reader: r, pos: source.Pos{File: label}}
	for _, w := range words {
		if w.IsPair && (r.verbatim || !text.isFragment(w)) {
			if err := text.pair(w); err != nil {
				return err
			}
			continue
		}
		text.free, text.strayAfter = append(text.free, w), len(text.earlier)
		text.spilling = text.spilling || text.afterSecret && phrase.Trim(w.Free) != ""
		text.afterSecret = text.afterSecret || announcesSecret(w.Free, len(text.free)+len(text.earlier) == 1)
	}
	return text.stray()
}

// announcesSecret finds the start of "db_password: x" and "db_password = x", which Ansible takes for free words.
// Further into a text, a secret's name with no colon is more likely a word of a sentence.
func announcesSecret(free string, first bool) bool {
	name := strings.Trim(phrase.Trim(free), `{,"':`)
	return isIdentifier(name) && secret.Name(name) && (strings.HasSuffix(phrase.Trim(free), ":") || first && strings.Contains(name, "_"))
}

// isFragment reports whether a pair is only a piece of a secret that happens to hold a "=".
// A name that a template could use is never one, unless base64 padding shows it up.
func (t *pairText) isFragment(w keyvalue.Word) bool {
	if names.Class(w.Name) != names.Plain {
		return false
	}
	if !isIdentifier(w.Name) {
		spelledAsName := isIdentifier(strings.NewReplacer(".", "_", "-", "_").Replace(w.Name))
		return t.spilling || t.afterSecret && !spelledAsName || secret.Redact(w.Name) != w.Name
	}
	mixedCase := w.Name != strings.ToLower(w.Name) && w.Name != strings.ToUpper(w.Name)
	padded := w.Text == "=" || w.Text == "" && len(w.Name)%4 == 3 && mixedCase
	return t.afterSecret && padded && !strings.Contains(w.Name, "_")
}

func (t *pairText) pair(w keyvalue.Word) error {
	o := t.add(w.Name, t.pos)
	o.Typed = w.Typed
	if err := t.inspect(o, value.NewString(w.Text).At(t.pos), ""); err != nil {
		return err
	}
	origin := o.Origins[0]
	if t.isFragment(w) {
		origin.Secret, o.key.Marks = true, o.Value.Marks
	}
	origin.Secret = origin.Secret || t.spilling
	t.earlier = append(t.earlier, value.Mark{Origin: origin})
	t.reported = t.reported || len(o.Secrets) > 0
	t.afterSecret = t.afterSecret || len(o.Secrets) > 0 || w.Text == "" && secret.Name(w.Name)
	return nil
}

func (t *pairText) stray() error {
	text := keyvalue.JoinFree(t.free)
	if len(t.free) == 0 || !t.verbatim && phrase.Trim(text) == "" {
		return nil
	}
	o := t.add(strayName, t.pos)
	o.Stray = true
	if err := t.inspect(o, value.NewString(text).At(t.pos), ""); err != nil {
		return err
	}
	if t.spilling || secret.Redact(text) != text {
		o.Origins[0].Secret = true
		if !t.reported && len(o.Secrets) == 0 {
			o.Secrets = []Remark{{Kind: "name", Detail: "holds stray words that read as a secret"}}
		}
	}
	// An earlier pair may yet turn out to be a secret, by what it replaces or where it lands.
	o.Value.Marks = append(o.Value.Marks, t.earlier[:t.strayAfter]...)
	return nil
}
