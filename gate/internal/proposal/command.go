package proposal

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/phrase"
)

// Option is one option of ansible-playbook.
type Option struct {
	// Name is the long spelling, such as "--limit".
	Name     string
	Value    string
	HasValue bool
	// Variable is set where the environment gives the option.
	Variable string
}

// Command is an ansible-playbook command line.
type Command struct {
	// Program is ansible-playbook as it was given, after any wrapper. It may be empty.
	Program   []string
	Playbooks []string
	ExtraVars []string
	// Options has all but -e, in order.
	Options []Option
	// Environment has the ANSIBLE_* variables that equal an option.
	Environment []Option
	// Fields have been worked into Options. OwnTags are the values that --tags had before that.
	Fields  []OptionField
	OwnTags []string
}

var errSplitPlaybooks = errors.New("it is not an option, and not next to the playbook: " +
	"if it belongs to the -e before it, put the whole value in quotes")

// ParseCommand reads the arguments as ansible-playbook does. It also takes --playbook-dir, and needs no playbook.
func ParseCommand(args []string) (*Command, error) {
	program, args, err := cutProgram(args)
	if err != nil {
		return nil, err
	}
	c := &Command{Program: program}
	reader := &optionReader{words: args}
	for len(reader.words) > 0 {
		number := len(args) - len(reader.words) + 1
		if err := c.readNext(reader); err != nil {
			return nil, fmt.Errorf("argument %d of ansible-playbook: %w", number, err)
		}
	}
	if err := c.validate(); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Command) readNext(reader *optionReader) error {
	if word := reader.words[0]; word == "--" || !isOption(word) {
		return c.readPlaybooks(reader)
	}
	options, err := reader.options()
	for _, option := range options {
		if option.Name == extraVarsOption {
			c.ExtraVars = append(c.ExtraVars, option.Value)
		} else {
			c.Options = append(c.Options, option)
		}
	}
	return err
}

func (c *Command) readPlaybooks(reader *optionReader) error {
	if len(c.Playbooks) > 0 {
		return errSplitPlaybooks
	}
	for len(reader.words) > 0 && !isOption(reader.words[0]) {
		c.Playbooks = append(c.Playbooks, reader.next())
	}
	if len(reader.words) > 0 && reader.words[0] == "--" {
		c.Playbooks, reader.words = append(c.Playbooks, reader.words[1:]...), nil
	}
	return nil
}

var exclusiveOptions = [...][2]string{
	{"--ask-pass", "--connection-password-file"},
	{"--ask-become-pass", "--become-password-file"},
	{"--ask-vault-password", "--vault-password-file"},
}

func (c *Command) validate() error {
	for _, option := range c.Options {
		switch option.Name {
		case "--help", "--version":
			return fmt.Errorf("with %s, ansible-playbook runs nothing, so there is nothing to judge", option.Name)
		case "--forks", "--timeout":
			if integer(option.Value) == nil {
				return fmt.Errorf("%s needs a whole number", option.Name)
			}
		}
	}
	if forks := integer(c.Value("--forks")); forks != nil && forks.Sign() < 1 {
		return errors.New("--forks must be at least 1")
	}
	for _, pair := range exclusiveOptions {
		if c.Has(pair[0]) && c.Has(pair[1]) {
			return fmt.Errorf("%s cannot be used with %s", pair[0], pair[1])
		}
	}
	return nil
}

// integer reads text as Python's int does, and is nil if that fails.
func integer(text string) *big.Int {
	groups := strings.Split(phrase.Trim(text), "_")
	if slices.Contains(groups, "") {
		return nil
	}
	number, _ := new(big.Int).SetString(strings.Join(groups, ""), 10)
	return number
}

// Values returns the value of each use of an option, by its long name.
func (c *Command) Values(name string) (values []string) {
	for _, option := range c.Options {
		if option.Name == name {
			values = append(values, option.Value)
		}
	}
	return values
}

// Value returns the last value of an option, or "".
func (c *Command) Value(name string) string {
	if values := c.Values(name); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Has reports whether an option is given.
func (c *Command) Has(name string) bool { return len(c.Values(name)) > 0 }

// Args returns the arguments without the program and without any -e. More options may be put before or after them.
func (c *Command) Args() []string {
	var args []string
	for _, option := range c.Options {
		if option.HasValue {
			args = append(args, option.Name+"="+option.Value)
		} else {
			args = append(args, option.Name)
		}
	}
	for _, playbook := range c.Playbooks {
		if strings.HasPrefix(playbook, "-") {
			playbook = "./" + playbook
		}
		args = append(args, playbook)
	}
	return args
}
