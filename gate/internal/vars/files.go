package vars

import (
	"path/filepath"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/source"
)

// here is the place of the evaluation under way, or else of the task or play.
func (s *Scope) here() source.Pos {
	switch {
	case s.stack.current != nil && s.stack.current.Pos.File != nil:
		return s.stack.current.Pos
	case s.Task != nil:
		return s.Task.Pos
	}
	return s.play.Pos
}

func (s *Scope) searchPath() []string {
	var dirs []string
	for use := s.Frame.Role; use != nil; use = use.Parent {
		dirs = append(dirs, use.Dir)
	}
	if s.Task != nil && s.Task.Pos.File != nil {
		dirs = append(dirs, filepath.Dir(s.Task.Pos.File.Path))
	}
	return slices.Compact(append(dirs, s.play.Dir))
}

type searchKey struct {
	role   *Role
	play   *playbook.Play
	file   *source.File
	folder string
}

// SearchDirs is where a task's relative path is looked for. folder is files, templates or vars.
func (s *Scope) SearchDirs(folder string) []string {
	s.Run.lasting.readCircumstance(searchPath)
	key := searchKey{s.Frame.Role, s.play.Play, nil, folder}
	if s.Task != nil {
		key.file = s.Task.Pos.File
	}
	dirs := s.Run.searchDirs[key]
	if dirs == nil {
		for _, dir := range s.searchPath() {
			dirs = append(dirs, dir+"/"+folder, dir)
		}
		lazy.Put(&s.Run.searchDirs, key, dirs)
	}
	return slices.Clip(dirs)
}

type taskDirsKey struct {
	frame     *Frame
	file      *source.File
	isInclude bool
}

// TaskDirs is where an included or imported task file is looked for.
func (s *Scope) TaskDirs() []string {
	key := taskDirsKey{s.Frame, s.Task.Pos.File, s.Task.Module == "include_tasks"}
	if s.Run.taskDirs[key] == nil {
		lazy.Put(&s.Run.taskDirs, key, slices.Clip(s.findTaskDirs()))
	}
	return s.Run.taskDirs[key]
}

func (s *Scope) findTaskDirs() []string {
	dirs := []string{filepath.Dir(s.Task.Pos.File.Path)}
	if use := s.Frame.Role; use != nil && s.Task.Module == "include_tasks" && !s.Frame.InHandler {
		dirs = append([]string{use.Dir + "/tasks"}, dirs...)
	}
	for f := s.Frame; f != nil && f.Role == s.Frame.Role; f = f.Parent {
		if f.File != "" {
			dirs = append(dirs, filepath.Dir(f.File))
		}
	}
	if use := s.Frame.Role; use != nil {
		dirs = append(dirs, use.Dir+"/tasks", use.Dir)
	}
	return slices.Compact(append(dirs, s.play.Dir, s.play.Dir+"/tasks"))
}
