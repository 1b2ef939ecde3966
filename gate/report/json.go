package report

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate"
)

type jsonFailure struct {
	Verdict string `json:"verdict"`
	Error   string `json:"error"`
}

// Value writes v as JSON, whatever the format.
func (p Printer) Value(v any) error {
	text, err := encode(v, "  ")
	if err != nil {
		return err
	}
	return p.write(text + "\n")
}

// encode gives JSON that is as safe to show as it is to parse.
func encode(v any, indent string) (string, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(v); err != nil {
		return "", err
	}
	return strings.Join(visibleLines(buffer.String()), "\n"), nil
}

// withEmptyLists copies a result so that no list of it is written as null.
func withEmptyLists(original *gate.Result) *gate.Result {
	result := *original
	result.Playbooks = list(result.Playbooks)
	result.Overrides = list(slices.Clone(result.Overrides))
	for i := range result.Overrides {
		effects := list(slices.Clone(result.Overrides[i].Effects))
		for j := range effects {
			effects[j].Hosts = list(effects[j].Hosts)
		}
		result.Overrides[i].Effects = effects
	}
	result.Findings = list(slices.Clone(result.Findings))
	for i := range result.Findings {
		result.Findings[i].Path = list(result.Findings[i].Path)
	}
	return &result
}

func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
