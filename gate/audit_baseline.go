package gate

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/policy"
	"github.com/vargate/vargate/gate/internal/repo"
)

const baselineVersion = 1

// BaselineEntry is one finding that a repo has accepted for now. It has no line, and nothing that a report would hide.
type BaselineEntry struct {
	Rule     string `json:"rule"`
	File     string `json:"file"`
	Variable string `json:"variable"`
	// Fingerprint tells the finding from others of the same rule, file and variable.
	Fingerprint string `json:"fingerprint"`
}

// Baseline returns the content of a baseline file that holds the result's findings, one a line and sorted.
// It leaves out those that an exception covers, so that the exception can still expire.
func (r *Result) Baseline() ([]byte, error) {
	var entries []BaselineEntry
	for _, finding := range r.apart() {
		if finding.Exception == "" {
			entries = append(entries, entryOf(finding))
		}
	}
	slices.SortFunc(entries, func(a, b BaselineEntry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Variable, b.Variable), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	text := fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"findings\": [", baselineVersion)
	for i, entry := range entries {
		line, err := json.Marshal(entry)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			text = append(text, ',')
		}
		text = fmt.Appendf(text, "\n    %s", line)
	}
	return append(text, "\n  ]\n}\n"...), nil
}

// ApplyBaseline takes out the findings that a baseline file holds, one for each entry, and gives the verdict on the rest.
// It returns the entries that match no finding any more.
func (r *Result) ApplyBaseline(content []byte) (stale []BaselineEntry, err error) {
	entries, err := parseBaseline(content)
	if err != nil {
		return nil, err
	}
	unused := map[BaselineEntry]int{}
	for _, entry := range entries {
		unused[entry]++
	}
	take := func(entry BaselineEntry) bool {
		unused[entry]--
		return unused[entry] >= 0
	}
	before := len(r.apart())
	r.setAudited(slices.DeleteFunc(r.apart(), func(finding Finding) bool { return take(entryOf(finding)) }))
	r.Baselined += before - len(r.apart())
	return slices.DeleteFunc(entries, func(entry BaselineEntry) bool { return !take(entry) }), nil
}

// ReadBaseline returns the content of a baseline file. With Options.PolicyRef it is the one at that ref, so that a branch
// cannot accept its own findings, and one that only the branch has holds none.
func ReadBaseline(options Options, name string) ([]byte, error) {
	ws, err := repo.Open(options.Dir, options.Env)
	if err != nil {
		return nil, err
	}
	config, err := policy.LoadConfig(ws, options.policySource())
	if err != nil {
		return nil, err
	}
	content, err := config.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) && ws.IsFile(ws.Abs(name)) {
		return new(Result).Baseline()
	}
	return content, err
}

func parseBaseline(content []byte) ([]BaselineEntry, error) {
	var file struct {
		Version  int             `json:"version"`
		Findings []BaselineEntry `json:"findings"`
	}
	content = bytes.TrimPrefix(content, []byte("\ufeff"))
	err := json.Unmarshal(content, &file)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d is not valid JSON", 1+bytes.Count(content[:min(int(syntax.Offset), len(content))], []byte("\n")))
	}
	switch {
	case file.Version > baselineVersion:
		return nil, fmt.Errorf("it has format version %d, and this vargate reads version %d", file.Version, baselineVersion)
	case err != nil || file.Version != baselineVersion:
		return nil, errors.New("it is not a baseline that vargate wrote")
	}
	return file.Findings, nil
}

// entryOf knows a finding by the source text along its path. One with no path goes by its message, without the numbers.
func entryOf(finding Finding) BaselineEntry {
	if finding.Rule == "fact-injection" {
		// The repo has one, whichever task happens to show it.
		return BaselineEntry{Rule: finding.Rule}
	}
	var text strings.Builder
	for _, step := range finding.Path {
		fmt.Fprintf(&text, "%s\x00%s\x00", step.File, strings.Join(strings.Fields(step.Note), " "))
	}
	if len(finding.Path) == 0 {
		text.WriteString(strings.Join(strings.FieldsFunc(finding.Message, unicode.IsDigit), ""))
	}
	sum := sha256.Sum256([]byte(text.String()))
	return BaselineEntry{Rule: finding.Rule, File: finding.File, Variable: finding.Variable, Fingerprint: hex.EncodeToString(sum[:6])}
}
