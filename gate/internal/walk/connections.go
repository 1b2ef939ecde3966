package walk

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// keywordVariables has each connection keyword with the variables that beat it.
var keywordVariables = map[string][]string{
	"remote_user": {"ansible_user", "ansible_ssh_user"}, "connection": {"ansible_connection"}, "port": {"ansible_port", "ansible_ssh_port"},
	"become_user": {"ansible_become_user"}, "become_method": {"ansible_become_method"}, "become_flags": {"ansible_become_flags"},
	"become_exe": {"ansible_become_exe"},
}

// recordConnections reads each of Ansible's own variables that an override may reach, wherever it resolves anew,
// and the settings that the Focus names.
func (s cursor) recordConnections(place plan.Place) {
	for _, name := range s.overriddenConnections() {
		if s.isNew("connection", name, true) {
			s.each(func(one cursor) { one.recordConnection(place, plan.Setting{Name: name}, false) })
		}
	}
	for _, setting := range s.focus.Settings[place] {
		s.each(func(one cursor) { one.recordConnection(place, setting, true) })
	}
}

func (s cursor) overriddenConnections() (names []string) {
	graph := s.Run.References
	if !s.focus.Overrides || s.Run.ExtraVars.Len() == 0 {
		return nil
	}
	// A loop's item reaches whatever the task reads, which no definition shows.
	item, _ := s.Locals()
	looped := item != nil && s.dependence().OnOverride()
	isLocal := func(name string) bool { return item.Get(name) != nil }
	for _, name := range graph.ConnectionVariables() {
		if graph.OfVariable(name).OnOverride() || looped && slices.ContainsFunc(graph.Behind(name), isLocal) {
			names = append(names, name)
		}
	}
	return names
}

// recordConnectionsOf adds the step's connection keywords that no variable beats, and the connection keys of add_host.
func (s cursor) recordConnectionsOf(step *plan.Step) {
	if !s.focus.Overrides {
		return
	}
	beats := func(variable string) bool {
		winner := s.OwnConnection().Raw(variable).Winner
		return winner != nil && winner.Level > value.CommandLineOption && !winner.Maybe
	}
	for _, keyword := range step.Keywords {
		if variables, is := keywordVariables[keyword.Name]; is && !slices.ContainsFunc(variables, beats) {
			s.recordConnection(plan.PlaceOf(s.Site), plan.Setting{Name: keyword.Name, From: plan.FromKeyword}, false)
		}
	}
	for _, arg := range step.Args {
		if class := names.Class(arg.Name); step.Plugin().Name == "add_host" && (class == names.Connection || class == names.LoginPassword) {
			s.recordConnection(plan.PlaceOf(s.Site), plan.Setting{Name: arg.Name, From: plan.FromAddHost}, false)
		}
	}
}

// recordDelegate adds the connection of each host that delegate_to may name.
func (s cursor) recordDelegate() {
	if !s.focus.Overrides {
		return
	}
	delegate := s.Delegate()
	if delegate == nil {
		return
	}
	for _, name := range delegate.Value.Alternatives() {
		if name.Kind == value.Unknown && s.Run.ExtraVars.Len() > 0 {
			s.recordAnyDelegate()
		}
		host, ok := s.Run.FindHost(name.Text)
		if !ok || name.Kind != value.String {
			continue
		}
		if lazy.Put(&s.plan.Delegates, host, true); s.Run.ExtraVars.Len() == 0 && s.Run.Command.Given("--connection") == nil {
			continue
		}
		there := s.moved(s.On(s.Run.Single(host)))
		if there.isNew("transport", "ansible_connection", false) {
			there.recordTransports()
		}
		for _, setting := range there.overriddenConnections() {
			if there.isNew("connection", setting, true) {
				s.recordConnection(plan.PlaceOf(s.Site), plan.Setting{Name: setting, Delegate: name.Text}, false)
			}
		}
	}
}

