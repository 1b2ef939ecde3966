package builtin

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// ShortName drops the collection from the name of one of Ansible's own plugins.
func ShortName(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, "ansible.builtin."), "ansible.legacy.")
}

// The tables are filled in by init because some of their routines, such as map and select, look others up.
var filters, mutators, functions map[string]*routine

func init() {
	filters, mutators = map[string]*routine{}, mutatingMethods()
	for _, table := range []map[string]*routine{
		choiceFilters(), stringFilters(), listFilters(), mapFilters(), selectFilters(), numberFilters(), regexFilters(),
		pathFilters(), encodingFilters(), dataFilters(), layoutFilters(), orderFilters(), productFilters(),
		addressFilters(), queryFilters(), randomFilters(), dateFilters(), fileFilters(),
	} {
		maps.Copy(filters, table)
	}
	functions = map[string]*routine{"range": define(transforms, "*", rangeFunction), "dict": define(handles, "* **", dictFunction)}
}

// passUndefined are the filters that do not fail at once on something undefined before 2.19.
var passUndefined = []string{"default", "d", "from_yaml", "from_yaml_all", "shuffle", "items"}

// Filter applies a filter. One that the gate lacks gives an Unknown.
func (r *Run) Filter(name string, input *Value, args Args) *Value {
	name = ShortName(name)
	r.noteAsked(name, input, args)
	result := r.filterInOrder(name, input, args)
	if input.Kind == value.Undefined && !slices.Contains(passUndefined, name) && r.olderTemplating() {
		result = PastDefault(result)
	}
	if (name == "random" || name == "shuffle") && !result.Known() && !HasAlternatives(result) && result.Kind != value.Object {
		// The result is drawn from the input. A seed only chooses.
		if name == "random" && input.Kind == value.List && len(input.Items) > 0 && !Failed(result) {
			return r.Either(result.Reason(), decided(result.Marks), input.Items...)
		}
		return like(result, r.Marks(input).Union(decided(result.Marks)))
	}
	return result
}

// Test applies a test. One that the gate lacks gives an Unknown.
func (r *Run) Test(name string, input *Value, args Args) *Value {
	name = ShortName(name)
	r.noteAsked(name, input, args)
	if test := cmp.Or(tests[name], fileTests[name]); test != nil {
		if slices.Contains(orderlessTests, name) {
			input = input.OrderAside()
		}
		return r.invoke(test, "test", name, input, args)
	}
	unknown := r.invoke(nil, "test", name, input, args)
	return like(unknown, decided(unknown.Marks))
}

// PureFilter reports whether a filter's result depends on its input and arguments alone.
func PureFilter(name string) bool {
	name = ShortName(name)
	return filters[name] != nil && !slices.Contains([]string{"random", "shuffle", "strftime", "realpath"}, name)
}

// PureTest is PureFilter for tests.
func PureTest(name string) bool { return tests[ShortName(name)] != nil }
