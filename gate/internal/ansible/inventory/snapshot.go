package inventory

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/document"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// snapshot is saved output of ansible-inventory --list, with or without --export.
type snapshot struct {
	// root lacks what hosts and attributes have, and is dropped once the inventory is built.
	root  *value.Value
	file  *source.File
	hosts []savedHost
	// ids has the ID of each of hosts.
	ids        []HostID
	attributes map[string]*attribute
	// exported says that groups have variables of their own. Otherwise each host has its final values.
	exported bool
	placed   bool
}

func openSnapshot(docs *document.Loader, path string) (*snapshot, error) {
	s, err := readSnapshot(docs, path)
	if err != nil {
		return nil, err
	}
	if s.root.Get("_meta") == nil {
		return nil, source.Errorf(source.Pos{File: docs.Workspace.File(path), Line: 1},
			"an inventory snapshot must be the JSON that ansible-inventory --list prints, which has a _meta key")
	}
	s.exported = slices.ContainsFunc(s.root.Entries(), func(group value.Entry) bool { return group.Value.Get("vars") != nil })
	return s, nil
}

// unwrapUnsafe turns each {"__ansible_unsafe": text} into text that is never templated.
func unwrapUnsafe(v *value.Value) *value.Value {
	if text := v.Get(value.UnsafeKey); text != nil && text.Kind == value.String {
		unsafe := *text
		unsafe.Unsafe = true
		return &unsafe
	}
	for i, item := range v.Items {
		v.Items[i] = unwrapUnsafe(item)
	}
	for _, entry := range v.Entries() {
		if inner := unwrapUnsafe(entry.Value); inner != entry.Value {
			v.Map.Set(entry.Key, inner)
		}
	}
	return v
}

// placeSnapshot adds its hosts and groups where the first source that it stands for would, which keeps their order.
func (b *builder) placeSnapshot() error {
	if b.snapshot.placed {
		return nil
	}
	b.snapshot.placed = true
	return b.eachSnapshotGroup(func(group *Group, body *value.Value) error {
		if children := body.Get("children"); children != nil {
			if err := b.addChildren(group, children); err != nil {
				return err
			}
		}
		hosts := body.Get("hosts")
		if body.Kind != value.Map {
			hosts = body
		}
		if hosts == nil {
			return nil
		}
		if hosts.Kind != value.List || slices.ContainsFunc(hosts.Items, func(name *value.Value) bool { return name.Kind != value.String }) {
			return source.Errorf(hosts.Pos, "in a snapshot, a group's hosts must be a list of names")
		}
		for _, name := range hosts.Items {
			b.join(b.addHost(name.Text, nil, name.Pos), group.id, false)
		}
		return nil
	})
}

// finishSnapshot adds its variables last, since they are the outcome of every source.
func (b *builder) finishSnapshot() error {
	if err := b.placeSnapshot(); err != nil {
		return err
	}
	b.sources = append(b.sources, b.snapshot.file.Name)
	for _, entry := range b.snapshot.root.Get("_meta").Get("hostvars").Entries() {
		if entry.Value.Kind != value.Map {
			return source.Errorf(entry.Key.Pos, "in a snapshot, a host's variables must be a mapping")
		}
		b.defineForHost(b.addHost(entry.Key.KeyText(), nil, entry.Key.Pos), variablesOf(entry.Value)...)
	}
	for i, saved := range b.snapshot.hosts {
		id := b.addHost(saved.name, nil, saved.pos)
		b.hosts[id].saved = savedAs{number: int32(i) + 1, after: int32(len(b.hosts[id].vars))}
		b.snapshot.ids = append(b.snapshot.ids, id)
	}
	err := b.eachSnapshotGroup(func(group *Group, body *value.Value) error {
		return b.defineForGroup(group, variablesOf(body.Get("vars"))...)
	})
	b.snapshot.root = nil
	return err
}

func (b *builder) eachSnapshotGroup(visit func(group *Group, body *value.Value) error) error {
	for _, entry := range b.snapshot.root.Entries() {
		if entry.Key.Text == "_meta" {
			continue
		}
		group, err := b.groupNamed(entry.Key)
		if err == nil {
			err = visit(group, entry.Value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
