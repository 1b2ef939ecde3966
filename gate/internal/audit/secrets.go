package audit

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/facts"
)

// findSecrets judges each scalar of a variable under the nearest key above it. path leads to v.
func (in inspection) findSecrets(name, path, key string, v *value.Value) {
	switch v.Kind {
	case value.Map:
		if isCommentedOut(v) {
			return
		}
		for _, entry := range v.Entries() {
			in.findSecrets(name, path+"."+entry.Key.KeyText(), entry.Key.KeyText(), entry.Value)
		}
	case value.List:
		if isWordList(v) {
			return
		}
		for _, item := range v.Items {
			in.findSecrets(name, path+"[]", key, item)
		}
	default:
		kind, detail := secret.Detect(key, v)
		if kind != "" && !secret.Placeholder(v) && !in.onlyLooksSecret(key, kind, v) && in.first("secret", &value.Definition{Name: key, Pos: v.Pos}) {
			in.found.Secrets = append(in.found.Secrets, facts.CommittedSecret{
				Place: in.place(v.Pos), Name: secret.Redact(name), Key: secret.Redact(path), Detail: detail,
			})
		}
	}
}

// onlyLooksSecret knows what variable files hold, and command lines do not.
func (in inspection) onlyLooksSecret(key, kind string, v *value.Value) bool {
	if kind == "shape" {
		return isManual(key, v) || strings.Contains(v.Text, `\g<`)
	}
	return v.Text == key || isCutCiphertext(v.Text) || isMessage(v) || isSchemeTag(v.Text) || in.isFixture(v)
}

// isCommentedOut is true of a setting that a role writes into a config file as a comment, to show its form.
func isCommentedOut(setting *value.Value) bool {
	state := setting.Get("state")
	return state != nil && state.Text == "comment" && !strings.Contains(setting.Repr(), "PRIVATE KEY")
}

// isManual is true of the paragraphs that document a setting, with their samples. A key is never a sample.
func isManual(key string, v *value.Value) bool {
	return slices.Contains([]string{"comment", "description", "help"}, key) && strings.Count(v.Text, "\n") > 1 && !strings.Contains(v.Text, "PRIVATE KEY")
}

// isCutCiphertext is true of a vault header with only hex after it. It may not open, but it is not in clear.
func isCutCiphertext(text string) bool {
	header, body, _ := strings.Cut(text, "\n")
	return strings.HasPrefix(header, "$ANSIBLE_VAULT;") && strings.Trim(body, "0123456789abcdef \r\n") == ""
}

// isMessage is true of a sentence that shows a secret from elsewhere.
func isMessage(v *value.Value) bool {
	const sentenceWords = 5
	prose, _, _ := strings.Cut(v.Text, "{")
	return isTemplate(v) && len(strings.Fields(prose)) >= sentenceWords
}

// isSchemeTag is true of the name of an LDAP password scheme, such as {CRYPT}, with no hash after it.
func isSchemeTag(text string) bool {
	return strings.HasPrefix(text, "{") && strings.Index(text, "}") == len(text)-1 && text == strings.ToUpper(text)
}

// isFixture is true of a test's value that says it is one.
func (in inspection) isFixture(v *value.Value) bool {
	return hasWord(v.Text, []string{"test", "testing", "fake", "mock"}) && v.Pos.File != nil && passesThrough(in.ws.Root, v.Pos.File.Path, asideFolders...)
}

// isWordList is true of a list of several short, plain words, such as the sources of passwd in nsswitch.conf.
func isWordList(list *value.Value) bool {
	const fewest, longest = 3, 12
	return len(list.Items) >= fewest && !slices.ContainsFunc(list.Items, func(item *value.Value) bool {
		return item.Kind != value.String || len(item.Text) > longest || strings.ContainsFunc(item.Text, func(r rune) bool { return !unicode.IsLower(r) })
	})
}
