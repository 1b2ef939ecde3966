package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/discover"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/policy"
)

// noteReadElsewhere marks the keys of an @file that this run does not read, and something else in the repo may.
func (c *checking) noteReadElsewhere(overrides []evidence.Override) error {
	var unread []string
	for _, override := range overrides {
		if override.File != "" && !override.Read {
			unread = append(unread, override.Name)
		}
	}
	if len(unread) == 0 {
		return nil
	}
	files, err := c.workspace.OwnFiles()
	readers := discover.Readers(c.workspace, files, unread)
	for i, override := range overrides {
		overrides[i].ReadElsewhere = override.File != "" && len(readers[override.Name]) > 0
	}
	return err
}

// oneForEachFile makes one finding of all that a built-in rule says about the keys of one @file, and has a denial name trusted_files.
// Exceptions and waivers were applied key by key, so the keys that they cover stay apart.
func (c *checking) oneForEachFile(findings []Finding) []Finding {
	type cause struct{ rule, file, exception, waiver string }
	var causes []cause
	groups, fileOf := map[cause][]Finding{}, filesOfKeys(c.input.Overrides)
	var kept []Finding
	for _, finding := range findings {
		file := fileOf[finding.Variable]
		if finding.Variable == "" && slices.ContainsFunc(c.input.Overrides, func(o evidence.Override) bool { return o.File == finding.File }) {
			file = finding.File
		}
		if file == "" || !policy.IsBuiltin(finding.Rule) {
			kept = append(kept, finding)
			continue
		}
		key := cause{finding.Rule, file, finding.Exception, finding.Waiver}
		if groups[key] == nil {
			causes = append(causes, key)
		}
		groups[key] = append(groups[key], finding)
	}
	asksForTrust := map[string]int{}
	for _, key := range causes {
		// The first finding is the gravest.
		finding, others := joinFindings(groups[key])
		if others != "" {
			finding.Message += "; in " + key.file + ", the rule also objects to " + others
		}
		finding = c.withWayToTrust(finding, key.file, len(groups[key]))
		if finding.Severity == Warn && finding.Variable == "" && len(groups[key]) == 1 && key.exception+key.waiver == "" {
			// Warnings on the file as a whole have one cause between them: that it is not listed as trusted.
			if i, known := asksForTrust[key.file]; known {
				kept[i].Message += "; " + finding.Rule + " objects to the file too"
				kept[i].Path = append(kept[i].Path, Step{File: finding.File, Line: finding.Line, Note: finding.Message})
				continue
			}
			asksForTrust[key.file] = len(kept)
		}
		kept = append(kept, finding)
	}
	slices.SortStableFunc(kept, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Variable, b.Variable))
	})
	return kept
}

// filesOfKeys has the @file of each name that nothing else sets, apart from what that file outranks in the command.
func filesOfKeys(overrides []evidence.Override) map[string]string {
	files := map[string]string{}
	for _, override := range overrides {
		if known, seen := files[override.Name]; seen && known != override.File {
			files[override.Name] = ""
		} else if !override.Outranked || override.Source == "box" {
			files[override.Name] = override.File
		}
	}
	return files
}

// withWayToTrust offers trusted_files. For several keys, it takes the place of lines that would clear only the first.
func (c *checking) withWayToTrust(finding Finding, file string, keys int) Finding {
	lines := c.config.TrustLines(file)
	if lines == "" || finding.Severity != Deny || slices.Contains(beyondTrust, finding.Rule) || strings.Contains(finding.Fix, "trusted_files") {
		return finding
	}
	finding.Fix += " Or, if " + file + " is reviewed and committed, list it under trusted_files."
	if finding.Config == "" || keys > 1 {
		finding.Config = lines
	}
	return finding
}

// beyondTrust are the rules that judge the keys of a trusted file too.
var beyondTrust = []string{"plaintext-secret", "will-fail"}
