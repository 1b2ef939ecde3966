package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate"
)

// recordLine is one fact of a gate.Record.
type recordLine struct{ label, text string }

func recordLines(record *gate.Record) (lines []recordLine) {
	if record == nil {
		return nil
	}
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, recordLine{label, cut(text, messageWidth)})
		}
	}
	for _, waiver := range record.Waivers {
		add("waiver", joined(":", waiver.Rule, waiver.Variable)+", because "+waiver.Reason)
	}
	add("options", commandLine(assignments("--", record.Options)))
	add("actor", record.Actor)
	add("commit", record.Commit)
	add("context", strings.Join(assignments("", record.Context), " "))
	return lines
}

func assignments(prefix string, values map[string]string) (texts []string) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		texts = append(texts, prefix+key+"="+values[key])
	}
	return texts
}

func recordText(record *gate.Record) string {
	var lines []string
	for _, line := range recordLines(record) {
		lines = append(lines, line.label+": "+line.text)
	}
	return strings.Join(lines, "\n")
}
