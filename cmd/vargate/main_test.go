package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"filippo.io/age"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"vargate": main})
}

// TestScripts runs testdata/*.txtar, each beside a copy of examples/shop and a new age key.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			identity := must(age.GenerateX25519Identity())
			env.Setenv("AGE_KEY", identity.String())
			env.Setenv("AGE_RECIPIENT", identity.Recipient().String())
			return os.CopyFS(filepath.Join(env.WorkDir, "shop"), os.DirFS("../../examples/shop"))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": wantStatus, "capture": capture},
	})
}

// wantStatus is the script command "status N PROGRAM ARGS...".
func wantStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(interface{ ExitCode() int })
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// capture is the script command "capture NAME", which sets a variable to the last word of standard output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	words := strings.Fields(ts.ReadFile("stdout"))
	ts.Setenv(args[0], words[len(words)-1])
}

func TestAPanicShowsItsPlaceAndNotItsValue(t *testing.T) {
	message := fmt.Sprint(withoutPanic(func() error { panic("hunter2") }))
	if strings.Contains(message, "hunter2") || !strings.Contains(message, "internal error") || !strings.Contains(message, "main_test.go:") {
		t.Error(message)
	}
}

func TestProgressShowsOnlyOnASlowRun(t *testing.T) {
	for name, test := range map[string]struct {
		terminal bool
		takes    time.Duration
		want     string
	}{
		"quick":  {true, progressDelay / 2, ""},
		"a pipe": {false, progressDelay * 2, ""},
		"slow":   {true, progressDelay * 2, eraseLine + "vargate: reading..." + eraseLine + "vargate: judging..." + eraseLine},
	} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			p := newProgress(&out, test.terminal, progressDelay)
			p.stage("reading")
			time.Sleep(test.takes)
			p.stage("judging")
			p.stop()
			time.Sleep(2 * progressDelay)
			if out.String() != test.want {
				t.Errorf("%s: got %q, want %q", name, out.String(), test.want)
			}
		})
	}
}

func TestShellWords(t *testing.T) {
	for text, want := range map[string]string{
		"-i hosts \\\n  site.yml\n--limit web*\n":    `["-i" "hosts" "site.yml" "--limit" "web*"]`,
		`-e 'a=$b c' -e "d=\"e\" \n" f\ g ~/k {a,b}`: `["-e" "a=$b c" "-e" "d=\"e\" \\n" "f g" "~/k" "{a,b}"]`,
		"site.yml # a note\n-e ''":                   `["site.yml" "-e" ""]`,
	} {
		if words, err := shellWords(text); err != nil || fmt.Sprintf("%q", words) != want {
			t.Errorf("shellWords(%q) = %q, %v, want %s", text, words, err, want)
		}
	}
	for _, text := range []string{"", "a=$hunter2", `"$(hunter2)"`, "`hunter2`", "a; hunter2", "'hunter2", "a > hunter2"} {
		if _, err := shellWords(text); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("shellWords(%q): %v", text, err)
		}
	}
}

func TestEveryCommandHasAnExampleAndEveryFlagIsInTheManual(t *testing.T) {
	manual := string(must(os.ReadFile("../../docs/commands.md")))
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		if cmd.Hidden || cmd.Name() == "completion" {
			return
		}
		if cmd.Example == "" || !strings.Contains(manual, cmd.CommandPath()) {
			t.Errorf("%s needs an example in its help, and a line in docs/commands.md", cmd.CommandPath())
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if !strings.Contains(manual, "--"+flag.Name) {
				t.Errorf("docs/commands.md lacks --%s", flag.Name)
			}
		})
		for _, child := range cmd.Commands() {
			visit(child)
		}
	}
	visit(new(app).rootCommand())
}
