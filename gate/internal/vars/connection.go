package vars

import (
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// connectionSettings are the variables that fall back on a keyword, and then on an option.
var connectionSettings = map[string]struct{ keyword, option string }{
	"ansible_user":       {"remote_user", "--user"},
	"ansible_connection": {"connection", "--connection"},
}

func (d *descent) connectionDefault() {
	if d.done || d.host == noHost {
		return
	}
	if d.name == "ansible_host" {
		d.builtin(0, func(string) *value.Value { return d.hostMagic("inventory_hostname") })
	}
	defer d.configuredConnection()
	setting, ok := connectionSettings[d.name]
	if !ok {
		return
	}
	if written := d.Keyword(setting.keyword); written != nil {
		d.offer(Binding{Definition: value.Definition{Name: d.name, Value: written, Level: value.CommandLineOption, Pos: written.Pos, Owner: setting.keyword}})
	}
	if d.Run.Command.Has(setting.option) {
		given := value.NewString(d.Run.Command.Value(setting.option))
		d.offer(Binding{Definition: value.Definition{Name: d.name, Value: given, Level: value.CommandLineOption, Owner: setting.option}})
	}
	if d.name == "ansible_connection" {
		d.builtin(0, func(string) *value.Value { return value.NewString(d.Run.Settings().Transport) })
	}
}

// configuredConnection offers a template that ansible.cfg gives a connection setting, since Ansible fills that in too.
func (d *descent) configuredConnection() {
	if written := d.Run.Settings().Connection.Get(d.name); written != nil && jinja.IsTemplate(written) {
		d.offer(Binding{Definition: value.Definition{Name: d.name, Value: written, Level: value.CommandLineOption, Pos: written.Pos}})
	}
}
