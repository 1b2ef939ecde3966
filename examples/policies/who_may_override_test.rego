package vargate.who_may_override_test

import data.vargate.who_may_override

run(actor, name) := {"context": {"actor": actor}, "overrides": [{"name": name, "file": "", "line": 0}]}

test_allows_a_listed_account if {
	who_may_override.deny == set() with input as run("oncall-bot", "skip_backup")
}

test_denies_another_account if {
	count(who_may_override.deny) == 1 with input as run("oncall-bot", "app_env")
}

test_denies_when_nobody_is_named if {
	count(who_may_override.deny) == 1 with input as run("", "app_env")
}

test_allows_any_other_key if {
	who_may_override.deny == set() with input as run("", "app_version")
}
