package policy

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/spelling"
	"github.com/vargate/vargate/policies"
)

// policyDir is a folder of custom policies, with the line of the config that names it, if one does.
type policyDir struct {
	path string
	pos  source.Pos
}

type policyFile struct {
	name, text string
	// module is nil for a test, which is parsed only when it is run.
	module *ast.Module
	// literals are its strings. They are listed before it is compiled in the background, since a walk reorders its objects.
	literals []string
}

// customRoot is the only place for custom packages, which keeps them apart from lib and rules.
var customRoot = dataRef("vargate")

func (c *Config) readPolicies() error {
	seen := map[string]bool{}
	for _, dir := range c.policyDirs {
		paths, err := c.tree(dir.path).regoFiles(dir.path)
		if err != nil {
			return err
		}
		if len(paths) == 0 {
			return source.Errorf(dir.pos, "there is no .rego file in %s%s", c.file(dir.path).Name, c.atRevision(dir.path))
		}
		for _, path := range paths {
			if !seen[path] {
				seen[path] = true
				if err := c.readPolicy(dir.path, path); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (c *Config) atRevision(path string) string {
	if c.revision == nil || !c.inRepo(path) {
		return ""
	}
	return " at " + c.revision.Ref()
}

func (c *Config) readPolicy(dir, path string) error {
	data, err := c.tree(path).read(path)
	if err != nil {
		return err
	}
	file := policyFile{name: c.file(path).Name, text: string(withLF(bytes.TrimPrefix(data, []byte("\uFEFF"))))}
	if strings.HasSuffix(path, "_test.rego") {
		c.customTests = append(c.customTests, file)
		return nil
	}
	c.record(c.file(path), dir, data)
	if file.module, err = parseModule(file.name, file.text, true); err != nil {
		return located(err)
	}
	ast.WalkTerms(file.module, func(term *ast.Term) bool {
		if text, isString := term.Value.(ast.String); isString {
			file.literals = append(file.literals, string(text))
		}
		return false
	})
	c.custom = append(c.custom, file)
	return checkPackage(file.module)
}

func checkPackage(module *ast.Module) error {
	pos, id := regoPos(module.Package.Location), packageID(module)
	if !module.Package.Path.HasPrefix(customRoot) {
		return source.Errorf(pos, "a custom policy must be in a package under vargate, such as vargate.%s", strings.ReplaceAll(id, "-", "_"))
	}
	if builtin := strings.ReplaceAll(id, "_", "-"); findBuiltin(builtin) != nil {
		return source.Errorf(pos, "%s is a built-in rule, which a policy cannot change; rename the package, or use severity or exceptions", builtin)
	}
	for _, rule := range module.Rules {
		if isVerdict(rule) && (rule.Head.RuleKind() != ast.MultiValue || len(rule.Head.Ref()) > 1) {
			return source.Errorf(regoPos(rule.Location), "%[1]s must be a set; write `%[1]s contains message if { ... }`", ruleName(rule))
		}
	}
	return nil
}

func packageID(module *ast.Module) string {
	path := module.Package.Path
	return strings.Trim(path[len(path)-1].String(), `"`)
}

func ruleName(rule *ast.Rule) string { return rule.Head.Ref()[0].String() }

func isVerdict(rule *ast.Rule) bool { return ruleName(rule) == deny || ruleName(rule) == warn }

// checkMentions refuses a severity or an exception for a rule that does not exist, or cannot be changed.
func (c *Config) checkMentions() error {
	for _, m := range c.mentions {
		if err := c.checkMention(m); err != nil {
			return err
		}
	}
	return nil
}

func (c *Config) checkMention(m mention) error {
	rule := findBuiltin(m.rule)
	if rule != nil && rule.Fixed {
		return source.Errorf(m.pos, "%s takes no severity, exception or waiver; remove this", m.rule)
	}
	// A custom finding may carry an id of its own, which then stands in the policy as a string.
	if rule != nil || slices.ContainsFunc(c.custom, func(file policyFile) bool {
		return packageID(file.module) == m.rule || strings.Contains(file.text, strconv.Quote(m.rule))
	}) {
		return nil
	}
	var known []string
	for _, rule := range builtins() {
		known = append(known, rule.ID)
	}
	for _, file := range c.custom {
		known = append(known, packageID(file.module))
	}
	if near := spelling.Nearest(m.rule, known); near != "" {
		return source.Errorf(m.pos, "unknown rule %q; did you mean %s?", m.rule, near)
	}
	return source.Errorf(m.pos, "unknown rule %q; `vargate policy list` names them all", m.rule)
}

func (c *Config) customModules() (map[string]*ast.Module, error) {
	modules := map[string]*ast.Module{}
	for _, file := range c.custom {
		modules[file.name] = file.module
	}
	library, err := parseBuiltin(libraryFile)
	modules["(built in)/"+libraryFile] = library
	return modules, err
}

// compileCustom gives custom policies a compiler of their own, so that they cannot touch a built-in rule.
func (c *Config) compileCustom() (*ast.Compiler, error) {
	modules, err := c.customModules()
	if err != nil {
		return nil, err
	}
	compiler, err := newCheckingCompiler()
	if err == nil {
		_, err = compile(compiler, modules)
	}
	if err != nil {
		return nil, located(err)
	}
	for _, file := range c.custom {
		if err := checkEffect(compiler, compiler.Modules[file.name]); err != nil {
			return nil, err
		}
	}
	meterCalls(compiler)
	return compiler, nil
}

// newCheckingCompiler checks every use of input against its schema.
func newCheckingCompiler() (*ast.Compiler, error) {
	var schema any
	data, err := policies.Files.ReadFile("schema/input.json")
	if err == nil {
		err = json.Unmarshal(data, &schema)
	}
	schemas := ast.NewSchemaSet()
	schemas.Put(ast.SchemaRootRef, schema)
	return newCompiler().WithSchemas(schemas), err
}

// checkEffect refuses what compiles, and would then pass everything in silence.
func checkEffect(compiler *ast.Compiler, module *ast.Module) (err error) {
	for _, rule := range module.Rules {
		kind, _, _ := strings.Cut(ruleName(rule), "_")
		meantAsVerdict := slices.Contains([]string{deny, warn, "violation", "violations", "allow"}, kind) || strings.HasSuffix(rule.Head.Ref().String(), ".deny")
		if meantAsVerdict && !isVerdict(rule) && len(compiler.Graph.Dependents(rule)) == 0 {
			return source.Errorf(regoPos(rule.Location), "nothing reads %s; only sets named deny and warn give findings", rule.Head.Ref())
		}
		ast.WalkRefs(rule, func(ref ast.Ref) bool {
			if err == nil && ref.HasPrefix(ast.DefaultRootRef) && len(compiler.GetRulesDynamicWithOpts(ref, ast.RulesOptions{})) == 0 {
				err = source.Errorf(regoPos(rule.Location), "no policy defines %s; data files are not read, so put the data in a .rego file", ref.GroundPrefix())
			}
			return false
		})
	}
	return err
}

// Reads reports whether a custom policy names a field of the input.
func (c *Config) Reads(field string) bool {
	return slices.ContainsFunc(c.custom, func(file policyFile) bool { return slices.Contains(file.literals, field) })
}
