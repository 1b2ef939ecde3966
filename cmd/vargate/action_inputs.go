package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/sethvargo/go-githubactions"
	"mvdan.cc/sh/v3/syntax"

	"github.com/vargate/vargate/gate"
)

// anyDigest is the default of the input expect. It is not "", so that a digest lost between two jobs is an error.
const anyDigest = "any"

// actionInputs reads the inputs of action.yml, which hands over working-directory as INPUT_WORKING_DIRECTORY.
type actionInputs struct {
	action *githubactions.Action
	env    map[string]string
}

func newActionInputs(env map[string]string) actionInputs {
	getenv := func(name string) string { return env[name] }
	return actionInputs{action: githubactions.New(githubactions.WithGetenv(getenv)), env: env}
}

func (in actionInputs) get(name string) string {
	return in.action.GetInput(strings.ReplaceAll(name, "-", "_"))
}

func (in actionInputs) lines(name string) []string {
	var lines []string
	for line := range strings.Lines(in.get(name)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (in actionInputs) ageKey() string { return in.get("age-key") }

func (in actionInputs) read(dir string) (options gate.Options, command string, err error) {
	options = gate.Options{
		Dir:               under(dir, in.get("working-directory")),
		Env:               in.ansibleEnv(),
		SecretEnv:         in.lines("secret-env"),
		InventorySnapshot: in.get("inventory-snapshot"),
		AnsibleVersion:    in.get("ansible-version"),
		Config:            in.get("config"),
		PolicyDirs:        in.lines("policy"),
		PolicyRef:         in.get("policy-ref"),
		Waive:             in.lines("waive"),
		Reason:            in.get("reason"),
	}
	command = in.get("command")
	if command != "check" && command != "run" && command != "diff" {
		return options, "", errors.New("the input command is check, run or diff")
	}
	var badArgs, badBox, badExpect, badContext, badMode, badFields, badOptionFields error
	if command != "diff" || in.get("args") != "" {
		options.Args, badArgs = shellWords(in.get("args"))
	}
	options.Box, badBox = in.box()
	options.Expect, badExpect = in.expect()
	options.Context, badContext = in.context()
	options.Fields, badFields = in.fields("fields")
	options.OptionFields, badOptionFields = in.fields("option-fields")
	if mode := in.get("mode"); mode != "" && modeChoice(&options.Mode).Set(mode) != nil {
		badMode = errors.New("the input mode is enforce or warn")
	}
	return options, command, errors.Join(badArgs, badBox, badExpect, badContext, badMode, badFields, badOptionFields)
}

// ref is what a diff is against. For a pull request, the event's commit is a merge whose first parent is the target branch.
func (in actionInputs) ref() (string, error) {
	if ref := in.get("ref"); ref != "" || in.env["GITHUB_EVENT_NAME"] == "pull_request" {
		return cmp.Or(ref, in.env["GITHUB_SHA"]+"^1"), nil
	}
	return "", errors.New("outside a pull request, the command diff needs the input ref")
}

// ansibleEnv is the step's environment without the inputs, which hold the age key and the raw box.
func (in actionInputs) ansibleEnv() map[string]string {
	env := maps.Clone(in.env)
	maps.DeleteFunc(env, func(name, _ string) bool { return strings.HasPrefix(name, "INPUT_") })
	if key := in.ageKey(); key != "" {
		env["VARGATE_AGE_IDENTITY"] = key
	}
	return env
}

func (in actionInputs) expect() (string, error) {
	switch digest := in.get("expect"); digest {
	case anyDigest:
		return "", nil
	case "":
		return "", errors.New("the input expect is empty. Pass the digest that was approved, or leave the input out")
	default:
		return digest, nil
	}
}

func (in actionInputs) context() (map[string]string, error) {
	context := map[string]string{}
	for _, pair := range in.lines("context") {
		if err := addPair(context, pair); err != nil {
			return nil, errors.New("the input context takes one KEY=VALUE a line")
		}
	}
	return context, nil
}

// shellWords splits the input args as a shell would, and expands nothing.
func shellWords(text string) ([]string, error) {
	var words []string
	for word, err := range syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).WordsSeq(strings.NewReader(text)) {
		if err != nil {
			return nil, errors.New("the input args has an open quote, or one of ; & | < > ( ) outside quotes")
		}
		literal, ok := literalText(word.Parts, false)
		if !ok {
			return nil, fmt.Errorf("the input args has a $ or a backtick in word %d, and nothing is expanded. Put it in single quotes to keep it as text", len(words)+1)
		}
		words = append(words, literal)
	}
	if len(words) == 0 {
		return nil, errors.New("the input args is empty. Give it the arguments of ansible-playbook")
	}
	return words, nil
}

func literalText(parts []syntax.WordPart, quoted bool) (text string, ok bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += unescape(part.Value, quoted)
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			inner, ok := literalText(part.Parts, true)
			if !ok {
				return "", false
			}
			text += inner
		default:
			return "", false
		}
	}
	return text, true
}

func unescape(text string, quoted bool) string {
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("\"\\$`", text[i+1]) >= 0) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}
