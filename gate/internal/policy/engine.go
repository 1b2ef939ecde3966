package policy

import (
	"context"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/vargate/vargate/gate/internal/evidence"
)

// Engine judges the evidence of one command. It is safe for concurrent use.
type Engine struct {
	config  *Config
	command string
	custom  func() (*ast.Compiler, error)
}

// Prepare returns at once, and compiles in the background what does not depend on the input.
// command is "check", "diff" or "audit".
func Prepare(ctx context.Context, config *Config, command string) *Engine {
	e := &Engine{config: config, command: command, custom: sync.OnceValues(config.compileCustom)}
	go func() {
		// Judge asks again, and reports the errors.
		builtins()
		if needs(); command == "check" {
			_, _ = compileBuiltin(reasonsFile)
		}
		if len(config.custom) > 0 && ctx.Err() == nil {
			_, _ = e.custom()
		}
		if config.adjustsFindings() && ctx.Err() == nil {
			_, _ = compileBuiltin(settleFile)
		}
	}()
	return e
}

// Judge returns the findings of every rule, with severities and exceptions applied and denials first.
func (e *Engine) Judge(ctx context.Context, input *evidence.Input) ([]Finding, error) {
	term, err := toTerm(e.readable(*input))
	if err != nil {
		return nil, err
	}
	findings, err := judgeBuiltin(ctx, e.rulesFor(term), term)
	if err != nil {
		return nil, err
	}
	custom, err := e.judgeCustom(ctx, term)
	if err != nil {
		return nil, err
	}
	findings = append(findings, custom...)
	if err := e.settle(ctx, findings, input); err != nil {
		return nil, err
	}
	e.config.adviseOn(findings, input)
	return sortFindings(findings), nil
}

// readable leaves out the changes where no rule reads them, since they grow with the run. Of the built-in rules only those of diff do.
func (e *Engine) readable(input evidence.Input) *evidence.Input {
	if len(e.config.custom) == 0 && e.command != "diff" {
		input.Changes = nil
	}
	return &input
}

// rulesFor leaves out the rules that cannot fire, since compiling them is most of a small check's time.
func (e *Engine) rulesFor(input *ast.Term) []builtin {
	var rules []builtin
	for _, rule := range builtins() {
		if slices.Contains(rule.Commands, e.command) && rule.canFire(input.Value) {
			rules = append(rules, rule)
		}
	}
	return rules
}

func judgeBuiltin(ctx context.Context, rules []builtin, input *ast.Term) ([]Finding, error) {
	if len(rules) == 0 {
		return nil, nil
	}
	files := []string{libraryFile}
	for _, rule := range rules {
		files = append(files, rule.file())
	}
	compiler, err := compileBuiltin(files...)
	if err != nil {
		return nil, err
	}
	return collect(ctx, compiler, input, setsOf(rules))
}

func setsOf(rules []builtin) []findingSet {
	var sets []findingSet
	for _, rule := range rules {
		for _, severity := range []string{deny, warn} {
			sets = append(sets, findingSet{ref: dataRef("rules", rule.ID, severity), rule: rule.ID, severity: severity})
		}
	}
	return sets
}

func (e *Engine) judgeCustom(ctx context.Context, input *ast.Term) ([]Finding, error) {
	if len(e.config.custom) == 0 {
		return nil, nil
	}
	compiler, err := e.custom()
	if err != nil {
		return nil, err
	}
	var sets []findingSet
	for _, file := range e.config.custom {
		if !slices.Contains(e.config.customCommands(file.module), e.command) {
			continue
		}
		for _, rule := range file.module.Rules {
			ref := file.module.Package.Path.Append(ast.StringTerm(ruleName(rule)))
			if isVerdict(rule) && !slices.ContainsFunc(sets, func(set findingSet) bool { return set.ref.Equal(ref) }) {
				sets = append(sets, findingSet{ref, packageID(file.module), ruleName(rule), regoPos(rule.Location)})
			}
		}
	}
	return collect(ctx, compiler, input, sets)
}

func collect(ctx context.Context, compiler *ast.Compiler, input *ast.Term, sets []findingSet) ([]Finding, error) {
	refs := make([]ast.Ref, len(sets))
	for i, set := range sets {
		refs[i] = set.ref
	}
	values, err := evaluate(ctx, compiler, input, refs...)
	if err != nil {
		return nil, located(err)
	}
	var findings []Finding
	for i, set := range sets {
		found, err := set.decode(values[i])
		if err != nil {
			return nil, err
		}
		findings = append(findings, found...)
	}
	return findings, nil
}
