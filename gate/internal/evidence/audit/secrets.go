package audit

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/discover"
	"github.com/vargate/vargate/gate/internal/evidence"
)

// findSecrets judges each scalar of a variable under the nearest key above it. path leads to v, and around is what holds of all under it.
func (in inspection) findSecrets(name, path, key string, v *value.Value, around evidence.Circumstances) {
	switch v.Kind {
	case value.Map:
		around.Note(isCommentedOut(v), "commented-out")
		for _, entry := range v.Entries() {
			in.findSecrets(name, path+"."+entry.Key.KeyText(), entry.Key.KeyText(), entry.Value, around)
		}
	case value.List:
		around.Note(isWordList(v) || secret.NamesFilter(key) && !slices.ContainsFunc(v.Items, secret.HoldsIssuedToken), "word-list")
		for _, item := range v.Items {
			in.findSecrets(name, path+"[]", key, item, around)
		}
	default:
		kind, detail := secret.Detect(key, v)
		if kind == "" {
			return
		}
		found := evidence.CommittedSecret{Place: in.Place(v.Pos), Circumstances: around, Name: secret.Redact(name), Key: secret.Redact(path), Detail: detail}
		found.OneWord = kind == "name" && secret.IsOneWord(v)
		if in.noteLooks(&found.Circumstances, key, kind, v); in.first("secret "+strings.Join(found.List, " "), &value.Definition{Name: key, Pos: v.Pos}) {
			in.found.Secrets = append(in.found.Secrets, found)
		}
	}
}

// noteLooks knows what variable files hold, and command lines do not.
func (in inspection) noteLooks(c *evidence.Circumstances, key, kind string, v *value.Value) {
	c.Note(secret.Placeholder(v), "placeholder")
	c.Note(secret.IsGuessable(v) && in.isMeantToBeReplaced(v), "default")
	c.Note(secret.IsGuessable(v) && jinja.IsTemplate(v), "assembled")
	c.Note(secret.DescribesItself(key, v), "placeholder")
	if kind == "shape" {
		c.Note(isManual(key, v), "documentation")
		c.Note(in.isFixture(v) && !secret.HoldsIssuedToken(v), "test-fixture")
		c.Note(strings.Contains(v.Text, `\g<`), "regex-replacement")
		return
	}
	c.Note(isNamedAfter(key, v.Text) || isSchemeTag(v.Text), "placeholder")
	c.Note(secret.IsLocation(v), "location")
	c.Note(isCutCiphertext(v.Text), "ciphertext")
	c.Note(isMessage(key, v), "message")
	c.Note(in.isFixture(v), "test-fixture")
}

// noteIgnoredSecrets marks those in files that git ignores and does not track, which are not committed.
func (a *Auditor) noteIgnoredSecrets() {
	var files []string
	for _, found := range a.found.Secrets {
		files = append(files, found.File)
	}
	ignored := a.Workspace.Ignored(files)
	for i, file := range files {
		a.found.Secrets[i].Note(ignored[file], "ignored-by-git")
	}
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

// isNamedAfter is true of a value that has its whole key among its words, with at most a few small letters, as a package's name has in a table of them.
func isNamedAfter(key, text string) bool {
	const longestRest = 16
	before, after, found := strings.Cut("_"+strings.ReplaceAll(text, "-", "_")+"_", "_"+strings.ReplaceAll(key, "-", "_")+"_")
	return found && len(before+after) <= longestRest && strings.Trim(before+after, "abcdefghijklmnopqrstuvwxyz_$*") == ""
}

// isMessage is true of a sentence that shows a secret from elsewhere, or that its name calls a message.
func isMessage(key string, v *value.Value) bool {
	const sentenceWords = 5
	prose, _, _ := strings.Cut(v.Text, "{")
	return (jinja.IsTemplate(v) || discover.HasWord(key, []string{"msg", "message"})) && len(strings.Fields(prose)) >= sentenceWords
}

// isSchemeTag is true of the name of an LDAP password scheme, such as {CRYPT}, with no hash after it.
func isSchemeTag(text string) bool {
	return strings.HasPrefix(text, "{") && strings.Index(text, "}") == len(text)-1 && text == strings.ToUpper(text)
}

// isFixture is true too of the variables for a virtual machine on a developer's own.
func (in inspection) isFixture(v *value.Value) bool {
	if v.Pos.File == nil {
		return false
	}
	name := v.Pos.File.Name
	return in.IsFixture(v.Pos.File.Path) || discover.HasWord(name, []string{"vagrant"}) || strings.Contains(name, "group_vars/local.")
}

// workstationWords name an environment that runs on a developer's own machine, or for the length of a build.
var workstationWords = strings.Fields("local localhost dev development vagrant virtual ci test testing")

// isMeantToBeReplaced is true of a value in a role's defaults, or in the variables of a throwaway environment.
func (in inspection) isMeantToBeReplaced(v *value.Value) bool {
	return v.Pos.File != nil && (discover.PassesThrough(in.Workspace.Root, v.Pos.File.Path, "defaults") || discover.HasWord(v.Pos.File.Name, workstationWords))
}

// isWordList is true of a list of several short, plain words, such as the sources of passwd in nsswitch.conf.
func isWordList(list *value.Value) bool {
	const fewest, longest = 3, 12
	return len(list.Items) >= fewest && !slices.ContainsFunc(list.Items, func(item *value.Value) bool {
		return item.Kind != value.String || len(item.Text) > longest || strings.ContainsFunc(item.Text, func(r rune) bool { return !unicode.IsLower(r) })
	})
}
