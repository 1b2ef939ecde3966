package rules["template-in-value_test"]

import data.fixtures
import data.rules["template-in-value"] as rule

test_plain_reference if {
	run := fixtures.setting({"templated": true})
	rule.deny == set() with input as run
}

test_lookup if {
	run := fixtures.setting({"templated": true, "template_features": [fixtures.evidence("lookup", "pipe")]})
	want := {"x runs a lookup on the control node: pipe"}
	fixtures.messages(rule.deny) == want with input as run
}

test_marker_key if {
	run := fixtures.setting({"template_features": [fixtures.evidence("marker-key", "a key")]})
	count(rule.deny) == 1 with input as run
}

test_vetting_does_not_clear if {
	run := fixtures.setting({"template_features": [fixtures.evidence("lookup", "pipe")], "vetted": true})
	count(rule.deny) == 1 with input as run
}

test_outranked if {
	run := fixtures.setting({"template_features": [fixtures.evidence("lookup", "pipe")], "outranked": true})
	rule.deny == set() with input as run
}

test_any_jinja_in_the_box if {
	run := fixtures.setting({"templated": true, "source": "box"})
	count(rule.deny) == 1 with input as run
}

test_outranked_in_the_box if {
	run := fixtures.setting({"templated": true, "source": "box", "outranked": true})
	count(rule.deny) == 1 with input as run
}

test_trusted_file_from_the_box if {
	run := fixtures.setting({"templated": true, "source": "box", "trusted": true})
	rule.deny == set() with input as run
}

test_evaluated_again if {
	run := fixtures.landing({}, {"sink": "evaluation", "effect": "evaluated-again"})
	count(rule.deny) == 1 with input as run
}

test_one_cause if {
	run := fixtures.landing(
		{"templated": true, "source": "box"},
		{"sink": "evaluation", "effect": "names-lookup"},
	)
	count(rule.deny) == 1 with input as run
}
