package main

import (
	"encoding/base64"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestNoOutputHoldsASecret plants random secrets as testdata/repos/leaks.txt says, and runs every command in every format.
func TestNoOutputHoldsASecret(t *testing.T) {
	for _, repo := range loadRepos(t, "testdata/repos/leaks.txt") {
		for i, line := range repo.lines {
			t.Run(repo.name, func(t *testing.T) {
				t.Parallel()
				random := seeded(repo.name, i)
				secrets := []string{randomSecret(random), randomSecret(random)}
				keys := []map[string]string{rightKeys}
				if strings.Contains(line+repo.body, "<<") {
					keys = append(keys, nil, wrongKeys)
				}
				for _, env := range keys {
					for _, leak := range findLeaks(everyOutput(t, repo, line, secrets, env), secrets) {
						t.Errorf("%s\n%s", line, leak)
					}
				}
			})
		}
	}
}

// Without this, a search that looked in the wrong place would find nothing and pass.
func TestWhatIsNoSecretShowsInEveryOutput(t *testing.T) {
	repo := sampleRepo{body: "- shell: echo {{ note }}\n-- group_vars/all.yml --\nnote: plain\n-- group_vars/nobody.yml --\n"}
	planted := []string{randomSecret(seeded("control", 0)), "unused"}
	outputs := everyOutput(t, repo, `-- -e 'note=SECRET;id'`, planted, nil)
	for _, name := range []string{
		"check", "check.json", "check.markdown", "vars.json", "run", "parse", "explain", "explain in JSON",
		"policy input", "action", "summary",
	} {
		if findLeaks(map[string]string{name: outputs[name]}, planted[:1]) == nil {
			t.Errorf("%s lacks the value:\n%s", name, outputs[name])
		}
	}
	for name, want := range map[string]string{
		"check.sarif": "note", "check.junit": "note", "audit.json": "nobody", "baseline.json": "nobody",
		"diff of all": "echo plain", "config from the command": "note", "config from the script": "note",
	} {
		if !strings.Contains(outputs[name], want) {
			t.Errorf("%s lacks %q:\n%s", name, want, outputs[name])
		}
	}
}

func randomSecret(random *rand.Rand) string {
	var secret []byte
	for range 5 {
		for _, class := range []string{"bcdfghjkmnpqrstvwxz", "BCDFGHJKMNPQRSTVWXZ", "23456789", "bcdfghjkmnpqrstvwxz"} {
			secret = append(secret, class[random.IntN(len(class))])
		}
	}
	return string(secret)
}

// findLeaks looks for any piece of a secret, in either case, backwards or in base64.
func findLeaks(outputs map[string]string, secrets []string) (leaks []string) {
	const shortest = 7
	var pieces []string
	for _, secret := range secrets {
		backwards := []byte(secret)
		slices.Reverse(backwards)
		for _, form := range []string{secret, string(backwards), base64.StdEncoding.EncodeToString([]byte(secret))} {
			for i := range len(form) - shortest + 1 {
				pieces = append(pieces, strings.ToLower(form[i:i+shortest]))
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		for line := range strings.Lines(strings.ToLower(outputs[name])) {
			if slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(line, piece) }) {
				leaks = append(leaks, name+" shows: "+strings.TrimSpace(line))
				break
			}
		}
	}
	return leaks
}

var maskCommand = regexp.MustCompile(`(?m)^::add-mask::.*\n`)

// everyOutput returns what each command printed, and each file that one wrote.
func everyOutput(t *testing.T, repo sampleRepo, line string, secrets []string, keys map[string]string) map[string]string {
	plant := strings.NewReplacer("AGE-SECRET", "AGE-SECRET", "SECRET", secrets[0], "SECOND", secrets[1], "<NL>", "\n")
	words := must(shellWords(line))
	for i, word := range words {
		words[i] = encryptMarked(plant.Replace(word))
	}
	dash := slices.Index(words, "--")
	flags, args := words[:dash], slices.Concat([]string{"site.yml"}, words[dash+1:])
	earlier := repo
	earlier.body = encryptMarked(strings.NewReplacer("AGE-SECRET", "AGE-SECRET", "SECRET", secrets[1], "SECOND", secrets[0], "<NL>", "\n").Replace(repo.body))
	repo.body = encryptMarked(plant.Replace(repo.body))
	c := repo.testCase()
	c.Files["deploy.sh"] = "#!/bin/sh\nansible-playbook " + quoted(args) + "\n"
	p, out := c.unpack(t), t.TempDir()
	p.env["PATH"], p.env["PLANTED"] = stubAnsible(t), secrets[0]
	giveKeys(t, p, keys)

	outputs := map[string]string{}
	ask := func(name string, words ...[]string) { outputs[name] = call(t, p, slices.Concat(words...)...).output() }
	command := slices.Concat(flags, []string{"--"}, args)
	ask("check", []string{"check"}, reportFiles(out, "check"), command)
	ask("check --vars-file", []string{"check", "--mode", "warn", "--vars-file", filepath.Join(out, "vars.json")}, command)
	ask("run", []string{"run", "--mode", "warn"}, command)
	ask("parse", []string{"parse"}, command)
	ask("policy input", []string{"policy", "input"}, command)
	ask("plan", []string{"plan"}, command)
	ask("plan in JSON", []string{"plan", "--format", "json"}, command)
	ask("explain", []string{"explain"}, command)
	ask("explain --raw", []string{"explain", "--raw", "--format", "json"}, command)
	ask("explain in JSON", []string{"explain", "--task", lastTask, "--format", "json"}, command)
	ask("audit", []string{"audit"}, reportFiles(out, "audit"))
	ask("audit of the command", []string{"audit", "--write-baseline", filepath.Join(out, "baseline.json"), "--"}, args)
	outputs["action"] = maskCommand.ReplaceAllString(call(t, asAction(t, p, out, flags, args), "action").output(), "")
	if _, hasConfig := c.Files[".vargate.yml"]; !hasConfig {
		for name, words := range map[string][]string{"the command": append([]string{"--"}, args...), "the script": nil} {
			ask("init from "+name, []string{"init"}, words)
			_ = os.Rename(filepath.Join(p.dir, ".vargate.yml"), filepath.Join(out, "config from "+name)) // A refusal writes none.
		}
	}
	// One ref has the secrets swapped, so that they differ. The one before it has no files, so that every task starts.
	commit(t, p, testCase{})
	commit(t, p, earlier.testCase())
	p.env["PATH"] = os.Getenv("PATH")
	ask("diff", []string{"diff", "HEAD"}, reportFiles(out, "diff"), []string{"--"}, args)
	ask("diff of all", []string{"diff", "HEAD^", "--format", "json"})
	mustDo(t, filepath.WalkDir(out, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			outputs[entry.Name()] += string(must(os.ReadFile(path)))
		}
		return err
	}))
	return outputs
}

