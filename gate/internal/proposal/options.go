package proposal

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/lazy"
)

const extraVarsOption = "--extra-vars"

// optionSpec is one option of ansible-playbook. Its first spelling is its name.
type optionSpec struct {
	spellings  []string
	takesValue bool
}

func valued(spellings ...string) optionSpec { return optionSpec{spellings, true} }
func flag(spellings ...string) optionSpec   { return optionSpec{spellings, false} }

var optionSpecs = []optionSpec{
	valued(extraVarsOption, "-e"),
	valued("--inventory", "--inventory-file", "-i"),
	valued("--limit", "-l"),
	valued("--tags", "-t"),
	valued("--skip-tags"),
	valued("--start-at-task"),
	valued("--module-path", "-M"),
	valued("--forks", "-f"),
	valued("--user", "-u"),
	valued("--connection", "-c"),
	valued("--timeout", "-T"),
	valued("--private-key", "--key-file"),
	valued("--ssh-common-args"),
	valued("--ssh-extra-args"),
	valued("--sftp-extra-args"),
	valued("--scp-extra-args"),
	valued("--become-method"),
	valued("--become-user"),
	valued("--vault-id"),
	valued("--vault-password-file", "--vault-pass-file"),
	valued("--connection-password-file", "--conn-pass-file"),
	valued("--become-password-file", "--become-pass-file"),
	flag("--verbose", "-v"),
	flag("--become", "-b"),
	flag("--check", "-C"),
	flag("--diff", "-D"),
	flag("--ask-pass", "-k"),
	flag("--ask-become-pass", "-K"),
	flag("--ask-vault-password", "--ask-vault-pass", "-J"),
	flag("--force-handlers"),
	flag("--flush-cache"),
	flag("--step"),
	flag("--syntax-check"),
	flag("--list-hosts"),
	flag("--list-tasks"),
	flag("--list-tags"),
	flag("--help", "-h"),
	flag("--version"),
}

// playbookDir belongs to ansible-inventory. It has no abbreviation, so that it makes none of Ansible's ambiguous.
var playbookDir = valued("--playbook-dir")

var (
	negativeNumber = lazy.Regexp(`^-(\d+|\d*\.\d+)\n?$`)
	optionShape    = lazy.Regexp(`^--[a-z]+([-_][a-z]+){0,3}$`)
)

// specsFor returns the option with this spelling, or else one for each long spelling that it abbreviates.
func specsFor(spelling string) (found []optionSpec) {
	if spelling == playbookDir.spellings[0] {
		return []optionSpec{playbookDir}
	}
	for _, spec := range optionSpecs {
		if slices.Contains(spec.spellings, spelling) {
			return []optionSpec{spec}
		}
		for _, full := range spec.spellings {
			if strings.HasPrefix(spelling, "--") && strings.HasPrefix(full, spelling) {
				found = append(found, spec)
			}
		}
	}
	return found
}

// isOption reports whether Python's argparse takes the word for an option, known or not.
func isOption(word string) bool {
	if len(word) < 2 || word[0] != '-' {
		return false
	}
	spelling := word[:2]
	if spelling == "--" {
		spelling, _, _ = strings.Cut(word, "=")
	}
	return specsFor(spelling) != nil || word[1] == '=' || !strings.Contains(word, " ") && !negativeNumber().MatchString(word)
}

// optionReader takes options from the front of words.
type optionReader struct{ words []string }

func (r *optionReader) next() string {
	word := r.words[0]
	r.words = r.words[1:]
	return word
}

// options reads the next word, which must be an option, with its value. A bundle gives several.
func (r *optionReader) options() ([]Option, error) {
	word := r.next()
	if !strings.HasPrefix(word, "--") {
		return r.bundle(word[1:])
	}
	spelling, attached, hasAttached := strings.Cut(word, "=")
	specs := specsFor(spelling)
	switch {
	case len(specs) > 1:
		return nil, fmt.Errorf("%s is short for more than one option of ansible-playbook: spell it out", spelling)
	case specs == nil && optionShape().MatchString(spelling):
		return nil, fmt.Errorf("ansible-playbook has no option %s", spelling)
	case specs == nil:
		return nil, errUnknownOption
	}
	option, err := r.complete(specs[0], attached, hasAttached)
	return []Option{option}, err
}

// errUnknownOption does not show the word, which may be the tail of a secret that a shell has split.
var errUnknownOption = errors.New("it starts with a dash, but is no option of ansible-playbook")

func (r *optionReader) bundle(letters string) (options []Option, err error) {
	for letters != "" {
		specs := specsFor("-" + letters[:1])
		if len(specs) != 1 {
			return nil, errUnknownOption
		}
		attached, hasAttached := strings.CutPrefix(letters[1:], "=")
		letters = attached
		if specs[0].takesValue {
			letters, hasAttached = "", hasAttached || attached != ""
		}
		option, err := r.complete(specs[0], attached, hasAttached)
		options = append(options, option)
		if err != nil {
			return options, err
		}
	}
	return options, nil
}

func (r *optionReader) complete(spec optionSpec, attached string, hasAttached bool) (Option, error) {
	option := Option{Name: spec.spellings[0], HasValue: spec.takesValue}
	switch {
	case !spec.takesValue && hasAttached:
		return option, fmt.Errorf("%s takes no value", option.Name)
	case !spec.takesValue:
	case hasAttached:
		option.Value = attached
	case len(r.words) == 0 || isOption(r.words[0]):
		return option, fmt.Errorf("%[1]s needs a value; write %[1]s=VALUE for one that starts with a dash", option.Name)
	default:
		option.Value = r.next()
	}
	return option, nil
}
