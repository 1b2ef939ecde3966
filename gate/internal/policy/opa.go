package policy

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown"

	"github.com/vargate/vargate/gate/internal/source"
)

// capabilities leaves out whatever reads the network, the clock, the environment or chance.
var capabilities = sync.OnceValue(func() *ast.Capabilities {
	allowed := ast.CapabilitiesForThisVersion()
	allowed.Builtins = slices.DeleteFunc(allowed.Builtins, func(builtin *ast.Builtin) bool {
		// Verifying a certificate reads the clock, and OPA does not mark it so.
		return builtin.IsNondeterministic() || strings.HasPrefix(builtin.Name, "crypto.x509.parse_and_verify")
	})
	// Nil would allow every host.
	allowed.AllowNet = []string{}
	return allowed
})

func parseModule(name, text string, annotations bool) (*ast.Module, error) {
	options := ast.ParserOptions{RegoVersion: ast.RegoV1, Capabilities: capabilities(), ProcessAnnotation: annotations}
	return ast.ParseModuleWithOpts(name, text, options)
}

func newCompiler() *ast.Compiler { return ast.NewCompiler().WithCapabilities(capabilities()) }

func compile(compiler *ast.Compiler, modules map[string]*ast.Module) (*ast.Compiler, error) {
	if compiler.Compile(modules); compiler.Failed() {
		return nil, compiler.Errors
	}
	return compiler, nil
}

// evaluate returns the value of each document, or nil where it is undefined.
func evaluate(ctx context.Context, compiler *ast.Compiler, input *ast.Term, documents ...ast.Ref) ([]ast.Value, error) {
	store := inmem.New()
	transaction, err := store.NewTransaction(ctx, storage.TransactionParams{})
	if err != nil {
		return nil, err
	}
	defer store.Abort(ctx, transaction)
	work := &meter{caller: topdown.NewCancel()}
	defer context.AfterFunc(ctx, work.Cancel)()
	// The documents share one cache, so that the library's sets are built once.
	cache, result := topdown.NewVirtualCache(), ast.Var("result")
	values := make([]ast.Value, len(documents))
	for i, document := range documents {
		query := topdown.NewQuery(ast.NewBody(ast.Equality.Expr(ast.NewTerm(document), ast.NewTerm(result)))).
			WithCompiler(compiler).WithStore(store).WithTransaction(transaction).WithInput(input).
			WithVirtualCache(cache).WithCancel(work).WithBuiltins(meteredFunctions()).WithStrictBuiltinErrors(true)
		err := query.Iter(ctx, func(found topdown.QueryResult) error {
			values[i] = found[result].Value
			return nil
		})
		if err := cmp.Or(work.failure(ctx), err); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func dataRef(names ...string) ast.Ref {
	ref := ast.Ref{ast.DefaultRootDocument}
	for _, name := range names {
		ref = append(ref, ast.StringTerm(name))
	}
	return ref
}

// located words OPA's first error as one of ours.
func located(err error) error {
	if faults, ok := errors.AsType[ast.Errors](err); ok && len(faults) > 0 {
		err = faults[0]
	}
	if fault, ok := errors.AsType[*ast.Error](err); ok {
		return source.Errorf(regoPos(fault.Location), "%s%s", fault.Message, hint(fault))
	}
	if fault, ok := errors.AsType[*topdown.Error](err); ok {
		return source.Errorf(regoPos(fault.Location), "the policy failed: %s", fault.Message)
	}
	return err
}

func hint(fault *ast.Error) string {
	if name, ok := strings.CutPrefix(fault.Message, "undefined function "); ok && ast.BuiltinMap[name] != nil {
		return "; a policy has no network, clock, environment or randomness, so use input.today and input.context"
	}
	detail, ok := fault.Details.(*ast.RefErrInvalidDetail)
	if !ok || len(detail.OneOf) == 0 || detail.Pos >= len(detail.Ref) {
		return ""
	}
	var known []string
	for _, key := range detail.OneOf {
		known = append(known, strings.Trim(key.String(), `"`))
	}
	return "; " + suggest(strings.Trim(detail.Ref[detail.Pos].String(), `"`), known)
}

func regoPos(location *ast.Location) source.Pos {
	if location == nil {
		return source.Pos{}
	}
	return source.Pos{File: &source.File{Name: location.File}, Line: int32(location.Row)}
}

// ask evaluates one document of a built-in package that has an input of its own.
func ask(ctx context.Context, file string, question any, document ast.Ref, answer any) error {
	compiler, err := compileBuiltin(file)
	if err != nil {
		return err
	}
	input, err := toTerm(question)
	if err != nil {
		return err
	}
	values, err := evaluate(ctx, compiler, input, document)
	if err != nil {
		return err
	}
	return decodeStrictly(values[0], answer)
}
