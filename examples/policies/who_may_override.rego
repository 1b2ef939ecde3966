# METADATA
# title: Who may override what
# description: Some keys are kept for certain accounts. Anyone may set the rest.
package vargate.who_may_override

accounts := {
	"app_env": {"release-bot"},
	"skip_backup": {"release-bot", "oncall-bot"},
}

deny contains {
	"variable": override.name,
	"message": sprintf("only %s may set %s", [concat(" or ", allowed), override.name]),
	"file": override.file,
	"line": override.line,
} if {
	some override in input.overrides
	allowed := accounts[override.name]
	not input.context.actor in allowed
}
