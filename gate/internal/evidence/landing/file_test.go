package landing

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
)

// FuzzFile checks that text with a line break is never one value in a file that is read by lines, nor text with a < in a page.
func FuzzFile(f *testing.F) {
	f.Add("MAILTO=a\n0 3 * * * root /bin/a '", "b\nc", "'\n", "")
	f.Add("#", "<", "a", "")
	f.Add("", "*/5", " * * * * root a", "")
	f.Add("FROM a\nRUN b \\\n  && c ", "d", "\n", "")
	f.Add("[Service]\nExecStart=-/usr/bin/", "a", " \\\n -b", "")
	f.Add(`\g<1>`, "false", `\2`, `^(\s*(a|b)?verify\s*=).*(;)`)
	f.Add(`\1`, "/srv/a", "", `(__LOG_FILE__)[ =]`)
	f.Add(`args: ["--user", "`, "a", `"]`, "")
	f.Fuzz(func(t *testing.T, before, supplied, after, pattern string) {
		stretch := Stretch{before + supplied + after, len(before), len(before) + len(supplied)}.AfterGroupsOf(pattern)
		if stretch.supplied() != supplied || stretch.after() != after {
			t.Fatalf("the groups of %q move %q, to %+v", pattern, supplied, stretch)
		}
		if slices.ContainsFunc(knowingNothing().Replacing(pattern, stretch), Effect.speaksFor) {
			t.Errorf("the pattern %q speaks for %+v", pattern, stretch)
		}
		for _, format := range []Format{Crontab, Dockerfile, INI, Lines, HTML} {
			effects := knowingNothing().In(catalogue.Content, format, stretch)
			if strings.Contains(supplied, cmp.Or(map[Format]string{HTML: "<"}[format], "\n")) && slices.Contains(effects, OneValue) {
				t.Errorf("in %s, %+v is one value", format, stretch)
			}
		}
	})
}
