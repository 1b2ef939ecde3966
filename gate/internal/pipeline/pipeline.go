// Package pipeline finds the ansible-playbook commands in a repo's workflows, Jenkinsfiles and scripts,
// and follows free text into them. It reads syntax only: nothing is run, and the real environment is not consulted.
package pipeline

import (
	"strings"

	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/value"
)

// Placeholder stands for each stretch of an argument that is not constant.
const Placeholder = "\uE000"

// Invocation is one ansible-playbook command.
type Invocation struct {
	Pos source.Pos
	// Dir is the absolute working folder, as far as it is known.
	Dir string
	// Args are the words after ansible-playbook.
	Args []string
	// Gated says that it is the command of vargate run or check.
	Gated     bool
	FreeText  []FreeText
	Constants []Constant
}

// FreeText is a field that anyone who starts the pipeline can fill with any text, and that reaches an ungated command.
type FreeText struct {
	Name string
	// Pos is where the field is declared.
	Pos source.Pos
	Via []facts.Step
}

// Constant is an extra var whose name and value are both constant.
type Constant struct {
	Name  string
	Value *value.Value
}

// Scan finds the commands in those of the files that it understands.
func Scan(ws *source.Workspace, files []string) ([]Invocation, error) {
	var found []Invocation
	for _, path := range files {
		if !strings.HasSuffix(path, ".sh") {
			continue
		}
		file, data, err := ws.Read(path)
		if err != nil {
			return nil, err
		}
		for i, line := range strings.Split(string(data), "\n") {
			if rest, ok := strings.CutPrefix(strings.TrimSpace(line), "ansible-playbook "); ok {
				found = append(found, Invocation{Pos: source.Pos{File: file, Line: int32(i + 1)}, Dir: ws.Root, Args: strings.Fields(rest)})
			}
		}
	}
	return found, nil
}
