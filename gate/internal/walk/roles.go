package walk

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// roleRun says when a role runs again on a host.
type roleRun struct {
	// identity is equal for calls that Ansible runs only once on a host, unless the role repeats.
	identity string
	repeats  bool
	// arguments are the options of its argument spec.
	arguments *value.Value
}

// roleCall is a role as an entry, an import or an include asks for it.
type roleCall struct {
	name   *vars.Reading
	params *value.Mapping
	vars   *value.Mapping
	// from has the file to load in place of main, by folder.
	from map[string]*vars.Reading
	// identity is what tells it from other calls of the same role.
	identity string
	// duplicates overrides the role's allow_duplicates, unless it is Maybe.
	duplicates vars.Truth
	dependency bool
}

func (c *compiler) roleEntry(entry *playbook.RoleEntry, outer *vars.Frame, dependency bool) ([]*node, []*vars.Role) {
	s := c.at(outer, &entry.Task)
	f := s.enclose(outer, &entry.Task, &entry.Node, nil)
	identity := value.NewList(value.NewMap(entry.Params), value.NewMap(entry.Vars), value.NewList(entry.When...), value.NewList(entry.Tags...))
	return c.roles(roleCall{
		name: s.Evaluate("role", entry.Role), params: entry.Params, vars: entry.Vars,
		identity: identity.Repr(), duplicates: vars.Maybe, dependency: dependency,
	}, f)
}

// roles compiles each role that a call may mean.
func (c *compiler) roles(call roleCall, f *vars.Frame) (nodes []*node, uses []*vars.Role) {
	s := c.at(f, f.Task)
	s.Run.References.LinkName(f.Task.Keywords, call.name.Written)
	search := s.roleSearch(call)
	if s.Leaves(call.name, s.Run.Project.RoleDirs(search)) {
		return []*node{c.unread(f, value.OutsideRepo.Because("a role outside the repo is not read"))}, nil
	}
	names, truth := s.roleNames(call, search)
	inner := c.under(s.Decide(vars.Choosing, truth, call.name))
	for _, name := range names {
		dir, collection := s.Run.Project.FindRole(name, search)
		if dir == "" || s.Run.Project.IsEmptyRole(dir) {
			missing := inner.missingRole(call, name, dir != "", f)
			if nodes = append(nodes, missing); truth != vars.Yes {
				missing.guards = vars.Apart(inner.Guards[len(c.Guards):])
			}
			continue
		}
		s.NoteFound(call.name.Value)
		use := &vars.Role{Name: name, Collection: collection, Parent: f.Role}
		if collection != "" || strings.Contains(name, "/") && (filepath.IsAbs(name) || name[0] == '.') {
			use.Name = filepath.Base(dir)
		}
		own := c.under(vars.Apart(inner.Guards[len(c.Guards):]))
		use.ChosenBy = slices.DeleteFunc(slices.Clone(own.Guards[c.outerGuards:]), func(guard *vars.Guard) bool { return guard.Truth == vars.Yes && len(guard.Marks) == 0 })
		if compiled := own.role(use, dir, call, f); compiled != nil {
			compiled.guards = own.Guards[len(c.Guards):]
			nodes, uses = append(nodes, compiled), append(uses, use)
		}
	}
	if len(nodes) == 0 && truth != vars.Yes {
		nodes = append(nodes, c.unread(f, value.RunTimeName.Because("a role is chosen at run time")))
	}
	return nodes, uses
}

func (s cursor) roleSearch(call roleCall) playbook.RoleSearch {
	search := playbook.RoleSearch{PlaybookDir: s.Play.Dir, Started: s.startedIn, Collections: s.play.collections(s.Site, !call.dependency)}
	if parent := s.Frame.Role; parent != nil {
		search.Beside = filepath.Dir(parent.Dir)
	}
	return search
}

// collections are those in which a short name is looked for: the role's own, the playbook's, and if asked those of the keyword.
func (p *playState) collections(s vars.Site, ofKeyword bool) (names []string) {
	if parent := s.Frame.Role; parent != nil {
		if parent.Collection != "" {
			names = []string{parent.Collection}
		}
		names = append(names, parent.Collections...)
	}
	if p.collection != "" {
		names = append(names, p.collection)
	}
	for _, collection := range playbook.AsList(s.Keyword("collections")) {
		if ofKeyword {
			names = append(names, collection.Str())
		}
	}
	return names
}

