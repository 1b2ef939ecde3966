# METADATA
# title: Production is deployed only from main
package vargate.production_from_main

deny contains "Production is deployed only from main." if {
	_may_touch_production
	input.context.ref != "refs/heads/main"
}

# The groups take in delegates, and those that a play names in a dynamic inventory.
_may_touch_production if "production" in input.run.groups

# Without a snapshot, nothing shows which other groups the hosts of a dynamic inventory are in.
_may_touch_production if {
	some gap in input.gaps
	gap.kind == "inventory"
}
