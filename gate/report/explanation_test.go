package report

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
)

func explained() *gate.Explanation {
	group := func(value, file, why string) gate.Definition {
		return gate.Definition{Value: raw(value), Level: 6, LevelName: "inventory group_vars", File: file, Line: 1, Why: why}
	}
	url := group(`"https://shop"`, "group_vars/web.yml", "")
	url.Template = raw(`"https://{{ site }}"`)
	return &gate.Explanation{
		Hosts: []string{"web01", "web02", "db01", "idle"},
		Variables: []gate.Variable{{Name: "missing"}, {Name: "url", Answers: []gate.Answer{{
			Hosts: []string{"web01", "web02"}, Definition: url,
			Outranked: []gate.Definition{group(`"http://east"`, "group_vars/east.yml", "web sorts after east")},
			Chain: []gate.Link{
				{Name: "site", Depth: 1, Definition: group(`"shop"`, "a.yml", "")},
				{Name: "app", Depth: 2, Definition: group(`"shop"`, "b.yml", "")},
			},
		}, {
			Hosts: []string{"db01"}, Definition: gate.Definition{Unknown: "a registered result", Level: 19, LevelName: "set_fact", File: "site.yml", Line: 7},
		}}}},
		Unresolved: []gate.Step{{File: "site.yml", Line: 4, Note: "the role acme.db is not installed"}},
	}
}

func perHostFleet(size int) *gate.Explanation {
	hosts := hostNames(size)
	own := gate.Variable{Name: "id"}
	for i, host := range hosts {
		own.Answers = append(own.Answers, gate.Answer{Hosts: hosts[i : i+1], Definition: gate.Definition{Value: raw(`"` + host + `"`), LevelName: "host_vars"}})
	}
	shared := gate.Variable{Name: "env", Answers: []gate.Answer{{Hosts: hosts, Definition: gate.Definition{Value: raw(`"prod"`)}}}}
	return &gate.Explanation{Hosts: hosts, Variables: []gate.Variable{shared, own}}
}

func renderExplanation(t *testing.T, format Format, explanation *gate.Explanation) string {
	t.Helper()
	return render(t, Printer{Format: format}, func(p Printer) error { return p.Explanation(explanation) })
}

func decodeHosts(t *testing.T, explanation *gate.Explanation) map[string]map[string]gate.Answer {
	t.Helper()
	var decoded struct {
		Hosts map[string]map[string]gate.Answer
	}
	if err := json.Unmarshal([]byte(renderExplanation(t, JSON, explanation)), &decoded); err != nil {
		t.Fatal(err)
	}
	return decoded.Hosts
}

func TestExplanationText(t *testing.T) {
	wantText(t, renderExplanation(t, Text, explained()), `
missing
  web01, web02, db01, idle
    undefined
    If a role, a task or a later play defines it, stand there with --task.

url
  web01, web02
    value  "https://shop"
    from   inventory group_vars (level 6), group_vars/web.yml:1
    as     "https://{{ site }}"
    reads  site = "shop"    inventory group_vars (level 6), a.yml:1
             app = "shop"   inventory group_vars (level 6), b.yml:1
    beat   "http://east"   inventory group_vars (level 6), group_vars/east.yml:1: web sorts after east
  db01
    value  unknown (a registered result)
    from   set_fact (level 19), site.yml:7
  idle
    undefined

not read, so a run may differ:
  site.yml:4   the role acme.db is not installed

2 variables, 4 hosts
`)
}

func TestThousandsOfAnswersAreSummedUp(t *testing.T) {
	text := renderExplanation(t, Text, perHostFleet(10_000))
	wantParts(t, text, "and 9,997 more", "and 9,995 other answers on 9,995 hosts (host_vars)", "--host")
	if lines := strings.Count(text, "\n"); lines > 40 {
		t.Errorf("%d lines", lines)
	}
}

func TestExplanationJSON(t *testing.T) {
	hosts := decodeHosts(t, explained())
	if idle, listed := hosts["idle"]; !listed || len(idle) != 0 || len(hosts["web02"]) != 1 {
		t.Errorf("every host is listed, and no undefined name: %v", hosts)
	}
	if web := hosts["web02"]["url"]; string(web.Value) != `"https://shop"` || web.Outranked[0].File != "group_vars/east.yml" {
		t.Errorf("web02: %+v", web)
	}
	if db := hosts["db01"]["url"]; db.Value != nil || db.Unknown == "" || db.Outranked == nil {
		t.Errorf("db01: %+v", db)
	}
	if last := decodeHosts(t, perHostFleet(50))["web00049"]; string(last["id"].Value) != `"web00049"` || string(last["env"].Value) != `"prod"` {
		t.Errorf("web00049: %+v", last)
	}
	if none := decodeHosts(t, &gate.Explanation{}); none == nil || len(none) != 0 {
		t.Errorf("no hosts: %v", none)
	}
}

func TestExplanationsKeepUsersTextAsText(t *testing.T) {
	value, _ := json.Marshal(hostile)
	definition := gate.Definition{Value: value, Template: value, File: hostile, Why: hostile}
	hosts := []string{"::error::" + hostile}
	answer := gate.Answer{Hosts: hosts, Definition: definition, Outranked: []gate.Definition{definition}, Chain: []gate.Link{{Name: hostile}}}
	explanation := &gate.Explanation{Hosts: hosts, Variables: []gate.Variable{{Name: hostile, Answers: []gate.Answer{answer}}}}
	wantInert(t, renderExplanation(t, Text, explanation)+renderExplanation(t, JSON, explanation))
}

func BenchmarkExplanationJSON(b *testing.B) {
	fleet := perHostFleet(10_000)
	for range 500 {
		fleet.Variables = append(fleet.Variables, fleet.Variables[0])
	}
	for b.Loop() {
		if err := (Printer{Out: io.Discard, Format: JSON}).Explanation(fleet); err != nil {
			b.Fatal(err)
		}
	}
}
