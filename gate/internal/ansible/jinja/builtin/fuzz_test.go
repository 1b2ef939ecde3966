package builtin

import (
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

func filtered(name string, input *Value, args ...string) *Value {
	var limit error
	defer Catch(&limit)
	return (&Run{}).Filter(name, input, Args{Positional: value.NewStrings(args).Items})
}

// FuzzQuery holds that a query keeps the mark of its own text, and fails only as Ansible is known to.
func FuzzQuery(f *testing.F) {
	for _, text := range []string{"a[?b > `1` && !c].{x: d[::-1], y: 'z'} | [0]", "sort(*[].d[])", "a[::0]", "A\u0080", `merge(a[0], {"k": to_string(@)})`} {
		f.Add(text)
	}
	data, err := value.Parse(nil, []byte("{a: [{b: 2, d: [x, y]}, {b: 1.5, c: true}], e: null}"), value.ParseOptions{})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var limit error
		defer Catch(&limit)
		query := value.NewString(text).With(value.MarkOf(&value.Origin{}))
		result := (&Run{}).Filter("json_query", data, Args{Positional: []*Value{query}})
		if Failed(result) && !strings.Contains(result.Text, "step of zero") || len(result.AllMarks()) == 0 {
			t.Errorf("%q gave %s", text, result)
		}
	})
}

// FuzzAddress holds that ipaddr leaves alone an address that it has written.
func FuzzAddress(f *testing.F) {
	f.Add("10.1.2.3/255.255.0.0", "last_usable")
	f.Add("2001:DB8::/64", "-1")
	f.Fuzz(func(t *testing.T, text, query string) {
		for _, name := range []string{"ipaddr", "ipsubnet", "nthhost", "network_in_usable"} {
			filtered("ansible.utils."+name, value.NewString(text), query)
		}
		if first := filtered("ansible.utils.ipaddr", value.NewString(text)); first != nil && first.Kind == value.String {
			if again := filtered("ansible.utils.ipaddr", first); !value.Same(first, again) {
				t.Errorf("%q gave %s, which gave %s", text, first, again)
			}
		}
	})
}

// FuzzDate holds that a date comes back from its own text.
func FuzzDate(f *testing.F) {
	f.Add("2024-01-31T10:00:00.25+02:00", "%Y-%m-%dT%H:%M:%S.%f%z")
	f.Add("Tue, 5 March 69 1 PM", "%a, %d %B %y %I %p")
	f.Fuzz(func(t *testing.T, text, format string) {
		filtered("strftime", value.NewString(format), text, "utc")
		if read := filtered("to_datetime", value.NewString(text), format); read != nil && read.Kind == value.Date && dateOf(read).value().Text != read.Text {
			t.Errorf("%q as %q gave %s", text, format, read)
		}
	})
}
