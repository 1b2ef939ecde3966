package walk

import (
	"errors"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// argumentSpec returns the options that Ansible validates as a role starts, or nil.
func (c *compiler) argumentSpec(dir string, call roleCall, f *vars.Frame) *value.Value {
	entry := "main"
	if from := call.from["tasks"]; from != nil {
		entry = strings.TrimSuffix(from.Value.Text, ".yml")
	}
	if slices.ContainsFunc(c.at(f, nil).Enclosing(), func(outer *playbook.Task) bool {
		flag := outer.Arg("rolespec_validate")
		return flag != nil && (jinja.IsTemplate(flag) || vars.FlagOf(flag) != vars.Yes)
	}) {
		return nil
	}
	for _, name := range []string{"argument_specs", "main"} {
		if files, _ := c.Run.Project.RoleFiles(dir, "meta", name); len(files) > 0 {
			content, err := c.Run.Project.Document(files[0])
			if errors.Is(err, secret.ErrNoKey) {
				c.Run.SealedFile(files[0])
			} else {
				c.Run.Fail(err)
			}
			options := content.Get("argument_specs").Get(entry).Get("options")
			c.plan.HasArgumentSpecs = c.plan.HasArgumentSpecs || options != nil
			return options
		}
	}
	return nil
}

// recordArguments reads each option of the spec, for a few classes.
func (s cursor) recordArguments(options *value.Value) {
	if !s.focus.Failures && !s.explainsTask() || options == nil || s.Hosts() == nil || !s.play.tags.Selects([]string{"always"}) {
		return
	}
	classes := 0
	s.Some(func(one *vars.Scope) bool {
		if guards, runs := one.Test(one.Frame.When); runs {
			for _, stopped := range s.play.stops {
				guards = append(guards, stopped.guards...)
			}
			for _, option := range options.Entries() {
				reading := one.Read(option.Key.Text)
				s.plan.RoleArguments = append(s.plan.RoleArguments, &plan.RoleArgument{Site: one.Guarded(guards...).Site, Spec: option, Reading: reading})
			}
		}
		classes++
		return classes < source.ExactClasses.Max
	})
}
