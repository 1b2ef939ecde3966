package gate_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// playGrammar has what each <name> may stand for. The first two of each lead to an end soon. FACT holds the facts of a host,
// and each <v> is an override of its own.
var playGrammar = map[string][]string{
	"text": {
		"<v>", "a", "b", "a", "b", "'z'", "m.k", "m.j", "m[FACT.key]", "(l | last | default('z'))", "(l | join)", "(u | default(<text>))", "(<text> ~ <text>)",
		"(<text> if <test> else <text>)", "(hostvars[<host>].<name> | default('z'))", "lookup('vars', FACT.name, default=<v>)", "lookup('template', FACT.key ~ '.j2')", "(vars[FACT.name] | default(<v>))", "(item | default('z'))",
		"(r.ansible_facts.<name> | default('z'))", "(r.msg | default('z'))", "((r.results | default([{}]) | last).item | default('z'))",
		"(groups[<group>] | default([]) | map('extract', hostvars, '<name>') | select('defined') | join)", "(p | default('z'))",
		"(ansible_play_hosts | map('extract', hostvars, '<name>') | select('defined') | join)", "(r.msg | default('z'))",
	},
	"test": {
		"FACT.flag", "lit", "not FACT.flag", "not lit", "FACT.key == 'k'", "a == 'x'", "a != 'x'", "u is defined", "u is undefined", "n > 0", "n == 2", "n < 2", "l | length > 0",
		"l | length > 1", "'g' in group_names", "'g' not in group_names", "inventory_hostname == <host>", "r is defined and r is skipped", "r is defined and r is not skipped",
		"r is defined and r is changed", "r is defined and r is failed", "(hostvars[<host>].lit | default(false))", "groups.g | default([]) | length > 1",
		"item | default('') == 'k'", "(<test> and <test>)", "(<test> or <test>)", "ansible_play_hosts | length < 3", "inventory_hostname == ansible_play_batch[0]",
		"p is defined", "ansible_failed_task is defined", "hostvars[<host>].u is defined", "i | default(0) > 0",
	},
	"first":   {"x", `"{{ <v> }}"`, `"{{ <v> }}"`},
	"lit":     {"false", "true"},
	"default": {"u: <first>", "p: <first>", "a: <first>", "lit: <lit>"},
	"name":    {"a", "b", "u"},
	"host":    {"'w1'", "FACT.host", "'w2'", "'w3'", "ansible_play_hosts[0]", "(groups.g | default(['w3']) | last)", "'localhost'"},
	"group":   {"'web'", "'g'", "FACT.group"},
	"list":    {"['k', 'j']", "FACT.words", "[<text>, <text>]", "(FACT.words + [<text>])", "l", "groups[<group>] | default([])", "range(FACT.number) | list", "range(n) | list"},
	"write": {
		`a: "{{ <v> }}"`, `<name>: z`, `b: "{{ a }}"`, `a: z, b: z`, `lit: "{{ FACT.flag }}"`, `lit: "{{ not lit }}"`, `<name>: "{{ <text> }}"`, `<name>: "{{ <text> }}"`, `<name>: z`, `lit: true`, `lit: "{{ <test> }}"`, `n: "{{ n + 1 }}"`,
		`l: "{{ l + [<text>] }}"`, `m: "{{ m | combine({FACT.key: <text>}) }}"`, `m: "{{ {'k': m.j, 'j': <text>} }}"`, `"{{ FACT.name }}": "{{ <text> }}"`,
		`a: "{{ b }}", b: "{{ a }}"`, `a: "{{ <v> }}"`,
	},
	"keys": {
		"", `, when: "<test>"`, "", `, when: "<test>"`, `, when: "<test>", register: r`, ", register: r", `, loop: "{{ <list> }}"`, `, loop: "{{ <list> }}", when: "<test>"`,
		`, loop: "{{ <list> }}", register: r`, `, loop: "{{ <list> }}", loop_control: {index_var: i}, when: "<test>"`, ", run_once: true", `, run_once: true, when: "<test>"`,
		`, delegate_to: "{{ <host> }}", delegate_facts: true`, `, delegate_to: "{{ <host> }}", delegate_facts: true, when: "<test>"`, `, vars: {p: "{{ <name> | default(<v>) }}"}`,
		`, failed_when: "<test>", ignore_errors: true, register: r`, `, changed_when: "<test>", notify: <handler>`, `, changed_when: "<test>", register: r`,
		`, loop: "{{ <list> }}", loop_control: {break_when: "<test>"}`, `, run_once: "{{ FACT.flag }}"`, `, with_items: "{{ <list> }}", run_once: true, register: r`,
		`, delegate_to: "{{ item }}", delegate_facts: true, loop: "{{ groups[<group>] | default([]) }}"`, `, delegate_to: w3, delegate_facts: "{{ FACT.flag }}"`,
	},
	"opening": {"", `, when: "<test>"`, `, vars: {p: "{{ <v> }}"}`, `, vars: {p: "{{ b }}"}, when: "<test>"`},
	"turns":   {"<opening>", `<opening>, loop: "{{ <list> }}"`},
	"handler": {"one", "two", `"{{ 'one' if FACT.flag else 'two' }}"`},
	"sink":    {`{name: SINK, debug: {msg: "{{ a }}{{ b }}{{ u | default('') }}{{ <text> }}"}}`, `{name: SINK, debug: {msg: "{{ <text> }}"}, when: "<test>"}`, `{name: SINK, debug: {msg: "{{ <text> }}"}<keys>}`},
	"task": {
		"{set_fact: {<write>}<keys>}", "<sink>", "{set_fact: {<write>}<keys>}", "{set_fact: {<write>}<keys>}", "{set_fact: {<write>}<keys>}", "<sink>",
		"{block: <tasks><opening>}", `{block: [<task>, <task>, <sink>], when: "<test>"}`, `{block: [<task>, {fail: {}, when: "<test>"}, <task>], rescue: <tasks>}`, `{block: [<task>, {fail: {}, when: "<test>"}], always: <tasks>}`,
		"{include_tasks: <file><turns>}", "{import_tasks: <file><opening>}", `{include_tasks: "{{ '<file>' if FACT.flag else '<file>' }}"}`,
		"{include_role: {name: <role>}<turns>}", "{include_role: {name: <role>, public: true}<opening>}", "{import_role: {name: <role>}<opening>}",
		`{include_vars: "{{ playbook_dir }}/vars/{{ FACT.key }}.yml"<opening>}`, `{include_vars: "{{ playbook_dir }}/vars/k.yml", when: "<test>"}`,
		`{group_by: {key: g}, when: "<test>"}`, `{group_by: {key: "{{ FACT.group }}"}}`, `{add_host: {name: "{{ <host> }}", groups: g, <name>: "{{ <text> }}"}, when: "<test>"}`,
		`{meta: end_host, when: "<test>"}`, `{meta: end_play, when: "<test>"}`, `{meta: flush_handlers}`, `{fail: {}, when: "<test>"}`, `{meta: clear_host_errors}`,
		`{set_fact: {<write>, cacheable: true}<keys>}`, `{meta: end_batch, when: "<test>"}`, `{block: [{set_fact: {<write>}}, <task>, <sink>]<opening>}`,
		`{block: [{set_fact: {<write>}}, {meta: end_host}]<opening>}`, `{block: [<task>, {assert: {that: "<test>"}}, <task>], rescue: <tasks>, always: <tasks>}`,
		"{include_role: {name: common, allow_duplicates: false}<turns>}", "{import_role: {name: common}<opening>}", "{include_tasks: again.yml<turns>}",
		`{include_tasks: {file: <file>, apply: {when: "<test>"}}}`, `{set_fact: {<write>}, changed_when: true, notify: <handler>, when: "<test>"}`,
		`{include_vars: {file: "{{ playbook_dir }}/vars/{{ FACT.key }}.yml", name: m}<opening>}`, `{group_by: {key: "{{ FACT.group }}", parents: top}<opening>}`,
		`{include_tasks: "{{ item }}", with_first_found: ["{{ FACT.key }}_tasks.yml", again.yml]}`, `{include_vars: "{{ item }}", with_first_found: ["vars/{{ FACT.name }}.yml", vars/j.yml]}`,
		`{include_vars: "{{ playbook_dir }}/vars/{{ item }}.yml", loop: "{{ FACT.words }}"}`, `{include_role: {name: needy, tasks_from: "{{ FACT.key }}"}<opening>}`,
		`{include_role: {name: needy, vars_from: "{{ FACT.key }}", public: true}}`, `{include_role: {name: <role>, apply: {run_once: true}}}`,
		`{block: [{set_fact: {<write>}}, {fail: {}, when: "<test>", run_once: true}, <task>], rescue: [<task>, {fail: {}, when: "<test>"}], always: [<sink>]}`,
		`{block: <tasks>, run_once: true}`, `{block: <tasks>, delegate_to: "{{ <host> }}", delegate_facts: true}`, `{set_fact: {<write>}, tags: "{{ FACT.tag }}"}`,
		`{block: [{set_fact: {<write>}, changed_when: true, notify: one}, {fail: {}, when: "<test>"}, {meta: flush_handlers}], rescue: [<task>]}`,
		`{include_role: {name: "{{ '<role>' if FACT.flag else '<role>' }}", public: "{{ FACT.flag }}"}}`,
	},
	"tasks": {"[<task>]", "[<task>, <task>]", "[<task>, <task>, <task>]"},
	"settings": {
		"", "", "", "serial: 1, ", "serial: 2, ", "roles: [<role>], ", `roles: [{role: <role>, when: "<test>"}], `, "force_handlers: true, ", `vars: {b: "{{ a }}"}, `,
		`vars_files: ["vars/{{ FACT.key }}.yml"], `, "order: reverse_inventory, ", `roles: [{role: common, when: "<test>"}, <role>, common], `,
		`serial: "{{ [1, 2] }}", `, "pre_tasks: <tasks>, ", "any_errors_fatal: true, ", `roles: [needy, {role: needy, p: "{{ <v> }}", when: "<test>"}], `,
		`vars_files: [["vars/{{ FACT.name }}.yml", vars/j.yml]], `, `vars_files: [vars/j.yml, "vars/{{ 'k' if lit else 'j' }}.yml"], `,
	},
	"hosts": {"web", "web", "web", "g", "'web:!g'", "w2", "'g[0]'", "localhost", "'w1:g'", "h", "'g:h'", "top"},
	"play": {
		`hosts: <hosts>, <settings>tasks: [<task>, <task>, <task>, <sink>], handlers: [{name: one, set_fact: {<write>}}, {name: two, include_tasks: <file>}, {listen: one, set_fact: {<write>}, changed_when: " < test > ", notify: two}], post_tasks: [<sink>]`,
	},
}

