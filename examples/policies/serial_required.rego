# METADATA
# title: A play for many hosts goes in batches
package vargate.serial_required

most_hosts := 20

deny contains {"message": message, "file": play.file, "line": play.line, "fix": "Add serial, or use --limit."} if {
	some play in input.plays
	play.hosts > most_hosts
	_at_once(play)
	message := sprintf("The play %q takes %d hosts at once, and %d is the most.", [play.name, play.hosts, most_hosts])
}

_at_once(play) if play.serial == []

_at_once(play) if play.serial[0] in {"0", "100%"}
