package pipeline

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// jenkins is a Jenkinsfile, part of the way through.
type jenkins struct {
	*scanner
	text *text
	job  *job
	// params has the build's parameters and those of input steps, and locals Groovy's own variables.
	params, env, locals variables
	methods             map[string]*method
}

type method struct {
	parameters arguments
	body       []token
	called     bool
}

func (s *scanner) readJenkinsfile(t *text) {
	j := &jenkins{
		scanner: s, text: t, job: newJob(), methods: map[string]*method{},
		params: variables{}, env: variables{"WORKSPACE": s.ws.Root, workDir: s.ws.Root}, locals: variables{},
	}
	tokens, ok := lexGroovy(t.content)
	if !ok {
		j.readLines()
		return
	}
	j.declare(tokens)
	maps.Copy(j.env, j.params)
	statements := slices.DeleteFunc(statementsOf(tokens), j.defineMethod)
	for _, statement := range statements {
		j.statement(statement)
	}
	for _, name := range slices.Sorted(maps.Keys(j.methods)) {
		if !j.methods[name].called {
			j.callMethod(j.methods[name], nil)
		}
	}
}

// readLines is for a file that does not parse.
func (j *jenkins) readLines() {
	for i, line := range strings.Split(j.text.content, "\n") {
		l := &groovyLexer{rest: line, line: i + 1}
		j.declare(l.until(0))
	}
	maps.Copy(j.env, j.params)
	content := strings.NewReplacer("${params.", "${", "$params.", "$", "${env.", "${", `\"`, `"`, `\$`, "$").Replace(j.text.content)
	j.newShell(j.job, j.env).runLines(wholeFile(j.text), content)
}

// defineMethod takes in the statement if it has the form TYPE NAME(...) {...}, after at most two modifiers.
func (j *jenkins) defineMethod(statement []token) bool {
	n := len(statement)
	if n < 4 || n > 6 || statement[0].kind != nameToken {
		return false
	}
	result, name, parameters, body := statement[n-4], statement[n-3], statement[n-2], statement[n-1]
	if result.kind != nameToken || result.text == "else" || name.kind != nameToken || !parameters.is(groupToken, "(") || !body.is(groupToken, "{") {
		return false
	}
	j.methods[name.text] = &method{parameters: argumentsOf(parameters.inner), body: body.inner}
	return true
}

func (j *jenkins) callMethod(m *method, args arguments) {
	m.called = true
	outer := j.locals
	inner := j.clone(outer)
	for i, parameter := range m.parameters {
		if declared := splitTokens(parameter.value, "=")[0]; len(declared) > 0 {
			name := declared[len(declared)-1].text
			inner[name] = j.unknown()
			if i < len(args) {
				inner[name] = j.evaluate(args[i].value)
			}
			for _, arg := range args {
				if arg.name != "" && i == 0 {
					inner[name+"."+arg.name] = j.evaluate(arg.value)
				}
			}
		}
	}
	j.locals = inner
	j.descend(m, func() { j.block(m.body) })
	j.locals = outer
}

func (j *jenkins) block(tokens []token) {
	for _, statement := range statementsOf(tokens) {
		j.statement(statement)
	}
}

func (j *jenkins) statement(tokens []token) {
	if len(tokens) == 0 || !j.spend(len(tokens)) {
		return
	}
	operator := slices.IndexFunc(tokens, func(t token) bool { return t.is(symbolToken, "=", "+=", "<<") })
	last := len(tokens) - 1
	switch {
	case operator > 0 && tokens[0].is(nameToken, "if", "else"):
		j.maybe(func() { j.assign(tokens[1:], operator-1) })
	case operator > 0:
		j.assign(tokens, operator)
	case last == 3 && tokens[1].is(symbolToken, ".") && tokens[2].is(nameToken, "add", "push", "put", "append"):
		j.locals[tokens[0].text] = j.bounded(j.locals[tokens[0].text] + " " + j.evaluate(tokens[last].inner))
	default:
		j.calls(tokens)
	}
}

func (j *jenkins) assign(tokens []token, operator int) {
	if operator < 1 {
		return
	}
	target, vars := tokens[operator-1], j.locals
	name, text := target.text, j.evaluate(tokens[operator+1:])
	switch owner := tokens[max(operator-3, 0)]; {
	case operator > 2 && tokens[operator-2].is(symbolToken, ".") && owner.text == "env":
		vars = j.env
	case operator > 2 && tokens[operator-2].is(symbolToken, "."):
		name, text = owner.text, j.blend(vars[owner.text], text)
	case operator > 1 && target.is(groupToken, "["):
		name = tokens[operator-2].text
		text = j.blend(vars[name], text)
	}
	text = j.stored(text, name, j.text.at(target.line))
	switch tokens[operator].text {
	case "+=":
		text = vars[name] + text
	case "<<":
		text = vars[name] + " " + text
	}
	vars[name] = j.bounded(text)
}

// maybe walks code that a build may pass over.
func (j *jenkins) maybe(walk func()) {
	locals, env := j.clone(j.locals), j.clone(j.env)
	walk()
	j.merge(j.locals, locals)
	j.merge(j.env, env)
}

