package discover

import (
	"bytes"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/repo"
)

var proseEndings = []string{".md", ".rst", ".adoc", ".markdown"}

func isProse(path string) bool { return slices.Contains(proseEndings, filepath.Ext(path)) }

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func plainText(data []byte) string {
	return lineEnds.Replace(strings.TrimPrefix(string(data), "\ufeff"))
}

// lines yields each line of the text files among paths that is no comment, without its indent.
func lines(ws *repo.Workspace, paths []string) iter.Seq2[string, string] {
	return func(yield func(path, line string) bool) {
		for _, path := range paths {
			_, data, err := ws.ReadPrivate(path)
			if err != nil || bytes.IndexByte(data, 0) >= 0 {
				continue
			}
			for line := range strings.Lines(plainText(data)) {
				// A template fills in its comments too.
				if line = strings.TrimSpace(line); (!strings.HasPrefix(line, "#") || !isYAML(path) && strings.Contains(line, "{{")) && !yield(path, line) {
					return
				}
			}
		}
	}
}

// flowKey is a key of JSON or of a map in braces, which sets a name and does not read it.
var flowKey = lazy.Regexp(`[{,]\s*("\w+"\s*:|\w+:\s)`)

// Readers returns, for each of names, the files that may read it. It goes by the text alone, so it also
// sees the playbooks, branches and templates that no run was planned for.
func Readers(ws *repo.Workspace, files, names []string) map[string][]string {
	readers := map[string][]string{}
	if len(names) == 0 {
		return readers
	}
	for _, name := range names {
		readers[name] = nil
	}
	files = slices.DeleteFunc(slices.Clone(files), func(path string) bool {
		return !PassesThrough(ws.Root, path, "templates") && (isProse(path) || PassesThrough(ws.Root, path, ".github"))
	})
	for path, line := range lines(ws, files) {
		if !isYAML(path) && !strings.Contains(line, "{") {
			continue
		}
		if key, rest, isPair := strings.Cut(line, ":"); isPair && isYAML(path) && !strings.ContainsAny(strings.TrimLeft(key, "- "), " {[") {
			line = rest
		}
		if !strings.Contains(line, "{{") && !strings.Contains(line, "{%") {
			line = flowKey().ReplaceAllString(line, "")
		}
		for _, word := range jinja.Identifiers(line) {
			if known, wanted := readers[word]; wanted && (known == nil || known[len(known)-1] != path) {
				readers[word] = append(known, path)
			}
		}
	}
	return readers
}