func reportFiles(dir, command string) (flags []string) {
	for _, format := range allFormats {
		flags = append(flags, "--output", string(format)+"="+filepath.Join(dir, command+"."+string(format)))
	}
	return flags
}

// asAction gives the flags, which come in pairs, as the inputs of the same names.
func asAction(t *testing.T, p process, out string, flags, args []string) process {
	p.env = maps.Clone(p.env)
	maps.Copy(p.env, map[string]string{
		"GITHUB_ACTIONS": "true", "RUNNER_TEMP": out, "INPUT_COMMAND": "check", "INPUT_EXPECT": anyDigest, "INPUT_ARGS": quoted(args),
		"GITHUB_OUTPUT": filepath.Join(out, "outputs"), "GITHUB_STEP_SUMMARY": filepath.Join(out, "summary"),
	})
	for pair := range slices.Chunk(flags, 2) {
		p.env["INPUT_"+strings.ToUpper(strings.ReplaceAll(pair[0][2:], "-", "_"))] = pair[1]
	}
	mustDo(t, os.WriteFile(p.env["GITHUB_OUTPUT"], nil, 0o600))
	mustDo(t, os.WriteFile(p.env["GITHUB_STEP_SUMMARY"], nil, 0o600))
	return p
}

// stubAnsible returns a folder whose ansible-playbook does nothing.
func stubAnsible(t *testing.T) string {
	dir := t.TempDir()
	mustDo(t, os.Symlink(must(exec.LookPath("true")), filepath.Join(dir, "ansible-playbook")))
	return dir
}
