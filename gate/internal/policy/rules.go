package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

// Rule describes a built-in or custom rule. Its fields are those of gate.Rule.
type Rule struct {
	ID, Title, Description, Severity string
	Commands                         []string
	Documentation                    string
	Custom                           bool
}

// Rules returns the built-in rules and then the custom ones, each sorted by id.
func (c *Config) Rules() ([]Rule, error) {
	var rules []Rule
	for _, b := range builtins() {
		module, err := parseModule(b.file(), embedded(b.file()), true)
		if err != nil {
			return nil, err
		}
		about := packageAnnotations(module)
		severity, _ := about.Custom["severity"].(string)
		// The page's own heading repeats the id.
		_, page, _ := strings.Cut(embedded("rules/"+b.ID+"/README.md"), "\n\n")
		rules = append(rules, Rule{b.ID, about.Title, about.Description, severity, b.Commands, page, false})
	}
	if len(c.custom) > 0 {
		if _, err := c.compileCustom(); err != nil {
			return nil, err
		}
		rules = append(rules, c.customRules()...)
	}
	for i, rule := range rules {
		rules[i].Severity = cmp.Or(c.severity[rule.ID], rule.Severity)
	}
	return rules, nil
}

func (c *Config) customRules() []Rule {
	byID := map[string]Rule{}
	for _, file := range c.custom {
		id, about := packageID(file.module), c.customAnnotations(file.module)
		for _, rule := range file.module.Rules {
			if isVerdict(rule) && byID[id].Severity != deny {
				page := "Defined in `" + file.name + "`.\n"
				byID[id] = Rule{id, cmp.Or(about.Title, id), strings.TrimSpace(about.Description), ruleName(rule), c.customCommands(file.module), page, true}
			}
		}
	}
	var rules []Rule
	for _, id := range sortedKeys(byID) {
		rules = append(rules, byID[id])
	}
	return rules
}

func packageAnnotations(module *ast.Module) *ast.Annotations {
	if i := slices.IndexFunc(module.Annotations, func(a *ast.Annotations) bool { return a.Scope == "package" }); i >= 0 {
		return module.Annotations[i]
	}
	return nil
}

// customAnnotations finds a package's METADATA in whichever of its files has it.
func (c *Config) customAnnotations(module *ast.Module) *ast.Annotations {
	for _, file := range c.custom {
		if about := packageAnnotations(file.module); about != nil && file.module.Package.Equal(module.Package) {
			return about
		}
	}
	return &ast.Annotations{}
}

// customCommands is check alone unless the METADATA says more: a change freeze should not fail a pull request's audit.
func (c *Config) customCommands(module *ast.Module) []string {
	listed, _ := c.customAnnotations(module).Custom["commands"].([]any)
	commands := slices.DeleteFunc([]string{"check", "audit", "diff"}, func(command string) bool { return !slices.Contains(listed, any(command)) })
	if len(commands) == 0 || len(commands) < len(listed) && commands[0] != "check" {
		// A word that is no command, such as run, must not take a policy away from check.
		return append([]string{"check"}, commands...)
	}
	return commands
}
