package policy

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

const rulesIntroduction = `# Rules

<!-- Generated from policies/rules by: go test ./gate/internal/policy -update -->

A denial stops the run, and a warning is only reported. The [config](config.md) can change a severity or make an exception.
Each good example starts from the files of the bad one, and shows only those that differ.

| Rule | Default | Commands | Finds |
|---|---|---|---|
`

func TestRulesPage(t *testing.T) {
	rules, err := load(t, nil).Rules()
	must(t, err)
	var table, sections strings.Builder
	for _, rule := range rules {
		for _, heading := range []string{"Why", "Bad", "Good", "How to go on"} {
			if !strings.Contains(rule.Documentation, "\n## "+heading+"\n") {
				t.Errorf("%s: its README lacks the heading %q", rule.ID, heading)
			}
		}
		fmt.Fprintf(&table, "| [%s](#%[1]s) | %s | %s | %s |\n", rule.ID, rule.Severity, strings.Join(rule.Commands, ", "), rule.Title)
		fmt.Fprintf(&sections, "\n## %s\n\n%s", rule.ID, strings.ReplaceAll(rule.Documentation, "\n## ", "\n### "))
	}
	checkGenerated(t, "../../../docs/rules.md", []byte(rulesIntroduction+table.String()+sections.String()))
}

func firstBlock(t *testing.T, page, language string) string {
	t.Helper()
	text, err := os.ReadFile("../../../docs/" + page)
	must(t, err)
	_, block, _ := strings.Cut(string(text), "```"+language+"\n")
	block, _, _ = strings.Cut(block, "```")
	return block
}

func TestDocumentedConfigAndPolicy(t *testing.T) {
	config := load(t, files{ConfigName: firstBlock(t, "config.md", "yaml"), "policy/p.rego": firstBlock(t, "policies.md", "rego")})
	wantFindings(t, judge(t, config, run(override("replicas", `"3"`), connection("ansible_user", `"deploy"`))))
	wantFindings(t, judge(t, config, run(override("app_env", `"staging"`))), "deny release_bot")
}
