package vargate.production_ticket_test

import data.vargate.production_ticket

run(group, overrides) := {"run": {"groups": [group], "check_mode": false}, "overrides": overrides}

test_denies_without_a_ticket if {
	count(production_ticket.deny) == 1 with input as run("production", [])
}

test_denies_what_is_no_ticket if {
	count(production_ticket.deny) == 1 with input as run("production", [{"name": "ticket", "value": 7}])
}

test_allows_with_a_ticket if {
	production_ticket.deny == set() with input as run("production", [{"name": "ticket", "value": "CHG-7"}])
}

test_allows_staging if {
	production_ticket.deny == set() with input as run("staging", [])
}