const playVariables = `-- hosts.ini --
[web]
w1
w2
w3
-- group_vars/all.yml --
{a: <first>, b: <first>, l: [], m: {k: x, j: <first>}, lit: <lit>, n: 0}
-- group_vars/g.yml --
{b: <first>, lit: <lit>}
-- group_vars/h.yml --
{a: <first>, b: <first>}
-- roles/common/tasks/main.yml --
[{set_fact: {<write>}}, <sink>, {meta: end_role, when: "<test>"}, {set_fact: {<write>}}]
-- again.yml --
[<sink>, {set_fact: {<write>}<keys>}]
-- group_vars/top.yml --
{a: <first>, u: <first>}
-- k_tasks.yml --
[{set_fact: {<write>}}]
-- templates/k.j2 --
{{ a }}{{ <v> }}
-- templates/j.j2 --
{% include 'k.j2' %}{{ b }}
-- roles/needy/meta/main.yml --
dependencies: [{role: common, when: "<test>"}]
-- roles/needy/tasks/main.yml --
[<sink>]
-- roles/needy/tasks/k.yml --
[{set_fact: {<write>}}]
-- roles/needy/tasks/j.yml --
[<sink>]
-- roles/needy/vars/k.yml --
{a: <first>}
-- roles/needy/vars/j.yml --
{b: <first>}
-- vars/a.yml --
{a: <first>}
-- vars/k.yml --
{u: "{{ <v> }}", a: <first>, lit: true, k: <first>, j: x}
-- vars/j.yml --
{b: "{{ <v> }}", n: 1, k: <first>, j: <first>}
`

