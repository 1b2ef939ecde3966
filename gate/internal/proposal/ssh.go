package proposal

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/phrase"
)

// sshProgram has the option letters of one of OpenSSH's clients.
type sshProgram struct{ flags, valued string }

var (
	ssh  = sshProgram{flags: "1246AaCfGgKkMNnqsTtVvXxYy", valued: "BbcDEeFIiJLlmOoPpQRSWw"}
	sftp = sshProgram{flags: "1246AaCfhNpqrv", valued: "BbcDFiJloPRSsX"}
	scp  = sshProgram{flags: "12346ABCdfOpqRrsTtv", valued: "cDFiJlMoPSX"}
)

// sshReaders says which programs get each option's words. They differ over which letters take a value.
var sshReaders = map[string][]sshProgram{
	"--ssh-common-args": {ssh, sftp, scp},
	"--ssh-extra-args":  {ssh},
	"--sftp-extra-args": {sftp},
	"--scp-extra-args":  {scp},
}

// SSHSettings returns, sorted, the keywords in lower case and the flags that an option's value sets.
func SSHSettings(option Option) []string {
	var found []string
	for _, program := range sshReaders[option.Name] {
		words, _ := phrase.Shlex.Split(option.Value)
		for i := range words {
			// Ansible trims each word.
			words[i] = phrase.Trim(words[i])
		}
		found = append(found, program.settings(slices.DeleteFunc(words, func(word string) bool { return word == "" }))...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (p sshProgram) settings(words []string) (found []string) {
	for i := 0; i < len(words); i++ {
		letters, isOption := strings.CutPrefix(words[i], "-")
		for isOption && letters != "" && strings.Contains(p.flags, letters[:1]) {
			found, letters = append(found, "-"+letters[:1]), letters[1:]
		}
		if !isOption || letters == "" || !strings.Contains(p.valued, letters[:1]) {
			continue
		}
		argument := letters[1:]
		if argument == "" && i+1 < len(words) {
			i++
			argument = words[i]
		}
		if letters[0] != 'o' {
			found = append(found, "-"+letters[:1])
		} else if keyword := sshKeyword(argument); keyword != "" {
			found = append(found, keyword)
		}
	}
	return found
}

const sshSeparators = " \t\r\n="

// sshKeyword returns the keyword of a line of ssh_config, or "" if it sets nothing. Like ssh, it lets
// separators and an empty string come first, and ends the keyword at a closing quote.
func sshKeyword(line string) string {
	line = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(line, sshSeparators), `""`), sshSeparators)
	end := strings.IndexAny(line, sshSeparators+`"`)
	if end < 0 {
		return ""
	}
	keyword, rest := line[:end], line[end:]
	if rest[0] == '"' {
		var quoted string
		quoted, rest, _ = strings.Cut(rest[1:], `"`)
		keyword += quoted
	}
	keyword = strings.ToLower(keyword)
	if keyword == "proxycommand" && strings.TrimPrefix(strings.TrimSpace(rest), "=") == "none" {
		return ""
	}
	return keyword
}
