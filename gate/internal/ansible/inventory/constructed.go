package inventory

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// construction applies one file of the constructed plugin to the hosts that came before it.
type construction struct {
	*builder
	file                                     *source.File
	strict, leadingSeparator, useVarsPlugins bool
	// steerable says that the expressions see the extra vars.
	steerable bool
	templates map[string]*jinja.Template
	// unsettled is the first thing that keeps the gate from telling what the plugin does, and err ends the load.
	unsettled value.Reason
	err       error
	// composedUnknown says that some variable got a value that is not known.
	composedUnknown bool
}

// construct leaves the inventory as it was, with a gap, unless it can tell every group that the file makes.
func (b *builder) construct(file *source.File, root *value.Value, steerable bool) error {
	c := &construction{builder: b.reopen(), file: file, steerable: steerable, templates: map[string]*jinja.Template{}}
	c.strict, c.leadingSeparator = c.flag(root, "strict", false), c.flag(root, "leading_separator", true)
	c.useVarsPlugins = c.flag(root, "use_vars_plugins", false)
	composed, groups, keyed := c.option(root, "compose", value.Map), c.option(root, "groups", value.Map), c.option(root, "keyed_groups", value.List)
	c.err = c.measureDepths()
	for id := HostID(0); int(id) < len(c.hosts) && c.err == nil && c.unsettled.Cause == 0; id++ {
		c.compose(c.viewOf(id), composed.Entries())
		view := c.viewOf(id)
		for _, entry := range groups.Entries() {
			c.groupByCondition(view, entry.Key, entry.Value)
		}
		for _, entry := range keyed.Items {
			c.groupByKey(view, entry)
		}
	}
	if c.err == nil && c.unsettled.Cause == 0 && c.measureDepths() != nil {
		c.cannotTell(value.Fails.Because("groups that contain each other"))
	}
	switch {
	case c.err != nil:
		return c.err
	case steerable && b.extraVars.Len() > 0 && (c.unsettled.Cause != 0 || c.composedUnknown):
		return source.Errorf(source.Pos{File: file, Line: 1}, "with use_extra_vars, an extra var may steer the inventory, which vargate cannot judge; turn use_extra_vars off")
	case c.unsettled.Cause != 0:
		return b.leaveUnread(file, value.DynamicInventory, "is constructed from what vargate cannot work out ("+c.unsettled.Words+")")
	}
	b.hosts, b.groups, b.groupIDs = c.hosts, c.groups, c.groupIDs
	return nil
}

func (c *construction) cannotTell(why value.Reason) {
	if c.unsettled.Cause == 0 {
		c.unsettled = why
	}
}

// option returns a setting of one kind, or null where it is left out.
func (c *construction) option(of *value.Value, name string, kind value.Kind) *value.Value {
	given := of.Get(name)
	if given != nil && given.Kind == kind {
		return given
	}
	if given != nil && (given.Kind != value.Null || kind < value.List) {
		c.cannotTell(value.NotModelled.Because("a " + name + " that is no " + kind.String()))
	}
	return value.NewNull()
}

func (c *construction) flag(of *value.Value, name string, fallback bool) bool {
	given := c.option(of, name, value.Bool)
	return given.Bool || given.Kind == value.Null && fallback
}

// evaluate is nil for an expression that fails, which Ansible passes over unless it is strict.
func (c *construction) evaluate(view *hostView, expression *value.Value) *value.Value {
	if expression.Kind != value.String || jinja.Contains(expression.Text) {
		c.cannotTell(value.NotModelled.Because("an expression that is not plain text"))
		return nil
	}
	return c.unlessFailed(view.render("{{ "+expression.Text+" }}", expression.Pos))
}

func (c *construction) unlessFailed(result *value.Value) *value.Value {
	if missing := result.Missing(); missing == nil || missing.Kind < value.Undefined {
		return result
	}
	if c.strict {
		c.cannotTell(value.Fails.Because("an expression that fails, under strict"))
	}
	return nil
}

func (c *construction) compose(view *hostView, entries []value.Entry) {
	var definitions []*value.Definition
	for _, entry := range entries {
		result := c.evaluate(view, entry.Value)
		if result == nil {
			continue
		}
		// Versions differ on whether Ansible templates such text again.
		if result.Any(jinja.IsTemplate) {
			result = value.GiveUp(value.NotModelled.Because("a composed value that holds a template"), result)
		}
		definition := variable{entry.Key.KeyText(), result.At(entry.Value.Pos), entry.Key.Pos}.ownedBy(view.name, value.InventoryHostVars)
		// What is not known may also fail, and then sets nothing.
		definition.Maybe = result.Missing() != nil
		c.composedUnknown = c.composedUnknown || definition.Maybe
		definitions = append(definitions, definition)
	}
	c.hosts[view.id].vars = append(c.hosts[view.id].vars, definitions...)
}

