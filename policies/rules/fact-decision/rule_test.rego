package rules["fact-decision_test"]

import data.fixtures
import data.rules["fact-decision"] as rule

test_written if {
	run := _decided("protection", "written")
	want := {"x lets a host decide whether protective work runs, on 1 host (task at site.yml:3)"}
	fixtures.messages(rule.deny) == want with input as run
	rule.warn == set() with input as run
}

test_identity if {
	run := _decided("secret-delivery", "identity")
	count(rule.deny) == 1 with input as run
	rule.warn == set() with input as run
}

test_virtualization if {
	run := _decided("protection", "virtualization")
	rule.deny == set() with input as run
	count(rule.warn) == 1 with input as run
}

test_environment if {
	run := _decided("protection", "environment")
	rule.deny == set() with input as run
	count(rule.warn) == 1 with input as run
}

test_platform if {
	run := _decided("protection", "platform")
	rule.deny == set() with input as run
	rule.warn == set() with input as run
}

_decided(sink, class) := fixtures.run({"flows": [fixtures.flow({
	"from": "fact",
	"fact_class": class,
	"sink": sink,
	"effect": "decides",
})]})
