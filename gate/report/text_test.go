package report

import (
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
)

func TestText(t *testing.T) {
	wantText(t, renderResult(t, Text, denied()), `
denied: 1 override, 2 hosts; 1 denial, 1 warning

deny  indirect-connection  jump_host changes how Ansible connects to 1 host
  at    group_vars/east.yml:3
  why   It can reroute the deploy.
  path  -e jump_host
        group_vars/east.yml:3   proxy: "-J {{ jump_host }}"
  fix   Drop it, or list it:
          allow:
            jump_host: {values: ["10.9.9.9"]}

jump_host = "10.9.9.9"   from the box
  was      "bastion"   group_vars/east.yml:2
             on web01
  also     proxy: "-J bastion" -> "-J 10.9.9.9"   group_vars/east.yml:3
  silences site.yml:9   set_fact: jump_host
  selects  site.yml:1   hosts: web

warn  unknown-variable  nothing reads jmup
  note  An exception makes this a warning: Being renamed
  fix   Drop it.

digest: d1gest
`)
}

func TestTextSaysWhenWarnModeLetsADenialPass(t *testing.T) {
	result := denied()
	result.Mode = gate.Warn
	wantParts(t, renderResult(t, Text, result), "would be denied, but the mode is warn: 1 override")
}

func TestColorOnlyAddsSequences(t *testing.T) {
	colored := render(t, Printer{Color: true}, func(p Printer) error { return p.Result(denied()) })
	wantParts(t, colored, "\x1b[1;31mdenied:\x1b[0m")
	for _, style := range []style{bold, faint, red, green, yellow, "0"} {
		colored = strings.ReplaceAll(colored, "\x1b["+string(style)+"m", "")
	}
	wantText(t, colored, renderResult(t, Text, denied()))
}

func TestALargeFleetFitsAScreen(t *testing.T) {
	hosts := hostNames(10_000)
	override := gate.Override{Name: "id", Value: raw(`"` + strings.Repeat("v", 100_000) + `"`)}
	for _, host := range hosts[:4000] {
		override.Effects = append(override.Effects, gate.Effect{Hosts: []string{host}, Was: raw(`"` + host + `"`)})
		override.Derived = append(override.Derived, gate.Derived{Name: host})
	}
	override.Effects = append(override.Effects, gate.Effect{Hosts: hosts[4000:], Was: raw(`"common"`)})
	finding := gate.Finding{Severity: gate.Warn, Path: make([]gate.Step, 500)}
	finding.Path[499].Note = "where it lands"

	text := renderResult(t, Text, &gate.Result{Overrides: []gate.Override{override}, Findings: []gate.Finding{finding}})
	wantParts(t, text, "99,702 more characters", `"common"`, "web04002 and 5,997 more", "and 3,996 other values on 3,996 hosts",
		"and 3,995 more", "488 more steps", "where it lands")
	if lines := strings.Count(text, "\n"); lines > 45 || len(text) > 2000 {
		t.Errorf("%d lines, %d bytes", lines, len(text))
	}
}

func TestTextFailure(t *testing.T) {
	wantText(t, renderFailure(t, Text, "site.yml:3: bad\nTry this"), "vargate: site.yml:3: bad\n  Try this\n")
}

func TestVisible(t *testing.T) {
	for text, want := range map[string]string{
		"Zoë 東京 🙂":       "Zoë 東京 🙂",
		"a\tb\r\n":       `a\tb\r\n`,
		"\x1b[0m\x7f":    `\u001b[0m\u007f`,
		"a\u202eb\u200b": `a\u202eb\u200b`,
		"\U000e0041\xff": `\udb40\udc41\ufffd`,
	} {
		if got := visible(text); got != want {
			t.Errorf("visible(%q) = %s, want %s", text, got, want)
		}
	}
}
