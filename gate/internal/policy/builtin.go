package policy

import (
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/policies"
)

const (
	libraryFile    = "lib/lib.rego"
	exemptionsFile = "exemptions/exemptions.rego"
	reasonsFile    = "reasons/reasons.rego"
	settleFile     = "settle/settle.rego"
)

// builtin is what a run needs of a rule's METADATA. It is read line by line, since parsing
// every rule would cost more than the rest of a check. A test holds it equal to what OPA reads.
type builtin struct {
	ID       string
	Commands []string
	// Fixed says that config can neither lower the rule nor except it.
	Fixed bool
}

func (b builtin) file() string { return "rules/" + b.ID + "/rule.rego" }

var builtins = sync.OnceValue(func() []builtin {
	folders, _ := fs.ReadDir(policies.Files, "rules")
	rules := make([]builtin, len(folders))
	for i, folder := range folders {
		rules[i].ID = folder.Name()
		header, _, _ := strings.Cut(embedded(rules[i].file()), "\npackage ")
		rules[i].Commands = headerList(header, "commands")
		rules[i].Fixed = strings.Contains(header, "#   fixed: true")
	}
	return rules
})

// embedded is empty for a missing file, which then fails to parse.
func embedded(name string) string {
	data, _ := policies.Files.ReadFile(name)
	return string(data)
}

func headerList(header, key string) []string {
	_, rest, found := strings.Cut(header, "#   "+key+": [")
	if !found {
		return nil
	}
	list, _, _ := strings.Cut(rest, "]")
	return strings.Split(list, ", ")
}

func findBuiltin(id string) *builtin {
	if i := slices.IndexFunc(builtins(), func(rule builtin) bool { return rule.ID == id }); i >= 0 {
		return &builtins()[i]
	}
	return nil
}

func parseBuiltin(name string) (*ast.Module, error) { return parseModule(name, embedded(name), false) }

var compiled lazy.Table[string, func() (*ast.Compiler, error)]

// compileBuiltin compiles each set of files once, however many commands a process judges.
func compileBuiltin(files ...string) (*ast.Compiler, error) {
	return compiled.Get(strings.Join(files, " "), func() func() (*ast.Compiler, error) {
		return sync.OnceValues(func() (*ast.Compiler, error) { return compileUnchecked(files) })
	})()
}

// compileUnchecked leaves out the stages that only find mistakes, since the tests run them all.
func compileUnchecked(files []string) (*ast.Compiler, error) {
	modules := map[string]*ast.Module{}
	for _, name := range files {
		var err error
		if modules[name], err = parseBuiltin(name); err != nil {
			return nil, err
		}
	}
	return compile(newCompiler().WithSkipStages(
		ast.StageCheckUnusedImports, ast.StageCheckKeywordOverrides, ast.StageCheckDuplicateImports, ast.StageCheckVoidCalls,
		ast.StageRewriteTemplateStrings, ast.StageRewritePrintCalls, ast.StageParseMetadataBlocks, ast.StageRewriteRegoMetadataCalls,
		ast.StageSetGraph, ast.StageCheckRuleConflicts, ast.StageCheckUndefinedFuncs, ast.StageCheckSafetyRuleHeads,
		ast.StageCheckRecursion, ast.StageCheckTypes, ast.StageCheckUnsafeBuiltins, ast.StageCheckDeprecatedBuiltins,
		ast.StageBuildRequiredCapabilities,
	), modules)
}
