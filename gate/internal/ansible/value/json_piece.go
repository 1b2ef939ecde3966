package value

import (
	"bytes"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/source"
)

// JSONPiece is the text of one value of a JSONStream. Text takes a tenth of the memory that values do.
type JSONPiece struct {
	text  []byte
	pos   source.Pos
	depth int
}

// JSONPlace is where a member starts in its piece.
type JSONPlace struct{ offset, line, column int32 }

func newJSONPiece(text []byte, pos source.Pos, depth int) (JSONPiece, error) {
	if !utf8.Valid(text) {
		return JSONPiece{}, ErrNotJSON
	}
	return JSONPiece{bytes.Clone(text), pos, depth}, nil
}

// Text must not be changed.
func (piece JSONPiece) Text() []byte { return piece.text }

func (piece JSONPiece) parse() (*Value, error) {
	p := jsonParser{data: piece.text, pos: piece.pos}
	parsed, err := p.value(piece.depth)
	if err != nil {
		return nil, err
	}
	return parsed, p.end()
}

// Skim checks that the piece is a plain object, and tells visit of each member. It builds no values.
func (piece JSONPiece) Skim(visit func(name, text []byte, place JSONPlace)) error {
	p := jsonParser{data: piece.text, pos: piece.pos}
	if !p.token("{") {
		return ErrNotJSON
	}
	for first := true; !p.token("}"); first = false {
		if !first && !p.token(",") {
			return ErrNotJSON
		}
		p.skipSpace()
		start, pos := p.at, p.here()
		name, err := p.skimKey()
		if err != nil || isMarker(name) {
			return ErrNotJSON
		}
		if err := p.skim(piece.depth + 1); err != nil {
			return err
		}
		visit(name, p.data[start:p.at], JSONPlace{int32(start), pos.Line, pos.Column})
	}
	return p.end()
}

// Member parses a member that Skim has found, and gives the place of its name.
func (piece JSONPiece) Member(place JSONPlace) (*Value, source.Pos) {
	pos := source.Pos{File: piece.pos.File, Line: place.line, Column: place.column}
	p := jsonParser{data: piece.text[place.offset:], pos: pos}
	// Skim has ruled out every error.
	_, _ = p.skimKey()
	parsed, _ := p.value(piece.depth + 1)
	return parsed, pos
}

func isMarker(key []byte) bool {
	return string(key) == UnsafeKey || string(key) == vaultKey || string(key) == typeKey
}

// skimKey steps over a key and its colon.
func (p *jsonParser) skimKey() ([]byte, error) {
	if !p.token(`"`) {
		return nil, ErrNotJSON
	}
	key, err := p.content()
	if err == nil && !p.token(":") {
		err = ErrNotJSON
	}
	return key, err
}

// skim steps over a value, and fails wherever parsing it would.
func (p *jsonParser) skim(depth int) (err error) {
	p.skipSpace()
	if p.size++; p.size > source.DocumentSize.Max {
		return source.DocumentSize.Exceeded(p.here())
	}
	switch {
	case p.take(`"`):
		_, err = p.content()
	case !p.take("[{"):
		_, err = p.literal()
	case depth >= source.Nesting.Max:
		err = source.Nesting.Exceeded(p.here())
	case p.data[p.at-1] == '{':
		err = p.skimObject(depth + 1)
	default:
		for first := true; err == nil && !p.token("]"); first = false {
			if !first && !p.token(",") {
				return ErrNotJSON
			}
			err = p.skim(depth + 1)
		}
	}
	return err
}

func (p *jsonParser) skimObject(depth int) error {
	atStart := *p
	for first := true; !p.token("}"); first = false {
		if !first && !p.token(",") {
			return ErrNotJSON
		}
		key, err := p.skimKey()
		if err != nil {
			return err
		}
		// Nearly every marker is one text under one key. Only the parser can judge the others.
		if isMarker(key) {
			if first && string(key) != typeKey && p.token(`"`) {
				if _, err := p.content(); err != nil || p.token("}") {
					p.size += 2
					return err
				}
			}
			*p = atStart
			_, err := p.object(depth)
			return err
		}
		p.size++
		if err := p.skim(depth); err != nil {
			return err
		}
	}
	return nil
}
