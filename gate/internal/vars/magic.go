package vars

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

const omitted = "__omit_place_holder__"

// IsOmitted reports whether v is omit, which leaves an argument out.
func IsOmitted(v *value.Value) bool { return v.Kind == value.String && v.Text == omitted }

// runMagic gives the magic variables that beat extra vars and that hostvars has too.
func (s *Scope) runMagic(name string) *value.Value {
	command := s.Run.Command
	switch name {
	case "groups":
		return s.groups()
	case "omit":
		return value.NewString(omitted)
	case "playbook_dir":
		return value.NewString(s.play.Dir)
	case "ansible_check_mode":
		return value.NewBool(command.Has("--check"))
	case "ansible_diff_mode":
		return value.NewBool(command.Has("--diff"))
	case "ansible_run_tags":
		return value.NewStrings(s.Run.EffectiveTags())
	case "ansible_skip_tags":
		return value.NewStrings(s.Run.SkipTags())
	case "ansible_limit":
		if command.Has("--limit") {
			return value.NewString(command.Value("--limit"))
		}
	case "ansible_forks":
		if forks, err := strconv.ParseInt(command.Value("--forks"), 10, 64); err == nil {
			return value.NewInt(forks)
		}
		return value.GiveUp(value.Machine.Because("the control node's " + name))
	case "ansible_config_file":
		if file := s.Run.Settings().File; file != nil {
			return value.NewString(file.Path)
		}
		return value.NewNull()
	case "ansible_inventory_sources":
		return value.NewStrings(s.Run.Inventory.SourcePaths())
	case "ansible_version", "ansible_playbook_python", "ansible_verbosity":
		return value.GiveUp(value.Machine.Because("the control node's " + name))
	}
	return nil
}

// playMagic gives the magic variables of plays and roles, which also beat extra vars.
func (s *Scope) playMagic(name string) *value.Value {
	switch name {
	case "hostvars":
		return value.NewObject(hostVars{s})
	case "vars":
		return value.NewObject(variables{s})
	case "ansible_play_name":
		return s.play.name()
	case "ansible_play_hosts_all":
		return s.play.allHostNames()
	case "ansible_play_hosts", "ansible_play_batch", "play_hosts":
		return s.playHosts(name != "ansible_play_hosts")
	case "role_names", "ansible_play_role_names":
		return value.NewStrings(s.play.roleNames)
	case "ansible_dependent_role_names":
		return value.NewStrings(s.play.dependencyNames)
	case "ansible_role_names":
		return value.NewStrings(slices.Concat(s.play.roleNames, s.play.dependencyNames))
	case "ansible_search_path":
		return value.NewStrings(s.searchPath())
	case "ansible_failed_task":
		return value.NewUnknown(value.Outcome.Because("the task that failed"), s.play.FailedOutput)
	case "ansible_failed_result":
		return NewResult(value.Result.Because("the result of the task that failed"), s.play.FailedOutput, nil)
	case "environment":
		return s.environmentKeywords()
	}
	if s.Frame.Role != nil {
		return s.Frame.Role.magic(name)
	}
	return nil
}

// environmentKeywords is what a task reads as environment, whatever variable has that name.
func (s *Scope) environmentKeywords() *value.Value {
	if s.Task == nil {
		return nil
	}
	var all []*value.Value
	for _, keywords := range slices.Backward(s.KeywordTables()) {
		all = append(all, playbook.AsList(keywords.Get("environment"))...)
	}
	return value.NewList(all...)
}

// templateMagic gives what only a template file can read.
func (s *Scope) templateMagic(name string) *value.Value {
	if s.stack.files == 0 {
		return nil
	}
	switch name {
	case "ansible_managed":
		text, set := s.Run.Settings().Get("DEFAULT_MANAGED_STR")
		if !set {
			text = "Ansible managed"
		}
		if !strings.ContainsAny(text, "{%") {
			return value.NewString(text)
		}
	case "template_host", "template_path", "template_fullpath", "template_destpath", "template_uid", "template_mtime", "template_run_date":
	default:
		return nil
	}
	return value.GiveUp(value.Machine.Because("the control node's " + name))
}

func (u *Role) magic(name string) *value.Value {
	switch name {
	case "role_name":
		// A role that is not installed goes by its name as written, which may hold this very variable.
		return Freeze(value.NewString(u.Name))
	case "role_path":
		return Freeze(value.NewString(u.Dir))
	case "ansible_role_name":
		return Freeze(value.NewString(u.FullName()))
	case "ansible_collection_name":
		if u.Collection == "" {
			return value.NewNull()
		}
		return value.NewString(u.Collection)
	case "ansible_parent_role_names", "ansible_parent_role_paths":
		var parents []string
		for use := u; use.Parent != nil && !use.IsDependency; use = use.Parent {
			if name == "ansible_parent_role_paths" {
				parents = append(parents, use.Parent.Dir)
			} else {
				parents = append(parents, use.Parent.FullName())
			}
		}
		if parents != nil {
			return value.NewStrings(parents)
		}
	}
	return nil
}

// hostMagic gives the magic variables of a host, which extra vars and play vars beat.
func (s *Scope) hostMagic(name string) *value.Value {
	switch name {
	case "inventory_hostname":
		if s.nameless {
			return ownName
		}
		s.alone()
		return s.Run.hostName(s.host)
	case "inventory_hostname_short":
		s.alone()
		return s.Run.hostName(s.host).Apply(shortHostName)
	case "group_names":
		return s.groupNames()
	case "inventory_dir", "inventory_file":
		return s.inventorySource(name)
	}
	return nil
}

func shortHostName(name *value.Value) *value.Value {
	if name.Kind != value.String || strings.Trim(name.Text, "0123456789.") == "" {
		return name
	}
	short, _, _ := strings.Cut(name.Text, ".")
	return value.NewString(short).With(name.Marks)
}

func (s *Scope) inventorySource(name string) *value.Value {
	hosts := s.Run.Inventory
	narrow(s, "source", hosts.SourceOf)
	switch path := hosts.SourceOf(s.host); {
	case path == "" && s.host == hosts.Localhost():
		return nil
	case path == "":
		return value.NewNull()
	case name == "inventory_dir":
		return value.NewString(filepath.Dir(path))
	default:
		return value.NewString(path)
	}
}
