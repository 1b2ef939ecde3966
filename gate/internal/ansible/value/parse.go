package value

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/source"
)

// ParseOptions say what becomes of a key that is written twice. By default the last one wins in silence.
type ParseOptions struct {
	// RejectDuplicates is duplicate_dict_key=error. As in Ansible, JSON is exempt.
	RejectDuplicates bool
	// OnDuplicate is given the two keys.
	OnDuplicate func(first, again *Value)
}

// Parse reads a document as Ansible does: as JSON if all of it is, and otherwise as YAML 1.1.
// An empty document is Null. Errors never quote the text.
func Parse(file *source.File, data []byte, options ParseOptions) (*Value, error) {
	if err := CheckEncoding(file, data); err != nil {
		return nil, err
	}
	parsed, err := parseJSON(file, data, options)
	if errors.Is(err, ErrNotJSON) {
		return parseYAML(file, data, options)
	}
	return parsed, err
}

// CheckEncoding refuses text that is not UTF-8, naming the first line that is not.
func CheckEncoding(file *source.File, data []byte) error {
	if utf8.Valid(data) {
		return nil
	}
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		return source.Errorf(source.Pos{File: file, Line: 1}, "the text is UTF-16, and Ansible reads only UTF-8: save it as UTF-8")
	}
	pos := source.Pos{File: file}
	for line := range bytes.Lines(data) {
		if pos.Line++; !utf8.Valid(line) {
			break
		}
	}
	return source.Errorf(pos, "the text is not UTF-8, which is all that Ansible reads: save it as UTF-8")
}
