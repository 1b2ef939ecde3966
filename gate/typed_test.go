package gate_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/internal/testrepo"
)

func denials(result *gate.Result) string {
	var rules []string
	for rule := range strings.FieldsSeq(rulesOf(result)) {
		if !strings.HasSuffix(rule, "?") {
			rules = append(rules, rule)
		}
	}
	return strings.Join(rules, " ")
}

// typedCase is one line of typed.txt, with its task and the repo's own value.
type typedCase struct{ task, was, typed, want string }

func typedCases(t *testing.T) (all []typedCase) {
	table, err := os.ReadFile("testdata/typed.txt")
	if err != nil {
		t.Fatal(err)
	}
	_, blocks, _ := strings.Cut(string(table), "\n\n")
	var block typedCase
	for line := range strings.Lines(blocks) {
		want, typed, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case line[0] != ' ':
			block = typedCase{task: line}
		case want == "was":
			block.was = "\n-- group_vars/all.yml --\nv: " + typed
		default:
			all = append(all, typedCase{block.task, block.was, typed, strings.TrimPrefix(want, "ok")})
		}
	}
	return all
}

func (c typedCase) check(t *testing.T) *gate.Result {
	options := command(testrepo.LayOut(t, "- "+c.task+"-- requirements.yml --\n[acme.missing]"+c.was))
	options.Box = "v: " + c.typed
	return mustCheck(t, options)
}

func TestTypedText(t *testing.T) {
	t.Parallel()
	for _, c := range typedCases(t) {
		result := c.check(t)
		if got := denials(result); got != c.want || (got == "") != (result.Overrides[0].Passes != "") {
			t.Errorf("%s  with %s: want %q, got %q, passes %q", c.task, c.typed, c.want, got, result.Overrides[0].Passes)
		}
	}
}

// isRaceBuild is true under the race detector, which is too slow for every case in every form.
var isRaceBuild = sync.OnceValue(func() bool {
	build, _ := debug.ReadBuildInfo()
	return slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
})

func TestWhatIsDeniedStaysDeniedWhereLessIsKnown(t *testing.T) {
	override, text := regexp.MustCompile(`\{\{ v\b`), regexp.MustCompile(`"((?:[^"\\]|\\.)*\{\{ v\b(?:[^"\\]|\\.)*)"`)
	for form, part := range map[string]*regexp.Regexp{
		"{{ (v | own_filter)":                                           override,
		"{{ (v if ansible_local.a else 0)":                              override,
		"{{ [0, v][ansible_local.a]":                                    override,
		"{{ ansible_local.a.get(0, v)":                                  override,
		`"{% filter own_filter %}${1}{% endfilter %}"`:                  text,
		`"{% filter replace(ansible_local.a, 0) %}${1}{% endfilter %}"`: text,
		`"{% if ansible_local.a %}${1}{% endif %}"`:                     text,
	} {
		t.Run(form, func(t *testing.T) {
			t.Parallel()
			for i, c := range typedCases(t) {
				plain := c.task
				if isRaceBuild() && (i+len(form))%16 != 0 {
					continue
				}
				if c.task = part.ReplaceAllString(plain, form); c.want != "" && c.task != plain && c.check(t).Verdict != gate.Deny {
					t.Errorf("%s  with %s: allowed, where the plain form has %s", c.task, c.typed, c.want)
				}
			}
		})
	}
}

func TestWhereAWordIsDeniedSoIsLongerText(t *testing.T) {
	t.Parallel()
	for i, c := range typedCases(t) {
		if c.typed != "evil" || c.want == "" || isRaceBuild() && i%8 != 0 {
			continue
		}
		for _, c.typed = range []string{"evil/x", "evil x", "evil,x", "evil@x", "evil:x"} {
			if c.check(t).Verdict != gate.Deny {
				t.Errorf("%s  with %s: allowed, where one word has %s", c.task, c.typed, c.want)
			}
		}
	}
}

func TestWhereEmptyTextIsDeniedSoIsNull(t *testing.T) {
	t.Parallel()
	for _, c := range typedCases(t) {
		if c.typed != `""` || c.want == "" {
			continue
		}
		if c.typed = "null"; c.check(t).Verdict != gate.Deny {
			t.Errorf("%s  with null: allowed, where empty text has %s", c.task, c.want)
		}
	}
}

func TestAScriptThatIsSentIsReadHoweverItIsSaved(t *testing.T) {
	for _, start := range []string{"#!/bin/sh\r\n", "\ufeff#!/bin/sh\n", "#!/bin/sh\n# caf\xe9\n"} {
		for _, tasks := range []string{
			"- script: a.sh {{ v }}\n-- files/a.sh --\n",
			"- copy: {src: a, dest: /opt/a}\n- command: /opt/a {{ v }}\n-- files/a --\n",
			"- template: {src: a.j2, dest: /opt/a}\n- command: /opt/a {{ v }}\n-- templates/a.j2 --\n",
		} {
			options := command(testrepo.LayOut(t, tasks+start+"apt-get install $1\r\n"))
			options.Box = "v=netcat"
			if got := denials(mustCheck(t, options)); got != "source-override" {
				t.Errorf("%q: got %q", tasks+start, got)
			}
		}
	}
}

