package builtin

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jmespath-community/go-jmespath/pkg/parsing"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/phrase"
	"github.com/vargate/vargate/gate/internal/source"
)

func queryFilters() map[string]*routine {
	filter := define(handles, "expr", jsonQuery)
	return map[string]*routine{"json_query": filter, "community.general.json_query": filter}
}

// query runs one JMESPath expression. The library only parses it: its own evaluator works on Go's maps and floats,
// which keep no marks, no order of keys and no integers. Whatever Ansible would fail on, a query gives up on.
type query struct {
	*call
	text     *Value
	literals []*Value
	// decidedBy has the marks of all that was compared, tested or searched.
	decidedBy value.Marks
}

func jsonQuery(c *call) *Value {
	q := &query{call: c, text: c.ofKind(c.required("expr"), value.String)}
	// The parser has no limit of its own on nesting.
	if len(q.text.Text) > source.QueryText.Max {
		c.giveUp()
	}
	c.Step(len(q.text.Text))
	c.Weigh(c.in)
	tree, err := parsing.NewParser().Parse(q.withNumberedLiterals())
	if err != nil {
		c.giveUp()
	}
	result := q.eval(tree, c.in)
	c.Weigh(result)
	return c.shapedBy(c.Chosen(result, q.decidedBy), c.Union(c.in.Marks, q.text.Marks))
}

