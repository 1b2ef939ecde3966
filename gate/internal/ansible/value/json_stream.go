package value

import (
	"bytes"
	"errors"
	"io"

	"github.com/vargate/vargate/gate/internal/source"
)

// JSONStream cuts a JSON text that is too large to hold into pieces. It drops indentation, which is
// much of such a text, so its columns count from the first mark of a line.
type JSONStream struct {
	in io.Reader
	// unread is the rest of buffer.
	buffer, unread []byte
	piece          []byte
	pos            source.Pos
	depth          int
	largestPiece   source.Limit
	err            error
}

// NewJSONStream reads in, and refuses a piece that is past the limit.
func NewJSONStream(file *source.File, in io.Reader, largestPiece source.Limit) *JSONStream {
	s := &JSONStream{in: in, buffer: make([]byte, 256<<10), pos: source.Pos{File: file, Line: 1, Column: 1}, largestPiece: largestPiece}
	s.fill()
	s.unread = bytes.TrimPrefix(s.unread, []byte(byteOrderMark))
	return s
}

// Pos is how far the stream has been read.
func (s *JSONStream) Pos() source.Pos { return s.pos }

// fill reports whether anything is left to read.
func (s *JSONStream) fill() bool {
	if len(s.unread) == 0 && s.err == nil {
		var count int
		count, s.err = io.ReadAtLeast(s.in, s.buffer, len(byteOrderMark))
		s.unread = s.buffer[:count]
	}
	return len(s.unread) > 0
}

// failure is why the text cannot be read on: the reader's fault if it has one.
func (s *JSONStream) failure() error {
	if s.err == nil || errors.Is(s.err, io.EOF) || errors.Is(s.err, io.ErrUnexpectedEOF) {
		return ErrNotJSON
	}
	return s.err
}

// skipSpace reports whether anything follows the space.
func (s *JSONStream) skipSpace() bool {
	for ; s.fill(); s.unread = s.unread[1:] {
		switch s.unread[0] {
		case '\n':
			s.pos.Line, s.pos.Column = s.pos.Line+1, 1
		case ' ', '\t', '\r':
		default:
			return true
		}
	}
	return false
}

func (s *JSONStream) token(mark byte) bool {
	if !s.skipSpace() || s.unread[0] != mark {
		return false
	}
	s.unread = s.unread[1:]
	s.pos.Column++
	return true
}

// Members steps through the object that comes next. visit must take each member's value, by Members or Piece.
func (s *JSONStream) Members(visit func(key *Value) error) error {
	if !s.token('{') {
		return s.failure()
	}
	s.depth++
	for first := true; !s.token('}'); first = false {
		if !first && !s.token(',') {
			return s.failure()
		}
		key, err := s.Value()
		if err != nil {
			return err
		}
		if key.Kind != String || key.Unsafe || isMarker([]byte(key.Text)) || !s.token(':') {
			return s.failure()
		}
		if err := visit(key); err != nil {
			return err
		}
	}
	if s.depth--; s.depth == 0 && (s.skipSpace() || !errors.Is(s.failure(), ErrNotJSON)) {
		return s.failure()
	}
	return nil
}

// Value parses the value that comes next.
func (s *JSONStream) Value() (*Value, error) {
	piece, err := s.Piece()
	if err != nil {
		return nil, err
	}
	return piece.parse()
}

// Piece takes the text of the value that comes next.
func (s *JSONStream) Piece() (JSONPiece, error) {
	s.skipSpace()
	start := s.pos
	var cut cutter
	for s.piece = s.piece[:0]; !cut.done; {
		if !s.fill() {
			return JSONPiece{}, s.failure()
		}
		if s.piece, s.unread = cut.take(s.piece, s.unread); len(s.piece) > s.largestPiece.Max {
			return JSONPiece{}, s.largestPiece.Exceeded(start)
		}
	}
	if last := bytes.LastIndexByte(s.piece, '\n'); last >= 0 {
		s.pos.Line, s.pos.Column = s.pos.Line+int32(bytes.Count(s.piece, []byte("\n"))), int32(len(s.piece)-last)
	} else {
		s.pos.Column += int32(len(s.piece))
	}
	return newJSONPiece(s.piece, start, s.depth)
}

// cutter finds where a value ends, by its quotes and brackets alone.
type cutter struct {
	depth                           int
	inText, escaped, indented, done bool
}

// take moves bytes from data to piece, up to the end of the value.
func (c *cutter) take(piece, data []byte) (longer, rest []byte) {
	from := 0
	for i, b := range data {
		if c.indented {
			if b == ' ' {
				from = i + 1
				continue
			}
			c.indented = false
		}
		switch {
		case c.escaped:
			c.escaped = false
		case c.inText:
			c.escaped, c.inText = b == '\\', b != '"'
		case b == '"':
			c.inText = true
		case b == '{' || b == '[':
			c.depth++
		case c.depth == 0 && (b == ',' || b == '}' || b == ':'):
			c.done = true
			return append(piece, data[from:i]...), data[i:]
		case b == '}' || b == ']':
			c.depth--
		case b == '\n':
			piece, from, c.indented = append(piece, data[from:i+1]...), i+1, true
		}
	}
	return append(piece, data[from:]...), nil
}
