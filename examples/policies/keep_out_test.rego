package vargate.keep_out_test

import data.vargate.keep_out

_run(name, module, meaning) := {"landings": [{
	"name": name, "module": module, "meaning": meaning,
	"via": "text", "subject": module, "file": "site.yml", "line": 3,
}]}

test_a_barred_place if {
	count(keep_out.deny) == 1 with input as _run("customer", "shell", "script")
	count(keep_out.deny) == 1 with input as _run("customer", "", "unread")
}

test_any_other if {
	keep_out.deny == set() with input as _run("customer", "debug", "message")
	keep_out.deny == set() with input as _run("app_version", "shell", "script")
}
