package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/internal/parallel"
)

// How much of the changes the formats for people show.
const (
	shownChanges   = 40
	shownPerTask   = 4
	shownDiffLines = 16
	shownVariables = 15
	// mostCompared is how many changes of one task may all read differently before the rest are taken to as well.
	mostCompared = shownChanges + 8
)

// changeLine is one line under a change, with "+", "-" or " " before it.
type changeLine struct {
	sign byte
	text string
}

// shownChange is a change as people see it, for all the hosts where it looks the same.
type shownChange struct {
	*gate.Change
	sets  []int
	hosts []string
	lines []changeLine
}

// task is the same for every play that takes it.
func (c *shownChange) task() gate.Task {
	task := c.Task
	task.Play = ""
	return task
}

// hostBlock is the changes that one set of hosts share.
type hostBlock struct {
	hosts   []string
	changes []*shownChange
}

var signs = map[string]string{"starts": "+", "stops": "-", "differs": "~"}

// blocksOf arranges changes by their hosts. Where there are too many, the riskiest come first, and leftOut says what is not shown.
func blocksOf(all *gate.Changes) (blocks []*hostBlock, leftOut string) {
	shown, rest := riskiest(merged(all))
	byHosts := map[string]*hostBlock{}
	keys := map[*string]string{}
	for _, change := range shown {
		if change.lines == nil {
			change.lines = linesOf(*change.Change)
		}
		if keys[&change.hosts[0]] == "" {
			keys[&change.hosts[0]] = strings.Join(slices.Sorted(slices.Values(change.hosts)), "\x00")
		}
		key := keys[&change.hosts[0]]
		if byHosts[key] == nil {
			byHosts[key] = &hostBlock{hosts: change.hosts}
			blocks = append(blocks, byHosts[key])
		}
		byHosts[key].changes = append(byHosts[key].changes, change)
	}
	if len(rest) == 0 {
		return blocks, ""
	}
	kinds := map[string]int{}
	for _, change := range rest {
		kinds[change.Kind]++
	}
	var counts []string
	for _, kind := range []string{"starts", "stops", "differs"} {
		if kinds[kind] > 0 {
			counts = append(counts, number(kinds[kind])+" "+strings.TrimSuffix(kind, "s"))
		}
	}
	return blocks, fmt.Sprintf("Not shown: %s (%s). The riskiest are above, and the JSON report has them all.", count(len(rest), "more change"), strings.Join(counts, ", "))
}

// merged joins the changes that read the same, such as one new line in a file that differs from host to host.
func merged(all *gate.Changes) []*shownChange {
	changes, byTask := make([]*shownChange, len(all.Changes)), map[gate.Task][]*shownChange{}
	for i, change := range all.Changes {
		changes[i] = &shownChange{Change: &all.Changes[i], sets: []int{change.HostSet}}
		byTask[changes[i].task()] = append(byTask[changes[i].task()], changes[i])
	}
	tasks := slices.Collect(maps.Values(byTask))
	parallel.Each(len(tasks), func(i int) { joinAlike(tasks[i]) })
	changes = slices.DeleteFunc(changes, func(change *shownChange) bool { return change.sets == nil })
	for _, change := range changes {
		change.hosts = hostsIn(all.HostSets, change.sets)
	}
	return changes
}

// joinAlike moves the hosts of each of a task's changes to the first that reads the same.
func joinAlike(changes []*shownChange) {
	firsts := map[string]*shownChange{}
	for i, change := range changes {
		if len(changes) == 1 || i == mostCompared && len(firsts) == i {
			return
		}
		change.lines = linesOf(*change.Change)
		key := fmt.Sprint(change.Kind, change.Sure, change.lines)
		if first := firsts[key]; first != nil {
			first.sets, change.sets = append(first.sets, change.HostSet), nil
		} else {
			firsts[key] = change
		}
	}
}

// hostsIn has each host of some sets once.
func hostsIn(all [][]string, sets []int) (hosts []string) {
	slices.Sort(sets)
	if sets = slices.Compact(sets); len(sets) == 1 {
		return all[sets[0]]
	}
	seen := map[string]bool{}
	for _, set := range sets {
		for _, host := range all[set] {
			if !seen[host] {
				seen[host], hosts = true, append(hosts, host)
			}
		}
	}
	return hosts
}

func byRisk(a, b *shownChange) int {
	return cmp.Or(cmp.Compare(slices.Index(gate.Risks, a.Risk), slices.Index(gate.Risks, b.Risk)), cmp.Compare(len(b.hosts), len(a.hosts)))
}

func riskiest(changes []*shownChange) (shown, rest []*shownChange) {
	if len(changes) <= shownChanges {
		return changes, nil
	}
	slices.SortStableFunc(changes, byRisk)
	// One task with many items or hosts must not crowd out the others.
	perTask := map[gate.Task]int{}
	for _, change := range changes {
		if perTask[change.task()]++; len(shown) < shownChanges && perTask[change.task()] <= shownPerTask {
			shown = append(shown, change)
		} else {
			rest = append(rest, change)
		}
	}
	return shown, rest
}

