package inventory

import (
	"bytes"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/phrase"
	"github.com/vargate/vargate/gate/internal/source"
)

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) }

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func endsWithAny(name string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// extension is filepath.Ext, except that leading dots start none.
func extension(path string) string { return filepath.Ext(strings.TrimLeft(filepath.Base(path), ".")) }

func splitAtCommas(text string) []string {
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		if item = phrase.Trim(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// lines yields each trimmed line that is not blank, with its number. Python ends a line at more
// characters than an editor does, and those add nothing to the number.
func lines(text string) iter.Seq2[int32, string] {
	return func(yield func(int32, string) bool) {
		number, start := int32(1), 0
		for i, r := range text {
			if !endsLine(r) {
				continue
			}
			if line := phrase.Trim(text[start:i]); line != "" && !yield(number, line) {
				return
			}
			start = i + utf8.RuneLen(r)
			if r == '\n' || r == '\r' && !strings.HasPrefix(text[start:], "\n") {
				number++
			}
		}
		if line := phrase.Trim(text[start:]); line != "" {
			yield(number, line)
		}
	}
}

func endsLine(r rune) bool {
	return '\n' <= r && r <= '\r' || 0x1c <= r && r <= 0x1e || r == 0x85 || r == 0x2028 || r == 0x2029
}

// requirePlainUTF8 refuses the encodings that Ansible misreads in a file that is not YAML.
func requirePlainUTF8(file *source.File, data []byte) error {
	pos := source.Pos{File: file, Line: 1}
	if bytes.IndexByte(data, 0) >= 0 {
		return source.Errorf(pos, "the file holds NUL bytes, as UTF-16 does; save it as UTF-8")
	}
	if bytes.HasPrefix(data, []byte("\ufeff")) {
		return source.Errorf(pos, "the file starts with a byte order mark, which Ansible reads as text; save it as UTF-8 without one")
	}
	return nil
}
