package resolve

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vargate/vargate/gate/internal/jinja"
	"github.com/vargate/vargate/gate/internal/names"
	"github.com/vargate/vargate/gate/internal/project"
	"github.com/vargate/vargate/gate/internal/secret"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/value"
)

func (g *graph) linkValue(n *node, written *value.Value) {
	written.Walk(func(leaf *value.Value) {
		n.raise(Dependence{Secret: isEncrypted(leaf) || leaf.Kind == value.Map && slices.ContainsFunc(leaf.Entries(), hasSecretName)})
		if isTemplate(leaf) {
			g.link(n, g.parse(leaf.Text, asValue), leaf.Pos)
		}
	})
}

func isEncrypted(v *value.Value) bool {
	return v.Kind == value.Encrypted || v.Pos.File != nil && v.Pos.File.Decrypted
}

func hasSecretName(entry value.Entry) bool { return secret.Name(entry.Key.Text) }

func (g *graph) linkExpressions(n *node, written *value.Value) {
	for _, condition := range project.AsList(written) {
		if isTemplate(condition) {
			// What the template makes may name any variable.
			g.linkValue(n, condition)
			g.linkWords(n, condition.Text, condition.Pos)
		} else if condition.Kind == value.String {
			g.link(n, g.parse(condition.Text, asExpression), condition.Pos)
		}
	}
}

func (g *graph) link(n *node, template *parsed, pos source.Pos) {
	if template.err != nil {
		g.linkWords(n, template.text, pos)
		return
	}
	indirect := false
	for _, reference := range template.References() {
		at := pos
		if template.file != nil {
			at.Line = int32(reference.Line)
		}
		g.refer(n, Use{Reference: reference, Pos: at})
		indirect = indirect || reference.Name == "hostvars" || reference.Name == "vars"
		if reference.Name == "ansible_facts" {
			n.raise(Dependence{Claim: len(reference.Path) == 0 || isClaim(reference.Path[0])})
		}
		n.raise(Dependence{Claim: slices.ContainsFunc(reference.Path, func(key string) bool { return key == "ansible_facts" || strings.HasSuffix(key, "address") })})
	}
	for _, lookup := range template.Lookups() {
		plugin := project.BaseName(lookup.Plugin)
		nested := nestedTemplate().MatchString(template.text)
		indirect = indirect || plugin == "vars" || plugin == "varnames" || plugin == "" || nested
		n.raise(Dependence{Lookup: nested, Secret: slices.Contains(secretLookups, plugin)})
		n.raise(Dependence{Lookup: !lookup.Fixed || plugin == "template" || plugin == "", Indirect: plugin == "template"})
	}
	if len(template.Includes()) > 0 && template.file == nil {
		n.raise(Dependence{Lookup: true, Indirect: true})
	}
	if indirect {
		g.linkWords(n, template.text, pos)
	}
}

// nestedTemplate matches braces inside the quoted term of a lookup.
var nestedTemplate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(lookup|query|q)\s*\([^{}]*['"][^{}]*\{[{%]`) })

func isClaim(key string) bool {
	class := names.FactClass("ansible_" + key)
	if class == "" {
		class = names.FactClass(key)
	}
	return class != "" && class != "platform"
}

// linkWords takes every word of a text for a reference.
func (g *graph) linkWords(n *node, text string, pos source.Pos) {
	for _, word := range Identifiers(text) {
		g.refer(n, Use{Reference: jinja.Reference{Name: word, Use: jinja.UseOther}, Pos: pos})
		n.raise(Dependence{Claim: isClaim(word)})
	}
	n.raise(Dependence{Indirect: true, Host: true})
}

// ExpressionKeywords and ExpressionArguments are what Ansible reads as Jinja without braces.
var (
	ExpressionKeywords  = []string{"when", "changed_when", "failed_when", "until"}
	ExpressionArguments = map[string]string{"assert": "that", "debug": "var"}
)

func (g *graph) ofKeywords(keywords *value.Mapping) *node {
	return g.holder(keywords, func(n *node) {
		for _, entry := range keywords.Entries() {
			switch entry.Key.Text {
			case "vars", "vars_prompt":
			case "when", "changed_when", "failed_when", "until":
				g.linkExpressions(n, entry.Value)
			default:
				g.linkValue(n, entry.Value)
			}
		}
	})
}

func (g *graph) ofTask(task *project.Task) *node {
	return g.holder(task, func(n *node) {
		n.read(g.ofKeywords(task.Keywords), Use{})
		for _, entry := range task.Args.Entries() {
			g.linkValue(n, entry.Key)
			if ExpressionArguments[task.Module] == entry.Key.Text {
				g.linkExpressions(n, entry.Value)
			} else {
				g.linkValue(n, entry.Value)
			}
		}
		for _, written := range []*value.Value{task.ModuleTemplate, task.ArgsTemplate} {
			if written != nil {
				g.linkValue(n, written)
			}
		}
		if task.Loop != nil {
			g.linkValue(n, task.Loop.Terms)
			n.raise(Dependence{Lookup: task.Loop.Lookup != "" && task.Loop.Lookup != "items"})
		}
	})
}
