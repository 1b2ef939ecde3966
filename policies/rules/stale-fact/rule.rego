# METADATA
# title: A cached fact goes out of date
# description: A task reads the time, or another passing fact, and may get it from the cache of an earlier run.
# custom:
#   severity: warn
#   commands: [check, audit]
package rules["stale-fact"]

import data.lib

warn contains lib.finding(object.union(_stale[0], {"path": path}), _stale[0].name, message, advice) if {
	count(input.ungathered) > 0
	names := concat(", ", {read.name | some read in _stale})
	message := sprintf("%s may come from the fact cache of an earlier run", [names])
	path := [{"file": read.file, "line": read.line, "note": read.name} | some read in array.slice(_stale, 1, 10)]
	fix := sprintf("Run setup with gather_subset: [%s] before it. For the time, now() needs no fact.", [_stale[0].subset])
	advice := {
		"why": "The fact is as old as the cache, so two runs can get the same time, or a size that no longer holds.",
		"fix": fix,
	}
}

_stale := [read | some read in input.ungathered; read.why == "cache"; read.goes_stale]
