package pipeline

import "strings"

// logicalLine is a line with its continuations.
type logicalLine struct {
	number int
	text   string
}

func logicalLines(content string) (lines []logicalLine) {
	var pending strings.Builder
	number, first := 0, 1
	for line := range strings.Lines(content + "\n") {
		number++
		pending.WriteString(line)
		if !strings.HasSuffix(line, "\\\n") {
			lines, first = append(lines, logicalLine{first, strings.TrimSuffix(pending.String(), "\n")}), number+1
			pending.Reset()
		}
	}
	return lines
}

// runLines is for text that does not parse. It takes each assignment, and each command from the name of the program on.
func (sh *shell) runLines(where span, content string) {
	for _, line := range logicalLines(content) {
		text := strings.TrimSpace(line.text)
		first, _, _ := strings.Cut(strings.TrimPrefix(text, "export "), " ")
		start := strings.Index(text, "vargate ")
		if start < 0 {
			start = strings.Index(text, playbookProgram+" ")
		}
		switch {
		case strings.HasPrefix(text, "#"), strings.HasPrefix(text, "//"), first == "echo", len(text) > longestValue:
		case start >= 0:
			sh.runFragment(where, line.number, text[start:])
		case isAssignment(first):
			sh.runFragment(where, line.number, text)
		}
	}
}

// runFragment tries the text as it is, without what may close a string around it, and without any quoting.
func (sh *shell) runFragment(where span, number int, text string) {
	line := int(where.line(number).Line)
	bare := strings.NewReplacer(`"`, "", "'", "", "`", "", "(", "", ")", "").Replace(text)
	for _, attempt := range []string{text, text[:max(strings.LastIndexAny(text, `"'`), 0)], bare} {
		if file, ok := parseShell(attempt); ok && attempt != "" {
			sh.where = span{where.text, line, line}
			sh.statements(file.Stmts)
			return
		}
	}
}
