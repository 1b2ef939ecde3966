package proposal

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// otherPrograms of Ansible's take their options and extra vars by rules of their own.
var otherPrograms = []string{"ansible", "ansible-pull", "ansible-navigator", "ansible-runner", "ansible-console"}

// cutProgram splits off the words that start ansible-playbook, such as "uv run ansible-playbook". There may be none.
func cutProgram(args []string) (program, rest []string, err error) {
	if len(args) == 0 || isOption(args[0]) || IsPlaybookFile(args[0]) {
		return nil, args, nil
	}
	if end := slices.IndexFunc(args, isPlaybookProgram); end >= 0 {
		if slices.ContainsFunc(args[:end], func(word string) bool { return strings.Contains(word, "ANSIBLE_") }) {
			return nil, nil, errors.New("a word before ansible-playbook sets one of Ansible's variables, where the gate would not see it. " +
				"Set it in the environment of vargate")
		}
		return args[:end+1], args[end+1:], nil
	}
	for _, word := range args {
		if isOption(word) || IsPlaybookFile(word) {
			break
		}
		if name := filepath.Base(word); slices.Contains(otherPrograms, name) {
			return nil, nil, fmt.Errorf("%s is not judged: vargate reads only the command of ansible-playbook", name)
		}
	}
	return nil, args, nil
}

// isPlaybookProgram is false of an extra var that holds the program's path.
func isPlaybookProgram(word string) bool {
	name, _, isPair := strings.Cut(word, "=")
	return filepath.Base(word) == "ansible-playbook" && (!isPair || strings.Contains(name, "/"))
}

// IsPlaybookFile goes by the name alone.
func IsPlaybookFile(word string) bool {
	return strings.HasSuffix(word, ".yml") || strings.HasSuffix(word, ".yaml")
}
