package resolve

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// roleUse is one call of a role.
type roleUse struct {
	*playbook.Role
	name, collection string
	// parent is the role that led to this one, by dependency, import or include.
	parent       *roleUse
	isDependency bool
	// identity is equal for calls that Ansible runs only once on a host, unless the role repeats.
	identity string
	repeats  bool

	// ownDefaults and ownVars come from the role's files, and entryVars from the entry that calls it.
	ownDefaults, ownVars []*layer
	entryVars            *layer
	// exported holds the dependencies' layers, then its own.
	exportedDefaults, exportedVars []*layer
	// defaults, vars and params are what its tasks see.
	defaults, vars, params []*layer
}

// roleCall is a role as an entry, an import or an include asks for it.
type roleCall struct {
	name   *Reading
	params *value.Mapping
	vars   *value.Mapping
	// from has the file to load in place of main, by folder.
	from map[string]*Reading
	// identity is what tells it from other calls of the same role.
	identity string
	// duplicates overrides the role's allow_duplicates, unless it is Maybe.
	duplicates Truth
	dependency bool
}

func (u *roleUse) shortName() string { return filepath.Base(u.Dir) }

func (u *roleUse) fullName() string {
	if u.collection == "" {
		return u.name
	}
	return u.collection + "." + u.name
}

func (c *compiler) roleEntry(entry *playbook.RoleEntry, outer *frame, dependency bool) ([]*step, []*roleUse) {
	s := c.at(outer, &entry.Task)
	f := s.enclose(outer, &entry.Task, &entry.Node, nil)
	identity := value.NewList(value.NewMap(entry.Params), value.NewMap(entry.Vars), value.NewList(entry.When...), value.NewList(entry.Tags...))
	return c.roles(roleCall{
		name: s.Evaluate("role", entry.Role), params: entry.Params, vars: entry.Vars,
		identity: identity.Repr(), duplicates: Maybe, dependency: dependency,
	}, f)
}

// roles compiles each role that a call may mean.
func (c *compiler) roles(call roleCall, f *frame) (steps []*step, uses []*roleUse) {
	s := c.at(f, f.task)
	s.Run.graph.linkValue(s.Run.graph.ofTask(f.task), call.name.Written)
	search := s.roleSearch(call)
	if s.leaves(call.name, s.Run.Project.RoleDirs(search)) {
		return []*step{c.unread(f, "role", "a role outside the repo is not read")}, nil
	}
	names, truth := s.roleNames(call.name, search)
	inner := c.under(s.decide(Choosing, truth, call.name))
	for _, name := range names {
		dir, collection := s.Run.Project.FindRole(name, search)
		if dir == "" {
			if truth == Yes {
				steps = append(steps, c.missingRole(call, name, f))
			}
			continue
		}
		use := &roleUse{name: name, collection: collection, parent: f.role}
		if collection != "" || strings.Contains(name, "/") && (filepath.IsAbs(name) || name[0] == '.') {
			use.name = filepath.Base(dir)
		}
		if compiled := inner.role(use, dir, call, f); compiled != nil {
			compiled.guards = apart(inner.guards[len(c.guards):])
			steps, uses = append(steps, compiled), append(uses, use)
		}
	}
	if len(steps) == 0 && truth != Yes {
		steps = append(steps, c.unread(f, "role", "a role is chosen at run time"))
	}
	return steps, uses
}

func (s *Scope) roleSearch(call roleCall) playbook.RoleSearch {
	search := playbook.RoleSearch{PlaybookDir: s.play.Dir}
	if parent := s.frame.role; parent != nil {
		search.Beside = filepath.Dir(parent.Dir)
		if parent.collection != "" {
			search.Collections = []string{parent.collection}
		}
		search.Collections = append(search.Collections, parent.Collections...)
	}
	if !call.dependency {
		for _, collection := range playbook.AsList(s.Keyword("collections")) {
			search.Collections = append(search.Collections, collection.Str())
		}
	}
	return search
}

func (s *Scope) roleNames(name *Reading, search playbook.RoleSearch) ([]string, Truth) {
	if name.Value.Known() {
		return []string{strings.TrimSpace(name.Value.Str())}, Yes
	}
	s.Run.gap(name.Pos, "include", "the role is chosen at run time, so every role that fits is taken", false)
	var names []string
	for _, one := range name.Value.Alternatives() {
		if one.Known() {
			names = append(names, one.Str())
			continue
		}
		for _, dir := range s.Run.Project.RoleDirs(search) {
			names = append(names, s.glob(dir, outlineGlob(one), func(path string, _ bool) bool {
				return s.Run.workspace().IsDir(path+"/tasks") && s.frame.opened(path) == 0
			})...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), Maybe
}

func (c *compiler) missingRole(call roleCall, name string, f *frame) *step {
	if len(call.name.Value.Marks.Flowing()) > 0 {
		name = describeName(call.name)
	}
	if !c.Run.Lenient && allSure(c.guards) && !c.Run.Project.HasRequirements(c.play.Dir) {
		c.Run.fail(source.Errorf(f.task.Pos, "the role %s was not found, and the repo has no Galaxy requirements file that could install it", name))
	}
	c.play.blind(value.CommandLineOption, "a role that is not installed may define it")
	c.Run.notInstalled(f.task.Pos, name, false)
	unread := &step{task: f.task, frame: f.inner(nil), unread: func() { c.Run.notInstalled(f.task.Pos, name, true) }}
	unread.frame.role = &roleUse{Role: &playbook.Role{Dir: name}, name: name, parent: f.role}
	unread.frame.role.params = above(nil, c.Run.layer(call.params, value.RoleParams, name))
	return unread
}

// role loads one role, and compiles its dependencies and tasks.
func (c *compiler) role(use *roleUse, dir string, call roleCall, outer *frame) *step {
	f := c.open(outer, dir)
	if f == nil {
		return nil
	}
	var err error
	if use.Role, err = c.Run.Project.Role(dir); c.Run.fail(err) {
		return nil
	}
	use.identity, use.repeats = dir+call.identity, call.duplicates == Yes || call.duplicates == Maybe && use.AllowDuplicates
	if use.isDependency = call.dependency; call.dependency && !slices.Contains(c.play.dependencyNames, use.fullName()) {
		c.play.dependencyNames = append(c.play.dependencyNames, use.fullName())
	}
	f.role = use
	c.linkArgumentSpecs(dir)
	c.Run.notePlugins(dir)
	use.ownDefaults = c.roleLayers(use, "defaults", value.RoleDefaults, call)
	use.ownVars = c.roleLayers(use, "vars", value.RoleVars, call)
	use.entryVars = c.Run.layer(call.vars, value.RoleVars, use.name)
	if use.parent != nil {
		use.params = use.parent.params
	}
	use.params = above(use.params, c.Run.layer(call.params, value.RoleParams, use.name))
	use.arrange(nil)

	compiled := &step{frame: f, role: use}
	var dependencies []*roleUse
	for _, entry := range use.Dependencies {
		steps, uses := c.roleEntry(entry, f, true)
		compiled.before, dependencies = append(compiled.before, steps...), append(dependencies, uses...)
	}
	use.arrange(dependencies)
	for _, file := range c.roleFiles(use, "handlers", call) {
		c.play.addHandlers(c.handlerFile(file, f), true)
	}
	for _, file := range c.roleFiles(use, "tasks", call) {
		body := &step{frame: f, body: c.taskFile(file, f)}
		if from := call.from["tasks"]; from != nil && !from.Value.Known() {
			body.guards = []*Guard{unsure("which file tasks_from names")}
		}
		compiled.body = append(compiled.body, body)
	}
	return compiled
}