// recordAnyDelegate is for one that only a run can name. One host stands for each class of those that it may be.
func (s cursor) recordAnyDelegate() {
	anywhere := s.moved(s.On(s.Run.AnyDelegate()))
	for _, setting := range anywhere.overriddenConnections() {
		if !anywhere.isNew("connection", setting, true) {
			continue
		}
		anywhere.each(func(one cursor) {
			one.OwnConnection().Read(setting)
			host, _ := one.Host()
			s.recordConnection(plan.PlaceOf(s.Site), plan.Setting{Name: setting, Delegate: s.Run.Inventory.Name(host)}, false)
		})
	}
}

// recordConnection adds a setting if it was asked for, or if an override is in it.
func (s cursor) recordConnection(place plan.Place, setting plan.Setting, asked bool) {
	reading := s.readSetting(setting)
	if reading == nil || !asked && len(reading.Value.AllMarks().From(value.FromOverride)) == 0 {
		return
	}
	connection := &plan.Connection{Site: s.Site, Place: place, Setting: setting, Reading: reading}
	if names.Class(setting.Name) == names.Plugin && setting.From == plan.FromVariable {
		connection.Plugin = s.Read("ansible_connection").Value
	}
	if vars.IsLocalConnection(reading.Value) {
		connection.OfControlNode = s.isNamedAsControlNode(setting)
	}
	s.plan.Connections = append(s.plan.Connections, connection)
}

func (s cursor) readSetting(setting plan.Setting) *vars.Reading {
	switch host, listed := s.Run.FindHost(setting.Delegate); {
	case setting.From == plan.FromAddHost:
		return s.Arg(setting.Name)
	case setting.From == plan.FromKeyword && s.Keyword(setting.Name) != nil:
		return s.Evaluate(setting.Name, s.Keyword(setting.Name))
	case setting.From == plan.FromVariable && setting.Delegate == "":
		return s.OwnConnection().Read(setting.Name)
	case setting.From == plan.FromVariable && listed:
		return s.On(s.Run.Single(host)).OwnConnection().Read(setting.Name)
	}
	return nil
}

func (s cursor) isNamedAsControlNode(setting plan.Setting) bool {
	if setting.From == plan.FromAddHost {
		name := s.Arg("name")
		return name != nil && (!name.Value.Known() || vars.IsLoopback(name.Value.Text))
	}
	return s.IsNamedAsControlNode()
}

// recordTransports notes which plugins the hosts use, where an option or an override makes that matter.
func (s cursor) recordTransports() {
	isPluginSetting := func(entry value.Entry) bool { return names.Class(entry.Key.Text) == names.Plugin }
	if !s.focus.Overrides || s.Run.Command.Given("--connection") == nil && !slices.ContainsFunc(s.Run.ExtraVars.Entries(), isPluginSetting) {
		return
	}
	s.Each(func(one *vars.Scope) {
		connection := one.Read("ansible_connection")
		winner := connection.Winner
		onDefault := winner.Maybe || winner.Level <= value.CommandLineOption && winner.Owner != "connection"
		transport := &plan.Transport{Class: one.Class, Plugin: connection.Value, RemoteOnDefault: onDefault && !one.IsNamedAsControlNode()}
		s.plan.Transports = append(s.plan.Transports, transport)
	})
}

// optionKeywords has the options that a variable can beat, each with its keyword.
var optionKeywords = [...][2]string{{"--user", "remote_user"}, {"--connection", "connection"}, {"--become-user", "become_user"}}

// recordOutranked notes each of those options that some host of the play has a variable for.
func (s cursor) recordOutranked() {
	for _, pair := range optionKeywords {
		given := s.Run.Command.Given(pair[0])
		if !s.focus.Overrides || given == nil {
			continue
		}
		s.Each(func(one *vars.Scope) {
			for _, name := range keywordVariables[pair[1]] {
				variable := one.OwnConnection().Raw(name)
				if winner := variable.Winner; winner != nil && winner.Level > value.CommandLineOption && !winner.Maybe && (pair[0] == "--become-user" || !one.IsControlNode()) {
					s.plan.Outranked = append(s.plan.Outranked, &plan.Outranked{Class: one.Class, Option: given[len(given)-1], Variable: variable})
				}
			}
		})
	}
}