// linesOf says what a task does, or how that differs.
func linesOf(change gate.Change) (lines []changeLine) {
	before, after := change.Before, change.After
	work := cmp.Or(after, before)
	add := func(sign byte, text string) { lines = append(lines, changeLine{sign, cut(text, valueWidth)}) }
	switch {
	case work.NoLog:
		add(' ', joined(": ", change.Module+" (no_log)", strings.Join(change.Parameters, ", ")))
	case change.Kind != "differs":
		add(' ', joined(" ", change.Module, pairs(withoutPair(pairsOf(work.Args), "content", work.Content != nil)), pairs(pairsOf(work.Keywords))))
	default:
		was, now := pairsOf(before.Args), pairsOf(after.Args)
		add(' ', joined(" ", change.Module, subjectOf(was, now)))
		lines = append(lines, argumentLines(withKeywords(was, before), withKeywords(now, after), change.Parameters)...)
	}
	for _, condition := range conditionLines(before, after) {
		add(condition.sign, "if "+condition.text)
	}
	if change.Unknown {
		if written := differingLines(before.Source, after.Source); len(written) > 0 {
			add(' ', "only a run can tell the result, so this is its source:")
			lines = append(lines, written...)
		} else {
			add(' ', "may differ: only a run can tell the result, and a value behind it has changed")
		}
	}
	if after != nil {
		lines = append(lines, contentLines(change)...)
	}
	return lines
}

func withoutPair(all []pair, key string, drop bool) []pair {
	return slices.DeleteFunc(all, func(one pair) bool { return drop && one.key == key })
}

// subjectOf is the argument that says what a task works on, if that stays the same.
func subjectOf(was, now []pair) string {
	for _, key := range []string{"dest", "path", "name", "user", "url", "cmd"} {
		for _, one := range now {
			if one.key == key && slices.Contains(was, one) {
				return pairs([]pair{one})
			}
		}
	}
	return ""
}

// withKeywords leaves out a content that is shown as a file.
func withKeywords(args []pair, work *gate.Work) []pair {
	return append(withoutPair(args, "content", work.Content != nil), pairsOf(work.Keywords)...)
}

func argumentLines(was, now []pair, differing []string) (lines []changeLine) {
	for _, one := range was {
		if !slices.ContainsFunc(now, func(other pair) bool { return other.key == one.key }) {
			lines = append(lines, changeLine{'-', pairs([]pair{one})})
		}
	}
	for _, one := range now {
		switch i := slices.IndexFunc(was, func(other pair) bool { return other.key == one.key }); {
		case i < 0:
			lines = append(lines, changeLine{'+', pairs([]pair{one})})
		case was[i] != one:
			lines = append(lines, changedArgument(was[i], one)...)
		case slices.Contains(differing, one.key):
			lines = append(lines, changeLine{' ', cut(one.key, nameWidth) + " changes in a part that is hidden"})
		}
	}
	return lines
}

// changedArgument has both values, or where they are long, their parts or lines that differ.
func changedArgument(was, now pair) []changeLine {
	var before, after string
	isLong := len(was.value)+len(now.value) > 2*cellWidth
	if json.Unmarshal([]byte(was.value), &before) == nil && json.Unmarshal([]byte(now.value), &after) == nil {
		if isLong && strings.Contains(strings.TrimSpace(before+after), "\n") {
			return append([]changeLine{{' ', cut(now.key, nameWidth) + ":"}}, differingLines(before+"\n", after+"\n")...)
		}
	} else if isLong {
		return differingLines(leaves(was.key, []byte(was.value)), leaves(now.key, []byte(now.value)))
	}
	return []changeLine{{'-', pairs([]pair{was})}, {'+', pairs([]pair{now})}}
}

// conditionLines has the open conditions of a task that starts, and those that come or go for one that differs.
func conditionLines(before, after *gate.Work) (lines []changeLine) {
	if before == nil || after == nil {
		for _, condition := range cmp.Or(after, before).If {
			lines = append(lines, changeLine{' ', strings.TrimPrefix(condition, "when: ")})
		}
		return lines
	}
	for sign, sides := range [][2][]string{{before.If, after.If}, {after.If, before.If}} {
		for _, condition := range sides[0] {
			if !slices.Contains(sides[1], condition) {
				lines = append(lines, changeLine{"-+"[sign], strings.TrimPrefix(condition, "when: ")})
			}
		}
	}
	return lines
}

