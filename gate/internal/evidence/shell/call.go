package shell

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/phrase"
)

// Unknown is the word to write for text that only a run can tell. As a program, it may be a shell.
const Unknown = "unknown"

var shells = strings.Fields("sh bash dash ash zsh ksh csh tcsh fish su runuser")

// wrapper is a program that runs the program named by one of its arguments.
type wrapper struct {
	// valued has the short options that take the next word.
	valued string
	// operands counts the words that come before the program.
	operands int
	// instead has the short options after which no program is named, as -s has a shell read its input.
	instead string
}

var posixShell = wrapper{valued: "o", instead: "s"}

var wrappers = map[string]wrapper{
	"sudo": {valued: "ugphCDRTU"}, "doas": {valued: "uC"}, "env": {valued: "uC"}, "exec": {valued: "a"},
	"nohup": {}, "setsid": {}, "time": {valued: "fo"}, "nice": {valued: "n"}, "ionice": {valued: "cn"},
	"timeout": {valued: "ks", operands: 1}, "chroot": {operands: 1}, "flock": {valued: "wE", operands: 1},
	"xargs": {valued: "adEILnPs"}, "stdbuf": {valued: "ioe"}, "source": {}, ".": {},
	"sh": posixShell, "bash": posixShell, "dash": posixShell, "zsh": posixShell, "ksh": posixShell,
}

var ssh = wrapper{valued: "BbcDEeFIiJLlmOoPpQRSWw", operands: 1}

// call judges the words of one command.
func (a *analysis) call(words []word) {
	if !slices.ContainsFunc(words, func(w word) bool { return w.anySupplied() }) {
		return
	}
	inner := innerScriptOf(words)
	if !inner.isRemote || !a.hereOnly {
		a.script(inner.Text)
	}
	if inner.takesArguments {
		a.arguments(words[inner.at:])
	}
	for rest := words[:inner.at]; len(rest) > 0; {
		if namesProgram(rest[0]) {
			a.add(NamesProgram)
		}
		wrapping, ok := wrappers[rest[0].program()]
		if !ok {
			break
		}
		rest = wrapping.skip(rest[1:])
	}
	a.arguments(words[:inner.at])
}

// innerScript is what a command has another shell read.
type innerScript struct {
	Text
	// at is where it starts among the words, or else their number.
	at int
	// takesArguments says that it is one word, and those after it are its own.
	isRemote, takesArguments bool
}

func innerScriptOf(words []word) innerScript {
	for i, w := range words {
		switch rest := words[i+1:]; {
		case w.program() == "eval" && i == 0:
			return innerScript{Text: join(rest), at: i + 1}
		case w.program() == "ssh" && isProgramAt(words, i):
			remote := ssh.skip(rest)
			return innerScript{Text: join(remote), at: len(words) - len(remote), isRemote: true}
		case w.program() == "trap" && i == 0 && len(rest) > 0:
			return innerScript{Text: rest[0].Text, at: i + 1}
		case slices.Contains(shells, w.program()) || w.program() == "flock" || w.String() == Unknown && i == 0:
			flag := commandFlagOf(w, rest)
			if flag >= 0 && flag+1 < len(rest) && rest[flag+1].String() == "--" {
				flag++
			}
			if flag >= 0 && flag+1 < len(rest) {
				return innerScript{Text: rest[flag+1].Text, at: i + flag + 2, takesArguments: true}
			}
		}
	}
	return innerScript{at: len(words)}
}

// InnerScript finds the script that a command hands to a shell's -c, and its index among the words. It is "" if there is none.
func InnerScript(words []string) (script string, at int) {
	if inner := innerScriptOf(ownWords(words)); inner.takesArguments {
		return inner.String(), inner.at
	}
	return "", len(words)
}

// isProgramAt tells "sudo ssh HOST" from "systemctl restart ssh NAME".
func isProgramAt(words []word, i int) bool {
	_, wrapped := wrappers[words[0].program()]
	return i == 0 || wrapped || words[0].program() == "sshpass"
}

