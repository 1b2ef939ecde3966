package policy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

type files map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("want an error with %q, got %v", part, err)
		}
	}
}

func (f files) write(t testing.TB, dir string) string {
	t.Helper()
	for name, text := range f {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return dir
}

func loadFrom(t testing.TB, dir string, from Source) (*Config, error) {
	t.Helper()
	ws, err := repo.Open(dir, map[string]string{"PATH": os.Getenv("PATH")})
	must(t, err)
	return LoadConfig(ws, from)
}

func load(t testing.TB, repo files) *Config {
	t.Helper()
	config, err := loadFrom(t, repo.write(t, t.TempDir()), Source{})
	must(t, err)
	return config
}

// override is an ordinary extra var of the command, with a value in JSON.
func override(name, json string) evidence.Override {
	return evidence.Override{Name: name, Value: []byte(json), Source: "command", NameClass: "plain", Read: true}
}

func connection(name, json string) evidence.Override {
	o := override(name, json)
	o.NameClass = "connection"
	return o
}

func run(overrides ...evidence.Override) *evidence.Input {
	return &evidence.Input{
		Command: "check", Today: "2030-06-15", Context: Context(nil, nil),
		Run: evidence.Run{Playbooks: []string{"site.yml"}, Hosts: 2}, Overrides: overrides,
	}
}

func annotate(t testing.TB, config *Config, input *evidence.Input) *evidence.Input {
	t.Helper()
	values := make([]*value.Value, len(input.Overrides))
	for i, o := range input.Overrides {
		var err error
		values[i], err = value.Parse(&source.File{}, o.Value, value.ParseOptions{})
		must(t, err)
	}
	must(t, config.Annotate(input, values))
	return input
}

func judge(t testing.TB, config *Config, input *evidence.Input) []Finding {
	t.Helper()
	findings, err := Prepare(t.Context(), config, input.Command).Judge(t.Context(), annotate(t, config, input))
	must(t, err)
	return findings
}

// wantFindings takes each finding as "severity rule variable".
func wantFindings(t *testing.T, findings []Finding, want ...string) {
	t.Helper()
	var got []string
	for _, f := range findings {
		got = append(got, strings.TrimSpace(f.Severity+" "+f.Rule+" "+f.Variable))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}
