package settings

// InventoryUsesExtraVars reports whether inventory plugins see the extra vars where their own file does not say.
func (s *Settings) InventoryUsesExtraVars() bool {
	return s.findIn([]string{"inventory_plugins.use_extra_vars", "$ANSIBLE_INVENTORY_USE_EXTRA_VARS"}).boolean()
}
