package gate_test

import (
	_ "embed"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/vargate/vargate/gate"
)

// randomPlay is a harmless play that hands the override v along a random chain of hops, to one task: the sink.
type randomPlay struct {
	*rand.Rand
	name, sink string
	// hops names those that were taken, and step counts them, which keeps their names apart.
	hops []string
	step int
	// sections has the text of the play's keys, and files that of the other files.
	sections, files map[string]string
}

// hop is one way for a value to travel. In its text, IN is the expression that holds the value so far, and NAME is a name of its own.
// WORD is an expression that only a run can tell, which gives SYSTEM. Each part starts with a line that names a key of the play, or a file.
// The part "out" is the expression that then holds the value, and a part "not on 2.16" keeps the hop from that release.
type hop struct{ name, text string }

func systemName() string { return strings.ToUpper(runtime.GOOS[:1]) + runtime.GOOS[1:] }

func newRandomPlay(seed uint64, sinkAction, version string) *randomPlay {
	p := &randomPlay{Rand: rand.New(rand.NewPCG(seed, 7)), name: fmt.Sprint("p", seed), sections: map[string]string{}, files: map[string]string{}}
	p.sink = p.name + "_sink"
	held := "v"
	for range 1 + p.IntN(4) {
		// Every other hop is one that needs no run, so that many values can be compared.
		from := [][]hop{hops, idioms}[p.IntN(2)]
		if next := from[p.IntN(len(from))]; !strings.Contains(next.text, "-- not on "+version+" --") {
			held = p.take(next, held)
		}
	}
	sink := sinks[p.IntN(len(sinks))]
	message := `"` + p.sink + ` {{ ARG | default('none', true) | string | trim }}"`
	sink.text = regexp.MustCompile(`( *)- SINK\((.*)\)`).ReplaceAllStringFunc(sink.text, func(line string) string {
		indent, argument, _ := strings.Cut(strings.TrimSuffix(line, ")"), "- SINK(")
		return indent + "- name: " + p.sink + "\n" + indent + "  " + strings.ReplaceAll(fmt.Sprintf(sinkAction, message)+"\n"+indent+"  vars: {shown: "+message+"}", "ARG", argument)
	})
	p.take(sink, held)
	return p
}

// take adds a hop to the play, and returns the expression that holds the value after it.
func (p *randomPlay) take(h hop, held string) (out string) {
	p.step++
	name := fmt.Sprint(p.name, "_", p.step)
	p.hops = append(p.hops, h.name)
	word := []string{"ansible_facts.system", "ansible_system", "lookup('env', 'ORACLE_WORD')", name + "_said.stdout"}[p.IntN(4)]
	if strings.Contains(h.text, "WORD") && strings.HasSuffix(word, ".stdout") {
		p.sections["tasks"] += "- {raw: printf " + systemName() + ", register: " + name + "_said}\n"
	}
	fill := strings.NewReplacer("IN", "("+held+" | default(''))", "NAME", name, "WORD", word, "FACT", "ansible_facts.system", "SYSTEM", systemName())
	for _, part := range txtar.Parse([]byte(h.text)).Files {
		switch key, text := fill.Replace(part.Name), fill.Replace(string(part.Data)); {
		case key == "out":
			out = strings.TrimSpace(text)
		case strings.HasPrefix(key, "not on "):
		case key == "serial" || key == "strategy" || key == "order":
			p.sections[key] = text
		case strings.Contains(key, "."):
			p.files[key] += text
		default:
			p.sections[key] += text
		}
	}
	return out
}

func (p *randomPlay) playbook() string { return p.name + "/site.yml" }

func (p *randomPlay) command(dir, text string) gate.Options {
	args := []string{"-i", "hosts.ini", p.playbook(), "-e", fmt.Sprintf(`{"v": %q}`, text)}
	return gate.Options{Dir: dir, Env: map[string]string{"HOME": dir + "/home"}, Args: args}
}

func (p *randomPlay) archive() string {
	text := "-- hosts.ini --\n[web]\nw1\nw2\nw3\n[other]\no1\n" + systemName() + "\n"
	text += "-- " + p.playbook() + " --\n- hosts: web\n  gather_subset: ['!all', '!min', platform]\n"
	for _, key := range slices.Sorted(maps.Keys(p.sections)) {
		text += "  " + key + ":\n"
		for line := range strings.Lines(p.sections[key]) {
			text += "    " + line
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		text += "-- " + p.name + "/" + name + " --\n" + p.files[name]
	}
	return text
}

//go:embed testdata/oracle/hops.txt
var hopsText string

//go:embed testdata/oracle/sinks.txt
var sinksText string

//go:embed testdata/oracle/idioms.txt
var idiomsText string

var hops, idioms, sinks = parseHops(hopsText), parseHops(idiomsText), parseHops(sinksText)

func parseHops(text string) (all []hop) {
	for _, one := range strings.Split("\n"+text, "\n== ")[1:] {
		name, body, _ := strings.Cut(one, "\n")
		all = append(all, hop{name, body + "\n"})
	}
	return all
}
