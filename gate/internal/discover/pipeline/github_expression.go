package pipeline

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rhysd/actionlint"

	"github.com/vargate/vargate/gate/internal/lazy"
)

// eventText matches the parts of an event that someone has typed.
var eventText = lazy.Regexp(`^github\.(head_ref|event(\.(client_payload|deployment\.payload)(\..*)?|` +
	`\..*\b(title|body|message|display_title|head_branch|page_name|head\.(ref|label)|(author|committer|release|label)\.(name|email)))?)$`)

// interpolate fills in each ${{ }} of text that starts at the line.
func (w *workflow) interpolate(text string, line int) string {
	if !w.spend(len(text)>>6) || !strings.Contains(text, "${{") {
		return text
	}
	var out strings.Builder
	for {
		before, expression, found := strings.Cut(text, "${{")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		line += strings.Count(before, "\n")
		length := strings.Index(expression, "}}")
		if length < 0 {
			return out.String() + "${{" + expression
		}
		// GitHub refuses a workflow with an expression that is longer, or that does not parse.
		lexer := actionlint.NewExprLexer(expression[:min(len(expression), longestExpression)])
		if tree, err := actionlint.NewExprParser().Parse(lexer); err == nil {
			length = lexer.Offset() - len("}}")
			out.WriteString(w.bounded(w.evaluate(tree, line)))
		} else {
			out.WriteString(w.unknown())
		}
		text = expression[length+len("}}"):]
		if !w.spend(1 + length>>4) {
			return out.String()
		}
		line += strings.Count(expression[:length], "\n")
	}
}

const longestExpression = 21_000 + len("}}")

func (w *workflow) evaluate(node actionlint.ExprNode, line int) string {
	switch node := node.(type) {
	case *actionlint.StringNode:
		return node.Value
	case *actionlint.LogicalOpNode:
		return w.logical(node, line)
	case *actionlint.CompareOpNode, *actionlint.NotOpNode:
		return w.boolean()
	case *actionlint.FuncCallNode:
		switch strings.ToLower(node.Callee) {
		case "contains", "startswith", "endswith":
			return w.boolean()
		case "format":
			return w.format(node.Args, line)
		case "tojson":
			if len(node.Args) == 1 {
				if members := w.members(contextName(node.Args[0])); len(members) > 0 {
					return w.jsonObject(members)
				}
			}
		}
	}
	if name := contextName(node); name != "" {
		return w.context(name, line)
	}
	return w.blend(w.contextsIn(node, line)...)
}

func (w *workflow) logical(node *actionlint.LogicalOpNode, line int) string {
	if node.Kind == actionlint.LogicalOpNodeKindAnd {
		return w.either("", w.evaluate(node.Right, line))
	}
	first, rest := w.evaluate(node.Left, line), w.evaluate(node.Right, line)
	if left, ok := node.Left.(*actionlint.LogicalOpNode); ok && left.Kind == actionlint.LogicalOpNodeKindAnd && rest == "" {
		return w.either(first, "")
	}
	return w.orElse(first, rest)
}

func (w *workflow) format(args []actionlint.ExprNode, line int) string {
	if len(args) == 0 {
		return ""
	}
	pairs := []string{"{{", "{", "}}", "}"}
	for i, arg := range args[1:] {
		pairs = append(pairs, "{"+strconv.Itoa(i)+"}", w.evaluate(arg, line))
	}
	return w.bounded(strings.NewReplacer(pairs...).Replace(w.evaluate(args[0], line)))
}

// runnerVariables are in a step's environment, but not in the context env.
var runnerVariables = []string{workDir, "GITHUB_WORKSPACE", "GITHUB_ENV", "GITHUB_OUTPUT", "GITHUB_ACTION_PATH"}

// members has what the workflow puts in an object such as env, inputs or a step's outputs. It is empty for any other path.
func (w *workflow) members(path string) variables {
	members := variables{}
	if path == "env" {
		members = w.clone(w.env)
		maps.DeleteFunc(members, func(name, _ string) bool { return slices.Contains(runnerVariables, name) })
	}
	w.spend(len(w.spellings) / 8)
	for inner, name := range w.spellings {
		if text, set := w.contexts[inner]; set && inner == path+"."+strings.ToLower(name) {
			members[name] = text
		}
	}
	return members
}

// contextsIn has the text of each dotted path in an expression.
func (w *workflow) contextsIn(root actionlint.ExprNode, line int) (texts []string) {
	actionlint.VisitExprNode(root, func(node, parent actionlint.ExprNode, entering bool) {
		if name := contextName(node); entering && name != "" && contextName(parent) == "" {
			texts = append(texts, w.context(name, line))
		}
	})
	return texts
}

// contextName spells a reference such as github.event['inputs'].name with dots, in lower case. It is "" for any other node.
func contextName(node actionlint.ExprNode) string {
	var outer actionlint.ExprNode
	var key string
	switch node := node.(type) {
	case *actionlint.VariableNode:
		return node.Name
	case *actionlint.ObjectDerefNode:
		outer, key = node.Receiver, node.Property
	case *actionlint.ArrayDerefNode:
		outer, key = node.Receiver, "*"
	case *actionlint.IndexAccessNode:
		switch index := node.Index.(type) {
		case *actionlint.StringNode:
			outer, key = node.Operand, strings.ToLower(index.Value)
		case *actionlint.IntNode:
			outer, key = node.Operand, strconv.Itoa(index.Value)
		}
	}
	if outer == nil {
		return ""
	}
	switch path := contextName(outer); {
	case path == "":
		return ""
	case path == "github.event" && key == "inputs":
		return key
	default:
		return path + "." + key
	}
}

func (w *workflow) context(name string, line int) string {
	if text, ok := w.contexts[name]; ok {
		return text
	}
	switch root, rest, _ := strings.Cut(name, "."); {
	case root == "secrets", name == "github.token":
		return w.mark(hole{secret: true})
	case root == "matrix":
		axis, _, _ := strings.Cut(rest, ".")
		return w.blend(w.contexts["matrix"], w.contexts["matrix."+axis])
	case root == "inputs" && rest != "" && w.unparsed:
		w.contexts[name] = w.freeText(field{name: rest, pos: w.text.at(line)})
		return w.contexts[name]
	case name == "env" || name == "inputs" || strings.HasSuffix(name, ".outputs"):
		members := w.members(name)
		var texts []string
		for _, key := range slices.Sorted(maps.Keys(members)) {
			texts = append(texts, members[key])
		}
		return w.blend(texts...)
	case root == "env":
		for _, key := range slices.Sorted(maps.Keys(w.env)) {
			if w.spend(1) && strings.EqualFold(key, rest) {
				return w.env[key]
			}
		}
	case root == "github" && eventText().MatchString(name):
		w.contexts[name] = w.freeText(field{name: name, pos: w.text.at(line)})
		return w.contexts[name]
	}
	w.contexts[name] = w.unknown()
	return w.contexts[name]
}
