package catalogue

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// Argued is a parameter with a value, where "true" stands for any that is not false.
type Argued struct{ Parameter, Value string }

// Subject is a kind of thing that a task acts on.
type Subject string

// The subjects, as meanings.txt has them.
const (
	Program  Subject = "program"
	Software Subject = "software"
	File     Subject = "file"
	Sysctl   Subject = "sysctl"
)

var protections = sync.OnceValue(func() map[Subject][]string {
	patterns := map[Subject][]string{}
	for key, rows := range reviewed() {
		if kind, name, _ := strings.Cut(key, " "); slices.ContainsFunc(rows, func(r *row) bool { return slices.Contains(r.traits, Protects) }) {
			patterns[Subject(kind)] = append(patterns[Subject(kind)], name)
		}
	}
	return patterns
})

// IsProtection reports whether the thing of that name is there to protect a host. A folder stands for all under it.
func IsProtection(subject Subject, name string) bool {
	return slices.ContainsFunc(protections()[subject], func(pattern string) bool { return covers(pattern, name) })
}

func covers(pattern, name string) bool {
	if fixed, _, _ := strings.Cut(pattern, "*"); !strings.HasPrefix(name, fixed) {
		return false
	}
	matches, _ := path.Match(pattern, name)
	return matches || strings.HasPrefix(name, pattern+"/")
}

// OpensKernel reports whether a value turns off the protection of a kernel setting.
func OpensKernel(setting, given string) bool {
	opens := func(r *row) bool { return slices.Contains(r.clearsWith, Argued{"value", given}) }
	return slices.ContainsFunc(protections()[Sysctl], func(pattern string) bool {
		return covers(pattern, setting) && slices.ContainsFunc(reviewed()[string(Sysctl)+" "+pattern], opens)
	})
}

// ProgramOffSwitches are the words of a command line by which a program turns something off.
func ProgramOffSwitches(program string) (all []OffSwitch) {
	for _, r := range reviewed()["program "+path.Base(program)] {
		all = append(all, r.offSwitches...)
	}
	return all
}

// MayClear is true of a program that has a way to empty or open a protection.
func MayClear(program string) bool {
	return slices.ContainsFunc(reviewed()["program "+path.Base(program)], func(r *row) bool { return r.clearsWith != nil })
}

// Clears reports whether a command does so. In the table, a+b needs both words, and * none.
func Clears(command []string) bool {
	isLacking := func(word string) bool { return word != "*" && !slices.Contains(command[1:], word) }
	return slices.ContainsFunc(reviewed()["program "+path.Base(command[0])], func(r *row) bool {
		return slices.ContainsFunc(r.clearsWith, func(way Argued) bool { return !slices.ContainsFunc(strings.Split(way.Value, "+"), isLacking) })
	})
}
