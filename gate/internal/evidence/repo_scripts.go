package evidence

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
)

// repoScripts finds the shell scripts of the repo that a command may start: where they lie, or where a task puts them.
type repoScripts struct {
	plan             *plan.Plan
	byWord, byScript lazy.Table[string, []string]
}

// startedBy has the text of each, with its templates left out.
func (all *repoScripts) startedBy(script string) []string {
	return all.byScript.Get(script, func() (texts []string) {
		for _, words := range shell.Commands(script) {
			texts = append(texts, all.named(words[0])...)
		}
		slices.Sort(texts)
		return slices.Compact(texts)
	})
}

func (all *repoScripts) named(word string) []string {
	return all.byWord.Get(word, func() (texts []string) {
		for _, file := range all.filesNamed(word) {
			texts = append(texts, all.read(file, word)...)
		}
		return texts
	})
}

// sent has the text of each that a task sends, by any name that a script may have.
func (all *repoScripts) sent() (texts []string) {
	files := slices.DeleteFunc(slices.Clone(all.plan.SentFiles), func(file plan.SentFile) bool { return !file.IsTemplate })
	for _, source := range slices.Sorted(maps.Keys(all.plan.Sent)) {
		files = append(files, plan.SentFile{Source: source})
	}
	for _, file := range files {
		if ending := path.Ext(strings.TrimSuffix(file.Source, ".j2")); ending == "" || ending == ".sh" || ending == ".bash" {
			texts = append(texts, all.read(file, file.Dest)...)
		}
	}
	return texts
}

// read gives the one text of a file, if it is a shell script. name is what it is called on a host.
func (all *repoScripts) read(file plan.SentFile, name string) []string {
	ws := all.plan.Resolver.Workspace()
	if !ws.IsFile(file.Source) || !ws.Contains(file.Source) {
		return nil
	}
	text := all.plan.Resolver.ScriptText(file.Source)
	if file.IsTemplate {
		text = withoutJinja(text)
	}
	if text = strings.TrimLeft(text, "\ufeff \r\n"); landing.FormatOf(text, name, file.Source) != landing.Shell {
		return nil
	}
	return []string{text}
}

func (all *repoScripts) filesNamed(word string) (files []plan.SentFile) {
	name := path.Base(word)
	for _, sent := range all.plan.SentFiles {
		own, isNamed := strings.TrimSuffix(path.Base(sent.Source), ".j2"), mayBeNamed(sent.Dest, name)
		if !sent.IsFolder && own != name && !isNamed {
			continue
		}
		dest := withoutJinja(sent.Dest)
		if isNamed {
			dest = path.Join(path.Dir(dest), name)
		}
		// The destination may be a folder, or a name that only a run can tell. So may the source be a folder.
		if isStartedAs(word, dest) || isStartedAs(word, path.Join(dest, own)) {
			files = append(files, sent)
		} else if sent.IsFolder && (isStartedAs(word, path.Join(dest, name)) || isStartedAs(word, path.Join(dest, own, name))) {
			files = append(files, plan.SentFile{Source: path.Join(sent.Source, name)})
		}
	}
	if !strings.ContainsAny(word, "/.") {
		return files
	}
	for _, play := range all.plan.Plays {
		if file := (plan.SentFile{Source: all.plan.Resolver.Workspace().Join(play.Play.Dir, word)}); !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

// mayBeNamed reports whether a path, as it is written, may end in a name. Of "{{ app }}.sh", too little is known.
func mayBeNamed(written, name string) bool {
	last := path.Base(written)
	start, _, isTemplate := strings.Cut(last, "{{")
	if !isTemplate {
		return last == name
	}
	end := last[strings.LastIndexByte(last, '}')+1:]
	return start+end != path.Ext(end) && strings.HasPrefix(name, start) && strings.HasSuffix(name, end)
}

// isStartedAs reports whether the program that a word names may be a file. The command hostname is not the file /etc/hostname.
func isStartedAs(word, file string) bool {
	folder := path.Base(path.Dir(file))
	return shell.MayName(word, file) && (strings.ContainsAny(word, "/.") || strings.HasSuffix(folder, "bin") || folder == shell.Unknown)
}