// withNumberedLiterals moves each literal to q.literals and leaves its number. Python reads literals by older rules than the library.
func (q *query) withNumberedLiterals() string {
	var out strings.Builder
	text, traced := q.text.Text, q.trace(q.text)
	for i := 0; i < len(text); i++ {
		quote := text[i]
		if quote >= utf8.RuneSelf {
			// Outside quotes Python takes only ASCII, and the library panics on some of the rest.
			q.giveUp()
		}
		if quote != '`' && quote != '\'' && quote != '"' {
			out.WriteByte(quote)
			continue
		}
		start := i
		for i++; i < len(text) && text[i] != quote; i++ {
			if text[i] == '\\' {
				i++
			}
		}
		if i >= len(text) {
			q.giveUp()
		}
		if quote == '"' {
			out.WriteString(text[start : i+1])
			continue
		}
		out.WriteString("`" + strconv.Itoa(len(q.literals)) + "`")
		literal := q.literal(strings.ReplaceAll(text[start+1:i], `\`+string(quote), string(quote)), quote)
		q.literals = append(q.literals, q.Mark(literal, traced.cut(start, i+1).Marks))
	}
	return out.String()
}

func (q *query) literal(content string, quote byte) *Value {
	if quote == '\'' {
		return value.NewString(content)
	}
	if slices.Contains([]string{"NaN", "Infinity", "-Infinity"}, phrase.Trim(content)) {
		q.giveUp()
	}
	if !json.Valid([]byte(content)) {
		content = `"` + strings.TrimLeftFunc(content, phrase.IsSpace) + `"`
	}
	parsed := q.parse(content)
	if parsed == nil || !json.Valid([]byte(content)) {
		q.giveUp()
	}
	return parsed
}

// look returns v with its kind known, and notes that the result depends on it.
func (q *query) look(v *Value) *Value {
	v = v.Forced()
	if q.decidedBy = q.Union(q.decidedBy, decided(v.Marks)); q.outside(v).Tuple {
		// Python takes a tuple for no array, and Ansible turns some tuples into lists.
		q.giveUp()
	}
	return v
}

// read is look for all that lies under v too.
func (q *query) read(v *Value) *Value {
	v = q.known(v)
	v.Walk(func(part *Value) { q.look(part) })
	return v
}

func (q *query) holds(v *Value) bool {
	v = q.look(v)
	return v.Truthy() || v.Kind == value.Int || v.Kind == value.Float
}

func (q *query) isNull(v *Value) bool {
	return v.Kind != value.Object && (v.Kind != value.Unknown || v.Parts == nil) && q.look(v).Kind == value.Null
}

func (q *query) eval(node parsing.ASTNode, at *Value) *Value {
	q.Enter()
	defer q.Leave()
	q.Step(1)
	switch operands := node.Children; node.NodeType {
	case parsing.ASTIdentity, parsing.ASTCurrentNode:
		return at
	case parsing.ASTLiteral:
		return q.literals[int(node.Value.(float64))]
	case parsing.ASTField:
		return q.field(at, node.Value.(string))
	case parsing.ASTPipe, parsing.ASTSubexpression, parsing.ASTIndexExpression:
		return q.eval(operands[1], q.eval(operands[0], at))
	case parsing.ASTIndex, parsing.ASTSlice:
		return q.subscript(at, node.Value)
	case parsing.ASTFlatten:
		return q.onElements(q.eval(operands[0], at), q.flattened)
	case parsing.ASTValueProjection:
		return q.project(node, q.look(q.eval(operands[0], at)))
	case parsing.ASTProjection, parsing.ASTFilterProjection:
		return q.onElements(q.eval(operands[0], at), func(list *Value) *Value { return q.project(node, list) })
	case parsing.ASTMultiSelectList, parsing.ASTMultiSelectHash:
		return q.multiSelect(node, at)
	case parsing.ASTComparator:
		return q.compared(node.Value, q.read(q.eval(operands[0], at)), q.read(q.eval(operands[1], at)))
	case parsing.ASTNotExpression:
		return value.NewBool(!q.holds(q.eval(operands[0], at)))
	case parsing.ASTOrExpression, parsing.ASTAndExpression:
		if left := q.eval(operands[0], at); q.holds(left) == (node.NodeType == parsing.ASTOrExpression) {
			return left
		}
		return q.eval(operands[1], at)
	case parsing.ASTFunctionExpression:
		return q.function(node.Value.(string), operands, at)
	default:
		q.giveUp()
		return nil
	}
}

func (q *query) field(of *Value, name string) *Value {
	key := value.NewString(name)
	if of.Kind == value.Object {
		q.decidedBy = q.Union(q.decidedBy, decided(of.Marks))
		found := q.Index(of, key)
		if found.Kind == value.Undefined && found.Text == name {
			return q.Chosen(value.NewNull(), found.Marks)
		}
		return found
	}
	if of = q.look(of); of.Get(name) == nil {
		return value.NewNull()
	}
	q.look(of.Map.KeyLike(key))
	return of.Get(name)
}

func (q *query) subscript(of *Value, position any) *Value {
	if of = q.look(of); of.Kind != value.List {
		return value.NewNull()
	}
	if index, single := position.(int); single {
		if found := q.element(of, newInt(index)); found != nil {
			return found
		}
		return value.NewNull()
	}
	var bounds []*Value
	for _, bound := range position.([]*int) {
		if bounds = append(bounds, value.NewNull()); bound != nil {
			bounds[len(bounds)-1] = newInt(*bound)
		}
	}
	return q.Slice(of, bounds)
}

func (q *query) multiSelect(node parsing.ASTNode, at *Value) *Value {
	if q.isNull(at) {
		return value.NewNull()
	}
	q.allocate(len(node.Children))
	list, mapping := value.NewList(), value.NewMapping(0)
	for _, child := range node.Children {
		if child.NodeType == parsing.ASTKeyValPair {
			mapping.Set(q.Mark(value.NewString(child.Value.(string)), q.text.Marks), q.eval(child.Children[0], at))
		} else {
			list.Items = append(list.Items, q.eval(child, at))
		}
	}
	if node.NodeType == parsing.ASTMultiSelectHash {
		return value.NewMap(mapping)
	}
	return list
}

var queryOrderings = map[any]string{parsing.TOKLT: "<", parsing.TOKLTE: "<=", parsing.TOKGT: ">", parsing.TOKGTE: ">="}

func (q *query) compared(operator any, a, b *Value) *Value {
	ordering, orders := queryOrderings[operator]
	switch {
	case !orders:
		same := equal(a, b) && (a.Kind == value.Bool) == (b.Kind == value.Bool)
		return value.NewBool(same == (operator == parsing.TOKEQ))
	case !isOrdered(a) || !isOrdered(b):
		return value.NewNull()
	case queryType(a) != queryType(b):
		q.giveUp()
	}
	return value.NewBool(q.compare(ordering, a, b))
}

func isOrdered(v *Value) bool { return queryType(v) == "number" || v.Kind == value.String }

var queryTypes = map[value.Kind]string{
	value.Null: "null", value.Bool: "boolean", value.Int: "number", value.Float: "number", value.String: "string",
	value.List: "array", value.Map: "object",
}

func queryType(v *Value) string { return queryTypes[v.Kind] }
