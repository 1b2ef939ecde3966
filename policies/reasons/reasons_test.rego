package reasons_test

import data.reasons

_kind(fields) := object.union(
	{"meaning": "unknown", "via": "text", "effects": [], "changes": true, "protective": false},
	fields,
)

test_each_kind_gets_a_reason_or_a_rule if {
	cases := [
		[{}, "unvetted-text"],
		[{"effects": ["something-new"]}, "unvetted-text"],
		[{"effects": ["plain"]}, "plain"],
		[{"effects": ["one-value"]}, "one-value"],
		[{"effects": ["adds-key", "plain"]}, "unvetted-text"],
		[{"effects": ["names-package", "plain"]}, "source-override"],
		[{"effects": ["one-value", "whole-path"]}, "path-escape"],
		[{"effects": ["picks-version"], "protective": true}, "protection-override"],
		[{"effects": ["sets-privilege"], "changes": false}, "unchanged"],
		[{"effects": ["names-address", "plain", "repo-word"]}, "choice"],
		[{"effects": ["plain", "sets-privilege", "version-somewhere"]}, "version"],
		[{"effects": ["plain", "version-somewhere"], "protective": true}, "protection-override"],
		[{"effects": ["repo-word"]}, "unvetted-text"],
		[{"via": "choice", "protective": true}, "choice"],
		[{"via": "choice", "effects": ["drops-part"], "protective": true}, "protection-override"],
		[{"via": "choice", "effects": ["turns-check-off"]}, "privilege-override"],
		[{"meaning": "message", "protective": true}, "message"],
	]
	judged := reasons.judgements with input as {"kinds": [_kind(case[0]) | some case in cases]}
	[concat("", [each.reason, each.rule]) | some each in judged] == [case[1] | some case in cases]
}

test_an_override_passes_by_its_weakest_reason if {
	box := {"source": "box", "vetted": false, "trusted": false}
	asked := {
		"kinds": [_kind({"via": "choice", "meaning": "condition"}), _kind({"effects": ["plain"]}), _kind({})],
		"overrides": [object.union(box, {"kinds": kinds}) | some kinds in [[0], [0, 1], [1, 2], []]],
	}
	want := ["it only decides a condition", "it is a plain word, number or switch", "", "no task is given it"]
	reasons.passes == want with input as asked
}
