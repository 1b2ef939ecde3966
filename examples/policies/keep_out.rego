# METADATA
# title: A variable may not reach a module
package vargate.keep_out

# The modules that each variable must stay out of, whatever its value.
barred := {"customer": {"shell", "command", "raw", "uri"}}

deny contains {"message": message, "variable": landing.name, "file": landing.file, "line": landing.line} if {
	some landing in input.landings
	landing.via == "text"
	_is_barred(landing)
	message := sprintf("%s may not reach this place: %s.", [landing.name, landing.subject])
}

_is_barred(landing) if landing.module in barred[landing.name]

# What cannot be read may be one of those modules.
_is_barred(landing) if {
	landing.name in object.keys(barred)
	landing.meaning == "unread"
}
