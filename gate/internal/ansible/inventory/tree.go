package inventory

import (
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// treeReader reads the shape that YAML, JSON and TOML inventories share.
type treeReader struct {
	*builder
	toml bool
}

func (b *builder) readTree(file *source.File, root *value.Value, toml bool) error {
	if plugin := root.Get("plugin"); plugin != nil && plugin.Truthy() {
		return b.readPlugin(file, root)
	}
	r := treeReader{b, toml}
	for _, entry := range root.Entries() {
		if err := r.readGroup(entry.Key, entry.Value); err != nil {
			return err
		}
	}
	return nil
}

func (r treeReader) readGroup(key, body *value.Value) error {
	if body.Kind != value.Map && body.Kind != value.Null {
		// Ansible passes over such a key, and so people keep anchors under one.
		return nil
	}
	group, err := r.groupNamed(key)
	if err != nil {
		return err
	}
	for _, section := range body.Entries() {
		switch section.Key.KeyText() {
		case "vars":
			err = r.eachEntry(section, func(name, v *value.Value) error {
				return r.defineForGroup(group, r.variable(name, v))
			})
		case "hosts":
			err = r.eachEntry(section, func(name, v *value.Value) error { return r.readHost(group, name, v) })
		case "children":
			err = r.readChildren(group, section)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) groupNamed(name *value.Value) (*Group, error) {
	if name.Kind != value.String || name.Text == "" {
		return nil, source.Errorf(name.Pos, "a group's name must be text; put it in quotes")
	}
	return b.addGroup(name.Text, name.Pos), nil
}

func (r treeReader) variable(name, v *value.Value) variable {
	if r.toml {
		return markSecret(variable{name.KeyText(), v, name.Pos})
	}
	return variable{name.KeyText(), v, name.Pos}
}

// eachEntry visits a section: a mapping, null, or one name as text.
func (r treeReader) eachEntry(section value.Entry, visit func(key, v *value.Value) error) error {
	switch body := section.Value; {
	case body.Kind == value.String && !r.toml:
		return visit(body, value.NewNull().At(body.Pos))
	case body.Kind != value.Map && body.Kind != value.Null:
		return source.Errorf(section.Key.Pos, "%s must be a mapping, but its type is %s", section.Key.Text, body.Kind)
	}
	for _, entry := range section.Value.Entries() {
		if err := visit(entry.Key, entry.Value); err != nil {
			return err
		}
	}
	return nil
}

func (r treeReader) readHost(group *Group, name, body *value.Value) error {
	if name.Kind != value.String {
		return source.Errorf(name.Pos, "a host's name must be text; put it in quotes")
	}
	if body.Kind != value.Map && (r.toml || body.Truthy()) {
		return source.Errorf(name.Pos, "a host's variables must be a mapping, but their type is %s", body.Kind)
	}
	variables := make([]variable, len(body.Entries()))
	for i, entry := range body.Entries() {
		variables[i] = r.variable(entry.Key, entry.Value)
	}
	return r.addEntry(group, name.Text, variables, name.Pos)
}

func (r treeReader) readChildren(parent *Group, section value.Entry) error {
	if r.toml {
		return r.addChildren(parent, section.Value)
	}
	return r.eachEntry(section, func(name, body *value.Value) error {
		if err := r.readGroup(name, body); err != nil {
			return err
		}
		child := r.Group(r.groupName(name.KeyText()))
		if child == nil {
			return source.Errorf(name.Pos, "a child group must be a mapping or empty, but its type is %s", body.Kind)
		}
		r.addChild(parent, child, name.Pos)
		return nil
	})
}

// addChildren takes a list of names, which need no declaration.
func (b *builder) addChildren(parent *Group, names *value.Value) error {
	if names.Kind != value.List {
		return source.Errorf(names.Pos, "children must be a list of names, but its type is %s", names.Kind)
	}
	for _, name := range names.Items {
		child, err := b.groupNamed(name)
		if err != nil {
			return err
		}
		b.addChild(parent, child, name.Pos)
	}
	return nil
}
