package report

import (
	"slices"
	"strings"
	"testing"
)

func TestMarkdown(t *testing.T) {
	wantText(t, renderResult(t, Markdown, denied()), strings.ReplaceAll(`
## vargate: denied

1 override, 2 hosts; 1 denial, 1 warning

- Command, without its extra vars: '-i inventory.ini site.yml'
- Digest: 'd1gest'

### Denials

- **deny** 'indirect-connection': 'jump_host' changes how Ansible connects to 1 host
  - At: 'group_vars/east.yml:3'
  - Why: It can reroute the deploy.
  - Path:
    1. '-e jump_host'
    1. 'group_vars/east.yml:3' 'proxy: "-J {{ jump_host }}"'
  - Fix: Drop it, or list it:
    '''yaml
    allow:
      jump_host: {values: ["10.9.9.9"]}
    '''

### Overrides

- 'jump_host' = '"10.9.9.9"', from the box
  - Was: '"bastion"' on web01: inventory group_vars, 'group_vars/east.yml:2'
  - Was: 'undefined' on web02, web03
  - Changes: 'proxy' from '"-J bastion"' to '"-J 10.9.9.9"'
  - Silences: 'site.yml:9' 'set_fact: jump_host'
  - Selects: 'site.yml:1' 'hosts: web'

### Warnings

- **warn** 'unknown-variable': nothing reads jmup
  - Excepted: Being renamed
  - Fix: Drop it.
`, "'", "`"))
}

func TestProseSetsAnythingActiveAsCode(t *testing.T) {
	for text, want := range map[string]string{
		"It's fine (really), isn't it.":   "It's fine (really), isn't it.",
		"see www.e.example, @team or #12": "see `www.e.example`, `@team` or `#12`",
		"<b>x</b> **y** :tada: $a$ &lt;":  "`<b>x</b>` `**y**` `:tada`: `$a$` `&lt`;",
		"![a](b) [c] (d)":                 "`![a](b`) `[c]` (d)",
		"write `| quote`, (at a.yml:3)":   "write `| quote`, (at `a.yml:3`)",
		"` ``a ````":                      "`` ` `` ``` ``a ``` ``` ``\\u0060` ```",
		"a\n# b":                          "`a\\n#` b",
	} {
		if got := prose(text); got != want {
			t.Errorf("prose(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestAFenceOutlastsItsContent(t *testing.T) {
	wantText(t, fenced("yaml", "", []string{"```", "# forged"}), "````yaml\n```\n# forged\n````\n")
}

func TestMarkdownIsBoundedAndSaysSo(t *testing.T) {
	result := everywhere(strings.Repeat("é_ ", 50_000))
	result.Findings = slices.Concat(denied().Findings, slices.Repeat(result.Findings, 100))
	result.Overrides = slices.Repeat(denied().Overrides, 1000)
	page := renderResult(t, Markdown, result)
	wantParts(t, page, "indirect-connection", "denials.** The text", "overrides.** The text")
	if len(page) > 65_536 {
		t.Errorf("%d bytes", len(page))
	}
}
