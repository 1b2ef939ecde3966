package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
)

// fieldsOf reads each NAME=ENVNAME of a flag from the environment.
func (a *app) fieldsOf(cmd *cobra.Command, flag string) (map[string]string, error) {
	pairs, err := cmd.Flags().GetStringArray(flag)
	if err != nil {
		return nil, err
	}
	return readFields("--"+flag+" takes NAME=ENVNAME, and each NAME once", pairs, func(variable string) (string, error) { return a.typedText(flag, variable) })
}

// readFields gives each NAME of the pairs the text of the SOURCE after its "=".
func readFields(usage string, pairs []string, read func(source string) (string, error)) (map[string]string, error) {
	texts := map[string]string{}
	for _, pair := range pairs {
		name, source, found := strings.Cut(pair, "=")
		if _, twice := texts[name]; twice || !found || name == "" {
			return nil, errors.New(usage)
		}
		var err error
		if texts[name], err = read(source); err != nil {
			return nil, err
		}
	}
	return texts, nil
}

// typedText is what someone typed, from the environment. Were an unset variable blank, a misspelt name would get an allow
// for text that nobody judged, or drop a limit.
func (a *app) typedText(flag, variable string) (string, error) {
	if text, set := a.env[variable]; set {
		return text, nil
	}
	// What is not a word, or words joined by _, may be the text itself, passed in place of its name.
	if !regexp.MustCompile(`^([A-Z]+|[A-Z0-9]*_[A-Z0-9_]*)$`).MatchString(variable) {
		return "", fmt.Errorf("--%s: no environment variable has that name. Give the name, without a $", flag)
	}
	return "", fmt.Errorf("--%s: %s is not set. For a blank field, set it to the empty string", flag, variable)
}
