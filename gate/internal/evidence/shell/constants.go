package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// WithConstants writes out each variable that a script sets once, to plain words of its own, as in LOG=/var/log/a.log.
// The script is given as what comes before a supplied stretch, that stretch, and the rest.
func WithConstants(before, supplied, after string) (string, string) {
	script := before + supplied + after
	if !strings.Contains(script, "$") || !strings.Contains(script, "=") {
		return before, after
	}
	file, err := parse(script)
	if err != nil {
		return before, after
	}
	isOwn := func(node syntax.Node) bool {
		return offset(node.End()) < len(before) || offset(node.Pos()) > len(before)+len(supplied)
	}
	constants, times := map[string]string{}, map[string]int{}
	var expansions []*syntax.ParamExp
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Assign:
			if node.Name != nil {
				if times[node.Name.Value]++; node.Value != nil && !node.Append && isOwn(node) {
					constants[node.Name.Value] = strings.Trim(script[offset(node.Value.Pos()):offset(node.Value.End())], `"'`)
				}
			}
		case *syntax.WordIter:
			times[node.Name.Value]++
		case *syntax.ParamExp:
			expansions = append(expansions, node)
		}
	}
	slices.SortFunc(expansions, func(a, b *syntax.ParamExp) int { return offset(a.Pos()) - offset(b.Pos()) })
	var sides [2]strings.Builder
	done := [2]int{0, len(before) + len(supplied)}
	for _, one := range expansions {
		start, end, side := offset(one.Pos()), offset(one.End()), 0
		name := strings.Trim(script[start:end], "${}")
		if start >= done[1] {
			side = 1
		}
		// A shell splits no value that it assigns, so several words are written out only where a word starts.
		startsWord := start == 0 || strings.IndexByte(" \t\n(", script[start-1]) >= 0
		if text := constants[name]; times[name] == 1 && isPlainWords(text) && (startsWord || !strings.Contains(text, " ")) && (side == 1 || end <= len(before)) {
			sides[side].WriteString(script[done[side]:start] + text)
			done[side] = end
		}
	}
	return sides[0].String() + before[done[0]:], sides[1].String() + script[done[1]:]
}

func isPlainWords(text string) bool {
	return text != "" && len(text) <= longestRun && !slices.ContainsFunc([]byte(text), func(b byte) bool { return !plainBytes[b] && b != '/' && b != ' ' })
}
