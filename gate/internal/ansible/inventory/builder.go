package inventory

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/phrase"
	"github.com/vargate/vargate/gate/internal/source"
)

const priorityName = "ansible_group_priority"

// builder changes an inventory that is not yet shared.
type builder struct {
	// emptyFolders counts those that were passed over.
	emptyFolders int
	*Inventory
	// rangeHosts and rangeValues count what ranges have added so far.
	rangeHosts, rangeValues int
}

// variable is a definition that has no owner yet.
type variable struct {
	name  string
	value *value.Value
	pos   source.Pos
}

func (v variable) ownedBy(owner string, level value.Level) *value.Definition {
	return &value.Definition{Name: v.name, Value: v.value, Level: level, Pos: v.pos, Owner: owner}
}

func variablesOf(mapping *value.Value) []variable {
	variables := make([]variable, len(mapping.Entries()))
	for i, entry := range mapping.Entries() {
		variables[i] = variable{entry.Key.KeyText(), entry.Value, entry.Key.Pos}
	}
	return variables
}

func newBuilder(c *config) *builder {
	b := &builder{Inventory: &Inventory{
		shared: &shared{config: c}, hostIDs: map[string]HostID{}, groupIDs: map[string]groupID{},
		localhost: noHost, standIn: noHost,
	}}
	b.addChild(b.addGroup("all", source.Pos{}), b.addGroup("ungrouped", source.Pos{}), source.Pos{})
	return b
}

func (b *builder) addGroup(name string, pos source.Pos) *Group {
	name = b.groupName(name)
	group := b.Group(name)
	if group == nil {
		group = &Group{Name: name, Priority: 1, id: groupID(len(b.groups))}
		b.groupIDs[name] = group.id
		b.groups = append(b.groups, group)
	}
	if group.Pos.File == nil {
		group.Pos = pos
	}
	return group
}

func (*builder) addChild(parent, child *Group, pos source.Pos) {
	parent.children = append(parent.children, link{child.id, pos})
	child.parents = append(child.parents, parent.id)
}

// addHost takes the port only at the host's first mention.
func (b *builder) addHost(name string, port *value.Value, pos source.Pos) HostID {
	if id, ok := b.hostIDs[name]; ok {
		return id
	}
	id := b.appendHost(host{name: name, pos: pos})
	b.hostIDs[name] = id
	if port != nil && port.Truthy() {
		b.defineForHost(id, variable{"ansible_port", port.At(pos), pos})
	}
	if b.localhost == noHost && slices.Contains(localNames, name) {
		b.localhost = id
	}
	return id
}

func (b *builder) appendHost(h host) HostID {
	b.hosts = append(b.hosts, h)
	return HostID(len(b.hosts) - 1)
}

func (b *builder) join(id HostID, group groupID, maybe bool) {
	b.hosts[id].memberships = append(b.hosts[id].memberships, membership{group, maybe})
	b.groups[group].hosts = append(b.groups[group].hosts, id)
}

// addEntry adds the hosts that one entry of a source names, with a port or ranges.
func (b *builder) addEntry(group *Group, pattern string, variables []variable, pos source.Pos) error {
	name, port, _ := parseAddress(pattern)
	if name == "" {
		return source.Errorf(pos, "a host has an empty name")
	}
	names, err := b.expand(name, len(variables), pos)
	if err != nil {
		return err
	}
	known := len(b.hosts)
	for _, name := range names {
		id := b.addHost(name, port, pos)
		b.join(id, group.id, false)
		// Ansible looks a name up among the groups first.
		if namesake := b.Group(name); namesake == nil {
			b.defineForHost(id, variables...)
		} else if err := b.defineForGroup(namesake, variables...); err != nil {
			return err
		}
	}
	if len(names) > 1 {
		b.rangeHosts += len(b.hosts) - known
	}
	if b.rangeHosts > source.HostRange.Max {
		return source.HostRange.Exceeded(pos)
	}
	return nil
}

// expand expands a name's ranges, and counts them with their variables against the limit for all sources.
func (b *builder) expand(name string, variables int, pos source.Pos) ([]string, error) {
	names, err := expandRanges(name, pos)
	if len(names) > 1 {
		b.rangeValues += len(names) * (1 + variables)
	}
	if b.rangeValues > source.DocumentSize.Max {
		return nil, source.DocumentSize.Exceeded(pos)
	}
	return names, err
}

func (b *builder) defineForHost(id HostID, variables ...variable) {
	h := &b.hosts[id]
	for _, v := range variables {
		h.vars = append(h.vars, v.ownedBy(h.name, value.InventoryHostVars))
	}
}

func (*builder) defineForGroup(group *Group, variables ...variable) error {
	for _, v := range variables {
		if v.name != priorityName {
			group.vars = append(group.vars, v.ownedBy(group.Name, value.InventoryGroupVars))
			continue
		}
		priority, ok := integerOf(v.value)
		if !ok {
			return source.Errorf(v.pos, "%s must be an integer", priorityName)
		}
		group.Priority = priority
	}
	return nil
}

// integerOf is Python's int.
func integerOf(v *value.Value) (int, bool) {
	switch v.Kind {
	case value.Bool:
		if v.Bool {
			return 1, true
		}
		return 0, true
	case value.Float:
		return int(v.Float), -1e18 < v.Float && v.Float < 1e18
	case value.Int, value.String:
		number, err := strconv.Atoi(strings.ReplaceAll(phrase.Trim(v.Str()), "_", ""))
		return number, err == nil
	default:
		return 0, false
	}
}

// addUnlistedHosts adds the implicit localhost and the stand-in, where they are needed.
func (b *builder) addUnlistedHosts() {
	if b.localhost == noHost {
		b.localhost = b.appendHost(host{name: "localhost", unlisted: true})
		b.defineForHost(b.localhost,
			variable{name: "ansible_connection", value: value.NewString("local")},
			variable{name: "ansible_python_interpreter", value: value.NewUnknown(value.Machine.Because("the Python that runs Ansible"), nil)})
	}
	if len(b.unread) > 0 {
		b.standIn = b.appendHost(host{name: standInName, unlisted: true})
	}
}

// markSecret hides a value from a file that was encrypted.
func markSecret(v variable) variable {
	if v.pos.File.Decrypted {
		marks := value.MarkOf(&value.Origin{Kind: value.FromSecret, Name: v.name, Secret: true, Pos: v.pos})
		v.value = v.value.Rewrite(func(scalar *value.Value) *value.Value { return scalar.With(marks) })
	}
	return v
}
