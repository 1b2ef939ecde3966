package rules["protection-override_test"]

import data.fixtures
import data.rules["protection-override"] as rule

test_command if {
	run := fixtures.landing({}, {"sink": "protection", "effect": "switches-off", "via": "choice"})
	rule.deny == set() with input as run
	count(rule.warn) == 1 with input as run
}

test_box if {
	run := fixtures.landing({"source": "box"}, {"sink": "protection", "effect": "switches-off"})
	count(rule.deny) == 1 with input as run
	rule.warn == set() with input as run
}

test_vetted if {
	run := fixtures.landing({"source": "box", "vetted": true}, {"sink": "protection", "effect": "switches-off"})
	rule.deny == set() with input as run
	rule.warn == set() with input as run
}

_landing := {"rule": "protection-override", "effects": ["one-value", "plain"]}

test_the_box_is_denied if {
	count(rule.deny) == 1 with input as fixtures.arrival({"source": "box"}, _landing)
}

test_the_command_is_warned if {
	run := fixtures.arrival({}, _landing)
	rule.deny == set() with input as run
	count(rule.warn) == 1 with input as run
}

test_a_vetted_setting if {
	rule.deny == set() with input as fixtures.arrival({"source": "box", "vetted": true}, _landing)
}

_skipped := {"hosts": 2, "places": 1, "file": "site.yml", "line": 3}

test_skipped_tags if {
	skipped := object.union(_skipped, {"option": "skip-tags", "subject": "a task", "unknown": ""})
	run := fixtures.run({"skipped": [object.union(skipped, {"source": source}) | some source in ["box", "command"]]})
	rest := "skips protective work on 2 hosts (a task at site.yml:3)"
	fixtures.messages(rule.deny) == {concat(" ", ["the skip-tags field", rest])} with input as run
	fixtures.messages(rule.warn) == {concat(" ", ["--skip-tags", rest])} with input as run

	vetted := object.union(run, {"option_fields": [{"name": "skip-tags", "vetted": true}]})
	rule.deny == set() with input as vetted
}

test_tags_that_leave_out_what_cannot_be_planned if {
	skipped := object.union(_skipped, {"option": "tags", "source": "box", "subject": "no such file", "unknown": "fails"})
	want := "the tags field may skip protective work in what cannot be planned: no such file"
	fixtures.messages(rule.deny) == {want} with input as fixtures.run({"skipped": [skipped]})
}
