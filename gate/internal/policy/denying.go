package policy

import "slices"

// MayDenyDiff reports whether a policy can deny a diff. Its built-in rules only warn, unless the config raises one.
func (c *Config) MayDenyDiff() bool {
	return slices.ContainsFunc(c.custom, func(file policyFile) bool { return slices.Contains(c.customCommands(file.module), "diff") }) ||
		slices.ContainsFunc(builtins(), func(rule builtin) bool { return slices.Contains(rule.Commands, "diff") && c.severity[rule.ID] == deny })
}
