package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// fieldsOf reads each NAME=ENVNAME of a flag from the environment.
func (a *app) fieldsOf(cmd *cobra.Command, flag string) (map[string]string, error) {
	pairs, err := cmd.Flags().GetStringArray(flag)
	if err != nil {
		return nil, err
	}
	return readFields("--"+flag+" takes NAME=ENVNAME, and each NAME once", pairs, func(name, variable string) (string, error) {
		text, err := a.typedText(variable)
		if err != nil {
			return "", fmt.Errorf("--%s %s: %w", flag, name, err)
		}
		return text, nil
	})
}

// readFields gives each NAME of the pairs the text of the SOURCE after its "=".
func readFields(usage string, pairs []string, read func(name, source string) (string, error)) (map[string]string, error) {
	texts := map[string]string{}
	for _, pair := range pairs {
		name, source, found := strings.Cut(pair, "=")
		if _, twice := texts[name]; twice || !found || name == "" {
			return nil, errors.New(usage)
		}
		var err error
		if texts[name], err = read(name, source); err != nil {
			return nil, err
		}
	}
	return texts, nil
}

// typedText is what someone typed, from the environment. Were an unset variable blank, a misspelt name would get an allow
// for text that nobody judged, or drop a limit. The error leaves the name out, since it may be the text itself.
func (a *app) typedText(variable string) (string, error) {
	if text, set := a.env[variable]; set {
		return text, nil
	}
	return "", errors.New("its environment variable is not set. Give the variable's name, without a $. For a blank field, set it to the empty string")
}
