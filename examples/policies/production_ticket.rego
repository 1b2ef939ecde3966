# METADATA
# title: A ticket for production
# description: A run that changes production hosts names its ticket.
package vargate.production_ticket

deny contains {
	"variable": "ticket",
	"message": "a run on production needs a ticket",
	"fix": "Add -e ticket=CHG-123, or use --check.",
} if {
	"production" in input.run.groups
	not input.run.check_mode
	not has_ticket
}

has_ticket if {
	some override in input.overrides
	override.name == "ticket"
	not override.outranked
	not override.second_reading

	# A builtin that is handed the wrong type stops the check, and a value can be of any type.
	is_string(override.value)
	regex.match(`^(CHG|INC)-\d+$`, override.value)
}