func (s cursor) roleNames(call roleCall, search playbook.RoleSearch) ([]string, vars.Truth) {
	name := call.name
	if name.Value.Known() {
		return []string{strings.TrimSpace(name.Value.Str())}, vars.Yes
	}
	if playbook.IsOpenEnded(name.Value) {
		s.Run.Gap(name.Pos, value.InInclude, vars.Unnamed("role", name), true)
	}
	var names []string
	for _, one := range name.Value.Alternatives() {
		if one.Known() {
			names = append(names, one.Str())
			continue
		}
		for _, dir := range s.Run.Project.RoleDirs(search) {
			names = append(names, s.Run.Project.Glob(dir, one.Glob(), func(path string, _ bool) bool {
				return slices.ContainsFunc(s.Run.Project.Entries(path), isRoleFolder) && (s.Frame.Opened(path) == 0 || call.from["tasks"] != nil)
			})...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), vars.Maybe
}

func isRoleFolder(name string) bool {
	return slices.Contains([]string{"tasks", "defaults", "meta", "vars", "handlers"}, name)
}

func (c *compiler) missingRole(call roleCall, name string, hasFolder bool, f *vars.Frame) *node {
	installable := hasFolder || c.Run.Lenient || !vars.AllSure(c.Guards) || c.Run.Project.MayInstall(name)
	if len(call.name.Value.Marks.Flowing()) > 0 {
		name = vars.DescribeName(call.name)
	}
	if !installable {
		c.Run.Fail(source.Errorf(f.Task.Pos, "the role %s was not found, and the repo has no Galaxy requirements file that could install it", name))
	}
	c.play.Blind(value.CommandLineOption, value.NotInstalled.Because("a role that is not installed may define it"))
	c.Run.NotInstalled(f.Task.Pos, name, false)
	unread := &node{task: f.Task, frame: f.Inner(nil), unread: func() { c.Run.NotInstalled(f.Task.Pos, name, true) }}
	unread.frame.Role = &vars.Role{Role: &playbook.Role{Dir: name}, Name: name, Parent: f.Role}
	unread.frame.Role.Give(c.Run, nil, nil, nil, call.params)
	return unread
}

// role loads one role, and compiles its dependencies and tasks.
func (c *compiler) role(use *vars.Role, dir string, call roleCall, outer *vars.Frame) *node {
	f := c.open(outer, dir)
	if f == nil {
		return nil
	}
	var err error
	if use.Role, err = c.Run.Project.Role(dir); c.Run.Fail(err) {
		return nil
	}
	if use.IsDependency = call.dependency; call.dependency {
		c.play.NoteDependency(use)
	}
	f.Role = use
	c.Run.References.LinkArgumentSpecs(dir)
	c.notePlugins(dir)
	use.Give(c.Run, c.roleLayers(use, "defaults", value.RoleDefaults, call), c.roleLayers(use, "vars", value.RoleVars, call), call.vars, call.params)
	repeats := call.duplicates == vars.Yes || call.duplicates == vars.Maybe && use.AllowDuplicates
	compiled := &node{frame: f, role: &roleRun{dir + call.identity, repeats, c.argumentSpec(dir, call, f)}}
	var dependencies []*vars.Role
	for _, entry := range use.Dependencies {
		nodes, uses := c.roleEntry(entry, f, true)
		compiled.before, dependencies = append(compiled.before, nodes...), append(dependencies, uses...)
	}
	use.Arrange(dependencies)
	for _, file := range c.roleFiles(use, "handlers", call) {
		c.play.addHandlers(c.handlerFile(file, f), true, slices.Concat(c.Guards, call.doubtOn("handlers")))
	}
	for _, file := range c.roleFiles(use, "tasks", call) {
		compiled.body = append(compiled.body, &node{frame: f, guards: call.doubtOn("tasks"), body: c.taskFile(file, f)})
	}
	return compiled
}

// doubtOn has a guard for one of the files that tasks_from or its like may name, unless the name is known.
func (call roleCall) doubtOn(folder string) []*vars.Guard {
	if from := call.from[folder]; from == nil || from.Value.Known() {
		return nil
	}
	return []*vars.Guard{vars.Unsure(value.Outcome.Because("which file " + folder + "_from names"))}
}

func (c *compiler) importRole(s cursor) []*node {
	f := s.enclose(s.Frame, s.Task, &s.Task.Node, s.Task.Vars)
	f.AddCallerParams(s.Run, s.Frame.Role)
	c.Run.References.OfTask(s.Task)
	nodes, uses := c.roles(s.roleCall(), f)
	c.publishIf(s.isPublic(!c.Run.Settings().PrivateRoleVars), uses)
	return nodes
}

// isPublic reads that argument of import_role or include_role.
func (s cursor) isPublic(byDefault bool) vars.Truth {
	switch arg := s.Arg("public"); {
	case arg != nil && arg.Value.Kind != value.Null:
		return vars.FlagOf(arg.Value)
	case byDefault:
		return vars.Yes
	}
	return vars.No
}

func (c *compiler) publishIf(public vars.Truth, uses []*vars.Role) {
	for _, use := range uses {
		if public == vars.Maybe {
			use.ChosenBy = append(use.ChosenBy, vars.Unsure(value.Outcome.Because("whether the role is public")))
		}
		if public != vars.No {
			*c.imported = append(*c.imported, use)
		}
	}
}

// roleCall reads the arguments of import_role or include_role.
func (s cursor) roleCall() roleCall {
	call := roleCall{name: s.Arg("name", "role", catalogue.FreeFormParameter), from: map[string]*vars.Reading{}, duplicates: vars.Yes}
	if call.name == nil {
		s.Run.Fail(source.Errorf(s.Task.Pos, "%s names no role", s.Task.Module))
		call.name = s.Evaluate("name", value.NewString(""))
	}
	if entry := call.name.Value; entry.Kind == value.Map {
		// It may be written as an entry of roles is, of which only the name counts.
		call.name = call.name.Holding(cmp.Or(entry.Get("role"), entry.Get("name"), entry).With(entry.Marks))
	}
	call.identity = value.NewMap(s.Task.Vars).Repr()
	for _, folder := range []string{"tasks", "vars", "defaults", "handlers"} {
		if from := s.Arg(folder + "_from"); from != nil {
			call.from[folder] = from
			call.identity += folder + from.Value.Glob()
		}
	}
	if !s.ArgFlag("allow_duplicates", true) {
		call.duplicates = vars.No
	}
	return call
}
