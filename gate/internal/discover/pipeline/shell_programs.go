package pipeline

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/source"
)

var (
	shells = []string{"sh", "bash", "dash", "zsh", "ksh", "ash"}
	// filters print something made from their input or arguments.
	filters = []string{"awk", "base64", "basename", "cut", "envsubst", "grep", "head", "jq", "paste", "rev", "sed", "sort", "tail", "tr", "uniq", "xargs", "yq"}
	// bystanders may name ansible-playbook, but do not start it.
	bystanders = []string{
		"[", "alias", "apk", "apt", "apt-get", "brew", "cat", "chmod", "complete", "cp", "dnf", "echo", "grep", "hash", "install", "ln", "ls",
		"man", "mv", "pgrep", "pip", "pip3", "pkill", "printf", "rm", "sed", "test", "type", "whereis", "which", "yum",
	}
	// prefixes start the command that follows them.
	prefixes = []string{"env", "exec", "nice", "nohup", "sudo"}
)

// call is a simple command with its words expanded.
type call struct {
	words []string
	input string
	pos   source.Pos
}

func (c call) program() string { return filepath.Base(c.words[0]) }

func (sh *shell) simple(command *syntax.CallExpr, input string) (output string) {
	c := call{sh.fields(command.Args), input, sh.pos(command)}
	switch {
	case len(c.words) == 0:
		sh.assign(command.Assigns)
	case len(command.Assigns) > 0 && c.words[0] != "read":
		c.pos = sh.pos(command.Args[0])
		sh.apart(func() {
			sh.assign(command.Assigns)
			output = sh.execute(c)
		})
	default:
		output = sh.execute(c)
	}
	return output
}

func (sh *shell) execute(c call) string {
	if f := sh.functions[c.words[0]]; f != nil {
		return sh.callFunction(f, c.words[1:])
	}
	for len(c.words) > 1 && (slices.Contains(prefixes, c.program()) || strings.HasPrefix(c.words[0], "-") || isAssignment(c.words[0])) {
		if name, text, _ := strings.Cut(c.words[0], "="); isAssignment(c.words[0]) {
			sh.vars[name] = text
		}
		c.words = c.words[1:]
	}
	if output, ok := sh.builtin(c); ok {
		return output
	}
	if !slices.Contains(bystanders, c.program()) && !sh.startsAnsible(c) {
		sh.startsScript(c)
	}
	if slices.Contains(filters, c.program()) {
		texts := append([]string{c.input}, c.words[1:]...)
		for _, word := range c.words[1:] {
			texts = append(texts, sh.content(word))
		}
		return sh.blend(texts...) + "\n"
	}
	return sh.unknown() + "\n"
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && isName(name)
}

func isName(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !isNameRune(r) })
}

