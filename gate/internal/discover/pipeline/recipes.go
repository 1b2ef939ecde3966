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

// recipeFile is a Makefile or a justfile.
type recipeFile struct {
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

func (s *scanner) newRecipeFile(t *text, j *job, env variables) *recipeFile {
	s.spend(len(t.content) >> 6)
	file := &recipeFile{scanner: s, text: t, job: j, env: s.clone(env), definitions: variables{}, overridable: map[string]bool{}, given: variables{}}
	file.env[workDir] = filepath.Dir(t.file.Path)
	delete(file.env, "@")
	return file
}

// reached has the named recipes, each after those that it needs. With no name it starts from the first.
func (f *recipeFile) reached(names []string) (ordered []*recipe) {
	seen := map[*recipe]bool{}
	var add func(name string)
	add = func(name string) {
		for _, r := range f.recipes {
			if f.spend(1) && !seen[r] && slices.Contains(r.names, name) {
				seen[r] = true
				for _, need := range r.needs {
					add(need)
				}
				ordered = append(ordered, r)
			}
		}
	}
	if len(names) == 0 && len(f.recipes) > 0 {
		names = f.recipes[0].names
	}
	for _, name := range names {
		add(name)
	}
	return ordered
}

// walk goes through a recipe's lines, each in a shell of its own unless the recipe is one script.
func (f *recipeFile) walk(r *recipe, expand func(string) string) {
	env := f.clone(f.env)
	maps.Copy(env, f.given)
	if len(r.lines) > 0 && (f.oneShell || strings.HasPrefix(r.lines[0].text, "#!")) {
		var script strings.Builder
		for _, line := range r.lines {
			script.WriteString(expand(strings.TrimPrefix(line.text, "@")) + "\n")
		}
		f.newShell(f.job, env).run(span{f.text, r.lines[0].number, wholeFile(f.text).last}, script.String())
		return
	}
	for _, line := range r.lines {
		where := span{f.text, line.number, line.number + strings.Count(line.text, "\n")}
		f.newShell(f.job, env).run(where, strings.TrimLeft(expand(line.text), "@-+ \t"))
	}
}

// takeArguments notes each NAME=text of a command line, and returns the other words that are not options.
func (f *recipeFile) takeArguments(args []string) (targets []string) {
	for _, arg := range args {
		if name, text, _ := strings.Cut(arg, "="); isAssignment(arg) {
			f.given[name] = text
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
