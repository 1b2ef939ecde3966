package vars

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// fallback is where a task finds a connection variable that nothing defines, in this order.
type fallback struct {
	// alias is its other name. Under delegate_to, the delegate's value of either takes the place of that.
	alias           string
	keyword, option string
	// setting is the name that Settings.Connection has it under.
	setting string
}

var connectionFallbacks = func() map[string]fallback {
	table := map[string]fallback{"ansible_connection": {keyword: "connection", option: "--connection"}}
	for name, one := range map[string]fallback{
		"ansible_host":             {alias: "ansible_ssh_host"},
		"ansible_user":             {alias: "ansible_ssh_user", keyword: "remote_user", option: "--user"},
		"ansible_port":             {alias: "ansible_ssh_port"},
		"ansible_private_key_file": {alias: "ansible_ssh_private_key_file"},
		"ansible_password":         {alias: "ansible_ssh_pass"},
	} {
		one.setting = name
		table[name], table[one.alias] = one, fallback{name, one.keyword, one.option, name}
	}
	return table
}()

// defineConnectionFallbacks lets the references see what a connection variable may be made from.
func (r *Run) defineConnectionFallbacks() {
	for _, entry := range r.Settings().Connection.Entries() {
		r.References.Define(entry.Key.Text, entry.Value)
	}
	for _, name := range slices.Sorted(maps.Keys(connectionFallbacks)) {
		if alias := connectionFallbacks[name].alias; alias != "" {
			r.References.Define(name, value.NewString("{{ "+alias+" | default(none) }}"))
		}
	}
}

// OwnConnection returns a view that has the connection variables as they are defined for the scope's own host.
func (s *Scope) OwnConnection() *Scope {
	view := s.View()
	view.ownConnection = true
	return view
}

func (d *descent) connectionDefault() {
	if d.done || d.host == noHost {
		return
	}
	from, has := connectionFallbacks[d.name]
	// The older names are filled in only for a task's own arguments and conditions.
	if !has || (d.ownConnection || d.inModule || d.stack.files > 0) && strings.HasPrefix(d.name, "ansible_ssh_") {
		d.configured(d.name, d.name == "ansible_shell_executable")
		d.builtin(0, d.usualSetting)
		return
	}
	var delegate *Reading
	if !d.ownConnection && from.alias != "" {
		delegate = d.standIn(from.alias)
	}
	if written := d.Keyword(from.keyword); written != nil {
		d.offer(Binding{Definition: value.Definition{Name: d.name, Value: written, Level: value.CommandLineOption, Pos: written.Pos, Owner: from.keyword}})
	}
	if d.Run.Command.Has(from.option) {
		given := value.NewString(d.Run.Command.Value(from.option))
		d.offer(Binding{Definition: value.Definition{Name: d.name, Value: given, Level: value.CommandLineOption, Owner: from.option}})
	}
	switch {
	case d.name == "ansible_connection":
		d.offer(Binding{Definition: value.Definition{Name: d.name, Value: d.Run.transport}})
	case from.setting != "ansible_host":
		d.configured(from.setting, true)
	case delegate != nil:
		d.offer(Binding{Definition: value.Definition{Name: d.name, Value: Freeze(delegate.Value)}, Causes: []*Reading{delegate}})
	default:
		d.builtin(0, func(string) *value.Value { return d.hostMagic("inventory_hostname") })
	}
}

// usualSetting gives the connection variables that have a value though nothing sets them.
func (s *Scope) usualSetting(name string) *value.Value {
	switch {
	case s.ownConnection:
	case name == "ansible_shell_executable":
		return value.NewString("/bin/sh")
	case name == "ansible_timeout":
		seconds, set := s.Run.Settings().Get("DEFAULT_TIMEOUT")
		if number, err := strconv.ParseInt(cmp.Or(s.Run.Command.Value("--timeout"), seconds), 10, 64); err == nil || !set {
			return value.NewInt(cmp.Or(number, 10))
		}
	case name == "ansible_pipelining":
		if s.Run.Settings().File == nil && s.Run.Workspace().Env["ANSIBLE_PIPELINING"]+s.Run.Workspace().Env["ANSIBLE_SSH_PIPELINING"] == "" {
			return value.NewBool(false)
		}
		return value.GiveUp(value.NotModelled.Because("a setting of the connection plugin"))
	}
	return nil
}

// standIn offers the value under the other name, or else the delegate's under either. It returns delegate_to, if any.
func (d *descent) standIn(alias string) *Reading {
	own, names := d.OwnConnection(), []string{alias}
	delegate := own.Delegate()
	if delegate != nil {
		host, listed := d.Run.FindHost(delegate.Value.Text)
		if !delegate.Value.Known() {
			anyHost := hostVars{own}.Get(delegate.Value).Apply(func(entry *value.Value) *value.Value {
				if entry.Kind != value.Object {
					return entry
				}
				return value.NewList(entry.Object.Get(value.NewString(d.name)), entry.Object.Get(value.NewString(alias)))
			})
			d.offer(Binding{Definition: value.Definition{Name: d.name, Value: value.GiveUp(delegate.Value.Reason(), anyHost), Maybe: true}})
		}
		if !listed || !delegate.Value.Known() {
			return delegate
		}
		// The older name, which has ssh in it, wins.
		own, names = own.hostView(host), []string{alias, d.name}
		slices.SortFunc(names, func(a, b string) int { return strings.Count(b, "_ssh_") - strings.Count(a, "_ssh_") })
	}
	for _, name := range names {
		if found := own.contenders(name); len(found) > 0 && found[0].Level > value.CommandLineOption {
			reading := own.Read(name)
			binding := Binding{Definition: value.Definition{Name: d.name, Value: Freeze(reading.Value), Pos: reading.Pos}}
			if delegate != nil {
				binding.Marks = delegate.Value.Marks.As(value.Choice)
			}
			d.offer(binding)
			break
		}
	}
	return delegate
}

// configured offers what ansible.cfg gives a connection setting. Ansible fills in a template there too.
// visible says that tasks can read a plain one as a variable.
func (d *descent) configured(setting string, visible bool) {
	switch written := d.Run.Settings().Connection.Get(setting); {
	case written == nil:
	case jinja.IsTemplate(written):
		d.offer(Binding{Definition: value.Definition{Name: d.name, Value: written, Level: value.CommandLineOption, Pos: written.Pos}})
	case visible:
		if port, err := strconv.ParseInt(written.Text, 10, 64); err == nil && setting == "ansible_port" {
			written = value.NewInt(port).At(written.Pos)
		}
		d.offer(Binding{Definition: value.Definition{Name: d.name, Value: written, Pos: written.Pos}})
	}
}