var (
	grammarName   = regexp.MustCompile(`<[a-z]+>|SINK`)
	possibleFacts = []string{"flag: true|false", "tag: never|some", "key: k|j", "name: a|b|u", "host: w1|w2|w3", "group: g|h", "number: 0|1|3", "words: []|[k]|[j, k, j]"}
)

// playMaker writes a playbook from playGrammar, and the files that it opens.
type playMaker struct {
	*rand.Rand
	// grammar has a few of the choices of playGrammar, so that those often meet.
	grammar map[string][]string
	files   string
	names   int
}

func (m *playMaker) expand(text string, depth int) string {
	return grammarName.ReplaceAllStringFunc(text, func(name string) string {
		m.names++
		own, choices := fmt.Sprint(strings.Trim(name, "<>"), m.names), m.grammar[strings.Trim(name, "<>")]
		switch name {
		case "SINK", "<v>":
			return own
		case "<file>":
			tasks := m.expand("<tasks>", depth-1)
			m.files += "-- " + own + ".yml --\n" + tasks + "\n"
			return own + ".yml"
		case "<role>":
			tasks, folder := m.expand("<tasks>", depth-1), []string{"defaults", "vars"}[m.IntN(2)]
			m.files += fmt.Sprintf("-- roles/%s/tasks/main.yml --\n%s\n-- roles/%[1]s/%[3]s/main.yml --\n%s\n", own, tasks, folder, m.expand("<default>", 1))
			return own
		}
		if depth <= 0 {
			choices = choices[:min(2, len(choices))]
		}
		return m.expand(choices[m.IntN(len(choices))], depth-1)
	})
}

func randomPlaybook(seed uint64) string {
	m := &playMaker{Rand: rand.New(rand.NewPCG(seed, 9)), grammar: map[string][]string{}}
	for _, name := range slices.Sorted(maps.Keys(playGrammar)) {
		all := playGrammar[name]
		m.grammar[name] = slices.Clone(all[:min(2, len(all))])
		for range min(4, len(all)) {
			m.grammar[name] = append(m.grammar[name], all[m.IntN(len(all))])
		}
	}
	site := m.expand("- hosts: web\n  tasks: [<task>, <task>]\n- {<play>}\n- {<play>}\n", 5)
	for _, host := range []string{"w1", "w2", "w3", "localhost"} {
		m.files += "-- host_vars/" + host + ".yml --\ngiven:\n"
		for _, fact := range possibleFacts {
			name, values, _ := strings.Cut(fact, " ")
			choices := strings.Split(values, "|")
			m.files += "  " + name + " " + choices[m.IntN(len(choices))] + "\n"
		}
	}
	return site + m.expand(playVariables, 3) + m.files
}
