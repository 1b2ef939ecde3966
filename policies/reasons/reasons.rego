# METADATA
# title: Reasons
# description: Says why text may land at a place, or else which rule objects to it.
# entrypoint: true
package reasons

answer := {"judgements": judgements, "passes": passes}

# Each of input.kinds is what is known of some landings. What gets no reason here is never taken to be safe.
judgements := [_judgement(kind) | some kind in input.kinds]

_judgement(kind) := {"reason": _reason(kind), "rule": ""} if {
	_reason(kind)
} else := {"reason": "", "rule": _objector(kind)}

_reason(kind) := "unchanged" if {
	not kind.changes
} else := _choice(kind) if {
	kind.via == "choice"

	# A choice has effects only where it takes something away.
	count(kind.effects) == 0
} else := "message" if {
	kind.meaning == "message"
} else := "choice" if {
	{"repo-word", "plain"} - {effect | some effect in kind.effects} == set()
} else := "version" if {
	# Giving up on a map puts its origins on every field, so the image's tag seems to reach the file's owner too.
	"version-somewhere" in kind.effects
	not kind.protective
} else := "hosts" if {
	"names-hosts" in kind.effects
} else := _held(kind) if {
	_guards(kind) == []
	not "adds-key" in kind.effects
}

_choice(kind) := object.get({"condition": "condition", "target": "hosts"}, kind.meaning, "choice")

_held(kind) := "version" if {
	"picks-version" in kind.effects
} else := "plain" if {
	"plain" in kind.effects
} else := "folder" if {
	"stays-in-folder" in kind.effects
} else := "one-value" if {
	"one-value" in kind.effects
}

_objector(kind) := array.concat(_guards(kind), ["unvetted-text"])[0]

# The rules that guard a place, the most telling first.
_guards(kind) := array.concat(
	[rule | some effect in kind.effects; rule := object.get(_guarding, effect, ""); rule != ""],
	["protection-override" | kind.protective],
)

_guarding := {
	"names-address": "source-override", "replaces-address": "source-override", "climbs-address": "source-override",
	"names-owner": "source-override", "names-package": "source-override", "names-image": "source-override",
	"names-pull-request": "source-override", "names-source": "source-override",
	"sets-privilege": "privilege-override", "turns-check-off": "privilege-override",
	"names-environment": "privilege-override",
	"whole-path": "path-escape", "leaves-folder": "path-escape", "means-folder": "path-escape",
	"names-device": "path-escape", "removes-shared": "path-escape",
	"names-program": "unvetted-text", "adds-setting": "unvetted-text",
}

# Why each of input.overrides passes: by the weakest reason among its landings, whose kinds it lists.
passes := [_passes(override) | some override in input.overrides]

_passes(override) := "it comes from a trusted file" if {
	override.trusted
} else := "it is vetted in .vargate.yml" if {
	override.vetted
} else := _weakest(override) if {
	every i in override.kinds {
		judgements[i].reason != ""
	}
} else := "the pipeline's owner sets it" if {
	override.source != "box"
} else := ""

_weakest(override) := array.concat(found, ["no task is given it"])[0] if {
	reasons := {judgements[i].reason | some i in override.kinds}
	found := [words | some [reason, words] in _weakest_first; reason in reasons]
}

_weakest_first := [
	["one-value", "it is held as one value wherever it lands"],
	["folder", "it stays in the folder that the repo names"],
	["version", "it picks a version of a source that the repo names"],
	["plain", "it is a plain word, number or switch"],
	["hosts", "it names hosts or groups of the inventory"],
	["choice", "it picks among the repo's own values"],
	["message", "its text only reaches a message"],
	["condition", "it only decides a condition"],
	["unchanged", "it changes nothing"],
]
