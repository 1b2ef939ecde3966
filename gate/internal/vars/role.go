package vars

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// Role is one call of a role, with the variables that its tasks see.
type Role struct {
	*playbook.Role
	Name, Collection string
	// Parent is the role that led to this one, by dependency, import or include.
	Parent       *Role
	IsDependency bool
	// ChosenBy are the guards under which the call names this role and no other.
	ChosenBy []*Guard

	// ownDefaults and ownVars come from the role's files, and entryVars from the entry that calls it.
	ownDefaults, ownVars []*Layer
	entryVars            *Layer
	// exported holds the dependencies' layers, then its own.
	exportedDefaults, exportedVars []*Layer
	// defaults, vars and params are what its tasks see.
	defaults, vars, params []*Layer
}

// FullName has the role's collection, if it is in one.
func (u *Role) FullName() string {
	if u.Collection == "" {
		return u.Name
	}
	return u.Collection + "." + u.Name
}

// Give sets the variables of the role's own files, and the vars and params of the entry that calls it.
func (u *Role) Give(r *Run, defaults, vars []*Layer, entryVars, params *value.Mapping) {
	u.ownDefaults, u.ownVars, u.entryVars = above(nil, defaults...), above(nil, vars...), r.Layer(entryVars, value.RoleVars, u.Name)
	if u.Parent != nil {
		u.params = u.Parent.params
	}
	u.params = above(u.params, r.Layer(params, value.RoleParams, u.Name))
	u.Arrange(nil)
}

// Arrange stacks the layers that the role's tasks see, and those that it lends to others.
func (u *Role) Arrange(dependencies []*Role) {
	var lentDefaults, lentVars, chainDefaults, chainVars []*Layer
	for _, dependency := range dependencies {
		lentDefaults, lentVars = append(lentDefaults, dependency.exportedDefaults...), append(lentVars, dependency.exportedVars...)
	}
	lentDefaults, lentVars = lastOfEach(lentDefaults), lastOfEach(lentVars)
	for parent := u.Parent; parent != nil; parent = parent.Parent {
		chainDefaults = slices.Concat(parent.ownDefaults, chainDefaults)
		chainVars = slices.Concat(above(nil, parent.entryVars), parent.ownVars, chainVars)
	}
	u.exportedDefaults, u.exportedVars = slices.Concat(lentDefaults, u.ownDefaults), slices.Concat(lentVars, u.ownVars)
	u.defaults = slices.Concat(lentDefaults, chainDefaults, u.ownDefaults)
	u.vars = above(slices.Concat(chainVars, u.exportedVars), u.entryVars)
}

// lastOfEach drops a layer that comes again higher up, as a role that many others depend on does.
func lastOfEach(layers []*Layer) []*Layer {
	var kept []*Layer
	for i, l := range layers {
		if !slices.Contains(layers[i+1:], l) {
			kept = append(kept, l)
		}
	}
	return kept
}

// NoteDependency adds a role to ansible_dependent_role_names.
func (p *Play) NoteDependency(use *Role) {
	if !slices.Contains(p.dependencyNames, use.FullName()) {
		p.dependencyNames = append(p.dependencyNames, use.FullName())
	}
}
