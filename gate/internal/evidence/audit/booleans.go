package audit

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence"
)

// findTextBooleans looks for a no that an INI file leaves as text, under a name that some run tests as it is.
func (a *Auditor) findTextBooleans() {
	seen := map[site]bool{}
	for _, v := range a.views {
		for d := range v.Definitions() {
			key := a.siteOf(d.Name, d.Pos)
			if seen[key] || !isFalseText(d) || !a.Owns(d.Pos) {
				continue
			}
			seen[key] = true
			for _, r := range a.Runs {
				if use, found := evidence.TestedAsItIs(a.outlines[r].references, d.Name); found {
					a.found.TextBooleans = append(a.found.TextBooleans, evidence.TextBoolean{Variable: a.variable(d), Word: d.Value.Text, TestedAt: a.Place(use)})
					break
				}
			}
		}
	}
}

// isFalseText leaves out YAML, where text is what its author quoted.
func isFalseText(d *value.Definition) bool {
	return d.Level.InSource() && d.Value.Kind == value.String && slices.Contains([]string{"false", "no", "off"}, strings.ToLower(d.Value.Text)) &&
		d.Pos.FileName() != "" && !d.Pos.File.Decrypted && !slices.Contains([]string{".yml", ".yaml", ".json", ".toml"}, filepath.Ext(d.Pos.FileName()))
}
