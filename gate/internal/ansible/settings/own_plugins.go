package settings

// ActionFolders are those of the PluginFolders that hold action plugins.
func (s *Settings) ActionFolders() []string {
	if found := s.find("DEFAULT_ACTION_PLUGIN_PATH"); found.text != "" {
		return s.searchPath(found)
	}
	return nil
}

// AddsVarsPlugins reports whether a setting brings in a vars plugin beyond the one that reads group_vars and host_vars.
func (s *Settings) AddsVarsPlugins() bool {
	enabled := s.find("VARIABLE_PLUGINS_ENABLED")
	return s.find("DEFAULT_VARS_PLUGIN_PATH").set || enabled.set && !enabled.isAmong([]string{"host_group_vars", "ansible.builtin.host_group_vars"})
}