// contentLines has the lines that a file loses and gains.
func contentLines(change gate.Change) []changeLine {
	text := func(work *gate.Work) string {
		if work == nil || work.Content == nil {
			return ""
		}
		return strings.TrimSuffix(*work.Content, "\n") + "\n"
	}
	lines := differingLines(text(change.Before), text(change.After))
	if len(lines) == 0 && change.After.Content != nil && slices.Contains(change.Parameters, "content") {
		return []changeLine{{' ', "the file changes in a part that is hidden, or in its last line end"}}
	}
	return lines
}

// handlersOf has each handler that a block's changes may set off, unless it is among those changes itself.
func handlersOf(block *hostBlock) (handlers []gate.Step) {
	for _, change := range block.changes {
		for _, handler := range change.Notifies {
			isListed := func(other *shownChange) bool { return other.File == handler.File && other.Line == handler.Line }
			if !slices.Contains(handlers, handler) && !slices.ContainsFunc(block.changes, isListed) {
				handlers = append(handlers, handler)
			}
		}
	}
	return handlers
}

// changeSummary says how many tasks change, on how many hosts, in which groups. It is "" if none does.
func changeSummary(result *gate.Result) string {
	tasks, sets := map[gate.Step]bool{}, []int{}
	for _, change := range result.Changes.Changes {
		tasks[gate.Step{File: change.File, Line: change.Line, Note: change.Name}], sets = true, append(sets, change.HostSet)
	}
	hosts := hostsIn(result.HostSets, sets)
	if len(tasks) == 0 {
		return ""
	}
	where := count(len(hosts), "host")
	if len(hosts) < result.Hosts {
		where = number(len(hosts)) + " of " + count(result.Hosts, "host")
	}
	if groups := hostList(result.ChangedGroups); groups != "" {
		where += " (" + groups + ")"
	}
	return count(len(tasks), "task") + " on " + where
}

// variableLines has the old and the new value of a variable, each with its place. Of two lists or maps it has the parts that differ.
func variableLines(change gate.VariableChange) (lines []changeLine, places [2]string) {
	sides := [2]string{"undefined", "undefined"}
	for i, definition := range []*gate.Definition{change.Was, change.Now} {
		if definition != nil {
			sides[i], places[i] = string(definition.Value), cmp.Or(place(definition.File, definition.Line), definition.LevelName)
		}
	}
	if change.Was != nil && change.Now != nil && len(sides[0])+len(sides[1]) > 2*cellWidth {
		if parts := differingLines(leaves("", change.Was.Value), leaves("", change.Now.Value)); len(parts) > 0 {
			return parts, places
		}
	}
	return []changeLine{{'-', cut(sides[0], valueWidth)}, {'+', cut(sides[1], valueWidth)}}, places
}

// movedPlace is where a variable is defined now, and where it was if that is another file.
func movedPlace(places [2]string) string {
	was, _, _ := strings.Cut(places[0], ":")
	if places[0] == "" || places[1] == "" || strings.HasPrefix(places[1], was+":") {
		return cmp.Or(places[1], places[0])
	}
	return places[1] + ", was " + places[0]
}

// leaves writes a JSON value with each scalar on a line of its own, after the keys that lead to it.
func leaves(path string, value json.RawMessage) string {
	var text strings.Builder
	var items []json.RawMessage
	switch {
	case len(value) > len("{}") && value[0] == '{':
		for _, one := range pairsOf(value) {
			text.WriteString(leaves(joined(".", path, visible(one.key)), json.RawMessage(one.value)))
		}
	case json.Unmarshal(value, &items) == nil && len(items) > 0:
		for _, item := range items {
			text.WriteString(leaves(path+"[]", item))
		}
	default:
		text.WriteString(joined(": ", path, string(value)) + "\n")
	}
	return text.String()
}

// differingLines has the first of the lines that a text loses and gains.
func differingLines(before, after string) (lines []changeLine) {
	_, hunks, _ := strings.Cut(string(diff.Diff("", []byte(before), "", []byte(after))), "\n@@")
	for line := range strings.Lines(hunks) {
		if line[0] == '+' || line[0] == '-' {
			lines = append(lines, changeLine{line[0], cut(strings.TrimSuffix(line[1:], "\n"), valueWidth)})
		}
	}
	lines, rest := first(lines, shownDiffLines)
	if rest > 0 {
		lines = append(lines, changeLine{' ', "… " + count(rest, "more line")})
	}
	return lines
}

// membershipLines says who joins and leaves each group.
func membershipLines(memberships []gate.Membership) (lines []changeLine) {
	for _, one := range memberships {
		group := cut(one.Group, nameWidth)
		if group == "all" {
			group = "the inventory"
		}
		if len(one.Joins) > 0 {
			lines = append(lines, changeLine{'+', group + " gains " + hostList(one.Joins)})
		}
		if len(one.Leaves) > 0 {
			lines = append(lines, changeLine{'-', group + " loses " + hostList(one.Leaves)})
		}
	}
	lines, rest := first(lines, shownVariables)
	if rest > 0 {
		lines = append(lines, changeLine{' ', andMore(rest)})
	}
	return lines
}
