package settings

import (
	"path/filepath"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

const fileName = "ansible.cfg"

// sharedSection supplies its keys to every section that exists.
const sharedSection = "DEFAULT"

type sections map[string]map[string]*entry

type entry struct {
	lines  []string
	indent int
	pos    source.Pos
}

func (s *Settings) readFile() error {
	path := locate(s.workspace)
	if own := s.workspace.File(fileName); path != own.Path && s.workspace.Env["ANSIBLE_CONFIG"] == "" && s.workspace.IsFile(own.Path) {
		s.Ignored = own.Name
	}
	if path == "" {
		return nil
	}
	read := s.workspace.Read
	if !s.workspace.Contains(path) {
		// A user's own config is no part of the repo that an approval covers.
		read = s.workspace.ReadPrivate
	}
	file, data, err := read(path)
	if err != nil {
		return err
	}
	if extension := filepath.Ext(path); extension != ".cfg" && extension != ".ini" {
		return source.Errorf(source.Pos{File: file}, "Ansible reads a config file only if its name ends in .cfg or .ini")
	}
	s.File = file
	s.sections, err = parseSections(file, string(data))
	return err
}

// locate returns the one config file that Ansible would read, or "".
func locate(ws *repo.Workspace) string {
	var candidates []string
	if named, set := ws.Env["ANSIBLE_CONFIG"]; set {
		if named = Expand(ws, named); !filepath.IsAbs(named) {
			named = ws.Dir + "/" + named
		}
		if named = filepath.Clean(named); ws.IsDir(named) {
			named = filepath.Join(named, fileName)
		}
		candidates = append(candidates, named)
	}
	// Ansible passes over the config of a folder that anyone can write to.
	if mode, err := ws.Mode(ws.Dir); err == nil && mode.Perm()&0o002 == 0 {
		candidates = append(candidates, filepath.Join(ws.Dir, fileName))
	}
	for _, path := range append(candidates, ws.Abs(Expand(ws, "~/.ansible.cfg")), "/etc/ansible/"+fileName) {
		if ws.Exists(path) {
			return path
		}
	}
	return ""
}

// iniParser reads the dialect of Python's configparser, with ";" as the only comment that may follow a value.
type iniParser struct {
	sections sections
	section  map[string]*entry
	open     *entry
	pos      source.Pos
}

func parseSections(file *source.File, text string) (sections, error) {
	p := iniParser{sections: sections{}, pos: source.Pos{File: file}}
	switch first := (source.Pos{File: file, Line: 1}); {
	case strings.HasPrefix(text, "\ufeff"):
		return nil, source.Errorf(first, "the file starts with a byte order mark, which Ansible refuses: save it as UTF-8 without one")
	case strings.Contains(text, "\x00"):
		return nil, source.Errorf(first, "the file holds NUL bytes, as UTF-16 text does: save it as UTF-8")
	}
	for line := range strings.Lines(text) {
		p.pos.Line++
		if err := p.line(line); err != nil {
			return nil, err
		}
	}
	return p.sections, nil
}

func (p *iniParser) line(line string) error {
	text := strings.TrimSpace(withoutComment(line))
	indent := len(line) - len(strings.TrimLeftFunc(line, unicode.IsSpace))
	switch closing := strings.LastIndexByte(text, ']'); {
	case strings.Contains(text, "\r"):
		return source.Errorf(p.pos, "lines end in a lone carriage return, so Ansible would miss the settings: save the file with LF or CRLF")
	case text == "" || text[0] == '#':
		return nil
	case p.open != nil && indent > p.open.indent:
		p.open.lines = append(p.open.lines, text)
		return nil
	case text[0] == '[' && closing > 1:
		return p.startSection(text[1:closing])
	}
	return p.startEntry(text, indent)
}

func withoutComment(line string) string {
	previous := ' '
	for i, r := range line {
		if r == ';' && unicode.IsSpace(previous) {
			return line[:i]
		}
		previous = r
	}
	return line
}

func (p *iniParser) startSection(name string) error {
	if p.sections[name] == nil {
		p.sections[name] = map[string]*entry{}
	} else if name != sharedSection {
		return source.Errorf(p.pos, "this section is given twice, which Ansible refuses")
	}
	p.section, p.open = p.sections[name], nil
	return nil
}

func (p *iniParser) startEntry(text string, indent int) error {
	cut := strings.IndexAny(text, "=:")
	if p.section == nil {
		return source.Errorf(p.pos, "this line comes before any section, such as [defaults]")
	}
	if cut < 1 {
		return source.Errorf(p.pos, "this line is neither a [section] nor key = value")
	}
	key := strings.ToLower(strings.TrimSpace(text[:cut]))
	if first := p.section[key]; first != nil {
		return source.Errorf(p.pos, "this key is already given on line %d, which Ansible refuses", first.pos.Line)
	}
	p.open = &entry{lines: []string{strings.TrimSpace(text[cut+1:])}, indent: indent, pos: p.pos}
	p.section[key] = p.open
	return nil
}

func (s sections) find(section, key string) setting {
	found := s[section][key]
	if found == nil && s[section] != nil {
		found = s[sharedSection][key]
	}
	if found == nil {
		return setting{}
	}
	return setting{name: key, text: strings.Join(found.lines, "\n"), set: true, pos: found.pos}
}
