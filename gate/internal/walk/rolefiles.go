package walk

import (
	"errors"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/vars"
)

func (c *compiler) roleFiles(use *vars.Role, folder string, call roleCall) []string {
	from, name, project := call.from[folder], "", c.Run.Project
	if from != nil {
		dirs := []string{use.Dir + "/" + folder}
		if !from.Value.Known() || project.Escapes(from.Value, dirs) {
			reason := value.RunTimeName.Because(folder + "_from is chosen at run time, so every file that fits is taken")
			files, _ := c.Locate(from.Holding(value.Concat(from.Value, value.GiveUp(reason))), dirs, project.DataFile)
			if vars.MayBeUnread(from, files) {
				c.Run.Gap(from.Pos, value.InInclude, reason, len(files) == 0 && folder == "tasks")
			}
			return files
		}
		if name = from.Value.Str(); name == "main" {
			name = ""
		}
	}
	files, err := project.RoleFiles(use.Dir, folder, name)
	if !c.Run.Fail(err) && name != "" && len(files) == 0 {
		part := value.InVarsFile
		if folder == "tasks" {
			part = value.InInclude
		}
		c.Missing(from, part)
	}
	return files
}

func (c *compiler) roleLayers(use *vars.Role, folder string, level value.Level, call roleCall) []*vars.Layer {
	var layers []*vars.Layer
	for _, file := range c.roleFiles(use, folder, call) {
		variables, err := c.Run.Project.Vars(file)
		if errors.Is(err, secret.ErrNoKey) {
			c.play.Blind(level, c.Run.SealedFile(file))
		} else if !c.Run.Fail(err) {
			layers = append(layers, c.Run.Chosen(c.Run.Layer(variables, level, use.Name), c.choices(call.from[folder])))
		}
	}
	return layers
}

// choices are the guards that picked a role's files, as against those that only decide whether it runs.
func (c *compiler) choices(from *vars.Reading) []*vars.Guard {
	guards := slices.DeleteFunc(slices.Clone(c.Guards), func(guard *vars.Guard) bool { return guard.Kind != vars.Choosing || guard.Truth != vars.Yes })
	if from == nil {
		return guards
	}
	return append(guards, c.Decide(vars.Choosing, sureIfKnown(from.Value), from)...)
}

func sureIfKnown(v *value.Value) vars.Truth {
	if v.Known() {
		return vars.Yes
	}
	return vars.Maybe
}
