package main

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"
)

// withoutPanic turns a panic into an error that says where it was, and not what it held: that could be a secret.
func withoutPanic(work func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("internal error. This is a bug in vargate, please report it. The goroutine that failed was at:" + stack())
		}
	}()
	return work()
}

func stack() string {
	const ownFrames = 3 // Callers, stack and the deferred function.
	counters := make([]uintptr, 10)
	frames := runtime.CallersFrames(counters[:runtime.Callers(ownFrames, counters)])
	var lines strings.Builder
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !strings.HasPrefix(frame.Function, "runtime.") {
			fmt.Fprintf(&lines, "\n%s (%s:%d)", path.Base(frame.Function), path.Base(frame.File), frame.Line)
		}
	}
	return lines.String()
}
