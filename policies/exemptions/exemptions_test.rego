package exemptions_test

import data.exemptions

_indexes(found) := indexes if {
	# regal ignore:with-outside-test-context
	indexes := {each.index | some each in exemptions.exempt} with input as {"found": found}
}

test_a_named_circumstance_exempts if {
	_indexes([{"from": "flows", "circumstances": ["new", "unchanged"]}]) == {0}
}

test_an_unknown_circumstance_does_not if {
	_indexes([{"from": "flows", "circumstances": ["new"]}, {"from": "other", "circumstances": ["unchanged"]}]) == set()
}

test_a_circumstance_counts_for_its_own_list_alone if {
	_indexes([{"from": list, "circumstances": ["sample"]} | some list in ["flows", "audit.orphans"]]) == {1}
}