// commandFlagOf finds the -c among the words after a program, or gives -1. One after the file that a shell runs is that file's own.
func commandFlagOf(program word, rest []word) int {
	flag := slices.IndexFunc(rest, isCommandFlag)
	if wrappers[program.program()] == posixShell && flag > 0 && !hasDash(rest[0].String()) && strings.HasSuffix(rest[0].String(), ".sh") {
		return -1
	}
	return flag
}

func isCommandFlag(w word) bool {
	text := w.String()
	return text == "--command" || len(text) > 1 && text[0] == '-' && text[1] != '-' && strings.HasSuffix(text, "c")
}

// ReadsScript reports whether a command takes its standard input as shell code.
func ReadsScript(command string) bool {
	return readsScript(splitWords(ownText(command), phrase.Shlex))
}

func readsScript(words []word) bool {
	for i, w := range words {
		if w.program() == "ssh" && isProgramAt(words, i) && len(ssh.skip(words[i+1:])) == 0 {
			return true
		}
		if slices.Contains(shells, w.program()) && !slices.ContainsFunc(words[i+1:], isCommandFlag) || i == 0 && (w.program() == "source" || w.String() == ".") {
			return true
		}
	}
	return false
}

// skip returns the words from the wrapped program on.
func (w wrapper) skip(words []word) []word {
	operands := w.operands
	for len(words) > 0 {
		switch text := words[0].String(); {
		case len(text) > 1 && text[0] == '-':
			if text[1] != '-' && strings.ContainsAny(text, w.instead) && !words[0].anySupplied() {
				return nil
			}
			if text[1] != '-' && strings.IndexAny(text, w.valued) == len(text)-1 && len(words) > 1 {
				words = words[1:]
			}
		case operands > 0:
			operands--
		case strings.IndexByte(text, '=') <= 0 || words[0].suppliedAt(0):
			return words
		}
		words = words[1:]
	}
	return nil
}

// namesProgram is false for a supplied folder, and for a version after the repo's own name, as in php8.3.
func namesProgram(w word) bool {
	name := w.slice(bytes.LastIndexAny(w.bytes, `/\`)+1, len(w.bytes))
	supplied := name.suppliedText()
	version := strings.TrimPrefix(supplied, "v")
	isVersion := version != "" && version[0] >= '0' && version[0] <= '9' && !name.suppliedAt(0)
	return supplied != "" && !isVersion
}

// arguments judges the words after the first.
func (a *analysis) arguments(words []word) {
	optionsEnded := false
	for i := 1; i < len(words); i++ {
		w, text := words[i], words[i].String()
		if _, err := strconv.ParseFloat(text, 64); err != nil && !optionsEnded && w.suppliedAt(0) && len(text) > 1 && text[0] == '-' {
			a.add(AddsOption)
		}
		optionsEnded = optionsEnded || text == "--" && !w.anySupplied()
		isURL := strings.Contains(text, "://")
		if strings.Contains(w.bare, "*") || !isURL && (strings.ContainsAny(w.bare, "?[") || isBraceList(w.bare)) {
			a.add(AddsGlob)
		}
	}
}

func isBraceList(text string) bool {
	return strings.Contains(text, "{") && (strings.Contains(text, ",") || strings.Contains(text, ".."))
}

// splits finds supplied blanks that cut a word which the repo began or ended.
func (a *analysis) splits(line Text, words []word) {
	for i := 1; i < len(words); i++ {
		start := words[i-1].end
		for start < words[i].start && !line.suppliedAt(start) {
			start++
		}
		if start == words[i].start {
			continue
		}
		end := start
		for line.suppliedAt(start - 1) {
			start--
		}
		for line.suppliedAt(end) {
			end++
		}
		if slices.ContainsFunc(words, func(w word) bool { return w.start < start && start <= w.end || w.start <= end && end < w.end }) {
			a.add(SplitsWord)
			return
		}
	}
}
