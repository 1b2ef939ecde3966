package inventory

import (
	"cmp"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/literal"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// hostView is the variables of one host as the constructed plugin sees them, while the inventory is half built.
type hostView struct {
	*construction
	id   HostID
	name string
	// ownGroups is in order of precedence. It has "all" only where a source has put the host under it.
	ownGroups []*Group
	read      map[string]*value.Value
	used      jinja.Usage
	depth     int
}

func (c *construction) viewOf(id HostID) *hostView {
	view := &hostView{construction: c, id: id, name: c.hosts[id].name, read: map[string]*value.Value{}}
	seen := map[groupID]bool{}
	var climb func(groupID)
	climb = func(group groupID) {
		if !seen[group] {
			seen[group], view.ownGroups = true, append(view.ownGroups, c.groups[group])
			for _, parent := range c.groups[group].parents {
				climb(parent)
			}
		}
	}
	for _, m := range c.hosts[id].memberships {
		climb(m.group)
	}
	slices.SortFunc(view.ownGroups, byPrecedence)
	return view
}

func (v *hostView) render(text string, pos source.Pos) *value.Value {
	template, parsed := v.templates[text]
	if !parsed {
		template, _ = jinja.Parse(text)
		v.templates[text] = template
	}
	if template == nil || v.err != nil {
		return value.NewInvalid("a template that does not parse", nil)
	}
	result, err := template.RenderCounting(v, v.release, &v.used)
	if err != nil || v.used.Steps > source.TemplateSteps.Max {
		v.err = cmp.Or(v.err, source.TemplateSteps.Exceeded(pos))
		return value.NewInvalid("a template past a limit", nil)
	}
	if older := v.typedAsBefore(text, result); older != result && v.release.Before(release.NewTemplating) {
		return older
	}
	return result
}

// typedAsBefore is a template's result before 2.19, where all but a variable on its own passes through text.
func (v *hostView) typedAsBefore(template string, result *value.Value) *value.Value {
	_, native := v.docs.Settings.Get("DEFAULT_JINJA2_NATIVE")
	switch result.Kind {
	case value.String:
		parsed, err := literal.Parse(result.Text, result.Pos, true)
		if parsed == nil && err == nil || !native && !strings.ContainsAny(result.Text[:1], "[{TF") {
			return result
		}
	case value.Null, value.Int, value.Float, value.Date:
		switch isSole := v.read[strings.Trim(template, "{} ")] != nil; {
		case isSole && result.Kind != value.Date:
			return result
		case native:
		case result.Kind == value.Null:
			return value.NewString("")
		default:
			return value.NewString(result.Str())
		}
	default:
		return result
	}
	return value.GiveUp(value.NotModelled.Because("the type that Ansible before 2.19 gives a result"), result)
}

func (v *hostView) expand(written *value.Value) *value.Value {
	return written.Rewrite(func(leaf *value.Value) *value.Value {
		if jinja.IsTemplate(leaf) {
			return v.render(leaf.Text, leaf.Pos)
		}
		return leaf
	})
}

// Variable gives no secret's text: it would show in a group's name, or under a name that does not hide it.
func (v *hostView) Variable(name string) *value.Value {
	if known := v.read[name]; known != nil {
		return known
	}
	if v.steerable {
		v.err = cmp.Or(v.err, v.refuseOverride(name, source.Pos{File: v.file, Line: 1}))
	}
	v.read[name] = value.NewInvalid(name+" needs its own value", nil)
	if v.depth++; v.depth > source.VariableDepth.Max {
		v.err = cmp.Or(v.err, source.VariableDepth.Exceeded(source.Pos{File: v.file, Line: 1}))
	}
	defer func() { v.depth-- }()
	written := v.written(name)
	if holdsSecret(name, written) {
		origin := &value.Origin{Kind: value.FromSecret, Name: name, Secret: true, Pos: written.Pos}
		written = value.NewUnknown(value.NoKey.Because("the secret "+name), value.MarkOf(origin))
	}
	v.read[name] = v.expand(written)
	return v.read[name]
}

func holdsSecret(name string, v *value.Value) bool {
	if v.Kind == value.Undefined {
		return false
	}
	if v.Kind == value.Encrypted || v.Marks.Secret() || v.Pos.File != nil && v.Pos.File.Decrypted || secret.Name(name) {
		return true
	}
	if v.Kind == value.List || v.Kind == value.Map {
		return slices.ContainsFunc(v.Items, func(item *value.Value) bool { return holdsSecret(name, item) }) ||
			slices.ContainsFunc(v.Entries(), func(entry value.Entry) bool { return holdsSecret(entry.Key.KeyText(), entry.Value) })
	}
	kind, _ := secret.Detect(name, v)
	return kind != ""
}

// Lookup and Include give up: what they may do here differs between versions.
func (*hostView) Lookup(call jinja.LookupCall) *value.Value {
	return value.GiveUp(value.Lookup.Because("a lookup in an inventory"), call.Terms...)
}

func (*hostView) Include(name *value.Value) ([]*jinja.Template, *value.Value) {
	return nil, value.GiveUp(value.NotModelled.Because("an include in an inventory"), name)
}

// written is a variable before templating.
func (v *hostView) written(name string) *value.Value {
	var found *value.Value
	take := func(upper *value.Value) {
		switch {
		case upper == nil:
		case v.docs.Settings.MergeHashes:
			found = value.Merge(found, upper)
		default:
			found = upper
		}
	}
	for _, group := range v.ownGroups {
		take(lastOf(group.vars, name))
	}
	take(v.fromFiles(name, true))
	take(v.sourceVariable(name))
	take(lastOf(v.hosts[v.id].vars, name))
	take(v.magic(name))
	take(v.fromFiles(name, false))
	cache, _ := v.docs.Settings.Get("CACHE_PLUGIN")
	switch {
	case name == "vars" || name == "omit":
		return value.GiveUp(value.NotModelled.Because(name + " in an inventory"))
	case names.Class(name) == names.Fact && cache != "" && !strings.HasSuffix(cache, "memory"):
		return value.GiveUp(value.Fact.Because("the cached fact " + name))
	}
	return cmp.Or(found, value.NewUndefined(name))
}

func lastOf(definitions []*value.Definition, name string) *value.Value {
	for _, definition := range slices.Backward(definitions) {
		if definition.Name == name {
			return definition.Value
		}
	}
	return nil
}

func (v *hostView) sourceVariable(name string) *value.Value {
	switch path := v.SourceOf(v.id); {
	case name != "inventory_file" && name != "inventory_dir":
		return nil
	case path == "":
		return value.GiveUp(value.NotModelled.Because(name + " of a host that is in no file"))
	case name == "inventory_dir":
		return value.NewString(filepath.Dir(path))
	default:
		return value.NewString(path)
	}
}

func (v *hostView) magic(name string) *value.Value {
	switch name {
	case "inventory_hostname":
		return value.NewString(v.name)
	case "inventory_hostname_short":
		short, _, _ := strings.Cut(v.name, ".")
		if _, err := netip.ParseAddr(v.name); err == nil {
			short = v.name
		}
		return value.NewString(short)
	case "group_names":
		var groups []string
		for _, group := range v.ownGroups {
			if group.id != allGroup {
				groups = append(groups, group.Name)
			}
		}
		slices.Sort(groups)
		return value.NewStrings(groups)
	}
	return nil
}

// fromFiles is what use_vars_plugins adds from the group_vars or the host_vars beside the earlier sources.
// Ansible reads the files of the groups in no fixed order, so those of one folder must agree.
func (v *hostView) fromFiles(name string, ofGroups bool) (found *value.Value) {
	if !v.useVarsPlugins || v.noVarsFiles {
		return nil
	}
	for _, f := range v.foldersSoFar {
		from, owners, level := f.hosts, []string{v.name}, value.InventoryHostVarsFile
		if ofGroups {
			from, owners, level = f.groups, nil, value.InventoryGroupVarsFile
			for _, group := range v.ownGroups {
				owners = append(owners, group.Name)
			}
		}
		var inFolder *value.Value
		for _, owner := range owners {
			defined := v.fromShelf(from, owner, level, name)
			if defined != nil && inFolder != nil && !value.Same(defined, inFolder) {
				defined = value.GiveUp(value.NotModelled.Because(name + ", which the files of several groups define"))
			}
			inFolder = cmp.Or(defined, inFolder)
		}
		if inFolder != nil && found != nil && v.docs.Settings.MergeHashes {
			inFolder = value.Merge(found, inFolder)
		}
		found = cmp.Or(inFolder, found)
	}
	return found
}

func (v *hostView) fromShelf(from *shelf, owner string, level value.Level, name string) (found *value.Value) {
	if owner == "all" && level == value.InventoryGroupVarsFile {
		level = value.InventoryGroupVarsAll
	}
	files, err := from.open(owner, level)
	if v.err = cmp.Or(v.err, err); files == nil {
		return nil
	}
	if len(files.sealed) > 0 {
		return value.GiveUp(value.NoKey.Because("an encrypted file that may define " + name))
	}
	for _, definition := range files.definitions {
		if definition.Name != name {
			continue
		}
		if !v.docs.Settings.MergeHashes {
			found = nil
		}
		found = value.Merge(found, definition.Value)
	}
	return found
}
