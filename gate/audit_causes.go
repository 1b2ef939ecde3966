package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/phrase"
	"github.com/vargate/vargate/gate/internal/policy"
)

// setAudited shows an audit's findings by cause, and keeps them apart for a baseline, which must tell a new one from the old.
func (r *Result) setAudited(findings []Finding) {
	type cause struct{ rule, severity, exception, shared string }
	index := map[cause]int{}
	var groups [][]Finding
	for _, finding := range findings {
		key := cause{finding.Rule, finding.Severity, finding.Exception, sharedBy(finding)}
		i, known := index[key]
		if !known || key.shared == "" {
			i, groups = len(groups), append(groups, nil)
			index[key] = i
		}
		groups[i] = append(groups[i], finding)
	}
	shown := make([]Finding, len(groups))
	for i, group := range groups {
		shown[i] = oneCause(group)
	}
	r.unfolded = findings
	r.setFindings(shown)
}

// apart returns the findings as they were before setAudited joined any.
func (r *Result) apart() []Finding {
	if r.unfolded == nil {
		return r.Findings
	}
	return r.unfolded
}

// sharedBy is what the findings of a rule have in common when one decision settles them all, or "" if the finding stands alone.
// A custom policy may give its finding a built-in rule's name, and no path.
func sharedBy(f Finding) string {
	switch {
	case !policy.IsBuiltin(f.Rule) || f.File == "":
		return ""
	case f.Rule == "committed-override":
		return fmt.Sprint(f.File, ":", f.Line)
	case f.Rule == "group-conflict" && len(f.Path) > 0:
		// The notes name the groups.
		return fmt.Sprint(f.File, " ", f.Path[0].File, " ", f.Path[0].Note, " ", f.Path[len(f.Path)-1].Note)
	case f.Rule == "shadowed-variable" && len(f.Path) > 1:
		// One file's values are beaten by those of one other, or by its own.
		return f.File + " " + f.Path[1].File
	case f.Rule == "string-boolean" && len(f.Path) > 0:
		// One | bool, where it is tested, serves every inventory.
		return fmt.Sprint(f.Variable, " ", f.Path[0].File, ":", f.Path[0].Line)
	case f.Rule == "fact-name-shadow":
		return f.File
	case f.Rule == "orphan-vars-file" && (strings.HasSuffix(f.Message, "matches no host") || strings.HasSuffix(f.Message, "matches no group")):
		folder, _, _ := strings.Cut(f.File, "_vars/")
		return folder
	case f.Rule == "not-audited" && f.Severity == Warn && f.Line == 0:
		return f.Message
	case f.Variable != "" && f.Rule != "free-text-input", f.Rule == "not-audited" && f.Severity == Warn:
		return f.File + " " + f.Variable
	}
	return ""
}

// oneCause is the first finding of a group, and says that there are more.
func oneCause(group []Finding) Finding {
	first, others := joinFindings(group)
	if others != "" {
		first.Message += "; the same goes for " + others
	} else if len(group) > 1 {
		first.Message += fmt.Sprintf("; and %d more like it", len(group)-1)
	}
	return first
}

// joinFindings returns the first finding with the rest on its path, and a phrase that names their further variables, if any.
func joinFindings(group []Finding) (first Finding, others string) {
	const mostNamed = 5
	first = group[0]
	first.Path = slices.Clip(first.Path)
	var names []string
	named := map[string]bool{"": true, first.Variable: true}
	for _, other := range group[1:] {
		first.Path = append(first.Path, Step{File: other.File, Line: other.Line, Note: other.Message})
		if !named[other.Variable] {
			named[other.Variable], names = true, append(names, other.Variable)
		}
	}
	return first, phrase.Few(names, mostNamed)
}
