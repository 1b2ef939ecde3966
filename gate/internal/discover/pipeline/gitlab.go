package pipeline

import (
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/vargate/vargate/gate/internal/lazy"
)

var (
	gitLabInput = lazy.Regexp(`\$\[\[\s*inputs\.([\w-]+)[^\]]*\]\]`)
	// gitLabEventText has the predefined variables that hold what someone has typed.
	gitLabEventText = []string{
		"CI_COMMIT_MESSAGE", "CI_COMMIT_TITLE", "CI_COMMIT_DESCRIPTION", "CI_COMMIT_TAG_MESSAGE", "CI_MERGE_REQUEST_TITLE", "CI_MERGE_REQUEST_DESCRIPTION",
	}
)

type gitLab struct {
	*scanner
	text   *text
	root   *yaml.Node
	inputs variables
}

func (s *scanner) readGitLab(t *text) {
	vars := variables{"CI_PROJECT_DIR": s.ws.Root}
	for _, name := range gitLabEventText {
		if before, _, used := strings.Cut(t.content, name); used {
			vars[name] = s.freeText(field{name, t.at(strings.Count(before, "\n") + 1), Variable})
		}
	}
	roots, ok := documents(t)
	if !ok {
		s.newShell(newJob(), vars).runLines(wholeFile(t), t.content)
		return
	}
	g := gitLab{s, t, roots[len(roots)-1], variables{}}
	for _, input := range s.entries(s.get(roots[0], "spec", "inputs")) {
		g.inputs[input.key.Value] = g.field(input, Indirect)
	}
	g.setVariables(vars, s.get(g.root, "variables"))
	extended := map[string]bool{}
	for _, job := range s.entries(g.root) {
		for _, base := range scalars(s.get(job.value, "extends")) {
			extended[base] = true
		}
	}
	for _, job := range s.entries(g.root) {
		// A template that no job here extends may serve another file.
		if !strings.HasPrefix(job.key.Value, ".") || !extended[job.key.Value] && job.value.Anchor == "" {
			g.readJob(job.value, s.clone(vars))
		}
	}
}

// field is what an input, or a variable that the "Run pipeline" form shows, may hold.
func (g gitLab) field(e entry, kind FieldKind) string {
	from := field{e.key.Value, g.text.at(e.key.Line), kind}
	switch typed := scalar(g.get(e.value, "type")); {
	case g.get(e.value, "options") != nil:
		return g.mark(hole{field: from, choices: scalars(g.get(e.value, "options"))})
	case typed == "boolean":
		return g.mark(hole{field: from, choices: []string{"true", "false"}})
	case typed == "number", g.get(e.value, "regex") != nil:
		return g.mark(hole{field: from, number: typed == "number"})
	}
	return g.freeText(from)
}

func (g gitLab) setVariables(vars variables, node *yaml.Node) {
	for _, e := range g.entries(node) {
		if g.get(e.value, "description") != nil || g.get(e.value, "options") != nil {
			vars[e.key.Value] = g.field(e, Variable)
			continue
		}
		text := g.fillIn(vars, scalar(e.value)+scalar(g.get(e.value, "value")))
		vars[e.key.Value] = g.stored(g.interpolate(text), e.key.Value, g.text.at(e.key.Line))
	}
}

func (g gitLab) interpolate(text string) string {
	return gitLabInput().ReplaceAllStringFunc(text, func(match string) string {
		if input, ok := g.inputs[gitLabInput().FindStringSubmatch(match)[1]]; ok {
			return input
		}
		return g.unknown()
	})
}

// lineage is the templates that a job extends, and then the job.
func (g gitLab) lineage(job *yaml.Node) (all []*yaml.Node) {
	for _, base := range scalars(g.get(job, "extends")) {
		g.descend(base, func() { all = append(all, g.lineage(g.get(g.root, base))...) })
	}
	return append(all, job)
}

func (g gitLab) readJob(job *yaml.Node, vars variables) {
	lineage := g.lineage(job)
	for _, layer := range lineage {
		g.setVariables(vars, g.get(layer, "variables"))
	}
	sh := g.newShell(newJob(), vars)
	sh.vars[shellOptions] = pipefail
	inherited := func(key string, layers []*yaml.Node) (script *yaml.Node) {
		for _, layer := range layers {
			if own := g.get(layer, key); own != nil {
				script = own
			}
		}
		return script
	}
	if inherited("script", lineage) == nil {
		return
	}
	for _, key := range []string{"before_script", "script", "after_script"} {
		g.runScripts(sh, inherited(key, append([]*yaml.Node{g.root, g.get(g.root, "default")}, lineage...)))
	}
}

func (g gitLab) runScripts(sh *shell, node *yaml.Node) {
	switch {
	case node == nil || !g.spend(1):
	case node.Tag == "!reference":
		g.descend(node, func() { g.runScripts(sh, g.get(g.root, scalars(node)...)) })
	case node.Kind == yaml.SequenceNode:
		for _, item := range items(node) {
			g.descend(item, func() { g.runScripts(sh, item) })
		}
	default:
		sh.run(spanOf(g.text, node), g.interpolate(scalar(node)))
	}
}
