package vargate.production_from_main_test

import data.vargate.production_from_main

_run(ref, groups, gaps) := {"context": {"ref": ref}, "run": {"groups": groups}, "gaps": gaps}

test_a_branch if {
	count(production_from_main.deny) == 1 with input as _run("refs/heads/topic", ["production"], [])
	count(production_from_main.deny) == 1 with input as _run("refs/heads/topic", ["web"], [{"kind": "inventory"}])
}

test_main_or_staging if {
	production_from_main.deny == set() with input as _run("refs/heads/main", ["production"], [])
	production_from_main.deny == set() with input as _run("refs/heads/topic", ["staging"], [])
}
