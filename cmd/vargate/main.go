// Vargate judges an ansible-playbook command before it runs. See vargate --help.
package main

import (
	"context"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vargate/vargate/gate"
)

// Exit statuses. Once run has started a playbook, the status is the playbook's.
const (
	exitAllow     = 0
	exitDeny      = 1
	exitUndecided = 2
)

// releaseVersion is set by the release build.
var releaseVersion string

// process is all that a command knows of the world outside it.
type process struct {
	args           []string
	env            map[string]string
	dir            string
	stdin          io.Reader
	stdout, stderr io.Writer
	memory         *memoryWatch
}

// app is one call of vargate: its process, its flags and its outcome.
type app struct {
	process
	options  gate.Options
	reports  reports
	varsFile string
	progress *progress
	status   int
	// fail reports why there is no verdict. A command may replace it.
	fail func(error)
}

func main() {
	memory := newMemoryWatch()
	runtime.MemProfileRate = 0
	if os.Getenv("GOGC") == "" {
		memory.pacer = &pacer{}
		memory.pacer.pace()
	}
	env := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	status := execute(context.Background(), process{
		args: os.Args[1:], env: env, dir: ".", stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, memory: memory,
	})
	os.Exit(status)
}

// execute runs one command line and returns its exit status. It is safe for concurrent use.
func execute(ctx context.Context, p process) int {
	a := &app{process: p, progress: newProgress(p.stderr, isTerminal(p.stderr, p.env), progressDelay)}
	a.options = gate.Options{Env: p.env, Context: map[string]string{}, Progress: a.progress.stage}
	a.fail = a.reportFailure
	err := withoutPanic(func() error {
		root := a.rootCommand()
		// The watch waits for the flags, which say how to report a failure.
		prepare := root.PersistentPreRunE
		root.PersistentPreRunE = func(cmd *cobra.Command, args []string) error {
			err := prepare(cmd, args)
			if err == nil {
				a.memory.start(func(err error) { os.Exit(a.giveUp(err)) })
			}
			return err
		}
		return root.ExecuteContext(ctx)
	})
	a.memory.stop()
	if err != nil {
		return a.giveUp(err)
	}
	a.progress.stop()
	return a.status
}

// giveUp reports that there is no verdict, and returns the exit status.
func (a *app) giveUp(cause error) int {
	a.progress.stop()
	_ = a.removeVarsFile() // The run has failed already.
	a.fail(cause)
	return exitUndecided
}

func version() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if build, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(build.Main.Version, "v") {
		return build.Main.Version[1:]
	}
	return "devel"
}
