package rules["unvetted-text_test"]

import data.fixtures
import data.rules["unvetted-text"] as rule

_landing := {"rule": "unvetted-text", "meaning": "script", "effects": ["adds-syntax"]}

test_the_box_is_denied if {
	count(rule.deny) == 1 with input as fixtures.arrival({"source": "box"}, _landing)
}

test_the_command_is_not if {
	rule.deny == set() with input as fixtures.arrival({}, _landing)
}

test_vetted if {
	rule.deny == set() with input as fixtures.arrival({"source": "box", "vetted": true}, _landing)
}

test_a_shell_injection_is_not_said_twice if {
	flows := {"flows": [fixtures.flow({"sink": "shell", "effect": "adds-command"})]}
	rule.deny == set() with input as object.union(fixtures.arrival({"source": "box"}, _landing), flows)
}

test_but_it_hides_no_other_place if {
	flows := {"flows": [fixtures.flow({"sink": "shell", "effect": "adds-command", "files": ["other.yml"]})]}
	count(rule.deny) == 1 with input as object.union(fixtures.arrival({"source": "box"}, _landing), flows)
}
