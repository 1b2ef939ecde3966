package resolve

import (
	"errors"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// arrange stacks the layers that the role's tasks see, and those that it lends to others.
func (u *roleUse) arrange(dependencies []*roleUse) {
	var lentDefaults, lentVars, chainDefaults, chainVars []*layer
	for _, dependency := range dependencies {
		lentDefaults, lentVars = append(lentDefaults, dependency.exportedDefaults...), append(lentVars, dependency.exportedVars...)
	}
	lentDefaults, lentVars = lastOfEach(lentDefaults), lastOfEach(lentVars)
	for parent := u.parent; parent != nil; parent = parent.parent {
		chainDefaults = slices.Concat(parent.ownDefaults, chainDefaults)
		chainVars = slices.Concat(above(nil, parent.entryVars), parent.ownVars, chainVars)
	}
	u.exportedDefaults, u.exportedVars = slices.Concat(lentDefaults, u.ownDefaults), slices.Concat(lentVars, u.ownVars)
	u.defaults = slices.Concat(lentDefaults, chainDefaults, u.ownDefaults)
	u.vars = above(slices.Concat(chainVars, u.exportedVars), u.entryVars)
}

// lastOfEach drops a layer that comes again higher up, as a role that many others depend on does.
func lastOfEach(layers []*layer) []*layer {
	var kept []*layer
	for i, l := range layers {
		if !slices.Contains(layers[i+1:], l) {
			kept = append(kept, l)
		}
	}
	return kept
}

func (c *compiler) roleFiles(use *roleUse, folder string, call roleCall) []string {
	from, name := call.from[folder], ""
	if from != nil {
		dirs := []string{use.Dir + "/" + folder}
		if !from.Value.Known() || c.Escapes(from.Value, dirs) {
			c.Run.gap(from.Pos, "include", folder+"_from is chosen at run time, so every file that fits is taken", false)
			pattern := *from
			pattern.Value = value.Concat(from.Value, value.NewUnknown("an extension", nil))
			files, _ := c.locate(&pattern, dirs, c.dataFile)
			return files
		}
		if name = from.Value.Str(); name == "main" {
			name = ""
		}
	}
	files, err := c.Run.Project.RoleFiles(use.Dir, folder, name)
	if !c.Run.fail(err) && name != "" && len(files) == 0 {
		c.missing(from, folder == "tasks")
	}
	return files
}

func (c *compiler) roleLayers(use *roleUse, folder string, level value.Level, call roleCall) []*layer {
	var layers []*layer
	for _, file := range c.roleFiles(use, folder, call) {
		vars, err := c.Run.Project.Vars(file)
		if errors.Is(err, secret.ErrNoKey) {
			c.play.blind(level, c.Run.sealedFile(file))
		} else if !c.Run.fail(err) {
			layers = above(layers, c.Run.chosen(c.Run.layer(vars, level, use.name), c.choices(call.from[folder])))
		}
	}
	return layers
}

// linkArgumentSpecs counts what a role declares as its arguments as read: Ansible validates them.
func (c *compiler) linkArgumentSpecs(dir string) {
	g := c.Run.graph
	g.holder([2]string{dir, "argument_specs"}, func(n *node) {
		files, _ := c.Run.Project.RoleFiles(dir, "meta", "argument_specs")
		for _, file := range files {
			content, _ := c.Run.Project.Document(file)
			for _, spec := range content.Get("argument_specs").Entries() {
				for _, option := range spec.Value.Get("options").Entries() {
					g.refer(n, Use{Reference: jinja.Reference{Name: option.Key.Text, Use: jinja.UseTested}, Pos: option.Key.Pos})
				}
			}
		}
	})
}

// choices are the guards that picked a role's files, as against those that only decide whether it runs.
func (c *compiler) choices(from *Reading) []*Guard {
	guards := slices.DeleteFunc(slices.Clone(c.guards), func(guard *Guard) bool { return guard.Kind != Choosing || guard.Truth != Yes })
	if from == nil {
		return guards
	}
	truth := Maybe
	if from.Value.Known() {
		truth = Yes
	}
	return append(guards, c.decide(Choosing, truth, from)...)
}

// publicRoles has, for each name, the layers of the play's public roles that define it.
type publicRoles struct{ defaults, vars map[string][]*layer }

func (p *playState) publish(use *roleUse, guards []*Guard) {
	p.roleNames = append(p.roleNames, use.fullName())
	for _, kind := range []struct {
		layers []*layer
		index  *map[string][]*layer
	}{{use.exportedDefaults, &p.public.defaults}, {use.exportedVars, &p.public.vars}} {
		for _, l := range kind.layers {
			l = p.Run.chosen(l, guards)
			for _, entry := range l.vars.Entries() {
				if known := (*kind.index)[entry.Key.Text]; len(known) == 0 || known[len(known)-1] != l {
					remember(kind.index, entry.Key.Text, append(known, l))
				}
			}
		}
	}
}