// calls finds the steps and blocks of a statement, and returns what the last step prints.
func (j *jenkins) calls(tokens []token) (output string) {
	for i, t := range tokens {
		rest := tokens[i+1:]
		switch {
		case !j.spend(1):
		case t.is(groupToken, "{"):
			j.enter(tokens[max(i-2, 0):i], t.inner)
		case t.kind == groupToken:
			j.calls(t.inner)
		case t.kind != nameToken || len(rest) == 0 || rest[0].kind == symbolToken:
		case t.text == "sh":
			output = j.runShell(callArguments(rest).get("script", ""))
		case t.text == "ansiblePlaybook":
			j.playbookStep(t.line, rest)
		case j.methods[t.text] != nil:
			j.callMethod(j.methods[t.text], callArguments(rest))
		}
	}
	return output
}

// enter walks a block, which head opens.
func (j *jenkins) enter(head, body []token) {
	var name string
	var args arguments
	if n := len(head); n == 2 && head[1].is(groupToken, "(") {
		name, args = head[0].text, argumentsOf(head[1].inner)
	} else if n > 0 {
		name = head[n-1].text
	}
	scoped := j.scopeOf(name, args, body)
	outer := j.clone(j.env)
	maps.Copy(j.env, scoped)
	if slices.Contains([]string{"if", "else", "switch", "for", "while", "catch", "each"}, name) {
		j.maybe(func() { j.block(body) })
	} else if name != "environment" {
		j.block(body)
	}
	for key := range scoped {
		if old, was := outer[key]; was {
			j.env[key] = old
		} else {
			delete(j.env, key)
		}
	}
}

// scopeOf has the environment variables that hold for one block.
func (j *jenkins) scopeOf(name string, args arguments, body []token) variables {
	scoped := variables{}
	switch name {
	case "dir":
		scoped[workDir] = j.folder(j.env[workDir], j.evaluate(args.get("", "path")))
	case "withEnv":
		for _, item := range entriesOf(args.get("")) {
			key, text, _ := strings.Cut(j.evaluate(item.value), "=")
			scoped[key] = j.stored(text, key, j.text.at(item.value[0].line))
		}
	case "withCredentials":
		for _, binding := range entriesOf(args.get("")) {
			for _, arg := range argumentsOf(binding.value[len(binding.value)-1].inner) {
				if strings.HasSuffix(strings.ToLower(arg.name), "variable") {
					scoped[literalOf(arg.value)] = j.mark(hole{secret: true})
				}
			}
		}
	}
	for i, t := range body {
		if t.is(nameToken, "environment") && i+1 < len(body) && body[i+1].is(groupToken, "{") {
			j.readEnvironment(scoped, body[i+1].inner)
		}
	}
	return scoped
}

func (j *jenkins) readEnvironment(scoped variables, tokens []token) {
	outer := j.env
	j.env = j.clone(outer)
	for _, statement := range statementsOf(tokens) {
		if name := statement[0].text; len(statement) > 2 && statement[1].is(symbolToken, "=") {
			scoped[name] = j.stored(j.evaluate(statement[2:]), name, j.text.at(statement[0].line))
			j.env[name] = scoped[name]
		}
	}
	j.env = outer
}

func (j *jenkins) runShell(script []token) string {
	if len(script) == 0 {
		return ""
	}
	where := span{j.text, script[0].line, script[len(script)-1].last}
	return j.newShell(j.job, j.env).run(where, j.evaluate(script))
}

// playbookStep reads the step of the Ansible plugin, which fills in $NAME from the environment by itself.
func (j *jenkins) playbookStep(line int, rest []token) {
	step := callArguments(rest)
	setting := func(names ...string) string { return j.fillIn(j.env, j.evaluate(step.get(names...))) }
	args := []string{cmp.Or(setting("playbook", ""), j.unknown())}
	for _, option := range [][2]string{{"inventory", "-i"}, {"limit", "--limit"}, {"tags", "--tags"}, {"skippedTags", "--skip-tags"}, {"startAtTask", "--start-at-task"}} {
		if text := setting(option[0]); text != "" {
			args = append(args, option[1], text)
		}
	}
	extraVars := step.get("extraVars")
	if len(extraVars) > 0 && !extraVars[0].is(groupToken, "[") {
		args = append(args, "-e", j.blend(j.evaluate(extraVars)))
	}
	for _, pair := range entriesOf(extraVars) {
		if hidden := entriesOf(pair.value).get("value"); hidden != nil {
			pair.value = hidden
		}
		if text := j.fillIn(j.env, j.evaluate(pair.value)); pair.name != "" {
			args = append(args, "-e", pair.name+"="+quotedIfSpaced(text))
		}
	}
	j.record(j.text.at(line), j.folder(j.ws.Root, j.env[workDir]), append(args, splitArguments(setting("extras"))...), j.job)
}

func quotedIfSpaced(text string) string {
	if strings.Contains(text, " ") && !strings.ContainsAny(text, `"'`) {
		return `"` + text + `"`
	}
	return text
}