func TestQuotesAreNotAdvisedForAFurtherSetting(t *testing.T) {
	result := typedCase{task: "command: helm upgrade web shop/web --set image.tag={{ v }}\n", typed: "1,a=b"}.check(t)
	if report, _ := json.Marshal(result); !strings.Contains(string(report), "Leave the further setting out") {
		t.Errorf("got %s", report)
	}
}

func TestAVersionOfFourNumbersReplacesNoAddress(t *testing.T) {
	for content, want := range map[string]string{"title = shop-{{ app_version }}": "", "peer {{ app_version }}:80 up": "source-override"} {
		options := command(testrepo.LayOut(t, `- copy: {dest: /etc/a.conf, content: "`+content+`"}
-- group_vars/all.yml --
app_version: 2.7.3.0`))
		options.Box = "app_version=2.7.4.0"
		if got := denials(mustCheck(t, options)); got != want {
			t.Errorf("%s: want %q, got %q", content, want, got)
		}
	}
}

func TestAVersionPassesInAMapThatIsNotWorkedOut(t *testing.T) {
	dir := testrepo.LayOut(t, `- file: {path: /srv/a, owner: "{{ item.owner }}"}
  loop: "{{ [{'owner': 'app', 'image': 'app:' ~ app_version | default(1), 'peer': build_host | default(1)}] | acme.tools.enabled }}"
- copy: {dest: /etc/app.conf, content: "peer = {{ build_host | default(1) }}"}
`)
	for box, want := range map[string]string{
		"app_version=1.32.2": "", "app_version=3f2a9c1": "", "app_version=root": "privilege-override",
		"build_host=10.9.9.9": "privilege-override source-override",
	} {
		options := command(dir)
		options.Box = box
		if got := denials(mustCheck(t, options)); got != want {
			t.Errorf("%s: want %q, got %q", box, want, got)
		}
	}
}

func TestTextThatIsNotPlainNeverPassesAtAnUnknownParameter(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 1))
	pick := func(words string) string {
		all := strings.Split(words, "¦")
		return all[random.IntN(len(all))]
	}
	for range 300 {
		typed := pick("a¦1.2¦main¦") + pick(" ¦;¦/¦:¦,¦\n¦=¦'¦\"¦$¦@¦*¦\\¦%¦~¦#¦\t¦(¦&¦\u00a0") + pick("b¦2¦x/y¦")
		held := pick("{{ v }}¦a-{{ v }}¦/opt/{{ v }}¦{{ v | quote }}¦{{ v | to_json }}¦{{ v | b64encode }}¦{{ v | acme.tools.tidy }}¦https://dl.example.com/a/{{ v }}")
		argument := fmt.Sprintf(pick(`%q¦[%q]¦{note: %q}¦{a: [{version: %q}]}`), held)
		module := pick("acme.tools.release¦own_module¦acme.tools.debug¦acme.tools.copy¦acme.tools.git")
		task := fmt.Sprintf("- %s: {%s: %s}", module, pick("label¦msg¦version¦path¦content¦command¦image¦name¦note¦url"), argument)
		box, _ := json.Marshal(map[string]string{"v": typed})
		options := command(testrepo.LayOut(t, task))
		options.Box = string(box)
		if result := mustCheck(t, options); result.Verdict != gate.Deny {
			t.Errorf("%s passes %s: %s", task, box, result.Overrides[0].Passes)
		}
	}
}

func TestADenialNamesTheCommandThatTextIsHandedTo(t *testing.T) {
	for script, want := range map[string]string{
		`mysql -e "$X"; sudo apt-get install $X`: "v names a package once a script hands it to apt-get,",
		`Y=$X; /opt/own --user $Y`:               "v decides who may do what once a script hands it to another command,",
		`echo $X; apt-get install {{ v }}`:       "v names a package,",
	} {
		result := typedCase{task: "shell: X={{ v }}; " + script + "\n", typed: "other"}.check(t)
		if len(result.Findings) != 1 || !strings.HasPrefix(result.Findings[0].Message, want) {
			t.Errorf("%s: want %q, got %+v", script, want, result.Findings)
		}
	}
}

func TestAFindingNamesTheLineOfATemplateThatDoesTheHarm(t *testing.T) {
	for last, wantFiles := range map[string]string{
		"url: https://{{ v }}.example.com/a": "templates/a.yml.j2 site.yml",
		"url: {{ url }}":                     "group_vars/all.yml templates/a.yml.j2 site.yml",
	} {
		options := command(testrepo.LayOut(t, "- template: {src: a.yml.j2, dest: /etc/a.yml}\n"+
			"-- group_vars/all.yml --\n{v: shop, url: 'https://{{ v }}.example.com/a'}\n"+
			"-- templates/a.yml.j2 --\n# v is the shop\ntitle: {{ v }}\n{% if v %}\n"+last+"\n{% endif %}\n"))
		options.Box = "v=evil"
		finding := mustCheck(t, options).Findings[0]
		var files []string
		for _, step := range finding.Path[1:] {
			files = append(files, step.File)
		}
		if finding.File != "templates/a.yml.j2" || finding.Line != 4 || strings.Join(files, " ") != wantFiles {
			t.Errorf("%s: got %s:%d by way of %v", last, finding.File, finding.Line, files)
		}
	}
}
