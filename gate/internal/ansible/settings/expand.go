package settings

import (
	"os/user"
	"strings"

	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/repo"
)

var variablePattern = lazy.Regexp(`\$(\w+|\{[^}]*\})`)

// Expand fills in $VAR, ${VAR} and a leading ~, as Ansible does in a path. An unset name stays as it is.
func Expand(ws *repo.Workspace, path string) string {
	if strings.Contains(path, "$") {
		path = variablePattern().ReplaceAllStringFunc(path, func(reference string) string {
			name := reference[1:]
			if name[0] == '{' {
				name = name[1 : len(name)-1]
			}
			if name == "PWD" {
				// Any shell sets it, to the folder that Ansible starts in.
				return ws.Dir
			}
			if text, set := ws.Env[name]; set {
				return text
			}
			return reference
		})
	}
	if !strings.HasPrefix(path, "~") {
		return path
	}
	login, rest, _ := strings.Cut(path[1:], "/")
	home, found := homeOf(ws, login)
	if !found {
		return path
	}
	return strings.TrimRight(home, "/") + "/" + rest
}

func homeOf(ws *repo.Workspace, login string) (string, bool) {
	find := func() (*user.User, error) { return user.Lookup(login) }
	if login == "" {
		if home, set := ws.Env["HOME"]; set {
			return home, true
		}
		find = user.Current
	}
	account, err := find()
	if err != nil {
		return "", false
	}
	return account.HomeDir, true
}
