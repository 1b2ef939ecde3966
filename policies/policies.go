// Package policies holds the built-in Rego: one folder for each rule, the library that they share,
// and the schema of their input.
package policies

import "embed"

// Files holds lib, exemptions, reasons, settle, needs.json, schema/input.json, and rules/ID with each rule's rule.rego and README.md.
//
//go:embed needs.json lib/lib.rego exemptions/exemptions.rego reasons/reasons.rego settle/settle.rego schema/input.json rules/*/rule.rego rules/*/README.md
var Files embed.FS
