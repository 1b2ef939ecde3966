package pipeline

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// recipe is a rule of a Makefile or a justfile.
type recipe struct {
	names, needs, parameters []string
	lines                    []logicalLine
}

// cookbook is a Makefile or a justfile.
type cookbook struct {
	*scanner
	text    *text
	recipes []*recipe
	// definitions are the file's variables, not yet expanded.
	definitions variables
	// overridable has those that the environment beats.
	overridable map[string]bool
	// given is the variables of the command line, and env those of the caller.
	given, env variables
	job        *job
	oneShell   bool
}

func (s *scanner) newCookbook(t *text, j *job, env variables) *cookbook {
	s.spend(len(t.content) >> 6)
	book := &cookbook{scanner: s, text: t, job: j, env: s.clone(env), definitions: variables{}, overridable: map[string]bool{}, given: variables{}}
	book.env[workDir] = filepath.Dir(t.file.Path)
	delete(book.env, "@")
	return book
}

// reached has the named recipes, each after those that it needs. With no name it starts from the first.
func (b *cookbook) reached(names []string) (ordered []*recipe) {
	seen := map[*recipe]bool{}
	var add func(name string)
	add = func(name string) {
		for _, r := range b.recipes {
			if b.spend(1) && !seen[r] && slices.Contains(r.names, name) {
				seen[r] = true
				for _, need := range r.needs {
					add(need)
				}
				ordered = append(ordered, r)
			}
		}
	}
	if len(names) == 0 && len(b.recipes) > 0 {
		names = b.recipes[0].names
	}
	for _, name := range names {
		add(name)
	}
	return ordered
}

// cook walks a recipe's lines, each in a shell of its own unless the recipe is one script.
func (b *cookbook) cook(r *recipe, expand func(string) string) {
	env := b.clone(b.env)
	maps.Copy(env, b.given)
	if len(r.lines) > 0 && (b.oneShell || strings.HasPrefix(r.lines[0].text, "#!")) {
		var script strings.Builder
		for _, line := range r.lines {
			script.WriteString(expand(strings.TrimPrefix(line.text, "@")) + "\n")
		}
		b.newShell(b.job, env).run(span{b.text, r.lines[0].number, wholeFile(b.text).last}, script.String())
		return
	}
	for _, line := range r.lines {
		where := span{b.text, line.number, line.number + strings.Count(line.text, "\n")}
		b.newShell(b.job, env).run(where, strings.TrimLeft(expand(line.text), "@-+ \t"))
	}
}

// takeArguments notes each NAME=text of a command line, and returns the other words that are not options.
func (b *cookbook) takeArguments(args []string) (targets []string) {
	for _, arg := range args {
		if name, text, _ := strings.Cut(arg, "="); isAssignment(arg) {
			b.given[name] = text
		} else if !strings.HasPrefix(arg, "-") {
			targets = append(targets, arg)
		}
	}
	return targets
}

// takeOption removes an option with its value from the arguments.
func takeOption(args []string, names ...string) (text string, rest []string) {
	if i := slices.IndexFunc(args, func(arg string) bool { return slices.Contains(names, arg) }); i >= 0 && i+1 < len(args) {
		return args[i+1], slices.Concat(args[:i], args[i+2:])
	}
	return "", args
}
