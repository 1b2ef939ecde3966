package discover

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/repo"
)

// Named is what the repo's text names, whether or not a run that was planned comes to it.
type Named struct {
	// files are patterns for paths from group_vars or host_vars on, with * for what a variable fills in.
	files map[string]bool
	// targets has the words that stand where a group or a host does, with the files that have each.
	targets map[string][]string
}

var (
	filledIn     = lazy.Regexp(`\{\{.*?\}\}|\$\{.*?\}|\$\(.*?\)|\$\w+|<[\w -]+>|['"] *[~+].*?[~+] *['"]|['"] *[~+].*`)
	variablePath = lazy.Regexp(`(group|host)_vars/[\w.*/-]+`)
	// namesTargets is true of a line that selects hosts, asks for a group, or opens one in an inventory.
	namesTargets = lazy.Regexp(`\bhosts *:|\bgroups\b|\bgroup_names\b|\bhostvars\b|\binventory_hostname\b|\bdelegate_to\b|--limit\b|\bansible(-playbook)? |^\[[^ ]+\]$`)
)

// machineMakers are the files of tools that write an inventory of their own.
var machineMakers = []string{"Vagrantfile", ".tf", ".hcl", ".tpl", ".tftpl", ".py"}

// FindNamed reads the repo's files. Of a document, only its commands count.
func (a *Repo) FindNamed() Named {
	named := Named{map[string]bool{}, map[string][]string{}}
	for file, line := range lines(a.Workspace, a.everything) {
		passesFile, makesMachines := strings.Contains(line, "@"), slices.Contains(machineMakers, filepath.Ext(file)) || slices.Contains(machineMakers, filepath.Base(file))
		if strings.Contains(line, "_vars/") && (passesFile || isYAML(file) && !strings.Contains(strings.TrimPrefix(file, a.Workspace.Root), "/.")) {
			for _, pattern := range variablePath().FindAllString(filledIn().ReplaceAllString(line, "*"), -1) {
				named.files[strings.TrimSuffix(pattern, "/")] = true
			}
		}
		if makesMachines || mayNameTargets(line) && namesTargets().MatchString(line) && (!isProse(file) || strings.Contains(line, "ansible")) {
			for word := range strings.FieldsFuncSeq(line, func(r rune) bool {
				return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.-", r)
			}) {
				word = strings.TrimPrefix(word, "groups.")
				named.targets[word] = append(named.targets[word], file)
			}
		}
	}
	return named
}

// mayNameTargets spares most lines the regular expression.
func mayNameTargets(line string) bool {
	return strings.HasPrefix(line, "[") || slices.ContainsFunc([]string{"host", "group", "delegate_to", "--limit", "ansible"}, func(word string) bool { return strings.Contains(line, word) })
}

// MayLoad reports whether some value of a variable makes a play or a command load the file or folder, or a part of it.
func (n Named) MayLoad(file string) bool {
	start := max(strings.LastIndex(file, "group_vars/"), strings.LastIndex(file, "host_vars/"))
	if start < 0 {
		return false
	}
	parts := strings.Split(file[start:], "/")
	for pattern := range n.files {
		wanted := strings.Split(pattern, "/")
		depth := min(len(parts), len(wanted))
		if matches, _ := path.Match(path.Join(wanted[:depth]...), path.Join(parts[:depth]...)); matches && (depth == len(wanted) || !isYAML(file)) {
			return true
		}
	}
	return false
}

// IsTarget reports whether a play, a command or a tool that makes machines, under dir, names the group or host.
func (n Named) IsTarget(name, dir string) bool {
	return slices.ContainsFunc(n.targets[name], func(file string) bool { return repo.Within(dir, file) })
}

// Readers is the function of that name, for the whole repo.
func (a *Repo) Readers(names []string) map[string][]string {
	return Readers(a.Workspace, a.everything, names)
}

var fixtureFolders = []string{"molecule", "test", "tests", "testing", "fixtures", "spec", "e2e", "doc", "docs", "example", "examples", "sample", "samples", "template", "skeleton"}

// IsFixture is true of a file that is there for a test, or to be read or copied. An environment that is called test is real.
func (a *Repo) IsFixture(file string) bool {
	parts := strings.Split(strings.TrimPrefix(file, a.Workspace.Root), "/")
	for i, folder := range parts[:len(parts)-1] {
		isEnvironment := i > 0 && strings.HasPrefix(folder, "test") && (slices.Contains(inventoryFolders, parts[i-1]) || slices.Contains(dataFolders, parts[i-1]))
		if slices.Contains(fixtureFolders, folder) && !isEnvironment {
			return true
		}
	}
	// example.com is the stand-in for a real host's name, and not for a sample.
	return slices.ContainsFunc(parts, func(part string) bool {
		return HasWord(part, []string{"example", "sample"}) && (part[0] == '_' || !exampleDomain().MatchString(part))
	})
}

var exampleDomain = lazy.Regexp(`example\.(com|org|net)`)
