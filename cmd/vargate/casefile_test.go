package main

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// testCase is one case of testdata/cases, whose README describes the keys.
type testCase struct {
	ID       string
	Command  string
	Flags    []string
	Args     []string
	Env      map[string]string
	Files    map[string]string
	Binary   map[string][]byte `json:"files_b64"`
	Symlinks map[string]string

	Executable []string

	Vars      map[string]json.RawMessage
	Task      *string
	Names     []string
	Error     any
	MayRefuse any `json:"may_refuse"`
	// Older has the answers of 2.16, where they are others. BothVersions asks for them.
	Older        *testCase
	BothVersions bool `json:"both_versions"`

	Verdict, At          string
	Rules, Warns, Quiet  []string
	Says, Hidden, Absent []string
	Overrides            map[string]json.RawMessage
	MaxWarnings          *int `json:"max_warnings"`

	Steps   map[string][][2]string
	Changes [][2]string
	// Before has the files that differ at HEAD, with nil for one that is not there.
	Before map[string]*string

	// oneLine says that it came from a .jsonl file.
	oneLine bool
}

var sectionLine = regexp.MustCompile(`(?m)^-- (.+?) --\n`)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func loadSet(t *testing.T, path string) []testCase {
	var cases []testCase
	if strings.HasSuffix(path, ".jsonl") {
		for line := range bytes.Lines(must(os.ReadFile(path))) {
			cases = append(cases, decodeLine(t, line))
		}
	}
	for _, file := range must(filepath.Glob(filepath.Join(path, "*.txtar"))) {
		cases = append(cases, decodeArchive(t, file))
	}
	return cases
}

func decodeLine(t *testing.T, line []byte) testCase {
	c := testCase{oneLine: true, Files: map[string]string{"site.yml": "- hosts: all\n  tasks: []\n", "hosts.ini": "web01.example.com\n"}}
	if err := json.Unmarshal(line, &c); err != nil {
		t.Fatalf("%.60s: %v", line, err)
	}
	for name, content := range c.Binary {
		c.Files[name] = string(content)
	}
	return c
}

// decodeArchive does not use package txtar, which adds a missing final newline: some cases are about just that.
func decodeArchive(t *testing.T, path string) testCase {
	text := string(must(os.ReadFile(path)))
	bodies := sectionLine.Split(text, -1)
	header := map[string]json.RawMessage{}
	for line := range strings.Lines(bodies[0]) {
		if key, value, found := strings.Cut(line, ":"); found && !strings.HasPrefix(line, "#") {
			header[key] = json.RawMessage(value)
		}
	}
	c := testCase{ID: strings.TrimSuffix(filepath.Base(path), ".txtar"), Files: map[string]string{}}
	if err := json.Unmarshal(must(json.Marshal(header)), &c); err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	for i, match := range sectionLine.FindAllStringSubmatch(text, -1) {
		c.Files[match[1]] = bodies[i+1]
	}
	return c
}

// unpack lays the case out, and returns a process that starts in its repo.
func (c testCase) unpack(t *testing.T) process {
	home := t.TempDir()
	repo := filepath.Join(home, "repo")
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	place := func(name string) string {
		path := filepath.Join(repo, name)
		check(os.MkdirAll(filepath.Dir(path), 0o755))
		return path
	}
	check(os.Mkdir(repo, 0o755))
	for name, content := range c.Files {
		check(os.WriteFile(place(name), []byte(content), 0o644))
	}
	for _, name := range c.Executable {
		check(os.Chmod(place(name), 0o755))
	}
	for name, target := range c.Symlinks {
		check(os.Symlink(target, place(name)))
	}
	env := map[string]string{"PATH": os.Getenv("PATH"), "HOME": home, "LC_ALL": "C.UTF-8"}
	maps.Copy(env, c.Env)
	return process{dir: repo, env: env}
}
