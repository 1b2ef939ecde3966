package inventory

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/phrase"
	"github.com/vargate/vargate/gate/internal/source"
)

func (b *builder) readFile(path string, executable bool) error {
	file, data, err := b.docs.Text(path)
	_, tooLarge := errors.AsType[*source.LimitError](err)
	switch {
	case errors.Is(err, secret.ErrNoKey):
		return b.leaveUnread(b.ws.File(path), value.NoKey, "is encrypted, and no vault password was given")
	case executable && tooLarge:
		if err := b.ws.Note(path); err != nil {
			return err
		}
		return b.leaveUnread(b.ws.File(path), value.DynamicInventory, "is a program, which vargate never runs")
	case err != nil:
		return err
	case executable && !file.Decrypted && isProgram(data):
		return b.leaveUnread(file, value.DynamicInventory, "is a script, which vargate never runs")
	}
	switch err := b.readFormat(file, data); {
	case err == nil:
		return nil
	case b.failsInAnsible(err, file, data):
		return b.unparsed(b.withLikelyCause(err, file, data))
	default:
		return b.withLikelyCause(err, file, data)
	}
}

func (b *builder) readFormat(file *source.File, data []byte) error {
	switch ext := extension(file.Path); {
	case ext == ".toml":
		return b.readTOML(file, data)
	case ext == "" || slices.Contains(b.yamlExtensions, ext):
		return b.readByTrial(file, data)
	}
	return b.readINI(file, data)
}

// isProgram recognises what the system can run: a script, or an ELF or Mach-O binary.
func isProgram(data []byte) bool {
	return slices.ContainsFunc([]string{"#!", "\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}, func(magic string) bool {
		return bytes.HasPrefix(data, []byte(magic))
	})
}

// readByTrial reads YAML, or else INI. Text that was meant as YAML gets YAML's error.
func (b *builder) readByTrial(file *source.File, data []byte) error {
	root, err := b.docs.Load(file.Path)
	switch {
	case err == nil && root.Kind == value.Map && root.Map.Len() > 0:
		return b.readTree(file, root, false)
	case !looksLikeYAML(string(data)) || err == nil && root.Kind == value.Map:
		iniErr := b.readINI(file, data)
		if iniErr != nil && err != nil && extension(file.Path) != "" {
			return err
		}
		return iniErr
	case err != nil:
		return err
	}
	return source.Errorf(source.Pos{File: file, Line: max(root.Pos.Line, 1)}, "a YAML inventory must be a mapping with at least one group")
}

func looksLikeYAML(text string) bool {
	for _, line := range lines(strings.TrimPrefix(text, "\ufeff")) {
		if line[0] != '#' {
			word := strings.FieldsFunc(line, phrase.IsSpace)[0]
			return word == "---" || word == "-" || word[0] == '{' || strings.HasSuffix(word, ":") && !strings.HasSuffix(word, "::")
		}
	}
	return false
}

// leaveUnread notes a source that cannot be read, or puts the snapshot in its place.
func (b *builder) leaveUnread(file *source.File, cause value.Cause, why string) error {
	if b.snapshot != nil {
		return b.placeSnapshot()
	}
	reason := cause.Because("the inventory " + file.Name + " " + why)
	b.unread = append(b.unread, value.Gap{Reason: reason, Pos: source.Pos{File: file, Line: 1}, Part: value.InInventory})
	return nil
}

// withLikelyCause adds to a parser's error what the parser cannot know: how the file was named or pasted.
func (c *config) withLikelyCause(err error, file *source.File, data []byte) error {
	fault, ok := errors.AsType[*source.Error](err)
	if !ok || fault.Pos.File == nil || fault.Pos.File.Path != file.Path {
		return err
	}
	ext := extension(file.Path)
	if lower := strings.ToLower(ext); lower != ext && (lower == ".toml" || slices.Contains(c.yamlExtensions, lower)) {
		return source.Errorf(fault.Pos, "Ansible reads the file as INI, since its extension is not in lower case")
	}
	if isProgram(data) {
		return source.Errorf(source.Pos{File: file, Line: 1}, "the file looks like a script, but is not executable")
	}
	for number, line := range lines(string(data)) {
		switch {
		case number != fault.Pos.Line:
		case strings.HasPrefix(line, "```"):
			return source.Errorf(fault.Pos, "the line is a Markdown code fence; remove it")
		case strings.Contains(line, "\u00a0"):
			return source.Errorf(fault.Pos, "%s; the line holds a no-break space, which may be the cause", fault.Message)
		}
	}
	return err
}
