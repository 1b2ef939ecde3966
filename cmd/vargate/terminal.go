package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// progressDelay is how long a run may take before it counts as slow.
const progressDelay = 500 * time.Millisecond

const eraseLine = "\r\x1b[K"

func isTerminal(stream io.Writer, env map[string]string) bool {
	file, ok := stream.(*os.File)
	return ok && env["TERM"] != "dumb" && term.IsTerminal(int(file.Fd()))
}

func wantsColor(stream io.Writer, env map[string]string) bool {
	return env["NO_COLOR"] == "" && isTerminal(stream, env)
}

// terminalWidth is 0 for what is no terminal.
func terminalWidth(stream io.Writer, env map[string]string) int {
	if !isTerminal(stream, env) {
		return 0
	}
	width, _, _ := term.GetSize(int(stream.(*os.File).Fd()))
	return width
}

// progress shows the stage of a slow run on one line, and erases it before the report.
type progress struct {
	mutex          sync.Mutex
	out            io.Writer
	delay          time.Duration
	timer          *time.Timer
	current        string
	shown, stopped bool
}

func newProgress(out io.Writer, enabled bool, delay time.Duration) *progress {
	return &progress{out: out, delay: delay, stopped: !enabled}
}

func (p *progress) stage(name string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.current = name
	switch {
	case p.stopped:
	case p.shown:
		p.draw()
	case p.timer == nil:
		p.timer = time.AfterFunc(p.delay, p.show)
	}
}

func (p *progress) show() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !p.stopped {
		p.shown = true
		p.draw()
	}
}

func (p *progress) draw() { fmt.Fprintf(p.out, "%svargate: %s...", eraseLine, p.current) }

func (p *progress) stop() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.shown {
		fmt.Fprint(p.out, eraseLine)
	}
	p.shown, p.stopped = false, true
}
