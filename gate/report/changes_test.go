package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/vargate/vargate/gate"
)

func changed() *gate.Result {
	config := func(host, pool string) *gate.Work {
		return &gate.Work{Args: raw(`{"dest":"/etc/shop.conf"}`), Content: new("name = " + host + "\npool = " + pool + "\n")}
	}
	write := gate.Task{Name: "Write the config", Module: "template", File: "tasks.yml", Line: 9}
	restart := []gate.Step{{File: "handlers.yml", Line: 1, Note: "Restart the shop"}}
	return &gate.Result{
		Verdict: gate.Allow, Digest: "d1gest", Hosts: 4, Command: []string{"site.yml"},
		Overrides: []gate.Override{{Name: "pool", Value: raw("1"), Passes: "it is a plain word, number or switch"}},
		Changes: &gate.Changes{HostSets: [][]string{{"web1"}, {"web2"}, {"web1", "web2"}}, ChangedGroups: []string{"web"}, Changes: []gate.Change{
			{Kind: "differs", Task: write, HostSet: 0, Before: config("web1", "30"), After: config("web1", "1"), Notifies: restart},
			{Kind: "differs", Task: write, HostSet: 1, Before: config("web2", "30"), After: config("web2", "1"), Notifies: restart},
			{Kind: "starts", Task: gate.Task{Name: "Drop the cache", Module: "file", File: "tasks.yml", Line: 20}, HostSet: 2, Risk: "removal",
				After: &gate.Work{Args: raw(`{"path":"/var/cache/shop","state":"absent"}`), If: []string{"when: cache.stat.exists"}}},
		}},
	}
}

func TestHostsWithTheSameChangeAreShownOnce(t *testing.T) {
	wantText(t, renderResult(t, Text, changed()), `
allowed: 1 override changes 2 tasks on 2 of 4 hosts (web)

pool = 1
  passes   it is a plain word, number or switch

web1, web2
  ~ Write the config   tasks.yml:9
      template dest="/etc/shop.conf"
      - pool = 30
      + pool = 1
  + Drop the cache   tasks.yml:20
      file path="/var/cache/shop" state="absent"
      if cache.stat.exists
  ? Restart the shop (handler, may follow)   handlers.yml:1

digest: d1gest
`)
}

func TestEveryFormatSaysWhyAnOverridePasses(t *testing.T) {
	for _, format := range []Format{Text, JSON, SARIF, JUnit, Markdown} {
		wantParts(t, renderResult(t, format, changed()), "it is a plain word")
	}
}

func TestALongReportPutsTheRiskiestFirstAndCountsTheRest(t *testing.T) {
	result := changed()
	risky := result.Changes.Changes[2]
	result.Changes.Changes = nil
	for i := range 100 {
		task := gate.Task{Name: fmt.Sprint("Say ", i), Module: "debug"}
		result.Changes.Changes = append(result.Changes.Changes, gate.Change{Kind: "stops", Task: task, Before: &gate.Work{}, Risk: "message"})
	}
	result.Changes.Changes = append(result.Changes.Changes, risky)
	for _, format := range []Format{Text, Markdown} {
		text := renderResult(t, format, result)
		if wantParts(t, text, "Not shown: 61 more changes (61 stop)"); strings.Index(text, "Drop the cache") > strings.Index(text, "Say 0") {
			t.Error(text)
		}
	}
	wantParts(t, renderResult(t, JSON, result), "Say 99")
}

func TestAgainstARefTheWarningsComeBeforeTheChanges(t *testing.T) {
	result := changed()
	result.RefDiff = &gate.RefDiff{}
	result.Findings = []gate.Finding{{Rule: "connection-change", Severity: gate.Warn, Message: "a new jump host"}}
	for _, format := range []Format{Text, Markdown} {
		text := renderResult(t, format, result)
		if strings.Count(text, "a new jump host") != 1 || strings.Index(text, "a new jump host") > strings.Index(text, "Drop the cache") {
			t.Error(text)
		}
	}
}

func TestANarrowTerminalGetsWholeWords(t *testing.T) {
	result := changed()
	result.Findings = denied().Findings
	*result.Changes.Changes[0].After.Content += "motd = a line of many words that is wider than the terminal\n"
	text := render(t, Printer{Width: 48}, func(p Printer) error { return p.Result(result) })
	for line := range strings.Lines(text) {
		if utf8.RuneCountInString(line) > 48+1 {
			t.Errorf("too long: %s", line)
		}
	}
	if words := strings.Fields(renderResult(t, Text, result)); !slices.Equal(strings.Fields(text), words) {
		t.Error(text)
	}
}

func TestAPlanShowsEachStepUnderItsTask(t *testing.T) {
	change := changed().Changes.Changes[0]
	plan := &gate.RunPlan{HostSets: [][]string{{"web1"}}, Steps: []gate.PlannedStep{{Task: change.Task, Work: *change.After}}}
	wantParts(t, render(t, Printer{}, func(p Printer) error { return p.Plan(plan) }),
		"  Write the config   tasks.yml:9\n    on web1\n", "| pool = 1\n", "1 step on 1 host; only a run can tell whether 1")
}
