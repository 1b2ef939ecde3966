package references

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

func (g *Graph) linkValue(n *node, written *value.Value) {
	n.isCollection = n.isCollection || written.Kind == value.List || written.Kind == value.Map
	written.Walk(func(leaf *value.Value) {
		n.raise(Dependence{Secret: isEncrypted(leaf) || leaf.Kind == value.Map && slices.ContainsFunc(leaf.Entries(), hasSecretName)})
		if jinja.IsTemplate(leaf) {
			g.link(n, g.project.ValueTemplate(leaf.Text), leaf.Pos)
		}
	})
}

func isEncrypted(v *value.Value) bool {
	return v.Kind == value.Encrypted || v.Pos.File != nil && v.Pos.File.Decrypted
}

func hasSecretName(entry value.Entry) bool { return secret.Suggests(entry.Key.Text) }

func (g *Graph) linkExpressions(n *node, written *value.Value) {
	for _, condition := range playbook.AsList(written) {
		if jinja.IsTemplate(condition) {
			// What the template makes may name any variable.
			g.linkValue(n, condition)
			g.linkWords(n, condition.Text, condition.Pos)
		} else if condition.Kind == value.String {
			g.link(n, g.project.Expression(condition.Text), condition.Pos)
		}
	}
}

func (g *Graph) link(n *node, template *playbook.Template, pos source.Pos) {
	if template.Err != nil {
		g.linkWords(n, template.Text, pos)
		return
	}
	indirect := false
	references := template.References()
	n.reads = slices.Grow(n.reads, len(references))
	for i := range references {
		reference, at := &references[i], pos
		if template.File != nil {
			at.Line = int32(reference.Line)
		}
		g.refer(n, reference, at)
		indirect = indirect || reference.Name == "hostvars" || reference.Name == "vars"
		if reference.Name == "ansible_facts" {
			n.raise(Dependence{Claim: len(reference.Path) == 0 || isClaim(reference.Path[0])})
		}
		n.raise(Dependence{Claim: slices.ContainsFunc(reference.Path, func(key string) bool { return key == "ansible_facts" || strings.HasSuffix(key, "address") })})
	}
	for _, lookup := range template.Lookups() {
		indirect = g.linkLookup(n, lookup, pos) || indirect
	}
	n.raise(Dependence{Files: template.AsksAboutFiles()})
	if len(template.Includes()) > 0 && template.File == nil {
		n.raise(unseen)
	}
	if indirect {
		g.linkWords(n, template.Text, pos)
	}
}

// unseen is the dependence of a template that only evaluation can find.
var unseen = Dependence{Lookup: true, Runs: true, Files: true, Indirect: true}

// linkLookup reports whether the lookup can read any variable that the text mentions.
func (g *Graph) linkLookup(n *node, lookup jinja.LookupUse, pos source.Pos) bool {
	plugin, nested := catalogue.BaseName(lookup.Plugin), len(lookup.Nested) > 0
	open := !lookup.Fixed || nested || plugin == ""
	known := catalogue.Lookup(lookup.Plugin)
	n.raise(Dependence{Lookup: open, Runs: open && (plugin == "" || known.Is(catalogue.RunsTerms)), Secret: known.Is(catalogue.Secret)})
	n.fetches = n.fetches || known.Is(catalogue.Secret) || plugin == "file" || plugin == "template" || plugin == ""
	switch path := g.beside(pos, plugin, lookup.Term); {
	case plugin == "file" && path != "":
		_ = g.project.Docs.Workspace.Note(path)
		n.raise(Dependence{NamedFile: true})
		n.read(holder(&g.files, file{path, "text"}, func(*node) {}))
	case plugin == "template" && path != "":
		// The task that reads it may find another file of that name first, so an override still needs the evaluation.
		n.read(g.ofTemplate(path, nil))
		n.raise(Dependence{Lookup: true, Indirect: true})
	case plugin == "template":
		n.raise(unseen)
	case plugin == "file", plugin == "fileglob", plugin == "first_found", known.ReadsGivenFile():
		n.raise(Dependence{Files: true})
	}
	return nested || plugin == "vars" || plugin == "varnames" || known.Is(catalogue.ReadsVariables) || plugin == ""
}

// beside finds a file of the repo from the place that names it: in its role, or by its playbook.
func (g *Graph) beside(pos source.Pos, plugin, name string) string {
	if pos.FileName() == "" || name == "" || plugin != "file" && plugin != "template" {
		return ""
	}
	for dir := filepath.Dir(pos.File.Path); repo.Within(g.project.Docs.Workspace.Root, dir) && dir != "/"; dir = filepath.Dir(dir) {
		for _, path := range []string{g.project.Docs.Workspace.Join(dir+"/"+plugin+"s", name), g.project.Docs.Workspace.Join(dir, name)} {
			if g.project.Docs.Workspace.IsFile(path) && g.project.Docs.Workspace.Contains(path) {
				return path
			}
		}
	}
	return ""
}

// ofTemplate is the node of a template file. dirs are where else its includes may be.
func (g *Graph) ofTemplate(path string, dirs []string) *node {
	return holder(&g.files, file{path, "template"}, func(n *node) {
		template := g.project.TemplateFile(path)
		pos := source.Pos{File: template.File}
		if g.link(n, template, pos); template.Err != nil {
			return
		}
		for _, name := range template.Includes() {
			included := g.beside(pos, "template", name)
			for _, dir := range dirs {
				if candidate := g.project.Docs.Workspace.Join(dir, name); included == "" && name != "" && g.project.Docs.Workspace.IsFile(candidate) && g.project.Docs.Workspace.Contains(candidate) {
					included = candidate
				}
			}
			if included == "" {
				n.raise(unseen)
			} else {
				n.read(g.ofTemplate(included, dirs))
			}
		}
	})
}

// isClaim is true of a key of ansible_facts that says more than which platform a host is.
func isClaim(key string) bool {
	class := names.FactClass("ansible_" + key)
	if class == "" {
		class = names.FactClass(key)
	}
	return class != "" && class != "platform"
}

// linkWords takes every word of a text for a reference.
func (g *Graph) linkWords(n *node, text string, pos source.Pos) {
	words := g.project.Words(text)
	for i := range words {
		g.refer(n, &words[i], pos)
		n.raise(Dependence{Claim: isClaim(words[i].Name)})
	}
	n.raise(Dependence{Indirect: true, Host: true})
}
