package syntax

import (
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// HeaderPrefix starts a first line that changes how the rest is read.
const HeaderPrefix = "#jinja2:"

// dialect is what a header may change.
type dialect struct {
	blockStart, blockEnd       string
	variableStart, variableEnd string
	commentStart, commentEnd   string
	lineStatement, lineComment string
	newline                    string
	trimBlocks, lstripBlocks   bool
	keepTrailingNewline        bool
}

var defaultDialect = dialect{
	blockStart: "{%", blockEnd: "%}", variableStart: "{{", variableEnd: "}}", commentStart: "{#", commentEnd: "#}",
	newline: "\n", trimBlocks: true,
}

// readHeader applies the header that text starts with, and returns the lines after it.
func (d *dialect) readHeader(text string) string {
	header, rest, found := strings.Cut(strings.TrimPrefix(text, HeaderPrefix), "\n")
	if !found {
		fail(1, "the #jinja2: header has no line after it")
	}
	for pair := range strings.SplitSeq(header, ",") {
		key, literal, found := strings.Cut(pair, ":")
		if !found {
			fail(1, "the #jinja2: header needs key:value pairs")
		}
		node, err := ParseExpression(literal, DecodeBackslashes)
		setting, ok := node.(*Const)
		if err != nil || !ok || !d.set(strings.TrimSpace(key), setting.Value) {
			fail(1, "the #jinja2: header has a setting that Ansible does not accept")
		}
	}
	if d.blockStart == d.variableStart || d.blockStart == d.commentStart || d.variableStart == d.commentStart {
		fail(1, "the #jinja2: header gives two kinds of tag the same start")
	}
	return rest
}

func (d *dialect) set(key string, setting *value.Value) bool {
	switches := map[string]*bool{
		"trim_blocks": &d.trimBlocks, "lstrip_blocks": &d.lstripBlocks, "keep_trailing_newline": &d.keepTrailingNewline,
	}
	if target := switches[key]; target != nil {
		// ansible-core 2.20 wants a boolean, but many templates still say "True", as older versions allow.
		*target = setting.Truthy()
		return true
	}
	texts := map[string]*string{
		"block_start_string": &d.blockStart, "block_end_string": &d.blockEnd,
		"variable_start_string": &d.variableStart, "variable_end_string": &d.variableEnd,
		"comment_start_string": &d.commentStart, "comment_end_string": &d.commentEnd,
		"line_statement_prefix": &d.lineStatement, "line_comment_prefix": &d.lineComment,
		"newline_sequence": &d.newline,
	}
	target := texts[key]
	if target == nil {
		return false
	}
	*target = setting.Text
	switch key {
	case "newline_sequence":
		return unixLines(setting.Text) == "\n"
	case "line_statement_prefix", "line_comment_prefix":
		return setting.Kind == value.String || setting.Kind == value.Null
	default:
		return setting.Text != ""
	}
}
