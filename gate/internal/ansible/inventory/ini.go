package inventory

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/ansible/literal"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/phrase"
	"github.com/vargate/vargate/gate/internal/source"
)

type iniReader struct {
	*builder
	group *Group
	// section is "hosts", "children" or "vars".
	section string
	// undeclared has the groups that were named before a section declared them.
	undeclared map[string]*mention
}

type mention struct {
	pos     source.Pos
	parents []*Group
}

func (b *builder) readINI(file *source.File, data []byte) error {
	if err := requirePlainUTF8(file, data); err != nil {
		return err
	}
	r := iniReader{builder: b, group: b.groups[ungroupedGroup], section: "hosts", undeclared: map[string]*mention{}}
	for number, line := range lines(string(data)) {
		if line[0] == '#' || line[0] == ';' {
			continue
		}
		if err := r.readLine(line, source.Pos{File: file, Line: number}); err != nil {
			return err
		}
	}
	if len(r.undeclared) == 0 {
		return nil
	}
	first := slices.MinFunc(slices.Collect(maps.Values(r.undeclared)), func(a, b *mention) int { return cmp.Compare(a.pos.Line, b.pos.Line) })
	return source.Errorf(first.pos, "no [group] or [group:children] section declares the group named here")
}

func (r *iniReader) readLine(line string, pos source.Pos) error {
	if name, section, ok := parseHeader(line); ok {
		return cmp.Or(requireUTF8(pos, name), r.openSection(r.groupName(name), section, pos))
	}
	switch {
	case line[0] == '[' && line[len(line)-1] == ']':
		return source.Errorf(pos, "a section header must be [group], [group:children] or [group:vars], with no blanks inside")
	case r.section == "vars":
		return r.readGroupVariable(line, pos)
	case r.section == "children":
		return r.readChild(line, pos)
	}
	return r.readHost(line, pos)
}

func parseHeader(line string) (name, section string, ok bool) {
	if line[0] != '[' {
		return "", "", false
	}
	inside, rest, closed := strings.Cut(line[1:], "]")
	name, section, hasSection := strings.Cut(inside, ":")
	if !hasSection {
		section = "hosts"
	}
	isWord := section != "" && !strings.ContainsFunc(section, func(r rune) bool { return !isWordRune(r) })
	return name, section, closed && isGroupName(name) && isWord && isBlankOrComment(rest)
}

func isGroupName(name string) bool {
	return name != "" && !strings.ContainsAny(name, ":]") && !strings.ContainsFunc(name, phrase.IsSpace)
}

func isBlankOrComment(text string) bool {
	text = phrase.Trim(text)
	return text == "" || text[0] == '#'
}

func (r *iniReader) openSection(name, section string, pos source.Pos) error {
	if section != "hosts" && section != "children" && section != "vars" {
		return source.Errorf(pos, "a section's kind must be hosts, children or vars")
	}
	if section == "vars" && r.Group(name) == nil {
		r.mention(name, pos)
	}
	r.group, r.section = r.addGroup(name, pos), section
	if earlier := r.undeclared[name]; earlier != nil && section != "vars" {
		for _, parent := range earlier.parents {
			r.addChild(parent, r.group, earlier.pos)
		}
		delete(r.undeclared, name)
	}
	return nil
}

func (r *iniReader) mention(name string, pos source.Pos) *mention {
	if r.undeclared[name] == nil {
		r.undeclared[name] = &mention{pos: pos}
	}
	return r.undeclared[name]
}

func (r *iniReader) readChild(line string, pos source.Pos) error {
	end := strings.IndexFunc(line+" ", phrase.IsSpace)
	if !isGroupName(line[:end]) || !isBlankOrComment(line[end:]) {
		return source.Errorf(pos, "a line under :children must be one group's name")
	}
	name := r.groupName(line[:end])
	if child := r.Group(name); child != nil {
		r.addChild(r.group, child, pos)
	} else {
		waiting := r.mention(name, pos)
		waiting.parents = append(waiting.parents, r.group)
	}
	return requireUTF8(pos, line[:end])
}

func (r *iniReader) readGroupVariable(line string, pos source.Pos) error {
	name, text, found := strings.Cut(line, "=")
	if !found {
		return source.Errorf(pos, "a line under :vars must be name=value")
	}
	text = phrase.Trim(text)
	v, err := parseVariable(phrase.Trim(name), text, pos)
	if err != nil {
		return err
	}
	if err := r.defineForGroup(r.group, v); err != nil {
		return err
	}
	if v.name != priorityName && v.value.Kind == value.String && v.value.Text == text && holdsComment(text) {
		r.comments = append(r.comments, r.group.vars[len(r.group.vars)-1])
	}
	return nil
}

// holdsComment looks for a # or ; that follows a blank, outside quotes and Jinja.
func holdsComment(text string) bool {
	var closer byte
	for i := range len(text) {
		switch c := text[i]; {
		case closer != 0:
			if c == closer {
				closer = 0
			}
		case c == '{':
			closer = '}'
		case (c == '"' || c == '\'') && strings.IndexByte(text[i+1:], c) >= 0:
			closer = c
		case (c == '#' || c == ';') && i > 0 && (text[i-1] == ' ' || text[i-1] == '\t'):
			return true
		}
	}
	return false
}

func (r *iniReader) readHost(line string, pos source.Pos) error {
	words, ok := phrase.HostLine.Split(line)
	switch {
	case !ok:
		return source.Errorf(pos, "a quote is not closed, or the line ends in a backslash")
	case words[0] == "---" || strings.HasSuffix(phrase.Trim(words[0]), ":"):
		return source.Errorf(pos, "this looks like YAML, but the file is read as INI, where a host may not be --- or end in a colon")
	}
	variables := make([]variable, len(words)-1)
	for i, word := range words[1:] {
		name, text, found := strings.Cut(word, "=")
		if !found {
			return source.Errorf(pos, "word %d of the host line is not name=value; quote a value that has blanks, and start a comment with #", i+2)
		}
		var err error
		if variables[i], err = parseVariable(name, text, pos); err != nil {
			return err
		}
	}
	return cmp.Or(requireUTF8(pos, words[0]), r.addEntry(r.group, words[0], variables, pos))
}

func parseVariable(name, text string, pos source.Pos) (variable, error) {
	v, err := parseLiteral(text, pos)
	if err == nil {
		err = cmp.Or(requireUTF8(pos, name), requireUTF8(pos, v.Text))
	}
	if err != nil {
		return variable{}, err
	}
	return markSecret(variable{name, v, pos}), nil
}

// parseLiteral reads an INI value: a Python literal if the whole of it is one, and otherwise text.
func parseLiteral(text string, pos source.Pos) (*value.Value, error) {
	v, err := literal.Parse(text, pos, false)
	switch refused, is := errors.AsType[*literal.NoValueError](err); {
	case !is:
	case refused.Fails:
		return nil, source.Errorf(pos, "Ansible reads a value here as Python, and fails on %s in it; put quotes inside the value to keep it as text", refused.Holds)
	default:
		v = cmp.Or(refused.AsLists, value.GiveUp(value.NotModelled.Because("an INI value that Ansible reads as "+refused.Holds)).At(pos))
	}
	if v == nil {
		return &value.Value{Kind: value.String, Text: text, Pos: pos}, err
	}
	v.Walk(func(part *value.Value) { part.Tuple = false })
	return v, nil
}

func requireUTF8(pos source.Pos, text string) error {
	if utf8.ValidString(text) {
		return nil
	}
	return source.Errorf(pos, "the line is not valid UTF-8; save the file as UTF-8")
}
