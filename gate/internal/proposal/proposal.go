// Package proposal reads what is being asked for: the command line, its extra vars, and the box.
package proposal

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/ansible/document"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// Who sets an override.
const (
	FromCommand   = "command"
	FromBox       = "box"
	FromSecretEnv = "secret-env"
)

// OutsideRepo is the reason for a file that the box may not name. The other reasons are "vault" and "age".
const OutsideRepo = "outside-repo"

// Request is what to read.
type Request struct {
	Command *Command
	Box     string
	// Fields has the text of each field that fills a variable.
	Fields map[string]string
	// SecretEnv holds VAR=ENVNAME, or VAR alone for a dry run.
	SecretEnv []string
	// WithoutKeys treats every SecretEnv as a dry run.
	WithoutKeys bool
	// Verbatim keeps what Ansible sets but nobody means: blank stray words, the metadata of a sops file, and
	// the tail of a secret that reads as a name. Such a name is hidden only in Merged.
	Verbatim bool
}

// Override is one extra var.
type Override struct {
	Name string
	// Value is decrypted where a key was at hand. Each scalar, key and container has a FromOverride origin of
	// its own, with Secret set on every secret. What is sealed, and a dry --secret-env, is an Unknown.
	Value *value.Value
	// Given is Value with each encrypted scalar as it was written. It is nil for --secret-env.
	Given *value.Value
	// Typed is a key=value pair before its escapes were decoded. It may hold a secret.
	Typed string
	Pos   source.Pos
	// These are as in evidence.Override.
	Source, Protection                      string
	Sealed, Outranked, SecondReading, Stray bool
	IsField                                 bool
	Origins                                 []*value.Origin

	// Secrets are the parts of it that are secrets in clear.
	Secrets                            []Remark
	Templated, EncryptedUnderPlainName bool

	key        *value.Value
	features   []Remark
	references []reference
}

// Remark is one observation about an override. For a secret, Kind is "name", "shape", "replaces" or "lands".
type Remark struct {
	source.Place
	Kind string `json:"kind"`
	// Detail is a short phrase that can follow the variable's name, as in "holds a private key".
	Detail string        `json:"detail"`
	Path   []source.Step `json:"path"`
}

// ClosedFile is an @file whose names are not known.
type ClosedFile struct {
	// Path is empty for a file outside the repo, whose Name is as the box spelt it.
	Name, Path, Source, Reason string
	// Content is the ciphertext.
	Content []byte
}

// EncryptedFile is an @file that is encrypted as a whole, whether or not a key opened it.
type EncryptedFile struct {
	Name, Source string
	// Content is the ciphertext.
	Content []byte
	Opened  bool
	// After counts the overrides that come before it.
	After int
}

// Proposal is everything that a run would be given.
type Proposal struct {
	Command *Command
	// Overrides are in order: the command's, the box's, the fields', --secret-env, then the box's second reading.
	Overrides []*Override
	// Vars is merged as Ansible would merge it, and leaves out the second reading.
	Vars   *value.Mapping
	Closed []ClosedFile
	// Encrypted is in the order of -e, and leaves out the second reading.
	Encrypted []EncryptedFile
	// BoxOptions are the words of the box that are no extra var.
	BoxOptions     []Option
	SecretEnvNames []string

	mergeHashes bool
	// searched is the secret.SearchCost of the values so far.
	searched int
}

// reader adds what one source sets to a proposal.
type reader struct {
	*Proposal
	docs     *document.Loader
	source   string
	verbatim bool
}

// Read reads every extra var of the request, and decrypts what the loader's keys can.
func Read(docs *document.Loader, request Request) (*Proposal, error) {
	if err := findPlaybooks(docs.Workspace, request.Command.Playbooks); err != nil {
		return nil, err
	}
	p := &Proposal{Command: request.Command, mergeHashes: docs.Settings != nil && docs.Settings.MergeHashes}
	from := func(origin string) *reader {
		return &reader{Proposal: p, docs: docs, source: origin, verbatim: request.Verbatim}
	}
	if err := from(FromCommand).arguments("-e", request.Command.ExtraVars); err != nil {
		return nil, err
	}
	if err := from(FromBox).box(request.Box); err != nil {
		return nil, err
	}
	if err := from(FromBox).fields(request.Fields); err != nil {
		return nil, err
	}
	if err := from(FromSecretEnv).secretEnv(request.SecretEnv, request.WithoutKeys); err != nil {
		return nil, err
	}
	p.markOutranked()
	p.Vars = p.merge(func(o *Override) *value.Value { return o.Value })
	if err := from(FromBox).secondReading(request.Box); err != nil {
		return nil, err
	}
	return p, nil
}

// Merged is Vars for display: what stays sealed is as it was written.
func (p *Proposal) Merged() *value.Value {
	return value.NewMap(p.merge(func(o *Override) *value.Value {
		if o.Sealed {
			return o.Given
		}
		return o.Value
	}))
}

func (p *Proposal) merge(valueOf func(*Override) *value.Value) *value.Mapping {
	merged := value.NewMapping(len(p.Overrides))
	for _, o := range p.Overrides {
		switch {
		case o.SecondReading:
		case p.mergeHashes:
			merged.Set(o.key, value.Merge(merged.Get(o.Name), valueOf(o)))
		default:
			merged.Set(o.key, valueOf(o))
		}
	}
	return merged
}

func (p *Proposal) markOutranked() {
	later := map[string]*Override{}
	for _, o := range slices.Backward(p.Overrides) {
		if next := later[o.Name]; next != nil {
			combines := p.mergeHashes && o.Value.Kind == value.Map && next.Value.Kind == value.Map
			o.Outranked = next.Outranked || !combines
		}
		later[o.Name] = o
	}
}

// findPlaybooks checks that each is a file, or could be a collection's.
func findPlaybooks(ws *repo.Workspace, playbooks []string) error {
	for _, playbook := range playbooks {
		switch {
		case ws.IsFile(ws.Abs(playbook)), isCollectionPlaybook(playbook):
		case playbook != "" && ws.IsDir(ws.Abs(playbook)):
			return fmt.Errorf("the playbook %s is a folder", playbook)
		case IsPlaybookFile(playbook) && !strings.Contains(playbook, "="):
			return fmt.Errorf("the playbook %s does not exist", secret.Redact(playbook))
		default:
			// The word is not shown: it may be the tail of a secret that a shell has split.
			return errors.New("a word of the command is neither an option nor a playbook that exists: " +
				"if it belongs to the -e before it, put the whole value in quotes")
		}
	}
	return nil
}

func isCollectionPlaybook(name string) bool {
	parts := strings.Split(strings.TrimSuffix(strings.TrimSuffix(name, ".yml"), ".yaml"), ".")
	return len(parts) >= 3 && !slices.ContainsFunc(parts, func(part string) bool { return !isIdentifier(part) })
}

// isIdentifier reports whether a template could refer to the name.
func isIdentifier(name string) bool {
	for i, r := range name {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return name != ""
}
