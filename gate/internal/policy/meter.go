package policy

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"

	"github.com/vargate/vargate/gate/internal/source"
)

// What a built-in function may handle for the price of one step.
const (
	itemsPerStep = 8
	bytesPerStep = 128
)

// meter counts the work of one evaluation, so that a slow or paused machine gives the same verdict.
// OPA asks it before each expression, and within some built-in functions, whether to stop.
type meter struct {
	steps int
	// caller is cancelled along with the context.
	caller topdown.Cancel
}

func (m *meter) Cancel() { m.caller.Cancel() }

func (m *meter) Cancelled() bool { return !m.spend(1) || m.caller.Cancelled() }

// spend reports whether the work is still within the limit.
func (m *meter) spend(steps int) bool {
	m.steps += steps
	return m.steps <= source.PolicyWork.Max
}

// failure is why the meter has stopped the evaluation, if it has.
func (m *meter) failure(ctx context.Context) error {
	if !m.spend(0) {
		return source.PolicyWork.Exceeded(source.Pos{})
	}
	return context.Cause(ctx)
}

// oneStep has the functions whose work does not grow with what they are given, and those that OPA looks for by name.
var oneStep = []string{
	"eq", "equal", "neq", "lt", "lte", "gt", "gte", "count", "type_name", "object.get", "array.slice", "startswith", "endswith", "internal.member_3",
	"is_array", "is_boolean", "is_null", "is_number", "is_object", "is_set", "is_string",
}

const meteredPrefix = "metered_"

func meteredName(name string) string { return meteredPrefix + strings.ReplaceAll(name, ".", "_") }

// meteredFunctions has a twin of each other built-in function, which charges for what it takes and gives.
var meteredFunctions = sync.OnceValue(func() map[string]*topdown.Builtin {
	twins := map[string]*topdown.Builtin{}
	for _, original := range capabilities().Builtins {
		if function := topdown.GetBuiltin(original.Name); function != nil && !slices.Contains(oneStep, original.Name) {
			twin := *original
			twin.CanSkipBctx = false
			twins[meteredName(twin.Name)] = &topdown.Builtin{Decl: &twin, Func: metered(original, function)}
		}
	}
	return twins
})

func metered(declared *ast.Builtin, function topdown.BuiltinFunc) topdown.BuiltinFunc {
	deep := slices.ContainsFunc([]string{"json.", "yaml.", "graph.", "object.union", "object.subset", "sprintf"}, func(start string) bool {
		return strings.HasPrefix(declared.Name, start)
	})
	return func(call topdown.BuiltinContext, operands []*ast.Term, yield func(*ast.Term) error) error {
		m := call.Cancel.(*meter)
		if !m.spendOnCall(declared.Name, operands[:min(len(operands), declared.Decl.Arity())], deep) {
			return topdown.Halt{Err: m.failure(call.Context)}
		}
		return function(call, operands, func(result *ast.Term) error {
			if result != nil {
				m.spendOn(result, deep)
			}
			return yield(result)
		})
	}
}

func (m *meter) spendOnCall(name string, arguments []*ast.Term, deep bool) bool {
	switch {
	case name == ast.Member.Name:
		if _, isSet := arguments[1].Value.(ast.Set); isSet {
			return true
		}
	case name == ast.BitsShiftLeft.Name:
		if number, ok := arguments[1].Value.(ast.Number); ok {
			bits, _ := number.Float64()
			m.spend(int(min(max(bits, 0), float64(source.PolicyWork.Max))))
		}
	case len(arguments) > 1 && (strings.HasPrefix(name, "regex.") || strings.HasPrefix(name, "glob.")):
		// At worst, each character of the pattern meets each of the text.
		m.spend(textLength(arguments[0]) * max(textLength(arguments[1]), textLength(arguments[len(arguments)-1])) / bytesPerStep)
	}
	for _, argument := range arguments {
		m.spendOn(argument, deep)
	}
	return m.spend(0)
}

func textLength(term *ast.Term) int {
	text, _ := term.Value.(ast.String)
	return len(text)
}

// spendOn charges for the length of a value, or with deep for all that lies in it.
func (m *meter) spendOn(term *ast.Term, deep bool) {
	switch v := term.Value.(type) {
	case ast.String:
		m.spend(len(v) / bytesPerStep)
	case ast.Number:
		m.spend(len(v) / itemsPerStep)
	case interface{ Len() int }:
		if !deep {
			m.spend(v.Len() / itemsPerStep)
			return
		}
		ast.WalkTerms(term, func(part *ast.Term) bool { return !m.spend(1 + textLength(part)/bytesPerStep) })
	}
}

// meterCalls turns a compiled policy's calls into those of the metered twins. A function that a `with` replaces keeps its name.
func meterCalls(compiler *ast.Compiler) {
	var calls [][]*ast.Term
	replaced := map[string]bool{}
	for _, module := range compiler.Modules {
		ast.WalkExprs(module, func(expression *ast.Expr) bool {
			for _, with := range expression.With {
				replaced[with.Target.String()] = true
			}
			if terms, isCall := expression.Terms.([]*ast.Term); isCall {
				calls = append(calls, terms)
			}
			return false
		})
	}
	for _, terms := range calls {
		if name := terms[0].String(); !replaced[name] && meteredFunctions()[meteredName(name)] != nil {
			terms[0] = ast.RefTerm(ast.VarTerm(meteredName(name))).SetLocation(terms[0].Location)
		}
	}
}
