package report

import (
	"strings"

	"github.com/vargate/vargate/gate"
)

var kindWords = map[string]string{"starts": "Starts", "stops": "Stops", "differs": "Differs"}

func diffBlock(indent string, lines []changeLine) string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = string(line.sign) + " " + line.text
	}
	return fenced("diff", indent, texts)
}

// markdownChanges has an item for each change, so that a section which is cut short counts them.
func markdownChanges(all *gate.Changes) string {
	blocks, leftOut := blocksOf(all)
	var items []string
	for _, block := range blocks {
		for i, change := range block.changes {
			item := "- **" + kindWords[change.Kind] + ":** " + joined(" ", prose(taskTitle(change.Task)), code(place(change.File, change.Line))) + "\n"
			if item += diffBlock("  ", change.lines); i == 0 {
				item = "\n**On** " + prose(hostList(block.hosts)) + "\n\n" + item
			}
			items = append(items, item)
		}
		for _, handler := range handlersOf(block) {
			items[len(items)-1] += "- **May follow:** " + prose(handler.Note) + " " + code(place(handler.File, handler.Line)) + "\n"
		}
	}
	page := strings.Replace(section("Changes", "change", items, func(item string) string { return item }), "\n\n\n", "\n\n", 1)
	if leftOut != "" {
		page += "\n" + leftOut + "\n"
	}
	shown, rest := first(all.NotCompared, shownItems)
	if len(shown) > 0 {
		page += "\n### Not compared\n\n"
	}
	for _, step := range shown {
		page += "- " + markdownStep(step) + "\n"
	}
	if rest > 0 {
		page += "- " + andMore(rest) + "\n"
	}
	return page
}

func markdownRefDiff(result *gate.Result) (page string) {
	if lines := membershipLines(result.Memberships); len(lines) > 0 {
		page = "\n### Groups\n\n" + diffBlock("", lines)
	}
	return page + section("Variables", "variable", result.Variables, func(change gate.VariableChange) string {
		item := "- " + code(cut(change.Name, nameWidth)) + " on " + prose(hostList(result.HostSets[change.HostSet])) + "\n"
		lines, places := variableLines(change)
		return item + diffBlock("  ", lines) + detail("At", prose(movedPlace(places))) + detail("Why", prose(change.Why))
	})
}
