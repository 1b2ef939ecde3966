package main

import (
	"encoding/binary"
	"maps"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"golang.org/x/text/encoding/charmap"
)

// cleanFiles each have an accent on line 2, and each leave a trace in the value of page.
var cleanFiles = map[string]string{
	"ansible.cfg":        "[defaults]\n# Café\ninventory = hosts.ini\nhash_behaviour = merge\n",
	"hosts.ini":          "[web]\nweb1 city=Orléans\n",
	"group_vars/all.yml": "conf:\n  owner: René\n",
	"release.yml":        "conf:\n  note: Café\n",
	"release.json":       "{\n  \"tag\": \"é\"\n}\n",
	"templates/page.j2":  "{% if city %}\nÀ {{ city }}{% endif %}",
	".vargate.yml":       "allow:\n  tag: {values: [é]}\n  conf: {}\n",
	"site.yml": "- hosts: web\n  vars: {page: \"Voilà {{ conf.owner }} {{ conf.note }} {{ tag }} {{ lookup('template', 'page.j2') }}\"}\n" +
		"  tasks: [{debug: {var: page}}]\n",
}

func lineEnds(end string) func(string) string {
	return func(text string) string { return strings.ReplaceAll(text, "\n", end) }
}

func inUTF16(text string) string {
	return string(must(binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))))
}

// Ansible 2.20 reads the same, or fails too, but for Latin-1 in an inventory, where it garbles the value.
var waysToSave = map[string]struct {
	save func(string) string
	// refusal is the line and cause, and except has the files for which it is another. With none, the file reads as the clean one.
	refusal string
	except  map[string]string
	// untried files are rightly read as something else, or have a test of their own.
	untried string
}{
	"CRLF":             {save: lineEnds("\r\n")},
	"lone CR":          {save: lineEnds("\r"), except: map[string]string{"ansible.cfg": "1 carriage return"}},
	"no final newline": {save: func(text string) string { return strings.TrimSuffix(text, "\n") }},
	"trailing blanks":  {save: lineEnds(" \t\n"), untried: "templates/page.j2"},
	"blank lines":      {save: lineEnds("\n\n  \n"), untried: "templates/page.j2"},
	"byte order mark": {
		save: func(text string) string { return "\ufeff" + text }, untried: "templates/page.j2",
		except: map[string]string{"ansible.cfg": "1 byte order mark", "hosts.ini": "1 byte order mark"},
	},
	"UTF-16": {save: inUTF16, refusal: "1 UTF-16", except: map[string]string{".vargate.yml": ""}, untried: "templates/page.j2"},
	"Latin-1": {
		save:    func(text string) string { return must(charmap.ISO8859_1.NewEncoder().String(text)) },
		refusal: "2 UTF-8", except: map[string]string{"ansible.cfg": ""}, untried: "templates/page.j2 .vargate.yml",
	},
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	command := []string{"--", "site.yml", "-e", "@release.yml", "-e", "@release.json"}
	for way, how := range waysToSave {
		for file, clean := range cleanFiles {
			if strings.Contains(how.untried, file) {
				continue
			}
			t.Run(way+"/"+file, func(t *testing.T) {
				t.Parallel()
				c := testCase{Files: maps.Clone(cleanFiles)}
				c.Files[file] = how.save(clean)
				p := c.unpack(t)
				refusal, differs := how.except[file]
				if !differs {
					refusal = how.refusal
				}
				got := call(t, p, append([]string{"check"}, command...)...)
				if line, cause, refused := strings.Cut(refusal, " "); refused {
					if got.status != exitUndecided || !strings.Contains(got.stderr, file+":"+line+": ") || !strings.Contains(got.stderr, cause) {
						t.Errorf("want line %s and %q, got exit %d: %s", line, cause, got.status, got.output())
					}
					return
				}
				explained := call(t, p, append([]string{"explain", "page", "--format", "json"}, command...)...)
				if !strings.Contains(got.stdout, "allowed: 2 overrides change 1 task on 1 host") || !strings.Contains(explained.stdout, `"Voilà René Café é À Orléans"`) {
					t.Error(got.output(), explained.output())
				}
			})
		}
	}
}

func TestASavedConfigIsRefusedByLineAndCause(t *testing.T) {
	for _, test := range [][3]string{
		{".vargate.yml", "allow:\n  caf\xe9: {}\n", `\.vargate\.yml:2: .*UTF-8`},
		{".vargate.yml", "```yaml\nmode: warn\n```\n", `\.vargate\.yml:1: .*Markdown`},
		{".vargate.yml", "allow:\n\ta: {}\n", `\.vargate\.yml:2: .*tab`},
		{".vargate.yml", "mode:\u00a0warn\nallow: {}\n", `\.vargate\.yml:1: .*no-break space`},
		{"ansible.cfg", "[defaults]\ninventory = hosts.ini  # ours\n", `ansible\.cfg:2: .*comment`},
		{"ansible.cfg", "[defaults]\ninventory = \"hosts.ini\"\n", `ansible\.cfg:2: .*quote`},
	} {
		c := sampleRepo{}.testCase()
		c.Files[test[0]] = test[1]
		if got := call(t, c.unpack(t), "check", "--", "site.yml").stderr; !regexp.MustCompile(test[2]).MatchString(got) {
			t.Errorf("want %s, got %s", test[2], got)
		}
	}
}
