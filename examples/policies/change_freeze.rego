# METADATA
# title: Change freeze
# description: Nothing changes in production during a freeze, unless it has an incident's ticket.
package vargate.change_freeze

# Both days belong to the freeze. Dates written as YYYY-MM-DD compare as text.
freezes := [{"name": "year-end", "first": "2027-12-20", "last": "2028-01-03"}]

deny contains {
	"message": sprintf("production is in the %s freeze until %s", [freeze.name, freeze.last]),
	"fix": "Wait, use --check, or give the incident as -e ticket=INC-123.",
} if {
	"production" in input.run.groups
	not input.run.check_mode
	not incident

	some freeze in freezes
	freeze.first <= input.today
	input.today <= freeze.last
}

incident if {
	some override in input.overrides
	override.name == "ticket"
	not override.outranked
	not override.second_reading
	regex.match(`^INC-\d+$`, sprintf("%v", [override.value]))
}
