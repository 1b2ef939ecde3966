package builtin

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

const awkward = `[null, true, 0, 1, -1, 3, 99999999999999999999, -2.5, .inf, .nan, 2020-01-01, "", " ", a, "é/.", "a\n", "%", "%(a", "%5.2f%s",
  "{", "{0:é<4}", "{:05}", "\\", "\\g<", "(a)|$", "http://a:@[:", "::1", "1.2", ceil, upper, eq, a.0, "1-3/2",
  "10.0.0.0/8", "::/0", "255.255.255.255", last_usable, "%Y", "2020", "[].a", "sort_by(@, &a)", [], [[]], [a, b], [1, a, null],
  [[1, 2]], [{a: [1]}], {}, {a: {a: 1}, 1: []}]`

func awkwardValues(t *testing.T) []*Value {
	known, err := value.Parse(nil, []byte(awkward), value.ParseOptions{})
	if err != nil {
		t.Fatal(err)
	}
	marks := value.MarkOf(&value.Origin{})
	unknown := value.NewUnknown(value.Fact.Because("a fact"), marks)
	return append(known.Items, unknown, value.NewList(unknown, known.Items[1]), value.NewUndefined("x"), value.NewInvalid("x", nil), Blank(),
		value.Concat(value.NewString("a "), unknown), value.Concat(value.NewString("é"), value.NewString(" b").With(marks)),
		value.Either(value.Fact.Because("a fact"), marks, value.NewString("a"), value.NewList()), &Value{Kind: value.Encrypted})
}

type operation func(r *Run, input *Value, args Args) *Value

func everyOperation() map[string]operation {
	all := map[string]operation{"slice": func(r *Run, input *Value, args Args) *Value { return r.Slice(input, args.Positional) }}
	add := func(kind string, names []string, apply func(*Run, string, *Value, Args) *Value) {
		for _, name := range names {
			all[kind+" "+name] = func(r *Run, input *Value, args Args) *Value { return apply(r, name, input, args) }
		}
	}
	add("filter", slices.Collect(maps.Keys(filters)), (*Run).Filter)
	add("test", slices.AppendSeq(slices.Collect(maps.Keys(tests)), maps.Keys(fileTests)), (*Run).Test)
	for _, table := range []map[string]*routine{stringMethods, listMethods, mapMethods, dateMethods} {
		add("method", slices.Collect(maps.Keys(table)), func(r *Run, name string, input *Value, args Args) *Value { return r.Method(input, name, args) })
	}
	add("mutator", slices.Collect(maps.Keys(mutators)),
		func(r *Run, name string, input *Value, args Args) *Value {
			return value.NewList(r.Mutate(input, name, args))
		})
	add("operator", []string{"+", "-", "*", "/", "//", "%", "**"},
		func(r *Run, name string, input *Value, args Args) *Value {
			return r.Binary(name, input, append(args.All(), input)[0])
		})
	add("function", slices.Collect(maps.Keys(functions)), func(r *Run, name string, _ *Value, args Args) *Value { return r.Function(name, args) })
	add("lookup", []string{"list", "items", "flattened", "indexed_items", "dict", "nested", "together", "subelements", "sequence"},
		func(r *Run, name string, _ *Value, args Args) *Value { return r.Lookup(name, args.Positional, nil) })
	return all
}

func TestEveryOperationAnswersAwkwardOperands(t *testing.T) {
	values, operations, random := awkwardValues(t), everyOperation(), rand.New(rand.NewPCG(3, 4))
	before := value.NewList(values...).String()
	for _, name := range slices.Sorted(maps.Keys(operations)) {
		for round := range 400 {
			var args Args
			for range random.IntN(4) {
				args.Positional = append(args.Positional, values[random.IntN(len(values))])
			}
			answer(t, name, operations[name], values[round%len(values)], args)
		}
	}
	if after := value.NewList(values...).String(); after != before {
		t.Errorf("an operation changed its operands to %s", after)
	}
}

func answer(t *testing.T, name string, apply operation, input *Value, args Args) {
	defer func() {
		if thrown := recover(); thrown != nil {
			t.Errorf("%s of %v with %v: %v", name, input, args.Positional, thrown)
		}
	}()
	var limit error
	defer Catch(&limit)
	// Walking the result fails on a nil anywhere in it.
	apply(&Run{}, input, args).AllMarks()
}
