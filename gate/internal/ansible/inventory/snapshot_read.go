package inventory

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/document"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// savedHost is a host under a snapshot's hostvars.
type savedHost struct {
	name string
	pos  source.Pos
	text value.JSONPiece
}

// attribute is one variable of a snapshot's hosts. A cloud gives each host dozens that no play reads,
// so they stay text until something asks for the name.
type attribute struct {
	// cells are in the order of the hosts.
	cells []cell
	// active says that it may matter though nothing names it.
	active bool
}

type cell struct {
	host  int32
	place value.JSONPlace
}

// activeSigns show a template, an encrypted value, or an escape that could spell either.
var activeSigns = []string{"{{", "{%", "{#", "#jinja2", "__ansible_vault", `\u00`}

func hasActiveSign(text []byte) bool {
	return slices.ContainsFunc(activeSigns, func(sign string) bool { return bytes.Contains(text, []byte(sign)) })
}

// readSnapshot streams plain JSON. Anything else, such as a vaulted file, is loaded as other documents are.
func readSnapshot(docs *document.Loader, path string) (*snapshot, error) {
	var s *snapshot
	var stopped source.Pos
	err := docs.Workspace.Stream(path, source.SnapshotSize, func(file *source.File, content io.Reader) (err error) {
		stream := value.NewJSONStream(file, content, source.SnapshotEntry)
		s, err = streamSnapshot(stream)
		stopped = stream.Pos()
		return err
	})
	if !errors.Is(err, value.ErrNotJSON) {
		return s, err
	}
	root, err := docs.Load(path)
	if past, ok := errors.AsType[*source.LimitError](err); ok && past.Limit == source.FileSize {
		return nil, source.Errorf(stopped, "a snapshot of over %d bytes must be plain JSON, as ansible-inventory --list prints it; this one is not, at or just before this line", source.FileSize.Max)
	} else if err != nil {
		return nil, err
	}
	return &snapshot{root: unwrapUnsafe(root), file: root.Pos.File}, nil
}

func streamSnapshot(stream *value.JSONStream) (*snapshot, error) {
	s := &snapshot{file: stream.Pos().File, root: value.NewMap(&value.Mapping{}), attributes: map[string]*attribute{}}
	return s, stream.Members(func(key *value.Value) error {
		if key.Text != "_meta" {
			group, err := stream.Value()
			s.root.Map.Set(key, group)
			return err
		}
		s.root.Map.Set(key, value.NewNull())
		s.hosts, s.attributes = nil, map[string]*attribute{}
		return stream.Members(func(key *value.Value) error {
			if key.Text == "hostvars" {
				return s.streamHosts(stream)
			}
			_, err := stream.Value()
			return err
		})
	})
}

func (s *snapshot) streamHosts(stream *value.JSONStream) error {
	s.hosts, s.attributes = nil, map[string]*attribute{}
	seen := map[string]bool{}
	return stream.Members(func(key *value.Value) error {
		text, err := stream.Piece()
		if err != nil {
			return err
		}
		if seen[key.Text] {
			// Ansible prints no host twice, so the text was edited, and is left to the general reader.
			return value.ErrNotJSON
		}
		seen[key.Text] = true
		host, mayBeActive := int32(len(s.hosts)), hasActiveSign(text.Text())
		s.hosts = append(s.hosts, savedHost{key.Text, key.Pos, text})
		return text.Skim(func(name, member []byte, place value.JSONPlace) {
			a := s.attributes[string(name)]
			if a == nil {
				a = &attribute{active: strings.HasPrefix(string(name), "ansible_")}
				s.attributes[string(name)] = a
			} else if last := len(a.cells) - 1; a.cells[last].host == host {
				a.cells = a.cells[:last]
			}
			a.cells = append(a.cells, cell{host, place})
			a.active = a.active || mayBeActive && hasActiveSign(member)
		})
	})
}