func (c *construction) groupByCondition(view *hostView, name, condition *value.Value) {
	if name.Kind != value.String || name.Text == "" || condition.Kind != value.Bool && (condition.Kind != value.String || jinja.Contains(condition.Text)) {
		c.cannotTell(value.NotModelled.Because("a group or a condition that is not plain text"))
		return
	}
	isBoolean := c.unlessFailed(view.render("{{ ("+condition.Str()+") is boolean }}", condition.Pos))
	truth := c.unlessFailed(view.render("{{ true if ("+condition.Str()+") else false }}", condition.Pos))
	switch {
	case truth == nil || truth.Kind == value.Bool && !truth.Bool && !c.strict:
	case truth.Kind != value.Bool || isBoolean == nil || isBoolean.Kind != value.Bool:
		c.cannotTell(value.NotModelled.Because("the condition of the group " + name.Text))
	case !isBoolean.Bool && !c.release.Before(release.NewTemplating):
		c.unlessFailed(value.NewInvalid("a condition that is no boolean", nil))
	case truth.Bool:
		c.joinConstructed(view, name.Text, name.Pos)
	}
}

func (c *construction) groupByKey(view *hostView, entry *value.Value) {
	if entry.Get("key") == nil || entry.Get("default_value") != nil && entry.Get("trailing_separator") != nil {
		c.cannotTell(value.Fails.Because("a keyed group that is not valid"))
		return
	}
	key := c.evaluate(view, entry.Get("key"))
	if key == nil {
		return
	}
	prefix, separator := c.option(entry, "prefix", value.String).Text, "_"
	if entry.Get("separator") != nil {
		separator = c.option(entry, "separator", value.String).Text
	}
	if prefix != "" || c.leadingSeparator {
		prefix += separator
	}
	names := c.keyNames(key, entry, separator)
	var parent *value.Value
	if written := c.option(entry, "parent_group", value.String); written.Text != "" && len(names) > 0 {
		if parent = c.unlessFailed(view.expand(written)); parent == nil {
			return
		}
		if parent.Kind != value.String || parent.Text == "" || len(parent.Marks) > 0 {
			c.cannotTell(value.NotModelled.Because("a parent_group that is not plain text"))
			return
		}
	}
	for _, name := range names {
		if group := c.joinConstructed(view, prefix+name, entry.Get("key").Pos); group != nil && parent != nil {
			if above := c.addGroup(validGroupName(parent.Text), entry.Get("parent_group").Pos); !slices.Contains(group.parents, above.id) {
				c.addChild(above, group, above.Pos)
			}
		}
	}
}

// keyNames gives what follows the prefix in the name of each group of a key.
func (c *construction) keyNames(key, entry *value.Value, separator string) (names []string) {
	fallback := c.option(entry, "default_value", value.String)
	isEmpty := func(v *value.Value) bool {
		return v.Kind == value.String && v.Text == "" || v.Kind == value.Null && !c.release.Before(release.NewTemplating)
	}
	word := func(v *value.Value) string {
		if v.Kind == value.List || v.Kind == value.Map {
			c.cannotTell(value.NotModelled.Because("a key that holds a list or a map within"))
		}
		if fallback.Kind == value.String && isEmpty(v) {
			return fallback.Text
		}
		return v.Str()
	}
	switch missing := key.Missing(); {
	case missing != nil:
		c.cannotTell(missing.Reason())
	case key.Kind == value.List:
		for _, item := range key.Items {
			names = append(names, word(item))
		}
	case key.Kind == value.Map:
		for _, pair := range key.Entries() {
			name := pair.Key.Str()
			if c.flag(entry, "trailing_separator", true) || !isEmpty(pair.Value) {
				name += separator + word(pair.Value)
			}
			names = append(names, name)
		}
	case key.Kind == value.String && key.Text != "", fallback.Kind == value.String && isEmpty(key):
		names = []string{word(key)}
	case key.Truthy():
		c.cannotTell(value.Fails.Because("a key of the type " + key.Kind.String()))
	}
	if len(names) == 0 && c.strict && key.Kind != value.List && key.Kind != value.Map {
		c.cannotTell(value.Fails.Because("an empty key, under strict"))
	}
	return names
}

func (c *construction) joinConstructed(view *hostView, name string, pos source.Pos) *Group {
	// Ansible would take a host that is named as a group for that group.
	if name = validGroupName(name); name == "" || name == view.name || c.Group(view.name) != nil {
		c.cannotTell(value.NotModelled.Because("a group without a name of its own"))
		return nil
	}
	group := c.addGroup(name, pos)
	c.join(view.id, group.id, false)
	return group
}
