package rules["slow-gathering_test"]

import data.fixtures
import data.rules["slow-gathering"] as rule

test_the_fix_names_the_subsets if {
	task := {"file": "site.yml", "line": 3, "subsets": ["local", "pkg_mgr"]}
	findings := rule.warn with input as {"audit": {"filtered": [task]}}
	{finding.fix | some finding in findings} == {`Add gather_subset: ["!all", "!min", local, pkg_mgr].`}
	count(fixtures.messages(findings)) == 1
}
