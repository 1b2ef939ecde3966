package inventory

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// readPlugin takes a file that configures a plugin. Only constructed needs no run, and only over sources that were all read.
func (b *builder) readPlugin(file *source.File, root *value.Value) error {
	steerable := b.docs.Settings.InventoryUsesExtraVars()
	if own := root.Get("use_extra_vars"); own != nil {
		steerable = own.Kind != value.Bool || own.Bool
	}
	if steerable {
		if err := b.refuseOverridesIn(root); err != nil {
			return err
		}
	}
	if !b.isConstructed(file, root) || b.snapshot != nil {
		return b.leaveUnread(file, value.DynamicInventory, "configures a plugin, which vargate never runs")
	}
	if len(b.unread) > 0 {
		return b.leaveUnread(file, value.DynamicInventory, "builds on a source that was not read")
	}
	if steerable && b.extraVars == nil {
		return b.leaveUnread(file, value.DynamicInventory, "may read the extra vars")
	}
	return b.construct(file, root, steerable)
}

func (b *builder) isConstructed(file *source.File, root *value.Value) bool {
	short := func(name string) string { return strings.TrimPrefix(name, "ansible.builtin.") }
	enabled := slices.ContainsFunc(b.list("INVENTORY_ENABLED", []string{"auto"}), func(name string) bool {
		return short(name) == "auto" || short(name) == "constructed"
	})
	return enabled && short(root.Get("plugin").Text) == "constructed" && endsWithAny(file.Path, []string{".yml", ".yaml"})
}

// refuseOverridesIn stops where a plugin's file names an extra var. Hosts, groups and addresses would then follow
// the override, and no rule would see it.
func (b *builder) refuseOverridesIn(root *value.Value) (err error) {
	root.Rewrite(func(leaf *value.Value) *value.Value {
		for word := range strings.FieldsFuncSeq(leaf.Text, func(r rune) bool { return !isWordRune(r) }) {
			if err == nil {
				err = b.refuseOverride(word, leaf.Pos)
			}
		}
		return leaf
	})
	return err
}

func (b *builder) refuseOverride(name string, pos source.Pos) error {
	if b.extraVars.Get(name) == nil {
		return nil
	}
	return source.Errorf(pos, "with use_extra_vars, the extra var %s steers the inventory, which vargate cannot judge; set it in the inventory, or turn use_extra_vars off", name)
}
