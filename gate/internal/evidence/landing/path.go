package landing

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// isPath is true of a word that can be nothing else.
func isPath(word string) bool {
	return len(word) > 1 && word[0] == '/' || strings.HasPrefix(word, "~/") || strings.HasPrefix(word, "./") || strings.HasPrefix(word, "../") ||
		len(word) > 2 && word[1:3] == `:\`
}

// homeFolder finds a path that starts at some account's.
var homeFolder = lazy.Regexp(`^~(?:[a-z_][\w-]*)?(?:/|$)`)

// path judges a stretch of a path against the folder that the repo writes before it.
func path(s Stretch) []Effect {
	s.Text = strings.ReplaceAll(s.Text, `\`, "/")
	folder, names := s.before()[:strings.LastIndexByte(s.before(), '/')+1], s.within("/")
	switch {
	case strings.Contains("/"+names.Text+"/", "/../"):
		return []Effect{LeavesFolder}
	case s.Start == 0 && (names.End == len(names.Text) || !IsPlain(s.supplied())), folder == "/" && names.Start == 0:
		return []Effect{WholePath}
	case strings.Trim(names.Text, "./*") == "":
		return []Effect{MeansFolder}
	case strings.HasPrefix(folder, "/dev/") && !strings.HasPrefix(folder, "/dev/shm/") && !strings.HasPrefix(s.before(), "/dev/null"):
		// One name there may be any disk.
		return []Effect{NamesDevice}
	case names.Start == 0 && isSystemFolder(folder) && strings.Contains(strings.Trim(s.supplied(), "/"), "/"):
		// It picks some program's folder and a file in it, as cron.d/a does in /etc.
		return nil
	}
	return when(isPlainPath(strings.Trim(s.supplied(), "/")), StaysInFolder)
}

// pathOnAnyHost is path where the first name may be a server's, as in //files/share and files:/export.
func (from Supplier) pathOnAnyHost(s Stretch) []Effect {
	name := s.within(`/\:`)
	lead, rest := s.Text[:s.Start-name.Start], s.Text[s.Start-name.Start+len(name.Text):]
	isShare, isExport := lead == "//" || lead == `\\`, lead == "" && strings.HasPrefix(rest, ":/")
	switch {
	case (isShare || isExport && IsPlain(s.supplied())) && from.IsHost(name.Text):
		return []Effect{NamesHosts}
	case isShare, isExport && IsAddress(name.Text):
		// A name with no domain is more often that of a container's volume.
		return []Effect{NamesAddress}
	}
	return path(s)
}

// endsPathOfPlaceholder is true of a plain word in the one name after a placeholder, as in ${base}/logs. That slash is not the root.
// With more after it, the placeholder may as well be a host, and the word an owner.
func endsPathOfPlaceholder(s Stretch) bool {
	name, followsOne := s.supplied()+s.word().after(), strings.HasSuffix(s.before(), "}/") || strings.HasSuffix(s.before(), ")/")
	return followsOne && s.Start < s.End && IsPlain(name) && !strings.HasSuffix(name, ".git")
}

// partOfRemotePath tells the host from the path, in a word such as files:/export.
func partOfRemotePath(word Stretch) catalogue.Meaning {
	if !strings.ContainsAny(word.before(), "/:") && strings.Contains(strings.Split(word.after(), "/")[0], ":") {
		return catalogue.Address
	}
	return catalogue.Path
}

// isSystemFolder is true of one that all of a machine's programs or accounts share, such as /etc and /usr/local/lib.
func isSystemFolder(folder string) bool {
	names := strings.Split(strings.ToLower(strings.Trim(folder, "/")), "/")
	return isPath(folder) && !slices.ContainsFunc(names, func(name string) bool {
		return !isOneOf(name, "etc usr var lib lib64 libexec local share spool run boot proc sys dev home root ~")
	})
}

// NamesSharedEntry reports whether the supplied text is all of a path's last name, right in a folder of the whole system.
func (s Stretch) NamesSharedEntry() bool {
	word := s.word().value()
	return strings.HasSuffix(word.before(), "/") && isSystemFolder(word.before()) && IsPlain(word.supplied()) && strings.Trim(word.after(), "/*") == ""
}

// IsPath reports whether a value of the repo's own is a path.
func IsPath(text string) bool { return isPath(text) && !strings.ContainsAny(text, " \n") }
