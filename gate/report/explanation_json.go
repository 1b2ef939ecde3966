package report

import (
	"bufio"
	"io"

	"github.com/vargate/vargate/gate"
)

// encodedVariable has each answer of a variable as the line that its hosts get.
type encodedVariable struct {
	lines []string
	// choice has, for each host, 1 + the index of its line, or 0 for none. It is nil if all share the one line.
	choice []int32
}

func (v encodedVariable) lineOf(host int) string {
	switch {
	case v.choice == nil:
		return v.lines[0]
	case v.choice[host] == 0:
		return ""
	}
	return v.lines[v.choice[host]-1]
}

// streamExplanation writes hosts, then names. That is hosts times names of output, so none of it is kept.
func streamExplanation(w io.Writer, explanation *gate.Explanation) error {
	variables, err := encodeVariables(explanation)
	if err != nil {
		return err
	}
	unresolved, err := encode(list(explanation.Unresolved), "")
	if err != nil {
		return err
	}
	unsure, err := encode(list(explanation.Unsure), "")
	if err != nil {
		return err
	}
	uses := map[string][]gate.Step{}
	for _, variable := range explanation.Variables {
		if variable.Uses != nil {
			uses[variable.Name] = variable.Uses
		}
	}
	used, err := encode(uses, "")
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 64<<10)
	// A bufio.Writer keeps its first error for Flush.
	write := func(text string) { _, _ = out.WriteString(text) }
	write("{\n  \"hosts\": {")
	for index, host := range explanation.Hosts {
		name, err := encode(host, "")
		if err != nil {
			return err
		}
		if index > 0 {
			write(",")
		}
		write("\n    " + name + ": {")
		separator := "\n      "
		for _, variable := range variables {
			if line := variable.lineOf(index); line != "" {
				write(separator)
				write(line)
				separator = ",\n      "
			}
		}
		write("\n    }")
	}
	write("\n  },\n  \"unsure\": " + unsure + ",\n  \"uses\": " + used + ",\n  \"unresolved\": " + unresolved + "\n}\n")
	return out.Flush()
}

func encodeVariables(explanation *gate.Explanation) ([]encodedVariable, error) {
	indexOf := make(map[string]int, len(explanation.Hosts))
	for index, host := range explanation.Hosts {
		indexOf[host] = index
	}
	var variables []encodedVariable
	for _, variable := range explanation.Variables {
		if len(variable.Answers) == 0 {
			continue
		}
		lines, err := encodeAnswers(variable)
		if err != nil {
			return nil, err
		}
		variables = append(variables, encodedVariable{lines: lines, choice: choices(variable.Answers, indexOf)})
	}
	return variables, nil
}

func encodeAnswers(variable gate.Variable) ([]string, error) {
	name, err := encode(variable.Name, "")
	if err != nil {
		return nil, err
	}
	lines := make([]string, len(variable.Answers))
	for i, answer := range variable.Answers {
		answer.Outranked = list(answer.Outranked)
		body, err := encode(answer, "")
		if err != nil {
			return nil, err
		}
		lines[i] = name + ": " + body
	}
	return lines, nil
}

func choices(answers []gate.Answer, indexOf map[string]int) []int32 {
	if len(answers) == 1 && len(answers[0].Hosts) == len(indexOf) {
		return nil
	}
	choice := make([]int32, len(indexOf))
	for i, answer := range answers {
		for _, host := range answer.Hosts {
			if index, selected := indexOf[host]; selected {
				choice[index] = int32(i + 1)
			}
		}
	}
	return choice
}
