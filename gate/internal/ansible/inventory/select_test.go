package inventory

import (
	"strings"
	"testing"
)

const site = `loose
[site:children]
late
web
[web]
w2
w1
db
[late]
l1
w1
[db]
d1
`

func selected(tb testing.TB, inv *Inventory, pattern string) string {
	tb.Helper()
	hosts, err := inv.Select(pattern)
	if err != nil {
		return "error"
	}
	return namesOf(inv, hosts)
}

func TestSelect(t *testing.T) {
	inv := load(t, files{"h": site}, "h")
	for pattern, want := range map[string]string{
		"all":                   "loose d1 w2 w1 db l1",
		"site":                  "w2 w1 db l1",
		"late web":              "l1 w1 w2 db",
		"db":                    "db",
		"all,!db":               "loose w2 w1 db l1",
		"web[1-2]":              "w1 db",
		"web[2:0]":              "db",
		"web[-4]":               "error",
		"nope[3]":               "",
		"w[!1e]":                "w2",
		`~w.?\Z`:                "w2 w1",
		"~(?!w|a|site|un|late)": "d1 loose db l1",
		"~(?!w":                 "error",
		"web:!":                 "error",
		"":                      "",
		"127.0.0.1":             "localhost",
		"::1":                   "localhost",
		"local*":                "",
		"localhost,&all":        "",
		"localhost,!localhost":  "",
	} {
		expect(t, pattern, selected(t, inv, pattern), want)
	}
}

func TestSubscriptAmongCousinsMayPickAny(t *testing.T) {
	inv := load(t, files{"h": "[top]\nown\n[top:children]\na\nb\n[a:children]\nx\n[b:children]\ny\n[x]\nx1\n[y]\ny1\n"}, "h")
	for pattern, want := range map[string]string{
		"top[0]": "own", "top[1:]": "x1 y1", "top[1]": "x1 y1", "top[-1]": "x1 y1", "top,!top[1]": "own x1 y1", "top,!top[0:1]": "x1 y1",
	} {
		expect(t, pattern, selected(t, inv, pattern), want)
	}
}

func TestLimitAndLocalhost(t *testing.T) {
	inv := load(t, files{"h": "a\nb\n"}, "h")
	for limit, want := range map[string]string{"": "a b localhost", "all": "a b", "!a": "b", "a,localhost": "a localhost"} {
		hosts, err := inv.Limit(limit)
		check(t, err)
		expect(t, limit, namesOf(inv, hosts), want)
	}
	expect(t, "listed under another name", selected(t, load(t, nil, "127.0.0.1,"), "localhost"), "127.0.0.1")
}

func TestStandInIsSelected(t *testing.T) {
	inv := load(t, files{"inv/a": "[web]\nw1\nw2\n", "inv/b.sh": "#!/bin/sh\n", "inv/c.yml": "plugin: aws_ec2\n", "inv/d": sealed}, "inv")
	expect(t, "gaps", len(inv.Unread()), 3)
	for pattern, want := range map[string]string{
		"w1,localhost": "w1 localhost",
		"absent":       standInName,
		"!web":         standInName,
		"web[7]":       "w1 w2 " + standInName,
		"web,!web[0]":  "w1 w2 " + standInName,
	} {
		expect(t, pattern, selected(t, inv, pattern), want)
	}
	for limit, want := range map[string]string{"w1": "w1 " + standInName, "localhost": "localhost"} {
		hosts, err := inv.Limit(limit)
		check(t, err)
		expect(t, limit, namesOf(inv, hosts), want)
	}
}

func TestEndlessBacktrackingIsRefused(t *testing.T) {
	inv := load(t, files{"h": strings.Repeat("a", 60) + "-[1:50]"}, "h")
	_, err := inv.Select(`~(?=a)(a|aa|\w)*\1$`)
	expect(t, "refused", err != nil && strings.Contains(err.Error(), "simplify"), true)
}

func TestOrdinaryLookAroundsAreTaken(t *testing.T) {
	name := "web-01." + strings.Repeat("eu-west.", 7) + "example.com"
	inv := load(t, files{"h": name + "\ndb-01"}, "h")
	for _, pattern := range []string{`~((?!db|lb).)*\.com$`, `~(?!.*canary)(?=.*eu)(web|app)-\d+\..*\.com`, `~\w+-\d{2}\.([a-z-]+)\.\1`, `~.*(?<!db)-01\.`} {
		expect(t, pattern, selected(t, inv, pattern), name)
	}
}
