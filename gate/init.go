package gate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/discover/pipeline"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/policy"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/scaffold"
	"github.com/vargate/vargate/gate/internal/source"
)

// InitResult says what Init wrote. Its text holds no secret, and is safe to print.
type InitResult struct {
	// File is the new config, from the repo's root.
	File string
	// Commands counts those that it came from, and Keys the extra vars that it lists.
	Commands, Keys int
	// NextSteps is what is left to do, in order.
	NextSteps []string
}

// Init writes a first .vargate.yml in options.Dir, from options.Args or else from the commands in the repo's
// pipelines and scripts. The file clears no denial and holds no secret. Init never replaces or hides a config that sets anything,
// and keeps the comments that someone has written in one that does not.
func Init(ctx context.Context, options Options) (*InitResult, error) {
	ws, err := repo.Open(options.Dir, options.Env)
	if err != nil {
		return nil, err
	}
	if _, err := release.Parse(options.AnsibleVersion); err != nil && options.AnsibleVersion != "" {
		return nil, fmt.Errorf("--ansible-version: %w", err)
	}
	if err := refuseSecondConfig(ws); err != nil {
		return nil, err
	}
	options.progress("Finding the commands")
	commands, err := commandsInUse(ws, options.Args)
	if err != nil {
		return nil, err
	}
	options.progress("Checking the commands")
	draft := scaffold.New(ws, commands, func(dir string, args, secrets []string) (scaffold.Judgement, error) {
		return trial(ctx, Options{Dir: dir, Env: options.Env, AnsibleVersion: options.AnsibleVersion, Args: args, SecretEnv: secrets})
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	file := ws.File(policy.ConfigName)
	text := draft.Text(options.AnsibleVersion)
	write := writeNew
	if _, old, err := ws.ReadPrivate(file.Path); err == nil {
		text, write = scaffold.OwnComments(string(old))+text, replace
	}
	if err := write(file.Path, text); err != nil {
		return nil, err
	}
	return &InitResult{File: scaffold.Visible(file.Name), Commands: len(commands), Keys: draft.Keys(), NextSteps: draft.NextSteps()}, nil
}

// trial checks a command for what it shows of its keys.
func trial(ctx context.Context, options Options) (judged scaffold.Judgement, err error) {
	c, err := establish(ctx, options, checkFocus)
	if err != nil {
		return judged, err
	}
	result, err := c.judge(ctx, c.input, options)
	if err != nil {
		return judged, err
	}
	judged.Landings, judged.Replaced = c.input.Landings, map[string][]string{}
	for _, finding := range result.Findings {
		judged.Findings = append(judged.Findings, scaffold.Finding{Rule: finding.Rule, Variable: finding.Variable})
	}
	for name, outcome := range c.traces[0].Outcomes() {
		for _, was := range outcome.Replaced[:min(len(outcome.Replaced), source.ShownVariables.Max)] {
			v := was.Value
			canBeShown := v.Kind == value.String && !v.Marks.Secret() && secret.Redact(v.Text) == v.Text
			if canBeShown && !slices.Contains(judged.Replaced[name], v.Text) {
				judged.Replaced[name] = append(judged.Replaced[name], v.Text)
			}
		}
	}
	return judged, nil
}

// refuseSecondConfig looks above the folder too: only the nearest config is read, so a new one would switch that off.
func refuseSecondConfig(ws *repo.Workspace) error {
	for dir := ws.Dir; ; dir = filepath.Dir(dir) {
		for _, name := range []string{policy.ConfigName, ".vargate.yaml"} {
			if path := filepath.Join(dir, name); ws.IsLink(path) || ws.Exists(path) && !setsNothing(ws, path) {
				return source.Errorf(source.Pos{File: ws.File(path)},
					"there is a config already, and init never replaces one. Edit it, or move it away first")
			}
		}
		if dir == ws.Root {
			return nil
		}
	}
}

// setsNothing is true of a config that holds only comments, such as the starter of an earlier Init.
func setsNothing(ws *repo.Workspace, path string) bool {
	_, data, err := ws.ReadPrivate(path)
	return err == nil && filepath.Base(path) == policy.ConfigName && onlyComments().Match(data)
}

var onlyComments = lazy.Regexp(`\A\x{feff}?(\s|#[^\r\n\x{85}\x{2028}\x{2029}]*|---)*\z`)

// commandsInUse leaves out those that run outside the folder, since they would never read its config.
func commandsInUse(ws *repo.Workspace, args []string) ([]pipeline.Invocation, error) {
	if len(args) > 0 {
		command, err := readGiven(ws, args)
		if err != nil {
			return nil, err
		}
		return []pipeline.Invocation{command}, nil
	}
	files, err := ws.OwnFiles()
	if err != nil {
		return nil, err
	}
	commands, err := pipeline.Scan(ws, files)
	return slices.DeleteFunc(commands, func(command pipeline.Invocation) bool { return !repo.Within(ws.Dir, command.Dir) }), err
}

// readGiven refuses what check would refuse, so that a slip of the hand does not become a config.
func readGiven(ws *repo.Workspace, args []string) (pipeline.Invocation, error) {
	r, err := readWithoutKeys(Options{Dir: ws.Dir, Env: ws.Env, Args: args})
	if err != nil {
		return pipeline.Invocation{}, err
	}
	return pipeline.Given(ws, args[len(r.proposal.Command.Program):]), nil
}

// writeNew fails if anything has the name, even a symlink that leads nowhere.
func writeNew(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return fmt.Errorf("cannot create %s: %w", policy.ConfigName, errors.Unwrap(err))
	}
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// replace leaves the old file as it is if the new one cannot be written.
func replace(path, content string) error {
	if err := writeNew(path+".new", content); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
