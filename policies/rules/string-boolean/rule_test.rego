package rules["string-boolean_test"]

import data.fixtures
import data.rules["string-boolean"] as rule

test_text if {
	variable := {"name": "proxy", "word": "no", "file": "hosts", "line": 1, "tested_at": {"file": "a.yml", "line": 4}}
	want := {`proxy is the text "no", which counts as true at a.yml:4`}
	fixtures.messages(rule.warn) == want with input as {"audit": {"text_booleans": [variable]}}
}
