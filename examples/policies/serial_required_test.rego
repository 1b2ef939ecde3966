package vargate.serial_required_test

import data.vargate.serial_required

_run(hosts, serial) := {"plays": [{"name": "web", "file": "site.yml", "line": 1, "hosts": hosts, "serial": serial}]}

test_many_hosts_at_once if {
	count(serial_required.deny) == 1 with input as _run(21, [])
	count(serial_required.deny) == 1 with input as _run(21, ["100%"])
}

test_few_hosts_or_batches if {
	serial_required.deny == set() with input as _run(20, [])
	serial_required.deny == set() with input as _run(500, ["25%"])
}
