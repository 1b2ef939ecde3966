package inventory

import (
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

const beforeConstructed = "[web]\nw1 stage=prod alias='{{ given }}' db_password=hunter2-hunter2\n"

func construct(t *testing.T, options string, env map[string]string, extraVars *value.Mapping) (*Inventory, error) {
	t.Helper()
	content := files{"h": beforeConstructed, "c.yml": "plugin: constructed\n" + options}
	return Load(layOut(t, content, env), Options{Sources: []string{"h", "c.yml"}, ExtraVars: extraVars})
}

func TestConstructedIsAllOrAGap(t *testing.T) {
	for _, options := range []string{
		"keyed_groups: [{key: db_password}]",
		"keyed_groups: [{key: \"lookup('env', 'HOME')\"}]",
		"keyed_groups: [{key: ansible_os_family}]",
		"keyed_groups: [{key: stage, parent_group: _prod}]",
		"keyed_groups: [{key: missing}]\nstrict: true",
		"keyed_groups: [{key: stage}]\nuse_extra_vars: true",
	} {
		inv, err := construct(t, "groups: {first: true}\n"+options, map[string]string{"ANSIBLE_CACHE_PLUGIN": "jsonfile"}, nil)
		check(t, err)
		expect(t, options+": gaps", len(inv.Unread()), 1)
		expect(t, options+": a group is left", inv.Group("first") != nil, false)
		expect(t, options+": the secret shows", strings.Contains(inv.Unread()[0].Words, "hunter2"), false)
	}
}

func TestAComposedSecretStaysHidden(t *testing.T) {
	inv, err := construct(t, "compose: {plain: db_password ~ '!'}", nil, nil)
	check(t, err)
	expect(t, "secret", loadAll(t, inv, "").Column("plain").At(0).Value.Marks.Secret(), true)
}

func TestAnOverrideCannotSteerAPlugin(t *testing.T) {
	given := value.NewMapping(1)
	given.Put("given", value.NewString("elsewhere"))
	bySetting := map[string]string{"ANSIBLE_INVENTORY_USE_EXTRA_VARS": "yes"}
	for _, c := range []struct {
		options string
		env     map[string]string
		refused bool
	}{
		{"compose: {ansible_host: given}\nuse_extra_vars: true", nil, true},
		{"compose: {ansible_host: alias}\nuse_extra_vars: true", nil, true},
		{"keyed_groups: [{key: alias}]", bySetting, true},
		{"compose: {ansible_host: \"vars['gi' ~ 'ven']\"}", bySetting, true},
		{"compose: {ansible_host: \"lookup('vars', 'gi' ~ 'ven')\"}", bySetting, true},
		{"keyed_groups: [{key: db_password}, {key: alias}]", bySetting, true},
		{"compose: {ansible_host: given}", nil, false},
		{"compose: {ansible_host: stage}", bySetting, false},
	} {
		inv, err := construct(t, c.options, c.env, given)
		expect(t, c.options+" is refused", err != nil, c.refused)
		expect(t, c.options+" leaves a gap", err == nil && len(inv.Unread()) > 0, false)
	}
	_, err := Load(layOut(t, files{"a.yml": "plugin: aws_ec2\ncompose: {ansible_host: given}"}, bySetting), Options{Sources: []string{"a.yml"}, ExtraVars: given})
	expect(t, "another plugin is refused", err != nil, true)
}

func TestALaterPlaybookFolderWins(t *testing.T) {
	inv := load(t, files{"h": "[web]\nw1\n", "a/group_vars/web.yml": "{x: a, y: a}", "b/group_vars/web.yml": "x: b"}, "h")
	vars := inv.Vars("a", "b")
	check(t, vars.Load([]HostID{0}))
	expect(t, "x and y", vars.Column("x").At(0).Value.Text+vars.Column("y").At(0).Value.Text, "ba")
}
