package resolve

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

func (g *graph) linkValue(n *node, written *value.Value) {
	written.Walk(func(leaf *value.Value) {
		n.raise(Dependence{Secret: isEncrypted(leaf) || leaf.Kind == value.Map && slices.ContainsFunc(leaf.Entries(), hasSecretName)})
		if isTemplate(leaf) {
			g.link(n, g.Project.ValueTemplate(leaf.Text), leaf.Pos)
		}
	})
}

func isEncrypted(v *value.Value) bool {
	return v.Kind == value.Encrypted || v.Pos.File != nil && v.Pos.File.Decrypted
}

func hasSecretName(entry value.Entry) bool { return secret.Suggests(entry.Key.Text) }

func (g *graph) linkExpressions(n *node, written *value.Value) {
	for _, condition := range playbook.AsList(written) {
		if isTemplate(condition) {
			// What the template makes may name any variable.
			g.linkValue(n, condition)
			g.linkWords(n, condition.Text, condition.Pos)
		} else if condition.Kind == value.String {
			g.link(n, g.Project.Expression(condition.Text), condition.Pos)
		}
	}
}

func (g *graph) link(n *node, template *playbook.Template, pos source.Pos) {
	if template.Err != nil {
		g.linkWords(n, template.Text, pos)
		return
	}
	indirect := false
	for _, reference := range template.References() {
		at := pos
		if template.File != nil {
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
		indirect = g.linkLookup(n, lookup, template.Text, pos) || indirect
	}
	if len(template.Includes()) > 0 && template.File == nil {
		n.raise(unseen)
	}
	if indirect {
		g.linkWords(n, template.Text, pos)
	}
}

// unseen is the dependence of a template that only evaluation can find.
var unseen = Dependence{Lookup: true, Runs: true, Indirect: true}

// linkLookup reports whether the lookup can read any variable that the text mentions.
func (g *graph) linkLookup(n *node, lookup jinja.LookupUse, text string, pos source.Pos) bool {
	plugin, nested := playbook.BaseName(lookup.Plugin), nestedTemplate().MatchString(text)
	open := !lookup.Fixed || nested || plugin == ""
	n.raise(Dependence{Lookup: open, Runs: open && slices.Contains([]string{"pipe", "lines", ""}, plugin), Secret: slices.Contains(secretLookups, plugin)})
	switch path := g.beside(pos, plugin, lookup.Term); {
	case plugin == "file" && path != "":
		_ = g.workspace().Note(path)
	case plugin == "template" && path != "":
		// The task that reads it may find another file of that name first, so an override still needs the evaluation.
		n.read(g.ofTemplate(path, nil), Use{})
		n.raise(Dependence{Lookup: true, Indirect: true})
	case plugin == "template":
		n.raise(unseen)
	}
	return nested || plugin == "vars" || plugin == "varnames" || plugin == ""
}

// beside finds a file of the repo from the place that names it: in its role, or by its playbook.
func (g *graph) beside(pos source.Pos, plugin, name string) string {
	if pos.FileName() == "" || name == "" || plugin != "file" && plugin != "template" {
		return ""
	}
	for dir := filepath.Dir(pos.File.Path); repo.Within(g.workspace().Root, dir) && dir != "/"; dir = filepath.Dir(dir) {
		for _, path := range []string{g.workspace().Join(dir+"/"+plugin+"s", name), g.workspace().Join(dir, name)} {
			if g.workspace().IsFile(path) && g.workspace().Contains(path) {
				return path
			}
		}
	}
	return ""
}

// ofTemplate is the node of a template file. dirs are where else its includes may be.
func (g *graph) ofTemplate(path string, dirs []string) *node {
	return g.holder(path, func(n *node) {
		template := g.Project.TemplateFile(path)
		pos := source.Pos{File: template.File}
		if g.link(n, template, pos); template.Err != nil {
			return
		}
		for _, name := range template.Includes() {
			included := g.beside(pos, "template", name)
			for _, dir := range dirs {
				if candidate := g.workspace().Join(dir, name); included == "" && name != "" && g.workspace().IsFile(candidate) && g.workspace().Contains(candidate) {
					included = candidate
				}
			}
			if included == "" {
				n.raise(unseen)
			} else {
				n.read(g.ofTemplate(included, dirs), Use{})
			}
		}
	})
}

// nestedTemplate matches braces inside the quoted term of a lookup.
var nestedTemplate = lazy.Regexp(`\b(lookup|query|q)\s*\([^{}]*['"][^{}]*\{[{%]`)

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

func (g *graph) ofTask(task *playbook.Task) *node {
	return g.holder(task, func(n *node) {
		n.read(g.ofKeywords(task.Keywords), Use{})
		for _, entry := range task.Args.Entries() {
			g.linkValue(n, entry.Key)
			n.raise(Dependence{Secret: hasSecretName(entry)})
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
			plugin := task.Loop.Lookup
			n.raise(Dependence{Lookup: plugin != "" && plugin != "items", Runs: plugin == "pipe" || plugin == "lines"})
		}
	})
}
