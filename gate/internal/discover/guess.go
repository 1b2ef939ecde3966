package discover

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

var (
	inventoryWords   = []string{"hosts", "inventory", "inventories"}
	inventoryFolders = append([]string{"environments", "envs", "inv"}, inventoryWords...)
	environmentWords = strings.Fields("production prod staging stage development dev testing test qa uat preprod acceptance sandbox local live")
	inventoryEndings = []string{"", ".ini", ".yml", ".yaml", ".toml", ".json", ".inventory", ".hosts"}
)

// guess is files that look like one inventory.
type guess struct {
	sources []string
	// sure says that a fault in them is a broken inventory, and not some other kind of file.
	sure bool
}

// guessInventories goes by name and content. Each file is an inventory of its own, except that those of one
// environment's folder, as in inventories/staging, belong together.
func (a *Repo) guessInventories() []guess {
	var guesses []guess
	byFolder := map[string]int{}
	for _, path := range a.files {
		if PassesThrough(a.Workspace.Dir, path, dataFolders...) || PassesThrough(a.Workspace.Dir, path, "roles", "tasks") {
			continue
		}
		is, sure := a.looksLikeInventory(path)
		if !is {
			continue
		}
		dir := filepath.Dir(path)
		if i, ok := byFolder[dir]; ok {
			guesses[i].sources = append(guesses[i].sources, path)
			continue
		}
		if a.isInventoryFolder(filepath.Dir(dir)) {
			byFolder[dir] = len(guesses)
		}
		guesses = append(guesses, guess{[]string{path}, sure})
	}
	return guesses
}

func (a *Repo) isInventoryFolder(dir string) bool {
	return dir != a.Workspace.Root && repo.Within(a.Workspace.Root, dir) && slices.Contains(inventoryFolders, filepath.Base(dir))
}

func (a *Repo) looksLikeInventory(path string) (is, sure bool) {
	dir, name, ending := filepath.Dir(path), filepath.Base(path), filepath.Ext(path)
	if HasWord(ending, inventoryWords) || HasWord(ending, environmentWords) {
		ending = ""
	}
	inFolder := a.isInventoryFolder(dir) || a.isInventoryFolder(filepath.Dir(dir))
	isScript := ending == ".py" || ending == ".sh"
	if name[0] == '.' || !slices.Contains(inventoryEndings, ending) && (!isScript || !inFolder) {
		return false, false
	}
	named := inFolder || HasWord(name, inventoryWords)
	if !named && !HasWord(name, environmentWords) && !a.Workspace.IsDir(dir+"/group_vars") && !a.Workspace.IsDir(dir+"/host_vars") {
		return false, false
	}
	file, data, err := a.Workspace.ReadPrivate(path)
	switch {
	case err != nil:
		return false, false
	case bytes.HasPrefix(data, []byte("#!")):
		return inFolder || slices.Contains(inventoryWords, name), false
	case secret.Envelope(data) != "":
		return HasWord(name, inventoryWords), false
	case isScript || name == "pyproject.toml":
		return false, false
	case hasHeader(data) && (ending == "" || ending == ".ini" || named):
		return !a.configuresScript(path), named && !templateLine().Match(data)
	}
	return looksLikeTree(file, data, named && (ending == "" || ending == ".ini"), named)
}

// templateLine has Jinja where a host would stand. Something fills such a file in to make an inventory.
var templateLine = lazy.Regexp(`(?m)^(\{%|\{\{)`)

// configuresScript is true of a file such as ec2.ini beside ec2.py.
func (a *Repo) configuresScript(path string) bool {
	stem, isINI := strings.CutSuffix(path, ".ini")
	return isINI && a.Workspace.IsFile(stem+".py")
}

// looksLikeTree judges a file with no INI header. plain says that bare lines of hosts will do.
func looksLikeTree(file *source.File, data []byte, plain, named bool) (is, sure bool) {
	content, err := value.Parse(file, data, value.ParseOptions{})
	if err != nil || content.Kind != value.Map {
		broken := err != nil && named && bytes.Contains(data, []byte(" hosts:")) && !opensPlay(string(data))
		return broken || plain && !HasWord(file.Name, []string{"readme", "known"}), broken
	}
	isGroup := func(entry value.Entry) bool {
		members := entry.Value.Get("hosts")
		return members != nil && members.Kind != value.List || entry.Value.Get("children") != nil || entry.Key.Text == "all"
	}
	return content.Get("plugin") != nil && named || slices.ContainsFunc(content.Entries(), isGroup), named
}

func hasHeader(data []byte) bool {
	for line := range bytes.Lines(bytes.TrimPrefix(data, []byte("\ufeff"))) {
		if name, _, closed := bytes.Cut(line, []byte("]")); closed && len(name) > 1 && name[0] == '[' && !bytes.ContainsAny(name, " \"',") {
			return true
		}
	}
	return false
}

// HasWord reports whether one of words stands in name, between other things than letters.
func HasWord(name string, words []string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if slices.Contains(words, word) {
			return true
		}
	}
	return false
}