func isNameRune(r rune) bool {
	return r == '_' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// builtin does what the simplest programs would, where that matters to a later command.
func (sh *shell) builtin(c call) (output string, ok bool) {
	args := c.words[1:]
	operands := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	last := c.words[len(c.words)-1]
	switch program := c.program(); {
	case program == "popd", program == "cd" && last == "-":
		sh.vars[workDir] = sh.folder(sh.dir(), sh.vars["OLDPWD"])
	case program == "cd", program == "pushd":
		sh.vars["OLDPWD"], sh.vars[workDir] = sh.dir(), sh.folder(sh.dir(), last)
	case program == "shift":
		if items := itemsOf(sh.vars["@"]); len(items) > 0 {
			sh.vars["@"] = array(items[1:])
		}
	case program == "set" && len(args) > 0 && args[0] == "--":
		sh.vars["@"] = array(args[1:])
	case program == "set" && slices.Contains(args[min(1, len(args)):], pipefail):
		if sh.vars[shellOptions] = pipefail; strings.HasPrefix(args[slices.Index(args[1:], pipefail)], "+") {
			sh.vars[shellOptions] = ""
		}
	case program == "read":
		for _, name := range operands {
			sh.vars[name] = sh.stored(sh.blend(c.input), name, c.pos)
		}
	case program == "echo":
		for len(args) > 1 && (args[0] == "-n" || args[0] == "-e") {
			args = args[1:]
		}
		output = strings.Join(args, " ") + "\n"
	case program == "printf" && len(args) > 0:
		output = sh.printf(args[0], args[1:])
	case program == "cat" && len(args) == 0:
		output = c.input
	case program == "cat":
		output = sh.blend(sh.content(last)) + "\n"
	case program == "tee":
		sh.write(last, c.input, slices.Contains(args, "-a"), c.pos)
		output = c.input
	case program == "pwd":
		output = sh.dir()
	case program == "dirname":
		output = filepath.Dir(last)
	case program == "realpath", program == "readlink", program == "which", program == "command" && slices.Contains(args, "-v"):
		output = last
	case program == "git" && last == "--show-toplevel":
		output = sh.ws.Root
	default:
		return "", false
	}
	return output, true
}

func (sh *shell) printf(format string, args []string) string {
	pieces := strings.Split(strings.ReplaceAll(format, `\n`, "\n"), "%s")
	if len(pieces) != len(args)+1 || strings.Count(format, "%") != len(args) {
		return sh.blend(append([]string{format}, args...)...)
	}
	for i, arg := range args {
		pieces[i] += arg
	}
	return strings.Join(pieces, "")
}

// startsAnsible finds ansible-playbook or vargate, also behind a wrapper such as docker run or uv run.
func (sh *shell) startsAnsible(c call) bool {
	for i, word := range c.words {
		args := c.words[i+1:]
		switch program := filepath.Base(word); {
		case program == "vargate" && slices.Contains(args, "--"):
			sh.vargate(c.pos, args)
		case program == playbookProgram && (i == 0 || slices.ContainsFunc(args, func(arg string) bool { return proposal.IsPlaybookFile(arg) || hasHole(arg) })):
			sh.record(c.pos, sh.dir(), args, sh.job)
		default:
			continue
		}
		return true
	}
	return false
}

func (sh *shell) vargate(pos source.Pos, words []string) {
	dash := slices.Index(words, "--")
	own, gate, dir := words[:dash], gateCall{args: words[dash+1:], fields: variables{}}, sh.dir()
	if !slices.Contains(own, "check") && !slices.Contains(own, "run") {
		return
	}
	varsFile := ""
	for i, word := range own {
		flag, text, attached := strings.Cut(word, "=")
		if !attached && i+1 < len(own) {
			text = own[i+1]
		}
		switch flag {
		case "-C", "--directory":
			dir = sh.folder(dir, text)
		case "--propose":
			gate.box = append(gate.box, text)
		case "--propose-env":
			gate.box = append(gate.box, sh.vars[text])
		case "--field":
			name, variable, _ := strings.Cut(text, "=")
			gate.fields[name] = sh.vars[variable]
		case "--secret-env":
			gate.secretEnv = append(gate.secretEnv, text)
		case "--vars-file":
			varsFile = text
		}
	}
	sh.recordGated(pos, dir, gate, sh.job)
	if varsFile != "" {
		path := sh.ws.Join(dir, varsFile)
		sh.job.written[path], sh.job.judged = "", append(sh.job.judged, path)
	}
}

// startsScript follows a command into the script that it is given as text or as a file of the repo.
func (sh *shell) startsScript(c call) {
	program, args := c.program(), c.words[1:]
	here := span{sh.where.text, int(c.pos.Line), sh.where.last}
	inline := slices.IndexFunc(args, func(arg string) bool {
		return len(arg) <= 5 && strings.HasPrefix(arg, "-") && strings.HasSuffix(arg, "c")
	})
	isShell := slices.Contains(shells, program)
	switch {
	case program == "eval":
		sh.descend(here, func() { sh.run(here, strings.Join(args, " ")) })
	case program == "make" || program == "gmake":
		sh.callMake(args)
	case program == "just":
		sh.callJust(args)
	case (program == "source" || program == ".") && len(args) > 0:
		if t := sh.loadFirst(sh.dir(), args[0]); t != nil {
			sh.follow(t, func() { sh.run(wholeFile(t), t.content) })
		}
	case inline >= 0 && inline+1 < len(args) && (isShell || strings.Contains(args[inline+1], playbookProgram+" ")):
		sh.child(here, args[inline+1])
	case (isShell || program == "ssh") && strings.Contains(c.input, playbookProgram):
		here.first++
		sh.child(here, c.input)
	case program == "ssh" && strings.Contains(c.words[len(args)], playbookProgram):
		sh.child(here, c.words[len(args)])
	case isShell:
		if start := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") }); start >= 0 {
			sh.callScript(args[start], args[start+1:])
		}
	case strings.Contains(c.words[0], "/"):
		sh.callScript(c.words[0], args)
	}
}

func (sh *shell) child(where span, script string) {
	sh.descend(where, func() { sh.newShell(sh.job, sh.vars).run(where, script) })
}

func (sh *shell) callScript(name string, args []string) {
	if t := sh.loadFirst(sh.dir(), name); t != nil && isScript(t) && t.file.Path != sh.where.text.file.Path && sh.worthFollowing(t, args) {
		child := sh.newShell(sh.job, sh.vars)
		child.vars["0"], child.vars["@"] = t.file.Path, array(args)
		sh.follow(t, func() { child.run(wholeFile(t), t.content) })
	}
}

// worthFollowing reports whether a call can show more than the file does by itself.
// Once hundreds of jobs have called the same script, only free text is worth the work.
func (sh *shell) worthFollowing(t *text, args []string) bool {
	return t.mentionsAnsible() && sh.steps < source.PipelineSize.Max/4 ||
		len(sh.gather(slices.AppendSeq(slices.Clip(args), maps.Values(sh.vars))...).trails) > 0
}
