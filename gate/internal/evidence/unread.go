package evidence

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// inUnread has overrides land, whole, in each part of the run that could not be read.
func (l *landings) inUnread() {
	for _, gap := range slices.Concat(l.plan.Gaps, pluginGaps(l.plan)) {
		like := Landing{LandingKind: LandingKind{Meaning: UnreadVariables}, Subject: gap.Words, Unknown: gap.Cause.String()}
		if gap.HidesTasks {
			like.Meaning = UnreadPart
		}
		at := spot{site: vars.Site{Class: &vars.Class{}}, reading: &vars.Reading{Pos: gap.Pos}, like: like}
		for _, entry := range l.plan.ExtraVars.Entries() {
			if gap.HidesTasks || l.mayHandOn(gap, entry.Key.Text, entry.Value) {
				l.inValue(at, entry.Value, "", false)
			}
		}
	}
}

// mayHandOn reports whether unread variables or a plugin count as a place for an override. One that nothing else reads can only be
// meant for them. An encrypted file or a plugin may also take shell syntax to a command.
func (l *landings) mayHandOn(gap value.Gap, name string, v *value.Value) bool {
	holdsCode := gap.Part == value.InVault || gap.Part == value.InPlugin || gap.Part == value.InSettings && l.plan.Resolver.Settings().AddsVarsPlugins()
	return (holdsCode || gap.Part == value.InInventory) && !l.plan.References.IsRead(name) || holdsCode && v.Any(HasShellSyntax)
}

// pluginGaps has the repo's plugins that see every variable: its vars plugins, and the action plugins that a task of the run calls.
func pluginGaps(p *plan.Plan) (gaps []value.Gap) {
	ws := p.Resolver.Workspace()
	add := func(path, words string) {
		gaps = append(gaps, value.Gap{Reason: value.NotModelled.Because(words), Pos: source.Pos{File: ws.File(path)}, Part: value.InPlugin})
	}
	for _, folder := range p.PluginFolders {
		if filepath.Base(folder) == "vars_plugins" {
			add(folder, "the repo's vars plugins may define any variable")
		}
		actions, collection := actionFolder(p, folder)
		if actions == "" {
			continue
		}
		seen := map[string]bool{}
		for _, step := range p.Steps {
			module := step.Task.Module
			if seen[module] {
				continue
			}
			seen[module] = true
			name := catalogue.BaseName(module)
			if path := actions + "/" + name + ".py"; (module == name || module == collection+"."+name) && slices.Contains(p.Resolver.Project.Entries(actions), name+".py") {
				add(path, "the action plugin "+name+" may read any variable")
			}
		}
	}
	return gaps
}

// actionFolder is where a folder of plugins keeps those for actions, or "", with the name of the collection that it may be part of.
func actionFolder(p *plan.Plan, folder string) (actions, collection string) {
	if filepath.Base(folder) == "action_plugins" || slices.Contains(p.Resolver.Settings().ActionFolders(), folder) {
		return folder, ""
	}
	if _, within, found := strings.Cut(folder, "/ansible_collections/"); found {
		return folder + "/action", strings.ReplaceAll(filepath.Dir(within), "/", ".")
	}
	return "", ""
}
