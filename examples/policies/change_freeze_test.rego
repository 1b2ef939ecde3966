package vargate.change_freeze_test

import data.vargate.change_freeze

frozen := {"today": "2028-01-03", "run": {"groups": ["production"], "check_mode": false}, "overrides": []}

test_denies_on_the_last_day if {
	count(change_freeze.deny) == 1 with input as frozen
}

test_allows_the_day_after if {
	change_freeze.deny == set() with input as object.union(frozen, {"today": "2028-01-04"})
}

test_allows_staging if {
	change_freeze.deny == set() with input as object.union(frozen, {"run": {"groups": ["staging"]}})
}

test_allows_an_incident if {
	change_freeze.deny == set() with input as object.union(frozen, {"overrides": [{"name": "ticket", "value": "INC-7"}]})
}
